"""What rests on a set of changes: the code that uses them, and the tests that reach them."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from nib_indexer.analysis.steps import Node, Remark, Step, symbols_among
from nib_indexer.analysis.tests import TEST_DEPTH, once_each
from nib_indexer.model.facts import CALLABLE_KINDS, Symbol
from nib_indexer.model.verdict import Doubt, Reason

if TYPE_CHECKING:
    from nib_indexer.analysis import Analysis
    from nib_indexer.analysis.changes import Changes
    from nib_indexer.analysis.walk import Walk
    from nib_indexer.workspace.snapshot import Snapshot


class Impact(NamedTuple):
    users: list[Step]
    """The uses outside of tests."""
    tests: list[Step]


def impact_of(analysis: Analysis, changes: Changes, walk: Walk) -> Impact:
    tests = analysis.tests
    changed = list(filter(_is_code, symbols_among(change.node for change in changes.present)))
    holders = (each for symbol in changed for each in _with_holders(analysis.snapshot, symbol))
    stand_ins = (each for symbol in changes.removed for each in _stand_ins(analysis, symbol))
    nodes: list[Node] = list(dict.fromkeys([*holders, *stand_ins]))
    orphans = {(at.node, at.line): at for at in _uses_of_removed(analysis, changes.removed)}
    known = walk.reach(nodes, analysis.follow("tests", nodes), depth=1)
    uses = ({(at.node, at.line): at for at in known} | orphans).values()
    edited = (each for each in changed if each.kind in ("function", "method", "test"))
    reaching = [
        *(Step(each, remark=Remark.EDITED) for each in edited if tests.is_test(each)),
        *tests.reaching(walk, nodes, TEST_DEPTH),
        *(step for step in uses if tests.is_test(step.node)),
        *map(_as_guess, tests.reaching(walk, [node for node, _ in orphans], 2)),
    ]
    return Impact([step for step in uses if not tests.is_test(step.node)], once_each(reaching))


def _is_code(symbol: Symbol) -> bool:
    return symbol.kind != "heading"


def _as_guess(step: Step) -> Step:
    return step._replace(reason=step.reason or Reason(Doubt.REMOVED, "a name that it reaches"))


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
