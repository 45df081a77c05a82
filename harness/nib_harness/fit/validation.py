"""Accuracy with whole projects held out of the fit."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from nib_harness.fit.samples import LIMIT, function_label
from nib_harness.scoring.ranked import Figures, all_in_top

if TYPE_CHECKING:
    from nib_harness.fit.model import Model
    from nib_harness.fit.samples import Sample
    from nib_indexer.ranking.query.evidence import Weights

METRICS = ("gold first", "file@1", "file@5", "function@10")


def folds_of(samples: Iterable[Sample], count: int) -> list[list[str]]:
    """Deal the projects, largest first, each to the fold with the fewest cases."""
    sizes = Counter(sample.project for sample in samples)
    folds: list[list[str]] = [[] for _ in range(min(count, len(sizes)))]
    for project in sorted(sizes, key=lambda name: (-sizes[name], name)):
        min(folds, key=lambda fold: sum(sizes[each] for each in fold)).append(project)
    return folds


def held_out(
    model: Model, samples: Sequence[Sample], folds: list[list[str]], without: Sequence[str]
) -> dict[str, Figures]:
    """Score each case with weights that were fitted to the other folds."""
    scores: dict[str, Figures] = {}
    for fold in folds:
        weights = model.fit(fold, without)
        scores |= {each.case: score(each, weights) for each in samples if each.project in fold}
    return scores


def score(sample: Sample, weights: Weights) -> Figures:
    ranking = sample.rank(weights)
    files = ranking.best_files(LIMIT)
    figures = {
        "gold first": float(any(path in sample.gold_files for path in files[:1])),
        "file@1": all_in_top(files, sample.gold_files, 1),
        "file@5": all_in_top(files, sample.gold_files, 5),
    }
    if sample.gold_functions:
        functions = list(filter(None, map(function_label, ranking.best_symbols(LIMIT))))
        figures["function@10"] = all_in_top(functions, sample.gold_functions, 10)
    return figures
