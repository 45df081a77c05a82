"""`mcp-nib eval tests`."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from statistics import fmean

import click

from nib_harness.jsonl import digest
from nib_harness.markdown import table
from nib_harness.results import Metric, Plan, Row, Scores, out_option, save_run
from nib_harness.tests.truth import HOW_TO_RECORD, Case, Report, cases_in
from nib_indexer import NibError, Repository, build_index
from nib_providers import Provider
from nib_providers.core.call import Options
from nib_providers.core.result import Result

_ARM = "related tests"
_FIRST = 10
_ATTEMPTS = 3
_METRICS = {
    "Right in the first ten": Metric(name="hit@10", kind="rate"),
    "First is right": Metric(name="hit@1", kind="rate"),
    "Of the first ten, right": Metric(name="precision@10"),
    "True tests on the page": Metric(name="recall"),
}


@click.command("tests")
@click.argument("repo", type=click.Path(path_type=Path))
@click.option(
    "--coverage",
    type=click.Path(dir_okay=False, path_type=Path),
    required=True,
    help=f"The report of {HOW_TO_RECORD}, both run in REPO.",
)
@click.option("--sample", type=click.IntRange(1), default=200, show_default=True, help="Functions.")
@click.option("--seed", default=0, show_default=True, help="Seed of the sample.")
@click.option(
    "--most-tests",
    type=click.IntRange(1),
    default=30,
    show_default=True,
    help="Leave out the functions that more tests execute.",
)
@click.option("--show-misses", is_flag=True, help="List each function with no right test in ten.")
@out_option
def command(
    repo: Path,
    coverage: Path,
    sample: int,
    seed: int,
    most_tests: int,
    show_misses: bool,
    out: Path | None,
) -> None:
    """Compare the tests that `related` lists for a function with those that execute it."""
    report, rows = Report.read(coverage), []
    with Provider(Repository.open(repo), "nib", Options("off", is_patient=True)) as provider:
        build_index(provider.repository.root)
        known = provider.repository.read(lambda snapshot: list(cases_in(report, snapshot)))
        cases = [each for each in known if len(each.tests) <= most_tests]
        if not cases:
            raise NibError(
                f"{coverage} has no function of {repo} that 1 to {most_tests} tests execute. "
                f"In that folder, run {HOW_TO_RECORD}."
            )
        drawn = sorted(cases, key=lambda each: digest([seed, each.id]))[:sample]
        for case in sorted(drawn):
            rows.append(row := _row(provider, case))
            if show_misses and not row.metrics["hit@10"]:
                click.echo(f"{case.id}: {row.error or row.detail}")
    click.echo(f"{len(rows)} of {len(cases)} functions.\n\n{_figures(rows)}")
    plan = Plan(
        kind="tests",
        arms=[_ARM],
        cases=[row.case for row in rows],
        cases_digest=digest([[each.id, sorted(each.tests)] for each in drawn]),
        metrics=list(_METRICS.values()),
    )
    click.echo(f"Results: {save_run(out, plan, rows).folder}", err=True)


def _row(provider: Provider, case: Case) -> Row:
    row = partial(Row, case=case.id, arm=_ARM)
    try:
        hits = Result.read(_reply(provider, case)).hits
    except NibError as error:
        return row(status="failed", error=str(error), metrics=_scores([], case))
    listed = [f"{hit.path}::{hit.name}" for hit in hits]
    detail = {"listed": listed[:3], "true": sorted(case.tests)[:3]}
    return row(metrics=_scores(listed, case), detail=detail)


def _reply(provider: Provider, case: Case) -> str:
    """Ask again after a partial answer, so that a busy machine does not pass for a wrong one."""
    function = case.function
    address = f"{function.path}:{function.start_line}-{function.end_line}"
    for _ in range(_ATTEMPTS):
        reply = provider.dispatch("related", {"symbol": address, "relation": "tests"})
        if not reply.startswith("Note: partial answer"):
            break
    return reply


def _scores(listed: Sequence[str], case: Case) -> Scores:
    right = [each in case.tests for each in listed[:_FIRST]]
    scores: Scores = {
        "hit@10": any(right),
        "hit@1": any(right[:1]),
        "recall": len(case.tests.intersection(listed)) / len(case.tests),
    }
    return scores | {"precision@10": fmean(right)} if right else scores


def _figures(rows: Sequence[Row]) -> str:
    def mean(metric: Metric) -> str:
        values = [value for row in rows if (value := row.metrics.get(metric.name)) is not None]
        return f"{fmean(values):.1%}" if values else "-"

    return table(list(_METRICS), [list(map(mean, _METRICS.values()))])
