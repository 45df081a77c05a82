"""`mcp-nib eval references`."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Literal

import click

from nib_harness.jsonl import digest
from nib_harness.references import tables
from nib_harness.references.answers import ask_references, grep
from nib_harness.references.cases import ReferenceCase, cases_about, read_cases
from nib_harness.references.judge import METRICS, Outcome
from nib_harness.results import Plan, out_option, save_run
from nib_indexer import NibError, Repository, build_index
from nib_indexer.files.git import head_commit
from nib_providers import Provider
from nib_providers.core.call import Options

_FILE = click.Path(dir_okay=False, path_type=Path)


@click.command("references")
@click.argument("repos", metavar="[REPO]...", nargs=-1, type=click.Path(path_type=Path))
@click.option(
    "--cases",
    "cases_files",
    type=_FILE,
    multiple=True,
    required=True,
    help="Symbols with their true uses; may be repeated.",
)
@click.option(
    "--lsp",
    type=click.Choice(["off", "auto"]),
    default="off",
    show_default=True,
    help="Whether language servers may help the index.",
)
@click.option("--name", "names", multiple=True, help="Only symbols of this name; may be repeated.")
@click.option("--show-misses", is_flag=True, help="List each miss with its source line.")
@click.option("--cause", default="", help="List only the misses whose cause holds this text.")
@click.option(
    "--most",
    type=click.IntRange(1),
    default=3,
    show_default=True,
    help="Misses to list for one symbol and cause.",
)
@out_option
def command(
    repos: tuple[Path, ...],
    cases_files: tuple[Path, ...],
    lsp: Literal["off", "auto"],
    names: tuple[str, ...],
    show_misses: bool,
    cause: str,
    most: int,
    out: Path | None,
) -> None:
    """Compare `references`, and grep, with the uses that a compiler found."""
    known = [case for path in cases_files for case in read_cases(path)]
    arm = "index" if lsp == "off" else "language server"
    ours: list[Outcome] = []
    greps: list[Outcome] = []
    for repo in repos or (None,):
        with Provider(
            Repository.open(repo), "nib", Options(lsp, max_chars=0, is_patient=True)
        ) as provider:
            repository = provider.repository
            build_index(repository.root)
            cases = _cases_for(repository.root, known, names)
            for case in cases:
                ours.append(outcome := _ask(provider, case, arm))
                listing = repository.read(partial(grep, case.symbol.name))
                greps.append(Outcome.of(case, "grep", listing))
                if show_misses or cause:
                    _show_misses(repository, outcome, cause, most)
    click.echo(f"{tables.causes(ours)}\n\n{tables.figures(ours, greps)}")
    plan = Plan(
        kind="references",
        arms=[arm, "grep"],
        cases=[outcome.case.id for outcome in ours],
        cases_digest=digest([outcome.case.symbol.model_dump() for outcome in ours]),
        metrics=METRICS,
    )
    rows = (outcome.row() for outcome in (*ours, *greps))
    click.echo(f"Results: {save_run(out, plan, rows).folder}", err=True)


def _cases_for(
    root: Path, known: Sequence[ReferenceCase], names: tuple[str, ...]
) -> list[ReferenceCase]:
    commit = head_commit(root)
    cases = cases_about(root.name, commit, known)
    if commit and (wanted := cases[0].repository.commit) and not commit.startswith(wanted):
        raise NibError(f"The cases are about commit {wanted}. Check that out in {root}.")
    if names and not (cases := [case for case in cases if case.symbol.name in names]):
        raise NibError(f"No case about {root.name} is named {' or '.join(names)}.")
    return cases


def _ask(provider: Provider, case: ReferenceCase, arm: str) -> Outcome:
    try:
        return Outcome.of(case, arm, ask_references(provider, case.symbol))
    except NibError as error:
        return Outcome(case, arm, set(), {}, str(error))


def _show_misses(repository: Repository, outcome: Outcome, cause: str, most: int) -> None:
    for line in repository.read(lambda snapshot: [*tables.misses(outcome, cause, most, snapshot)]):
        click.echo(line)
