"""The figures and the misses of a run, as text."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from nib_harness.markdown import table
from nib_harness.references.judge import Outcome, Tally

if TYPE_CHECKING:
    from nib_indexer import Snapshot

_MAX_SOURCE_CHARS = 200
_HEADER = (
    *("Language", "Symbols", "Uses", "Precision", "Found", "Exact", "False guesses"),
    *("grep: precision", "found", "exact"),
)


def figures(ours: Sequence[Outcome], greps: Sequence[Outcome]) -> str:
    languages = sorted({outcome.case.language for outcome in ours})
    groups = {name: {name} for name in languages}
    if len(languages) > 1:
        groups["all"] = set(languages)
    rows = []
    for title, group in groups.items():
        own, grep = (Tally.of(o for o in arm if o.case.language in group) for arm in (ours, greps))
        sizes = own.exact.total, own.found.total
        rows.append([str(cell) for cell in (title, *sizes, *own, *grep[:3])])
    return table(_HEADER, rows)


def causes(outcomes: Sequence[Outcome]) -> str:
    """Count the lines that each cause accounts for, and the symbols that it keeps from exact."""
    lines: Counter[str] = Counter()
    symbols: Counter[str] = Counter()
    for outcome in outcomes:
        own = Counter(miss.cause for miss in outcome.misses())
        lines.update(own)
        symbols.update(own.keys())
    rows = [(cause, str(count), str(lines[cause])) for cause, count in symbols.most_common()]
    return table(("Cause", "Symbols", "Lines"), rows) if rows else "No misses."


def misses(outcome: Outcome, wanted: str, most: int, snapshot: Snapshot) -> Iterator[str]:
    """List one case's misses whose cause holds `wanted`: at most `most` of each cause."""
    shown: Counter[str] = Counter()
    for cause, line, text in outcome.misses():
        if wanted not in cause:
            continue
        if not shown:
            yield f"{outcome.case.id} {outcome.case.symbol.kind} {outcome.error}".rstrip()
        shown[cause] += 1
        if shown[cause] <= most:
            if not text and line.path in snapshot:
                text = snapshot.file(line.path).excerpt(line.number, line.number)
            yield f"  {line} {cause.partition(':')[0]} | {text.strip()[:_MAX_SOURCE_CHARS]}"
    for cause, count in shown.items():
        if count > most:
            yield f"  and {count - most} more: {cause}"
