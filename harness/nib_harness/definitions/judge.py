"""Asks mcp-nib for each case's definition, and says whether the first hit is the right one."""

from __future__ import annotations

from typing import TYPE_CHECKING

from nib_harness.definitions.cases import Case
from nib_harness.definitions.sample import column_of
from nib_harness.results import Metric, Row, Scores
from nib_indexer.analysis import Analysis
from nib_indexer.base.errors import NibError
from nib_indexer.model.facts import TYPE_KINDS, Symbol
from nib_indexer.model.verdict import Grade
from nib_indexer.resolve.places import implements
from nib_providers.lsp.resolver import ServerResolver

if TYPE_CHECKING:
    from nib_indexer.model.source import SourceFile, Use
    from nib_indexer.model.verdict import Target, Verdict
    from nib_indexer.workspace.snapshot import Snapshot
    from nib_providers.lsp import Bridge

METRICS = [
    Metric(name=name, kind="rate")
    for name in ("right", "calls_right", "certain", "certain_right", "guess_right", "outside_right")
]


def judge(case: Case, arm: str, bridge: Bridge | None, snapshot: Snapshot) -> Row:
    """A case that cannot be asked, because its use is not found, counts as wrong."""
    try:
        file = snapshot.file(snapshot.relative(case.file))
        use = _find_use(file, case)
    except NibError as error:
        scores: Scores = {"right": 0, "certain": 0} if case.places else {}
        return Row(case=case.id, arm=arm, status="failed", error=str(error), metrics=scores)
    analysis = Analysis(
        snapshot, [ServerResolver(bridge, snapshot, is_lookup=True)] if bridge else []
    )
    verdict = analysis.definitions.of(file, use)
    first = verdict.targets[0] if verdict.targets else None
    right = first is not None and any(_is_at(snapshot, first, *place) for place in case.places)
    detail = {
        "source": file.lines[use.line - 1].strip()[:160],
        "expected": ", ".join(f"{path}:{line}" for path, line in case.places[:3]) or "outside",
        "got": _describe(verdict),
        "backend": verdict.source,
    }
    return Row(case=case.id, arm=arm, metrics=_score(case, use, verdict, right), detail=detail)


def _score(case: Case, use: Use, verdict: Verdict, right: bool) -> Scores:
    certain = verdict.is_proven and bool(verdict.targets)
    scores: Scores = {"certain_right": right} if certain else {}
    if not case.places:
        return scores | {"outside_right": not certain}
    scores |= {"right": right, "certain": certain}
    if use.kind == "call":
        scores["calls_right"] = right
    if verdict.targets and not certain:
        scores["guess_right"] = right
    return scores


def _find_use(file: SourceFile, case: Case) -> Use:
    uses = [
        use
        for use in file.uses_of(case.symbol)
        if use.line == case.line and case.column in (None, column_of(file, use))
    ]
    if not uses:
        raise NibError(f"no use of {case.symbol} is known at that place")
    return min(uses, key=lambda use: use.kind != "call")


def _is_at(snapshot: Snapshot, target: Target, path: str, line: int) -> bool:
    """One definition: a declaration and its body, a namespace's blocks, a class and its maker."""
    symbol = target.symbol
    if (
        target.path == path
        and (symbol.start_line if symbol else target.line) <= line <= target.line
    ):
        return True
    if symbol is None or path not in snapshot:
        return False
    return any(
        implements(symbol, other)
        or implements(other, symbol)
        or _constructs(symbol, other)
        or (symbol.kind == other.kind == "module" and symbol.qualified == other.qualified)
        for other in snapshot.facts(path).symbols_named(symbol.name)
        if other.start_line <= line <= snapshot.file(path).line_of(other.name_start)
    )


def _constructs(method: Symbol, owner: Symbol) -> bool:
    """For `Cart(1)`, a server may name the class or the constructor. mcp-nib shows both."""
    return owner.kind in TYPE_KINDS and method.qualified == f"{owner.qualified}.{owner.name}"


def _describe(verdict: Verdict) -> str:
    if not verdict.targets:
        return "outside" if verdict.grade is Grade.EXTERNAL else "nothing"
    first = verdict.targets[0]
    return f"{first.path}:{first.line} {first.kind}{'' if verdict.is_proven else ' [guess]'}"
