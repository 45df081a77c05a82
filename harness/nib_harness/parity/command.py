"""The command line of `mcp-nib eval parity`."""

from __future__ import annotations

import tempfile
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from nib_harness.options import listed, pairs
from nib_harness.parity import storage, tables
from nib_harness.parity.differences import Layout
from nib_harness.parity.generate import generate
from nib_harness.parity.probes import Probe, read_probes
from nib_harness.parity.trial import Case, Trial
from nib_harness.results import RunWriter, out_option
from nib_harness.surfaces import Checkout
from nib_harness.surfaces.upstream import KNOWN_REVISIONS, revision_of, revision_warning
from nib_indexer.base.errors import NibError
from nib_indexer.workspace.build import build_index
from nib_indexer.workspace.repository import Repository
from nib_providers.core.toolsets import CONTRACTS

if TYPE_CHECKING:
    from nib_indexer.workspace.snapshot import Snapshot


@click.command("parity")
@click.argument("repo", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option(
    "--contract",
    **listed(CONTRACTS),
    help="What to compare.  [default: those of --upstream, else those of --calls, else all]",
)
@click.option(
    "--upstream",
    multiple=True,
    callback=pairs,
    metavar="CONTRACT=DIR",
    help="Also run the agent's own code, from this checkout. Repeatable.",
)
@click.option("--upstream-python", metavar="PY", help="An interpreter with its dependencies.")
@click.option(
    "--calls",
    multiple=True,
    type=click.Path(exists=True, path_type=Path),
    help="Send the calls in this file or folder, and check what they record. Repeatable.",
)
@click.option("--seed", default=0, show_default=True, help="Which calls are generated.")
@click.option(
    "--samples",
    type=click.IntRange(min=1),
    default=10,
    show_default=True,
    help="How many files and symbols of each kind they are drawn from.",
)
@out_option
def command(
    repo: Path,
    contract: list[str],
    upstream: dict[str, str],
    upstream_python: str | None,
    calls: Sequence[Path],
    seed: int,
    samples: int,
    out: Path | None,
) -> None:
    """Send the same calls to each surface, and compare the replies.

    The surfaces are our provider in process (direct), our server over stdio (mcp) and, with
    --upstream, the agent's own code. Exits with 1 if any reply is a mismatch.
    """
    checkouts = _checkouts(upstream, upstream_python, contract)
    recorded = read_probes(calls)
    contracts = _contracts(contract or list(checkouts), recorded)
    revisions = {name: revision_of(checkout) for name, checkout in checkouts.items()}
    with tempfile.TemporaryDirectory(prefix="mcp-nib-parity-") as scratch:
        click.echo(f"Indexing {repo}", err=True)
        # An index of its own makes the build time a cold one.
        built = build_index(repo, out=scratch)

        def prepare(snapshot: Snapshot) -> tuple[list[Trial], Layout]:
            trials = []
            for name in contracts:
                probes = [each for each in recorded if each.contract == name]
                numbered = enumerate(probes or generate(snapshot, name, seed, samples), 1)
                cases = [Case(f"{name}-{number}", probe) for number, probe in numbered]
                index = built.root, built.manifest_path, built.seconds
                trials.append(Trial(name, *index, cases, checkouts.get(name)))
            return trials, Layout.of(snapshot)

        with Repository.open(built.root, built.manifest_path) as repository:
            trials, layout = repository.read(prepare)
        warnings = list(_warnings(layout, revisions, recorded))
        for warning in warnings:
            click.echo(f"Warning: {warning}", err=True)
        options = {"repo": layout.name, "seed": seed, "samples": samples, "upstream": revisions}
        with RunWriter(out, storage.plan_of(trials, options, warnings)) as writer:
            _run(trials, layout, writer)
    click.echo(tables.render(trials))
    if wrong := tables.mismatches([case for trial in trials for case in trial.cases]):
        raise NibError(f"Mismatches: {len(wrong)}. Each diff is in {writer.run.folder}.")


def _run(trials: Sequence[Trial], layout: Layout, writer: RunWriter) -> None:
    click.echo(f"Results: {writer.run.folder}", err=True)
    for trial in trials:
        for surface in trial.surfaces:
            click.echo(f"{trial.contract}: {len(trial.cases)} calls on {surface}", err=True)
            trial.run(surface)
        trial.judge(layout)
        for row in storage.rows_of(trial, writer.run.plan.arms):
            writer.add(row)


def _checkouts(
    folders: Mapping[str, str], python: str | None, chosen: Sequence[str]
) -> dict[str, Checkout]:
    if bool(folders) != (python is not None):
        raise click.UsageError("--upstream and --upstream-python go together.")
    for name in folders:
        if name not in KNOWN_REVISIONS:
            known = ", ".join(KNOWN_REVISIONS)
            raise click.UsageError(f"--upstream takes one of {known}, and not {name!r}.")
        if chosen and name not in chosen:
            raise click.UsageError(f"--upstream names {name}, which --contract leaves out.")
    interpreter = Path(python or "").expanduser()
    return {name: Checkout(Path(path).expanduser(), interpreter) for name, path in folders.items()}


def _contracts(chosen: list[str], recorded: Sequence[Probe]) -> list[str]:
    available = [name for name in CONTRACTS if any(each.contract == name for each in recorded)]
    if recorded and (absent := [name for name in chosen if name not in available]):
        raise NibError(f"--calls has nothing for {absent[0]}, only for {', '.join(available)}.")
    return chosen or available or list(CONTRACTS)


def _warnings(
    layout: Layout, revisions: Mapping[str, str | None], recorded: Sequence[Probe]
) -> Iterator[str]:
    yield from filter(None, (revision_warning(*each) for each in revisions.items()))
    for name in sorted({each.repo for each in recorded if each.repo} - {layout.name}):
        yield f"Some calls were recorded on {name}, and this folder is {layout.name}."
    if revisions and layout.unindexed:
        yield (
            f"Upstream reads Python files that mcp-nib ignores or skips, such as "
            f"{min(layout.unindexed)}, so replies may differ. Use a clean checkout."
        )
