"""The SCIP files that a manifest names, and how much of each still applies."""

from __future__ import annotations

import sqlite3
from typing import TYPE_CHECKING, Any, NamedTuple

from nib_indexer.files.content import read_content
from nib_indexer.resolve.scip.store import FORMAT, open_store

if TYPE_CHECKING:
    from nib_indexer.store.location import IndexLocation
    from nib_indexer.store.manifest import Views

VIEW = "scip"
STORES = "scip-*.sqlite"


class Source(NamedTuple):
    """An imported SCIP file."""

    path: str
    digest: str
    tool: str

    @property
    def store_name(self) -> str:
        return STORES.replace("*", f"{FORMAT}-{self.digest}")


def sources_in(views: Views) -> list[Source]:
    """Read the view. An entry that was damaged by hand is passed over."""
    entries = views.get(VIEW, {}).get("files")
    rows = (
        [entry.get(field) for field in Source._fields]
        for entry in (entries if isinstance(entries, list) else ())
        if isinstance(entry, dict)
    )
    sources = (Source._make(row) for row in rows if all(isinstance(each, str) for each in row))
    return [source for source in sources if source.digest.isalnum()]


def as_view(sources: list[Source]) -> dict[str, Any]:
    return {"status": "ready", "files": [source._asdict() for source in sources]}


class Coverage(NamedTuple):
    """If a store is lost, every count is 0."""

    path: str
    tool: str
    files: int = 0
    unchanged_files: int = 0
    uses: int = 0
    applicable_uses: int = 0
    """Those whose own file is unchanged, and so is that of their definition."""


def scip_coverage(location: IndexLocation) -> list[Coverage]:
    manifest = location.read()
    return [_coverage(location, each) for each in sources_in(manifest.views if manifest else {})]


def _coverage(location: IndexLocation, source: Source) -> Coverage:
    try:
        with open_store(location.kept(source.store_name)) as store:
            digests = store.digests()
            changed = [
                path
                for path, digest in digests.items()
                if not digest or read_content(f"{location.root}/{path}").digest.hex() != digest
            ]
            files = len(digests), len(digests) - len(changed)
            uses = store.count_uses(), store.count_uses(without=changed)
    except sqlite3.Error:
        return Coverage(source.path, source.tool)
    return Coverage(source.path, source.tool, *files, *uses)
