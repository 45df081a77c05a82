"""The command line of `mcp-nib eval mine`."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import click

from nib_assistant.execution.process import require_unix
from nib_harness.cases.rows import TASK_FORMAT
from nib_harness.jsonl import read_records, write_records
from nib_harness.mine.history import Commit, History
from nib_harness.mine.miner import Miner
from nib_harness.mine.rejection import Reason, Rejected
from nib_harness.results.progress import interruptible, printable
from nib_harness.trials.verifier import no_sandbox_option, require_consent, test_timeout_option
from nib_indexer.base.errors import NibError

_REJECTIONS_BEFORE_DOUBT = 3
_DOUBTS: dict[str, str] = {
    Reason.FAILS_AFTER: "Can --test-command pass in a fresh copy? Its last output:",
    Reason.PASSES_BEFORE: "Does --test-command test the copy that it runs in, or installed code?",
}


@dataclass
class _Yield:
    tasks: list[dict[str, Any]] = field(default_factory=list)
    rejections: list[dict[str, Any]] = field(default_factory=list)

    def add(self, miner: Miner, commit: Commit) -> None:
        subject = commit.message.partition("\n")[0]
        try:
            self.tasks.append(miner.task(commit))
            outcome = f"task {len(self.tasks)}"
        except Rejected as rejected:
            outcome = rejected.reason
            about = {"format": TASK_FORMAT, "commit": commit.id, "subject": subject}
            self.rejections.append(about | {"reason": outcome, "detail": rejected.detail})
        click.echo(f"{commit.id[:12]} {outcome:<16} {printable(subject[:70])}", err=True)
        if outcome in _DOUBTS and not self.tasks:
            self._doubt_the_command(self.rejections[-1])

    def _doubt_the_command(self, rejection: dict[str, Any]) -> None:
        """A wrong test command would reject commit after commit for hours. Say so, once."""
        reason = rejection["reason"]
        if sum(each["reason"] == reason for each in self.rejections) == _REJECTIONS_BEFORE_DOUBT:
            output = (f"  | {printable(line)}" for line in rejection["detail"].splitlines())
            click.echo(
                "\n".join([f"Warning: no task so far. {_DOUBTS[reason]}", *output]), err=True
            )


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
    "--test-command",
    help="Mine fix tasks, verified by this shell command. {tests} stands for the changed tests.",
)
@test_timeout_option
@no_sandbox_option
def command(repo: Path, out: Path, rev: str, limit: int, no_sandbox: bool, **rules: Any) -> None:
    """Turn a repository's commits and merges into tasks for `eval agents` and `eval localize`."""
    if rules["test_command"]:
        require_unix()
        require_consent(no_sandbox, "--test-command runs the repository's code")
    miner = Miner(History(repo, rev), **rules)
    rejected = out.with_name(f"{out.stem}.rejected.jsonl")
    for path in (out, rejected):
        _check_replaceable(path)
    write_records(rejected, [])  # A path that cannot be written is found now, not after hours.
    found = _Yield()
    try:
        with interruptible(f"What was found so far is in {out}."):
            for commit in miner.history.commits:
                found.add(miner, commit)
                if limit and len(found.tasks) == limit:
                    break
    finally:
        write_records(rejected, found.rejections)
        if found.tasks:
            write_records(out, found.tasks)
    _summarise(found, len(miner.history.commits), out, rejected)


def _check_replaceable(path: Path) -> None:
    """Replace only what this command wrote, in a format that it knows."""
    try:
        rows = [record.fields for record in read_records(path)] if path.exists() else []
    except NibError:
        rows = [{}]
    if not all("commit" in row and row.get("format") == TASK_FORMAT for row in rows):
        raise NibError(f"{path} exists, and this version did not mine it. Choose another --out.")


def _summarise(found: _Yield, commits: int, out: Path, rejected: Path) -> None:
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
