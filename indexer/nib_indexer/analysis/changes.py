"""Which symbols differ between a git revision and the work tree."""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Container
from dataclasses import dataclass, field
from enum import StrEnum
from typing import TYPE_CHECKING, NamedTuple

from nib_indexer.analysis.moves import Arrivals
from nib_indexer.analysis.revision import Revision
from nib_indexer.analysis.steps import path_of
from nib_indexer.base.paths import is_test_path
from nib_indexer.languages import language_of
from nib_indexer.ranking.index.roles import is_data, is_prose

if TYPE_CHECKING:
    from nib_indexer.analysis.steps import Covers, Node
    from nib_indexer.model.facts import Import, Symbol
    from nib_indexer.model.source import SourceFile
    from nib_indexer.workspace.snapshot import Snapshot

_CHARS_OF_A_HEADER, _CHARS_OF_CONTEXT = 200, 200
_LINE = re.compile(rb"^[ \t]*(\S.*)", re.MULTILINE)


class How(StrEnum):
    ADDED = "added"
    CHANGED = "changed"
    CHANGED_OUTSIDE_SYMBOLS = "changed outside any symbol"
    IMPORTS = "imports changed"
    MOVED = "moved"


class Change(NamedTuple):
    node: Node
    how: How
    origin: str = ""
    """Where a file was moved from."""
    new_lines: tuple[int, ...] = ()
    """For a file or a group of tests, the first byte of each line of its own that is new."""


@dataclass
class Changes:
    present: list[Change] = field(default_factory=list)
    removed: list[Symbol] = field(default_factory=list)
    """As they were in the revision: their lines are no address any more."""
    deleted_files: list[str] = field(default_factory=list)
    rebound: dict[str, set[str]] = field(default_factory=dict)
    """For each file, the names that it used to import from elsewhere, or did not import."""
    not_compared: list[str] = field(default_factory=list)
    has_diverged: bool = False
    """Whether the revision has commits that HEAD lacks, whose changes then show in reverse."""
    diff_chars: int = 0
    """About how long git's diff would be."""


def changes_since(snapshot: Snapshot, base: str, covers: Covers) -> Changes:
    """Compare the work tree, with its staged, unstaged and untracked changes, to a revision."""
    revision = Revision(snapshot, base)
    submodules = tuple(f"{path}/" for path in revision.submodules if snapshot.paths_under(path))
    changes = Changes(not_compared=[f"submodule {path}" for path in submodules if covers(path)])
    changes.has_diverged = revision.has_diverged
    untracked = (path for path in snapshot.paths if path not in revision.blobs)
    edited, added = [], []
    for path in sorted(filter(covers, {*revision.touched(), *untracked})):
        snapshot.checkpoint()
        if path.startswith(submodules):
            continue
        if path not in snapshot and revision.is_left_out(path):
            changes.not_compared.append(f"{path} (outside the sparse checkout)")
        elif path not in snapshot:
            _note_absent(snapshot, path, path in revision.blobs, changes)
        elif path not in revision.blobs:
            added.append(path)
        elif not revision.holds(path, snapshot.data(path)):
            edited.append(path)
    wanted = [*edited, *filter(language_of, changes.deleted_files)]
    compared, arrivals = set(), Arrivals(snapshot, added)
    for old in revision.files(sorted(wanted, key=lambda path: language_of(path) is None)):
        compared.add(old.path)
        if old.path in snapshot:
            _compare(snapshot.file(old.path), old, changes)
        elif moved := arrivals.claim(old):
            changes.deleted_files.remove(old.path)
            changes.present.append(Change(moved, How.MOVED, old.path))
            _compare(snapshot.file(moved), old, changes)
        else:
            changes.removed += old.symbols
            changes.diff_chars += _CHARS_OF_A_HEADER + len(old.data)
    for path in arrivals.unclaimed:
        nodes: list[Node] = [path, *snapshot.facts(path).symbols]
        changes.present += (Change(node, How.ADDED) for node in nodes)
        changes.diff_chars += _CHARS_OF_A_HEADER + len(snapshot.data(path))
    changes.not_compared += (path for path in wanted if path not in compared)
    gone = {(each.path, each.qualified) for each in changes.removed}
    # That a class is gone says enough about its members.
    changes.removed = [
        each
        for each in changes.removed
        if (each.path, each.qualified.rpartition(".")[0]) not in gone
    ]
    changes.present.sort(key=_rank)
    return changes


def _rank(change: Change) -> tuple[bool, bool, bool, str]:
    path = path_of(change.node)
    return is_prose(path) or is_data(path), is_test_path(path), change.how is How.ADDED, path


def _note_absent(snapshot: Snapshot, path: str, was_there: bool, changes: Changes) -> None:
    """A file that git sees a change in, and that is not in the index."""
    if os.path.isfile(snapshot.root / path):
        if language_of(path):
            changes.not_compared.append(path)
    elif was_there:
        changes.deleted_files.append(path)


def _compare(now: SourceFile, old: SourceFile, changes: Changes) -> None:
    old_texts, texts = _own_texts(old), _own_texts(now)
    before = len(changes.present)
    old_lines, lines = Counter(old.data.split(b"\n")), Counter(now.data.split(b"\n"))
    has_own_changes = texts.pop(None) != old_texts.pop(None)
    unmatched = Counter((symbol.qualified, text) for symbol, text in old_texts.items() if symbol)
    old_names = {symbol.qualified for symbol in old.symbols}
    for symbol in now.symbols:
        unmatched[symbol.qualified, texts[symbol]] -= 1
        if unmatched[symbol.qualified, texts[symbol]] < 0:
            how = How.CHANGED if symbol.qualified in old_names else How.ADDED
            new_lines = _new_lines(now, symbol, old_lines) if "group" in symbol.modifiers else ()
            changes.present.append(Change(symbol, how, new_lines=new_lines))
    if has_own_changes and _loose_code(now) != _loose_code(old):
        how = How.CHANGED_OUTSIDE_SYMBOLS if now.symbols else How.CHANGED
        changes.present.insert(before, Change(now.path, how, "", _new_lines(now, None, old_lines)))
    elif has_own_changes and len(changes.present) == before:
        changes.present.append(Change(now.path, How.IMPORTS))
    if rebound := {name for name, *_ in _imported(now) ^ _imported(old)}:
        changes.rebound[now.path] = rebound
    differing = ((lines - old_lines) + (old_lines - lines)).elements()
    changes.diff_chars += _CHARS_OF_A_HEADER + sum(len(line) + 2 for line in differing)
    changes.diff_chars += _CHARS_OF_CONTEXT * (len(changes.present) - before)
    gone = Counter(each.qualified for each in old.symbols)
    gone.subtract(each.qualified for each in now.symbols)
    changes.removed += (
        symbol
        for symbol in old.symbols
        if gone[symbol.qualified] > 0 and unmatched[symbol.qualified, old_texts[symbol]] > 0
    )


def _imported(file: SourceFile) -> set[tuple[str, str, str]]:
    """Return each name that the imports bind, with what it stands for."""
    return {(bound_name(each), each.module, each.name) for each in file.imports}


def bound_name(each: Import) -> str:
    return each.alias or each.name or min(each.words)


def _loose_code(file: SourceFile) -> list[bytes]:
    """Return the words that are in no symbol and no import."""
    spans = [*file.facts.import_spans, *((each.start, each.end) for each in file.symbols)]
    words, start = [], 0
    for first, last in sorted(spans):
        words += file.data[start:first].split()
        start = max(start, last)
    return words + file.data[start:].split()


def _new_lines(file: SourceFile, holder: Symbol | None, old: Container[bytes]) -> tuple[int, ...]:
    lines = _LINE.finditer(file.data, *((holder.start, holder.end) if holder else ()))
    starts = (each.start(1) for each in lines if each[0] not in old)
    return tuple(at for at in starts if file.enclosing(at) == holder and not file.is_import(at))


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
