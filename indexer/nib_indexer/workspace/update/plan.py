"""Comparing the disk with the ledger: by stamp first, and by digest where the stamps differ."""

from collections.abc import Container, Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from nib_indexer.files.content import UNTRUSTED, read_content
from nib_indexer.files.survey import FileStamp
from nib_indexer.model.ids import key_of
from nib_indexer.store.ledger import Ledger, LedgerEntry


class Plan(NamedTuple):
    to_parse: dict[str, int]
    """With the stamp of each."""
    corrections: dict[str, LedgerEntry | None]
    """For files that are gone, are skipped unread, or were touched and hold what they held."""


def make_plan(
    root: Path,
    suspects: Iterable[str],
    on_disk: Mapping[str, FileStamp],
    ledger: Ledger,
    distrusted: Container[str] = (),
) -> Plan:
    """`distrusted` paths are compared by digest, whatever their stamp."""
    plan, entries = Plan({}, {}), ledger.entries
    for path in suspects:
        stamp, entry = on_disk.get(path), entries.get(path)
        if entry is not None and entry.stamp == stamp and path not in distrusted:
            continue
        if stamp is None:
            if entry is not None:
                plan.corrections[path] = None
        elif isinstance(stamp, str) or not _fits_in_a_line(path):
            skip = stamp if isinstance(stamp, str) else "its name has a line break or is not UTF-8"
            if entry is None or entry.skip != skip:
                plan.corrections[path] = LedgerEntry(key_of(path), UNTRUSTED, b"", skip)
        elif entry is None or (restamp := _stamp_if_unchanged(root, path, entry)) is None:
            plan.to_parse[path] = stamp
        elif restamp != entry.stamp:
            plan.corrections[path] = entry._replace(stamp=restamp)
    return plan


def _stamp_if_unchanged(root: Path, path: str, entry: LedgerEntry) -> int | None:
    content = read_content(f"{root}/{path}")
    is_same = content.skip == entry.skip if content.skip else content.digest == entry.digest
    return content.stamp if is_same else None


def _fits_in_a_line(path: str) -> bool:
    return path.isprintable() or not any(c in "\n\r" or "\ud800" <= c <= "\udfff" for c in path)
