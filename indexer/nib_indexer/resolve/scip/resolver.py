"""Imported SCIP files as a `Resolver`."""

from __future__ import annotations

import sqlite3
from collections.abc import Sequence
from contextlib import ExitStack
from typing import TYPE_CHECKING

from nib_indexer.model.verdict import Grade, Target, Verdict
from nib_indexer.resolve.places import proven, target_at
from nib_indexer.resolve.scip import symbols
from nib_indexer.resolve.scip.store import Definition, Store, open_store
from nib_indexer.resolve.scip.view import sources_in

if TYPE_CHECKING:
    from pathlib import Path

    from nib_indexer.model.source import SourceFile, Use
    from nib_indexer.workspace.snapshot import Snapshot

SOURCE = "scip"


class ScipResolver:
    """Has an opinion only while a use's file, and those of its definitions, are as they were."""

    def __init__(self, snapshot: Snapshot, stores: Sequence[Path] | None = None) -> None:
        """Without `stores`, it reads those of the snapshot's index."""
        self._snapshot = snapshot
        kept = (snapshot.location.kept(each.store_name) for each in sources_in(snapshot.views))
        self._paths = [path for path in stores or kept if path.exists()]
        self._verdicts: dict[tuple[str, ...], Verdict | None] = {}

    def resolve(
        self, file: SourceFile, uses: Sequence[Use], deadline: float
    ) -> list[Verdict | None]:
        try:
            with ExitStack() as stack:
                stores = [stack.enter_context(open_store(path)) for path in self._paths]
                return [self._verdict(stores, file, use) for use in uses]
        except sqlite3.Error:
            # `status` reports a damaged store, and `index` makes it again.
            return [None] * len(uses)

    def _verdict(self, stores: list[Store], file: SourceFile, use: Use) -> Verdict | None:
        place = file.path, self._snapshot.digest(file.path), use.offset
        meant = tuple(next(filter(None, (store.symbols_at(*place) for store in stores)), ()))
        if meant and meant not in self._verdicts:
            self._verdicts[meant] = self._verdict_on(stores, meant)
        return self._verdicts.get(meant)

    def _verdict_on(self, stores: list[Store], meant: tuple[str, ...]) -> Verdict | None:
        targets: list[Target | None] = []
        for symbol in meant:
            definitions = [each for store in stores for each in store.definitions(symbol)]
            if not (definitions or self._is_external(stores, symbol)):
                return None
            targets += map(self._target, definitions)
        if not targets:
            return Verdict(Grade.EXTERNAL, source=SOURCE)
        return None if None in targets else proven(self._snapshot, filter(None, targets), SOURCE)

    def _target(self, definition: Definition) -> Target | None:
        path, digest, offset, is_whole_file = definition
        if path not in self._snapshot or self._snapshot.digest(path) != digest:
            return None
        return target_at(self._snapshot.file(path), offset, is_whole_file=is_whole_file)

    def _is_external(self, stores: list[Store], symbol: str) -> bool:
        """A package of this repository that no indexer saw looks just like a dependency."""
        package = symbols.package_of(symbol)
        if symbols.is_local(symbol) or any(store.defines_any(package) for store in stores):
            return False
        owner, name = symbols.last_names(symbol)
        namesakes = self._snapshot.definitions(name) if name else ()
        qualified = f"{owner}.{name}" if owner else name
        return bool(name) and not any(
            each.qualified == qualified or (owner and each.qualified.endswith(f".{qualified}"))
            for each in namesakes
        )
