"""Comparing the disk with the ledger: by stamp first, and by digest where the stamps differ."""

from collections.abc import Container, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from nib_indexer.files.content import UNTRUSTED, read_content
from nib_indexer.files.survey import FileStamp
from nib_indexer.languages import is_test_path, language_of
from nib_indexer.store.ledger import Ledger, LedgerEntry
from nib_indexer.store.record import Record


@dataclass
class Plan:
    to_parse: list[str] = field(default_factory=list)
    skips: list[Record] = field(default_factory=list)
    removals: list[str] = field(default_factory=list)
    restamps: dict[str, LedgerEntry] = field(default_factory=dict)
    """Files that were touched or copied, and hold what they held."""

    @cached_property
    def outdated(self) -> frozenset[str]:
        return frozenset([*self.to_parse, *self.removals, *(each.path for each in self.skips)])


def make_plan(
    root: Path,
    suspects: Iterable[str],
    on_disk: Mapping[str, FileStamp],
    ledger: Ledger,
    distrusted: Container[str] = (),
) -> Plan:
    plan, entries = Plan(), ledger.entries
    for path in suspects:
        stamp, entry = on_disk.get(path), entries.get(path)
        if stamp is not None and path in distrusted:
            entry = None
        if entry is not None and entry.stamp == stamp:
            continue
        if stamp is None:
            if entry is not None:
                plan.removals.append(path)
        elif skip := stamp if isinstance(stamp, str) else _fault_in_name(path):
            if entry is None or entry.skip != skip:
                plan.skips.append(Record(path, UNTRUSTED, b"", skip))
        elif entry is None or (stamp := _stamp_if_unchanged(root, path, entry)) is None:
            plan.to_parse.append(path)
        elif stamp != entry.stamp:
            plan.restamps[path] = entry._replace(stamp=stamp)
    # A partial answer is worth most if the product's code was indexed first.
    plan.to_parse.sort(key=lambda path: (language_of(path) is None, is_test_path(path), path))
    return plan


def _stamp_if_unchanged(root: Path, path: str, entry: LedgerEntry) -> int | None:
    content = read_content(f"{root}/{path}")
    is_same = content.skip == entry.skip if content.skip else content.digest == entry.digest
    return content.stamp if is_same else None


def _fault_in_name(path: str) -> str:
    """A path that a line of a reply could not hold is not served."""
    if path.isprintable() or not any(c in "\n\r" or "\ud800" <= c <= "\udfff" for c in path):
        return ""
    return "its name has a line break or is not UTF-8"
