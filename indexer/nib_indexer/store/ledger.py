"""What the index knows of each path. It is committed inside the index, so the two always agree."""

from __future__ import annotations

from bisect import bisect_left, insort
from collections.abc import Mapping
from functools import cached_property, partial
from typing import NamedTuple

import msgpack

from nib_indexer.model.ids import key_of

PAGES = 128
"""The ledger is stored in this many documents, so that an edit rewrites a small part of it."""

_FEW = 200


class LedgerEntry(NamedTuple):
    key: int
    """Stands for the path in the index's documents; see `key_of`."""
    stamp: int
    digest: bytes
    skip: str = ""
    """Why the file is not indexed, if it is not."""
    remark: str = ""
    """What is amiss with a file that is indexed all the same."""
    language: str = ""
    """Its name, where the file's text decides it and not the suffix."""
    is_worth_retry: bool = False
    """Whether its parse crashed or ran too long, which may have been the machine's fault."""


Page = dict[str, LedgerEntry]
Changes = Mapping[str, LedgerEntry | None]

_as_entry = partial(tuple.__new__, LedgerEntry)  # `_make`, less a Python call for each file.


def pack_page(page: Page) -> bytes:
    packed: bytes = msgpack.packb(page, unicode_errors="surrogateescape")
    return packed


def unpack_page(blob: bytes) -> Page:
    rows = msgpack.unpackb(blob, use_list=False, unicode_errors="surrogateescape")
    return dict(zip(rows, map(_as_entry, rows.values()), strict=True))


class Listing:
    """The indexed paths. Ledgers share one for as long as no file comes or goes."""

    def __init__(self, by_key: dict[int, str]) -> None:
        self.by_key = by_key

    @cached_property
    def paths(self) -> list[str]:
        return sorted(self.by_key.values())

    def changed(self, added: dict[int, str], removed: list[int]) -> Listing:
        if not added and not removed:
            return self
        listing = Listing(self.by_key | added)
        gone = [listing.by_key.pop(key) for key in removed]
        if "paths" in vars(self) and len(added) + len(gone) < _FEW:
            listing.paths = paths = self.paths.copy()
            for path in gone:
                del paths[bisect_left(paths, path)]
            for path in added.values():
                insort(paths, path)
        return listing


class Ledger:
    """An immutable map from path to entry."""

    def __init__(self, entries: Page, pages: list[Page], flagged: Page, listing: Listing) -> None:
        self.entries = entries
        self.pages = pages
        self.flagged = flagged
        """The entries with a skip or a remark."""
        self.listing = listing

    @classmethod
    def of(cls, pages: list[Page]) -> Ledger:
        entries: Page = {}
        for page in pages:
            entries |= page
        flagged = {path: entry for path, entry in entries.items() if entry.skip or entry.remark}
        by_key = {entry.key: path for path, entry in entries.items() if not entry.skip}
        return cls(entries, pages, flagged, Listing(by_key))

    @classmethod
    def empty(cls) -> Ledger:
        return cls.of([{} for _ in range(PAGES)])

    def differences(self, other: Ledger) -> set[str]:
        """Return the paths whose entries differ, at a cost that only unshared pages add to."""
        if not self.entries or not other.entries:
            return {*self.entries, *other.entries}
        pairs = zip(self.pages, other.pages, strict=True)
        return {path for a, b in pairs if a is not b for path, _ in a.items() ^ b.items()}

    def changed(self, changes: Changes) -> Ledger:
        """Return a ledger with these entries set; None removes one."""
        if not changes:
            return self
        entries, pages, flagged = self.entries.copy(), self.pages.copy(), self.flagged.copy()
        added, removed = {}, []
        for path, entry in changes.items():
            key = entry.key if entry else key_of(path)
            if (page := pages[key % PAGES]) is self.pages[key % PAGES]:
                page = pages[key % PAGES] = page.copy()
            for table in (entries, page, flagged):
                table.pop(path, None)
            if entry is not None:
                entries[path] = page[path] = entry
                if entry.skip or entry.remark:
                    flagged[path] = entry
            is_indexed = entry is not None and not entry.skip
            if is_indexed and key not in self.listing.by_key:
                added[key] = path
            elif not is_indexed and key in self.listing.by_key:
                removed.append(key)
        return Ledger(entries, pages, flagged, self.listing.changed(added, removed))
