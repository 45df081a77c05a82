"""The checkout, index and localizers of the case at hand, kept for as long as cases share them."""

from __future__ import annotations

import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Self

from nib_harness.cases.sources import Source
from nib_harness.localize.localizer import Checkout, Localizer, Settings, open_localizer
from nib_indexer.workspace.build import build_index


class Bench:
    def __init__(self, arms: Mapping[str, Settings]) -> None:
        self.arms = arms
        self._scratch = tempfile.TemporaryDirectory(prefix="mcp-nib-")
        self._current: tuple[Source, Checkout] | None = None
        self._localizers: dict[str, Localizer] = {}

    def checkout(self, source: Source) -> Checkout:
        """Return the code of `source`, indexed. The previous checkout may be gone after this."""
        if self._current is None or self._current[0] != source:
            self._clear()
            self._current = source, self._prepare(source)
        return self._current[1]

    def localizer(self, source: Source, arm: str) -> Localizer:
        checkout = self.checkout(source)
        if arm not in self._localizers:
            self._localizers[arm] = open_localizer(self.arms[arm], checkout)
        return self._localizers[arm]

    def discard(self, arm: str) -> None:
        """Close an arm's localizer, so that a server that broke on one case spoils no other."""
        if localizer := self._localizers.pop(arm, None):
            localizer.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._scratch:
            self._clear()

    def _clear(self) -> None:
        self._current = None
        for arm in list(self._localizers):
            self.discard(arm)

    def _prepare(self, source: Source) -> Checkout:
        # One work tree moves from commit to commit, so that its index is updated, not rebuilt.
        root = source.laid_out(Path(self._scratch.name))
        out = root.with_name(f"{root.name}.index") if source.clone else None
        return Checkout(root, build_index(root, out=out).manifest_path)
