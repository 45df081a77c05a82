"""`mcp-nib eval retrieval`."""

from __future__ import annotations

import random
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TypeVar, get_args

import click
from rich.console import Console
from rich.progress import track

from nib_harness.jsonl import digest
from nib_harness.options import listed
from nib_harness.report.terminal import show
from nib_harness.results import Metric, Plan, Row, out_option, save_run
from nib_harness.retrieval.co_change import Commit, recent_commits
from nib_harness.retrieval.known_items import CUTOFF, RECALL_CUTS, Item, documented_items
from nib_indexer.base.errors import NibError
from nib_indexer.ranking import Policy
from nib_indexer.workspace.build import build_index
from nib_indexer.workspace.repository import Repository

T = TypeVar("T")

_QUERIES = ("doc_phrase", "unique_name", "name")
METRICS = [
    *(Metric(name=f"{query}_mrr", family=f"known item, MRR at {CUTOFF}") for query in _QUERIES),
    *(
        Metric(name=f"{query}_recall@{k}", kind="rate", family="known item, recall")
        for query in _QUERIES
        for k in RECALL_CUTS
    ),
    *(
        Metric(name=name, family=f"co-change, recall at {CUTOFF}")
        for name in ("co_change_recall", "same_folder_floor", "random_floor")
    ),
]


@click.command(
    "retrieval",
    epilog="""\b
Examples:
  mcp-nib eval retrieval ~/src/django
  mcp-nib eval retrieval --policy auto,bm25 --sample 500
""",
)
@click.argument("repo", required=False, type=click.Path(path_type=Path))
@click.option("--policy", "policies", default=["auto"], **listed(get_args(Policy)))
@click.option("--sample", type=click.IntRange(1), help="Use this many symbols.  [default: all]")
@click.option("--seed", default=0, show_default=True, help="Seed of the sample.")
@click.option(
    "--commits",
    type=click.IntRange(0),
    default=300,
    show_default=True,
    help="Look this far back in git history.",
)
@out_option
def command(
    repo: Path | None,
    policies: list[Policy],
    sample: int | None,
    seed: int,
    commits: int,
    out: Path | None,
) -> None:
    """Measure explore without labels: on documented symbols, and on files that change together."""
    with Repository.open(repo) as repository:
        build_index(repository.root)
        items = _sampled(_items(repository), sample, seed)
        history, history_note = _history(repository, commits)
        cases: list[Item | Commit] = [*items, *history]
        notes = [f"Known items: {len(items):,} documented symbols.", history_note]
        if not cases:
            raise NibError(f"Nothing to measure. {' '.join(notes)} Try another repository.")
        rows = _measure(repository, cases, policies)
    plan = Plan(
        kind="retrieval",
        arms=list(policies),
        cases=[case.id for case in cases],
        options={"repo": repository.root.name, "sample": sample, "seed": seed, "commits": commits},
        cases_digest=digest(cases),
        notes=notes,
        metrics=[each for each in METRICS if any(each.name in row.metrics for row in rows)],
    )
    run = save_run(out, plan, rows)
    show([run])
    click.echo(f"Results: {run.folder}", err=True)


def _items(repository: Repository) -> list[Item]:
    repository.finish_indexing()
    paths = repository.read(lambda snapshot: snapshot.paths)
    return [item for p in paths for item in repository.read(partial(documented_items, path=p))]


def _history(repository: Repository, count: int) -> tuple[list[Commit], str]:
    try:
        commits = repository.read(partial(recent_commits, count=count))
    except NibError as error:
        return [], f"Co-change was not measured, for want of git history. {error}"
    return commits, f"Co-change: {len(commits)} usable commits among the last {count}."


def _sampled(cases: list[T], count: int | None, seed: int) -> list[T]:
    if count is None or count >= len(cases):
        return cases
    return [cases[index] for index in sorted(random.Random(seed).sample(range(len(cases)), count))]


def _measure(
    repository: Repository, cases: Sequence[Item | Commit], policies: list[Policy]
) -> list[Row]:
    console = Console(stderr=True)
    shown = track(cases, "Asking", console=console, transient=True, disable=not console.is_terminal)
    return [
        Row(case=case.id, arm=policy, metrics=repository.read(partial(case.measure, policy=policy)))
        for case in shown
        for policy in policies
    ]
