"""repo_manifest.json: which repository an index is of, and which of its files were chosen."""

from __future__ import annotations

import json
import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from nib_indexer.files.content import read_content
from nib_indexer.files.rules import Selection

NAME = "repo_manifest.json"
FORMAT_VERSION = 1

_GENERATOR = "mcp-nib"

Views = dict[str, dict[str, Any]]


@dataclass(frozen=True)
class Manifest:
    root: Path
    commit: str | None = None
    selection: Selection = field(default_factory=Selection)
    views: Views = field(default_factory=dict)
    extractor_version: str = ""
    format_version: int = FORMAT_VERSION
    is_ours: bool = True
    """False for another tool's manifest, of which only the repository's path is used."""

    @property
    def is_newer(self) -> bool:
        return self.format_version > FORMAT_VERSION

    def as_json(self) -> dict[str, Any]:
        selection = {"include": self.selection.include, "exclude": self.selection.exclude}
        return {
            "generator": _GENERATOR,
            "format_version": self.format_version,
            "extractor_version": self.extractor_version,
            "repo": {"path": str(self.root), "commit": self.commit},
            "selection": {name: list(globs) for name, globs in selection.items()},
            "views": self.views,
        }


def read_manifest(path: Path) -> Manifest | None:
    """Read a manifest, or else its spare copy. None means that neither is sound."""
    return read_one(path) or read_one(spare_of(path))


def read_one(path: Path) -> Manifest | None:
    try:
        return _parse(json.loads(read_content(os.path.realpath(path)).raw), path.parent)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return None


def write_manifest(path: Path, manifest: Manifest) -> None:
    """Replace a manifest and its spare copy, each atomically. The caller holds the index's lock."""
    text = json.dumps(manifest.as_json(), indent=2) + "\n"
    draft = path.with_name(f"{path.name}.draft")
    for target in (spare_of(path), path):
        try:
            with draft.open("w", encoding="utf-8") as file:
                file.write(text)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


def spare_of(path: Path) -> Path:
    """The selection is the one thing that cannot be rebuilt, so it is kept twice."""
    return path.with_name(f"{path.name}.spare")


def _parse(data: dict[str, Any], folder: Path) -> Manifest:
    root = Path(os.path.realpath(folder / os.path.expanduser(data["repo"]["path"])))
    if data.get("generator") != _GENERATOR and "format_version" not in data:
        return Manifest(root, is_ours=False)
    return Manifest(
        root,
        data["repo"].get("commit"),
        Selection(*(_globs(data["selection"][name]) for name in ("include", "exclude"))),
        {name: dict(view) for name, view in data["views"].items()},
        str(data["extractor_version"]),
        int(data["format_version"]),
    )


def _globs(value: object) -> tuple[str, ...]:
    if not isinstance(value, list) or not all(isinstance(each, str) for each in value):
        raise TypeError("a selection is a list of patterns")
    return tuple(value)
