"""The command line of `mcp-nib eval mine`."""

from __future__ import annotations

from collections import Counter
from pathlib import Path
from typing import Any

import click

from nib_assistant.execution.process import require_unix
from nib_harness.cases.rows import TASK_FORMAT
from nib_harness.jsonl import read_records, write_records
from nib_harness.mine import health
from nib_harness.mine.harvest import Harvest
from nib_harness.mine.history import History
from nib_harness.mine.miner import Miner
from nib_harness.mine.tracker import Tracker
from nib_harness.results.progress import interruptible
from nib_harness.trials.options import require_consent, suite_of, suite_options
from nib_indexer import NibError


@click.command("mine")
@click.argument("repo", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option(
    "--out",
    required=True,
    type=click.Path(dir_okay=False, path_type=Path),
    help="The task file. Rejections go beside it, in NAME.rejected.jsonl.",
)
@click.option("--rev", default="HEAD", show_default=True, help="A revision, or a range A..B.")
@click.option(
    "--limit",
    type=click.IntRange(min=0),
    default=200,
    show_default=True,
    help="Stop at this many tasks, newest first; 0 for all.",
)
@click.option(
    "--max-files",
    type=click.IntRange(min=1),
    default=5,
    show_default=True,
    help="Reject a change to more source files.",
)
@click.option(
    "--min-words",
    type=click.IntRange(min=1),
    default=3,
    show_default=True,
    help="Reject a shorter message.",
)
@click.option(
    "--sample",
    type=click.IntRange(min=1),
    metavar="N",
    help="Draw N tasks from the newest --limit, in their mix of kind, area and size.",
)
@click.option("--seed", default=0, show_default=True, help="Seed of that draw.")
@click.option(
    "--issues",
    multiple=True,
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Issues or pull requests (number, title, body), to state the tasks with. Repeatable.",
)
@click.option("--gh", is_flag=True, help="Ask GitHub's `gh` for those.")
@suite_options
def command(repo: Path, out: Path, limit: int, sample: int | None, **options: Any) -> None:
    """Turn a repository's commits and merges into tasks for `eval agents` and `eval localize`.

    With --test-command they are fix tasks, which the change's own tests judge.
    """
    miner = _miner(repo, options)
    rejected = out.with_name(f"{out.stem}.rejected.jsonl")
    for path in (out, rejected):
        _check_replaceable(path)
    write_records(rejected, [])  # A path that cannot be written is found now, not after hours.
    found = Harvest(miner)
    try:
        with interruptible(f"What was found so far is in {out}."):
            if sample:
                found.take_sample(sample, max(limit, sample) if limit else None, options["seed"])
            else:
                found.take_newest(limit or None)
    finally:
        write_records(rejected, found.rejections)
        if found.tasks:
            write_records(out, found.tasks)
    _summarise(found, len(miner.history.commits), out, rejected)


def _miner(repo: Path, options: dict[str, Any]) -> Miner:
    suite = suite_of(options)
    if suite.commands.test_command:
        require_unix()
        require_consent(options, "--test-command runs the repository's code")
    elif suite.commands.model_fields_set or suite.image:
        raise click.UsageError("Only fix tasks run commands. Add --test-command.")
    history = History(repo, options["rev"])
    tracker = Tracker.of(options["issues"], history.clone.folder if options["gh"] else None)
    return Miner(history, tracker, suite, options["max_files"], options["min_words"])


def _check_replaceable(path: Path) -> None:
    """Replace only what this command wrote, in a format that it knows."""
    try:
        rows = [record.fields for record in read_records(path)] if path.exists() else []
    except NibError:
        rows = [{}]
    if not all("commit" in row and row.get("format") == TASK_FORMAT for row in rows):
        raise NibError(f"{path} exists, and this version did not mine it. Choose another --out.")


def _summarise(found: Harvest, commits: int, out: Path, rejected: Path) -> None:
    examined = len(found.tasks) + len(found.rejections)
    click.echo(f"Rejected {len(found.rejections)} of {examined} commits: {rejected}")
    for reason, count in Counter(row["reason"] for row in found.rejections).most_common():
        click.echo(f"{count:>7} {reason}")
    if not found.tasks:
        raise NibError(f"No commit makes a task, so {out} was not written. See {rejected}.")
    if examined < commits:
        click.echo(f"Note: {commits - examined} older commits were not examined; raise --limit.")
    giveaways = sum(bool(task["gives_away"]) for task in found.tasks)
    kind = found.tasks[0]["kind"]
    click.echo(f"Kept {len(found.tasks)} {kind} tasks, of which {giveaways} name the answer: {out}")
    click.echo("\n".join(health.describe(found.tasks, found.usable)))
