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
from nib_harness.references.cases import (
    ReferenceCase,
    RepositoryRow,
    as_cases,
    cases_about,
    read_cases,
    write_cases,
)
from nib_harness.references.judge import METRICS, Outcome
from nib_harness.references.oracles import scip_oracle, server_oracle
from nib_harness.references.sample import draw
from nib_harness.results import Plan, out_option, save_run
from nib_indexer import LANGUAGES, NibError, Repository, build_index
from nib_indexer.files.git import head_commit
from nib_indexer.resolve.scip.view import sources_in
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
    help="Symbols with their true uses; may be repeated.",
)
@click.option("--scip", type=_FILE, help="Take the truth from this SCIP file, not from a server.")
@click.option("--sample", type=click.IntRange(1), default=80, show_default=True, help="Symbols.")
@click.option("--seed", default=0, show_default=True, help="Seed of the sample.")
@click.option(
    "--language",
    "languages",
    multiple=True,
    type=click.Choice([language.name for language in LANGUAGES]),
    help="Sample this language; may be repeated.  [default: the one with most code]",
)
@click.option("--save", type=_FILE, help="Write the sampled truth here, for --cases.")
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
    scip: Path | None,
    sample: int,
    seed: int,
    languages: tuple[str, ...],
    save: Path | None,
    lsp: Literal["off", "auto"],
    names: tuple[str, ...],
    show_misses: bool,
    cause: str,
    most: int,
    out: Path | None,
) -> None:
    """Compare `references`, and grep, with the uses that a compiler found.

    The truth comes from --cases, or else is sampled from --scip or from a language server.
    """
    if cases_files and scip:
        raise click.UsageError("Pass --cases or --scip, not both. `index --scip` helps the index.")
    if lsp == "auto" and not (cases_files or scip):
        raise click.UsageError("--lsp auto needs --cases or --scip: no server judges itself.")
    known = [case for path in cases_files for case in read_cases(path)]
    options, arm = Options(lsp, max_chars=0, is_patient=True), f"references, lsp {lsp}"
    ours: list[Outcome] = []
    greps: list[Outcome] = []
    for repo in repos or (None,):
        with Provider(Repository.open(repo), "nib", options) as provider:
            repository = provider.repository
            cases = _cases_for(repository.root, known) if known else []
            build_index(repository.root)
            cases = cases or _sampled(repository, scip, languages, sample, seed)
            for source in repository.read(lambda snapshot: sources_in(snapshot.views)):
                click.echo(f"The index of {repository.root.name} is helped by {source.path}.")
            for case in (each for each in cases if not names or each.symbol.name in names):
                ours.append(outcome := _ask(provider, case, arm))
                listing = repository.read(partial(grep, case.symbol.name))
                greps.append(Outcome.of(case, "grep", listing))
                if show_misses or cause:
                    _show_misses(repository, outcome, cause, most)
    if not ours:
        raise NibError(f"No case is named {' or '.join(names)}. Check --name.")
    if save:
        write_cases(save, [outcome.case for outcome in ours])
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


def _sampled(
    repository: Repository, scip: Path | None, languages: tuple[str, ...], count: int, seed: int
) -> list[ReferenceCase]:
    with scip_oracle(repository, scip) if scip else server_oracle(repository) as oracle:
        symbols = list(draw(repository, oracle, languages, count, seed))
    root, judge = repository.root, "SCIP" if scip else "language server"
    described = RepositoryRow(repo=root.name, commit=head_commit(root), oracle=judge)
    return as_cases(symbols, {root.name: described})


def _cases_for(root: Path, known: Sequence[ReferenceCase]) -> list[ReferenceCase]:
    commit = head_commit(root)
    cases = cases_about(root.name, commit, known)
    if commit and (wanted := cases[0].repository.commit) and not commit.startswith(wanted):
        raise NibError(f"The cases are about commit {wanted}. Check that out in {root}.")
    return cases


def _ask(provider: Provider, case: ReferenceCase, arm: str) -> Outcome:
    try:
        return Outcome.of(case, arm, ask_references(provider, case.symbol))
    except NibError as error:
        return Outcome(case, arm, set(), {}, str(error))


def _show_misses(repository: Repository, outcome: Outcome, cause: str, most: int) -> None:
    for line in repository.read(lambda snapshot: [*tables.misses(outcome, cause, most, snapshot)]):
        click.echo(line)
