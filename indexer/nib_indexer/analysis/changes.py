"""Which symbols differ between a git revision and the work tree."""

from __future__ import annotations

import os
from collections import Counter
from dataclasses import dataclass, field
from enum import StrEnum
from typing import TYPE_CHECKING, NamedTuple

from nib_indexer.analysis.revision import Revision
from nib_indexer.analysis.steps import path_of
from nib_indexer.languages import language_of

if TYPE_CHECKING:
    from nib_indexer.analysis.steps import Covers, Node
    from nib_indexer.model.facts import Symbol
    from nib_indexer.model.source import SourceFile
    from nib_indexer.workspace.snapshot import Snapshot


class How(StrEnum):
    ADDED = "added"
    CHANGED = "changed"
    CHANGED_OUTSIDE_SYMBOLS = "changed outside any symbol"


class Change(NamedTuple):
    node: Node
    how: How


@dataclass
class Changes:
    present: list[Change] = field(default_factory=list)
    removed: list[Symbol] = field(default_factory=list)
    """As they were in the revision: their lines are no address any more."""
    deleted_files: list[str] = field(default_factory=list)
    not_compared: list[str] = field(default_factory=list)


def changes_since(snapshot: Snapshot, base: str, covers: Covers) -> Changes:
    """Compare the work tree, with its staged, unstaged and untracked changes, to a revision."""
    revision = Revision(snapshot, base)
    submodules = tuple(f"{path}/" for path in revision.submodules if snapshot.paths_under(path))
    changes = Changes(not_compared=[f"submodule {path}" for path in submodules if covers(path)])
    untracked = (path for path in snapshot.paths if path not in revision.blobs)
    edited = []
    for path in sorted(filter(covers, {*revision.touched(), *untracked})):
        snapshot.checkpoint()
        if path.startswith(submodules):
            continue
        if path not in snapshot and revision.is_left_out(path):
            changes.not_compared.append(f"{path} (outside the sparse checkout)")
        elif path not in snapshot:
            _note_absent(snapshot, path, path in revision.blobs, changes)
        elif path not in revision.blobs:
            added: list[Node] = [path, *snapshot.facts(path).symbols]
            changes.present += (Change(node, How.ADDED) for node in added)
        elif not revision.holds(path, snapshot.data(path)):
            edited.append(path)
    wanted = [*edited, *filter(language_of, changes.deleted_files)]
    compared = set()
    for old in revision.files(sorted(wanted, key=lambda path: language_of(path) is None)):
        compared.add(old.path)
        if old.path in snapshot:
            _compare(snapshot.file(old.path), old, changes)
        else:
            changes.removed += old.symbols
    changes.not_compared += (path for path in wanted if path not in compared)
    gone = {(each.path, each.qualified) for each in changes.removed}
    # That a class is gone says enough about its members.
    changes.removed = [
        each
        for each in changes.removed
        if (each.path, each.qualified.rpartition(".")[0]) not in gone
    ]
    changes.present.sort(key=lambda change: (change.how is How.ADDED, path_of(change.node)))
    return changes


def _note_absent(snapshot: Snapshot, path: str, was_there: bool, changes: Changes) -> None:
    """A file that git sees a change in, and that is not in the index."""
    if os.path.isfile(snapshot.root / path):
        if language_of(path):
            changes.not_compared.append(path)
    elif was_there:
        changes.deleted_files.append(path)


def _compare(now: SourceFile, old: SourceFile, changes: Changes) -> None:
    old_texts, texts = _own_texts(old), _own_texts(now)
    if texts.pop(None) != old_texts.pop(None):
        how = How.CHANGED_OUTSIDE_SYMBOLS if now.symbols else How.CHANGED
        changes.present.append(Change(now.path, how))
    unmatched = Counter((symbol.qualified, text) for symbol, text in old_texts.items() if symbol)
    old_names = {symbol.qualified for symbol in old.symbols}
    for symbol in now.symbols:
        unmatched[symbol.qualified, texts[symbol]] -= 1
        if unmatched[symbol.qualified, texts[symbol]] < 0:
            how = How.CHANGED if symbol.qualified in old_names else How.ADDED
            changes.present.append(Change(symbol, how))
    gone = Counter(each.qualified for each in old.symbols)
    gone.subtract(each.qualified for each in now.symbols)
    changes.removed += (
        symbol
        for symbol in old.symbols
        if gone[symbol.qualified] > 0 and unmatched[symbol.qualified, old_texts[symbol]] > 0
    )


def _own_texts(file: SourceFile) -> dict[Symbol | None, bytes]:
    """The text of each symbol, and under None of the file, less that of the symbols inside it.

    So an edit to a method does not count as one to its class. Blank lines do not count at all.
    """
    inside: dict[int, list[Symbol]] = {}
    for symbol in file.symbols:
        if not symbol.is_attribute:
            inside.setdefault(symbol.parent, []).append(symbol)

    def own_text(number: int, start: int, end: int) -> bytes:
        pieces = []
        for child in inside.get(number, ()):
            pieces.append(file.data[start : child.start])
            start = max(start, child.end)
        pieces.append(file.data[start:end])
        lines = (line.rstrip() for piece in pieces for line in piece.split(b"\n"))
        return b"\n".join(filter(None, lines))

    texts: dict[Symbol | None, bytes] = {None: own_text(-1, 0, len(file.data))}
    return texts | {each: own_text(each.number, each.start, each.end) for each in file.symbols}
