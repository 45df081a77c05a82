"""What rests on a set of changes: the code that uses them, and the tests that reach them."""

from __future__ import annotations

from collections.abc import Iterator
from posixpath import splitext
from typing import TYPE_CHECKING, NamedTuple

from nib_indexer.analysis.changes import How, bound_name
from nib_indexer.analysis.steps import (
    Node,
    Remark,
    Step,
    everywhere,
    is_type,
    path_of,
    symbols_among,
)
from nib_indexer.analysis.tests import Selection, select_tests
from nib_indexer.model.facts import CALLABLE_KINDS, Symbol
from nib_indexer.model.verdict import Doubt, Reason
from nib_indexer.ranking.index.roles import is_prose

if TYPE_CHECKING:
    from nib_indexer.analysis import Analysis
    from nib_indexer.analysis.changes import Changes
    from nib_indexer.analysis.walk import Walk
    from nib_indexer.workspace.snapshot import Snapshot


_TEST_DEPTH = 2
_FOLDER_FILES = ("__init__", "index", "mod")


class Impact(NamedTuple):
    users: list[Step]
    """The uses outside of tests. Those in code that has changed itself come last."""
    tests: Selection


def impact_of(analysis: Analysis, changes: Changes, walk: Walk) -> Impact:
    suites = analysis.suites
    changed = list(filter(_is_code, symbols_among(change.node for change in changes.present)))
    holders = (each for symbol in changed for each in _with_holders(analysis.snapshot, symbol))
    stand_ins = (each for symbol in changes.removed for each in _stand_ins(analysis, symbol))
    nodes: list[Node] = list(dict.fromkeys([*holders, *stand_ins]))
    edited = set(nodes)
    loose = [
        *(step for step in _uses_of_rebound(analysis, changes) if step.node not in edited),
        *_uses_of_removed(analysis, changes.removed),
        *_uses_of_moved(analysis, changes),
    ]
    source = [node for node in nodes if not suites.is_test_code(node)]
    known = walk.reach(source, analysis.follow("tests", source), depth=1)
    uses = {(at.node, at.line): at for at in (*known, *loose) if not suites.is_test_code(at.node)}
    users = sorted(uses.values(), key=lambda step: (not step.is_proven, step.node in edited))
    starts = [*_starts(analysis, changes, nodes), *loose]
    return Impact(users, select_tests(analysis, walk, starts, _TEST_DEPTH, everywhere))


def _starts(analysis: Analysis, changes: Changes, nodes: list[Node]) -> Iterator[Step]:
    """Yield where the search for tests begins. In a file or a group, that is at the new lines."""
    lines = {each.node: each.new_lines for each in changes.present if each.new_lines}
    files = (
        each.node
        for each in changes.present
        if isinstance(each.node, str) and each.how is not How.IMPORTS and not is_prose(each.node)
        if each.how is not How.ADDED or not analysis.snapshot.facts(each.node).symbol_count
    )
    is_new = {each.node for each in changes.present if each.how is How.ADDED}.__contains__
    for node in (*nodes, *files):
        if not isinstance(node, str) and analysis.suites.is_case(node):
            yield Step(node, remark=Remark.EDITED)
        elif node in lines:
            yield from (Step(node, kind="use", offset=at) for at in lines[node])
        elif not (is_new(node) and analysis.suites.is_test_code(node) and is_type(node)):
            yield Step(node)


def _is_code(symbol: Symbol) -> bool:
    return symbol.kind != "heading"


def _uses_of_rebound(analysis: Analysis, changes: Changes) -> Iterator[Step]:
    """Yield the uses of a name whose import has changed, also where a file takes it from there."""
    snapshot = analysis.snapshot
    for path, names in changes.rebound.items():
        if snapshot.out_of_time:
            return
        wanted = {path: names}
        for step in analysis.imports.importers(path):
            imports = analysis.imports.of(step.path)
            taken = {bound_name(e) for e, paths in imports if e.name in names and path in paths}
            wanted[step.path] = taken
        for holder, own in wanted.items():
            for name in sorted(own):
                file = snapshot.file(holder)
                uses = (e for e in file.uses_of(name) if e.kind in ("call", "use"))
                steps = (
                    Step.at(file, use) for use in uses if not use.receiver and not use.is_label
                )
                yield from (step._replace(remark=Remark.REBOUND) for step in steps)


def _uses_of_moved(analysis: Analysis, changes: Changes) -> Iterator[Step]:
    """Yield the imports that still name a file's old place, and the uses of what they bind."""
    snapshot = analysis.snapshot
    for change in (each for each in changes.present if each.origin):
        *folders, name = splitext(change.origin)[0].split("/")
        word = folders[-1] if folders and name in _FOLDER_FILES else name
        reason = Reason(Doubt.MOVED, change.origin)
        for path in snapshot.files_with_word(word) if not snapshot.out_of_time else ():
            if snapshot.family_of(path) != snapshot.family_of(path_of(change.node)):
                continue
            for each, reached in analysis.imports.of(path):
                if word in each.words and not reached:
                    file = snapshot.file(path)
                    yield Step(path, reason, "import", each.offset, each.line)
                    uses = (e for e in file.uses_of(bound_name(each)) if e.kind != "import")
                    yield from (Step.at(file, use, reason) for use in uses)


def _with_holders(snapshot: Snapshot, symbol: Symbol) -> Iterator[Symbol]:
    """A change to an inner function is a change to what the function around it does."""
    yield symbol
    holder = snapshot.facts(symbol.path).parent_of(symbol)
    if holder and holder.kind in CALLABLE_KINDS:
        yield from _with_holders(snapshot, holder)


def _stand_ins(analysis: Analysis, removed: Symbol) -> list[Symbol]:
    """A removed overload's calls now lead to another, and a constructor's to its type."""
    if removed.path not in analysis.snapshot or removed.kind not in CALLABLE_KINDS:
        return []
    owner = removed.qualified.rpartition(".")[0]
    wanted = owner if analysis.hierarchy.is_constructor(removed) else removed.qualified
    symbols = analysis.snapshot.facts(removed.path).symbols
    return [each for each in symbols if each.qualified == wanted]


def _uses_of_removed(analysis: Analysis, removed: list[Symbol]) -> Iterator[Step]:
    """Yield the uses of a removed name that no longer lead to anything known."""
    snapshot = analysis.snapshot
    for name, paths in _where_to_look(snapshot, removed).items():
        for path in sorted(paths):
            if snapshot.out_of_time:
                return
            snapshot.checkpoint()
            file = snapshot.file(path)
            uses = file.uses_of(name)
            for use, verdict in zip(uses, analysis.verdicts(file, uses), strict=True):
                if not verdict.is_proven:
                    yield Step.at(file, use, Reason(Doubt.REMOVED, name))


def _where_to_look(snapshot: Snapshot, removed: list[Symbol]) -> dict[str, set[str]]:
    places: dict[str, set[str]] = {}
    for symbol in filter(_is_code, removed):
        family = snapshot.family_of(symbol.path)
        paths = {
            path
            for path in snapshot.files_with_word(symbol.name)
            if snapshot.family_of(path) == family
        }
        *owners, _ = symbol.qualified.split(".")
        if owners and snapshot.files_defining(symbol.name):
            # Other types have a member of this name, and most of its uses will be theirs.
            paths.intersection_update(snapshot.files_with_word(owners[-1]))
        places.setdefault(symbol.name, set()).update(paths)
    return places
