"""`mcp-nib eval fit`."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from statistics import fmean
from typing import TYPE_CHECKING

import click

from nib_harness import markdown
from nib_harness.cases.tasks import Task, load_task, read_entries
from nib_harness.fit.model import Model
from nib_harness.fit.samples import Sample, samples_of
from nib_harness.fit.validation import METRICS, folds_of, held_out, score
from nib_indexer.base.errors import NibError
from nib_indexer.ranking.query.question import Shape
from nib_indexer.ranking.query.weights import ISSUE

if TYPE_CHECKING:
    from nib_harness.scoring.ranked import Figures
    from nib_indexer.ranking.query.evidence import Weights

_SIGNALS = sorted({*ISSUE.files, *ISSUE.symbols, "roll_up", "file_share"})


def _signal_groups(_: click.Context, __: click.Parameter, values: Sequence[str]) -> list[list[str]]:
    groups = [value.split(",") for value in values]
    if unknown := [name for group in groups for name in group if name not in _SIGNALS]:
        raise click.BadParameter(f"{unknown[0]!r} is not one of {', '.join(_SIGNALS)}")
    return groups


@click.command("fit")
@click.argument(
    "cases", nargs=-1, required=True, type=click.Path(exists=True, dir_okay=False, path_type=Path)
)
@click.option(
    "--repos",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="Folder of releases or clones. Mined tasks know theirs.",
)
@click.option(
    "--signals",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Keep the signals in this file, and reuse them. Delete it when the ranker changes.",
)
@click.option(
    "--folds",
    type=click.IntRange(min=2),
    default=5,
    show_default=True,
    help="How many groups of repositories to hold out in turn.",
)
@click.option(
    "--without",
    multiple=True,
    callback=_signal_groups,
    metavar="SIGNAL,...",
    help="Also refit without these signals. Repeatable.",
)
def command(
    cases: Sequence[Path],
    repos: Path | None,
    signals: Path | None,
    folds: int,
    without: list[list[str]],
) -> None:
    """Fit the weights that explore gives an issue's signals, and score them on unseen repositories.

    Each of CASES is a file that `eval localize` takes, and gets rows of its own in the table.
    """
    suites = {str(path): [load_task(each, repos) for each in read_entries(path)] for path in cases}
    samples = _gather([task for suite in suites.values() for task in suite], signals)
    issues = [sample for sample in samples if sample.shape is Shape.ISSUE and sample.symbols]
    if len({sample.project for sample in issues}) < 2:
        raise NibError(
            "A fit needs issues of several lines from at least two repositories, so that one can "
            "be held out. `mcp-nib eval mine` makes cases from any history."
        )
    model, groups = Model(issues, ISSUE), folds_of(samples, folds)
    runs = {
        "as shipped": {sample.case: score(sample, ISSUE) for sample in samples},
        "held out": held_out(model, samples, groups, ()),
    }
    for names in without:
        runs[f"held out, without {','.join(names)}"] = held_out(model, samples, groups, names)
    click.echo(markdown.table(("Cases", "n", "Weights", *METRICS), list(_rows(suites, runs))))
    click.echo(f"\nFitted to all {len(issues)} issues:\n{_as_json(model.fit())}")


def _gather(tasks: list[Task], kept: Path | None) -> list[Sample]:
    if broken := [task for task in tasks if task.problem]:
        raise NibError(
            f"{len(broken)} of {len(tasks)} cases cannot run. {broken[0].id}: {broken[0].problem}"
        )
    if len({task.id for task in tasks}) < len(tasks):
        raise NibError("Two of the files hold a case with the same id. Give each case once.")
    with click.progressbar(
        samples_of(tasks, kept), len(tasks), "Gathering", file=sys.stderr
    ) as bar:
        return sorted(bar, key=lambda sample: sample.case)


def _rows(
    suites: Mapping[str, list[Task]], runs: Mapping[str, Mapping[str, Figures]]
) -> Iterator[list[str]]:
    for suite, tasks in suites.items():
        for run, scores in runs.items():
            own = [scores[task.id] for task in tasks]
            columns = ([each[name] for each in own if name in each] for name in METRICS)
            means = (f"{100 * fmean(column):.1f}" if column else "" for column in columns)
            yield [Path(suite).name, str(len(tasks)), run, *means]


def _as_json(weights: Weights) -> str:
    fields = ("files", "symbols", "roll_up", "file_share", "function_first")
    return json.dumps({name: getattr(weights, name) for name in fields}, indent=4)
