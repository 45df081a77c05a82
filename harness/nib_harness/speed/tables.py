"""A run as Markdown tables, which read well in a terminal and go into the docs as they are."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from nib_harness.markdown import table
from nib_harness.speed.bench import Outcome
from nib_harness.speed.figures import FIGURES, FLOORS, Arm, Figure, Samples, median, p95


def render(outcome: Outcome) -> str:
    parts = [_floors(outcome.floors), _side_by_side(outcome.ours, outcome.peers, outcome.floors)]
    if outcome.scaled:
        parts.append(_growth(outcome.ours, outcome.scaled, outcome.floors))
    parts.append("\n".join(line for arm in outcome.arms for line in _problems(arm)))
    return "\n\n".join(filter(None, parts))


def _floors(floors: Arm) -> str:
    rows = [[_title(figure), _first(floors.samples.get(name))] for name, figure in FLOORS.items()]
    return table(["Floor", "p50 / p95"], rows)


def _side_by_side(ours: Arm, peers: Sequence[Arm], floors: Arm) -> str:
    rows = []
    for name, figure in FIGURES.items():
        samples = ours.samples.get(name, Samples())
        own = [_first(samples), _in_floors(samples, figure, floors), _spread(samples.repeats)]
        rows.append([_title(figure), *own, *(_first(peer.samples.get(name)) for peer in peers)])
    return table(["p50 / p95", ours.name, "x floor", "Repeats", *(p.name for p in peers)], rows)


def _growth(ours: Arm, scaled: Arm, floors: Arm) -> str:
    rows = []
    for name, figure in FIGURES.items():
        small, large = (arm.samples.get(name, Samples()) for arm in (ours, scaled))
        growth = _ratio(scaled.median(name), ours.median(name))
        replies = _ratio(median(large.reply_chars), median(small.reply_chars))
        cells = [_first(large), _in_floors(large, figure, floors), _number(growth)]
        rows.append([_title(figure), *cells, _number(replies)])
    return table(["p50 / p95", scaled.name, "x floor", "x one copy", "Reply size"], rows)


def _in_floors(samples: Samples, figure: Figure, floors: Arm) -> str:
    floor = floors.median(figure.floor)
    return _spread([value / floor for value in samples.first]) if floor else ""


def _problems(arm: Arm) -> Iterator[str]:
    if arm.error:
        yield f"{arm.name} stopped early: {arm.error}"
    for name, samples in arm.samples.items():
        if samples.failures:
            yield f"{arm.name}, {name}, first failure: {' '.join(samples.failures[0].split())}"


def _title(figure: Figure) -> str:
    return f"{figure.label}, {figure.unit}"


def _first(samples: Samples | None) -> str:
    if samples is None:
        return ""
    tries = len(samples.first) + len(samples.failures)
    failed = f" ({len(samples.failures)} of {tries} failed)" if samples.failures else ""
    return f"{_spread(samples.first)}{failed}".strip()


def _spread(values: list[float]) -> str:
    if len(values) < 2:
        return _number(median(values))
    return f"{_number(median(values))} / {_number(p95(values))}"


def _ratio(value: float | None, base: float | None) -> float | None:
    return value / base if value is not None and base else None


def _number(value: float | None) -> str:
    if value is None:
        return ""
    return f"{value:,.0f}" if value >= 100 else f"{value:.1f}" if value >= 10 else f"{value:.2f}"
