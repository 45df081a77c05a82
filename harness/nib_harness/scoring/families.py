"""Which metrics apply to a case, and their names. A name starts with its family's."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from nib_harness.localize.localizer import Prediction
from nib_harness.results import Metric, Scores
from nib_harness.scoring import ranked
from nib_harness.scoring.labels import Gold, function_labels, label, split_label
from nib_harness.scoring.regions import LineCounter, region_metrics

_Named = Iterator[tuple[str, float]]

_FAMILIES = {
    "shared": "Shared ranked metrics",
    "locagent": "LocAgent's metrics",
    "orcaloca": "OrcaLoca's match",
    "swe_explore": "SWE-Explore",
}
_STRICT = "Strict accuracy"
_RATES = ("file@", "function@", ".accuracy@", ".acc@", ".match")
_NOISE = (".noise_file_rate", ".noise_region_rate")
_HEADLINES = {
    "shared.file.accuracy@5",
    "shared.function.recall@5",
    "locagent.file.acc@5",
    "locagent.function.acc@10",
    "orcaloca.file.match",
    "orcaloca.function.match",
}


def score(
    prediction: Prediction,
    gold: Gold,
    line_count: LineCounter | None = None,
    top_k: Sequence[int] = (),
) -> Scores:
    """Score a `normalised` prediction. A level whose gold is empty gets no figure."""
    if gold.regions is None:
        families = (_strict, _shared, _locagent, _orcaloca)
        return {name: value for family in families for name, value in family(prediction, gold)}
    # These labels record what agents read, not what a fix changed: no other family applies.
    return {
        f"{prefix}{name}": value
        for prefix, k in region_cuts(top_k).items()
        for name, value in region_metrics(
            prediction.regions[:k], gold.regions, line_count or (lambda _: 0)
        ).items()
    }


def region_cuts(top_k: Sequence[int]) -> dict[str, int | None]:
    """By the start of their metrics' names, how many regions are scored; None for all."""
    if len(top_k) > 1:
        return {f"swe_explore.top{k}.": k for k in top_k}
    return {"swe_explore.": top_k[0] if top_k else None}


def failure_scores(gold: Gold, top_k: Sequence[int] = ()) -> Scores:
    """Score a cell that gave no answer: 0, except that OrcaLoca leaves it out of its precision."""
    left_out = ("orcaloca.file.precision", "orcaloca.function.precision")
    return {name: 0.0 for name in score(Prediction(), gold, None, top_k) if name not in left_out}


def declare_metrics(golds: Iterable[Gold], top_k: Sequence[int] = ()) -> list[Metric]:
    """Describe every metric that applies to at least one of the cases, family by family."""
    names = (name for gold in golds for name in score(Prediction(), gold, None, top_k))
    order = [_STRICT, *_FAMILIES.values()]
    return sorted(map(_declare, ranked.distinct(names)), key=lambda each: order.index(each.family))


def _declare(name: str) -> Metric:
    prefix = name.partition(".")[0]
    is_rate = any(mark in name for mark in _RATES)
    return Metric(
        name=name,
        kind="rate" if is_rate else "cost" if name.endswith(_NOISE) else "score",
        family=_FAMILIES.get(prefix, _STRICT),
        headline=name in _HEADLINES or prefix not in ("shared", "locagent", "orcaloca"),
    )


def _strict(prediction: Prediction, gold: Gold) -> _Named:
    if gold.files:
        for k in (1, 5, 10):
            yield f"file@{k}", ranked.all_in_top(prediction.files, gold.files, k)
        yield "file_mrr", ranked.reciprocal_rank(prediction.files, gold.files)
    if gold.functions:
        functions = function_labels(prediction.locations)
        for k in (5, 10):
            yield f"function@{k}", ranked.all_in_top(functions, gold.functions, k)


def _shared(prediction: Prediction, gold: Gold) -> _Named:
    levels = {"file": (prediction.files, gold.files), "function": _functions(prediction, gold)}
    for level, (ranking, wanted) in levels.items():
        for k in (1, 3, 5) if wanted else ():
            for name, value in ranked.shared_metrics(ranking, wanted, k).items():
                yield f"shared.{level}.{name}@{k}", value


def _locagent(prediction: Prediction, gold: Gold) -> _Named:
    named = [label(*each) for each in prediction.locations if each.class_name or each.function]
    levels = {
        "file": (prediction.files, gold.files, (1, 3, 5)),
        "module": (_modules(named), _modules(gold.outer_functions), (5, 10)),
        "function": (*_functions(prediction, gold), (5, 10)),
    }
    for level, (ranking, wanted, cuts) in levels.items():
        for k in cuts if wanted else ():
            for name, value in ranked.locagent_metrics(ranking, wanted, k, max(cuts)).items():
                yield f"locagent.{level}.{name}@{k}", value


def _orcaloca(prediction: Prediction, gold: Gold) -> _Named:
    # A method stands for its class too.
    classes = [
        label(each.path, each.class_name) for each in prediction.locations if each.class_name
    ]
    levels = {
        "file": (prediction.files, gold.files),
        "function": (classes + function_labels(prediction.locations), gold.orcaloca_functions),
    }
    for level, (predicted, wanted) in levels.items():
        for name, value in ranked.orcaloca_metrics(predicted, wanted).items():
            yield f"orcaloca.{level}.{name}", value


def _functions(prediction: Prediction, gold: Gold) -> tuple[list[str], list[str]]:
    suffix = ".__init__" if prediction.locagent_answer else ""
    return (
        [each.removesuffix(suffix) for each in function_labels(prediction.locations)],
        [each.removesuffix(suffix) for each in gold.outer_functions],
    )


def _modules(labels: Sequence[str]) -> list[str]:
    parts = map(split_label, labels)
    return ranked.distinct(label(path, name.partition(".")[0]) for path, name in parts)
