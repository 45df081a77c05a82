"""Going through a history: newest first, or as a sample that keeps its mix."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

import click

from nib_harness.cases.rows import TASK_FORMAT
from nib_harness.jsonl import digest
from nib_harness.mine.history import Commit
from nib_harness.mine.miner import Candidate, Miner
from nib_harness.mine.mix import Mix
from nib_harness.mine.rejection import Reason, Rejected
from nib_harness.results.progress import printable

_REJECTIONS_BEFORE_DOUBT = 3
_DOUBTS: dict[str, str] = {
    Reason.FAILS_AFTER: "Can --test-command pass in a fresh copy? Its last output:",
    Reason.PASSES_BEFORE: "Does --test-command test the copy that it runs in, or installed code?",
    Reason.INSTALL_FAILS: "Can --install-command succeed in a fresh copy?",
    Reason.TEST_TIMEOUT: "The tests run out of time.",
}


@dataclass
class Harvest:
    miner: Miner
    tasks: list[dict[str, Any]] = field(default_factory=list)
    rejections: list[dict[str, Any]] = field(default_factory=list)
    usable: Mix = field(default_factory=Mix)
    """The commits that passed every rule which runs no code."""

    def take_newest(self, count: int | None) -> None:
        for found in self._candidates():
            if self._try(found):
                self.miner.claim(found)
            if len(self.tasks) == count:
                return

    def take_sample(self, count: int, among: int | None, seed: int) -> None:
        """Try next whatever the sample has least of, so that failed tests do not skew it."""
        pool = []
        for found in islice(self._candidates(), among):
            self.miner.claim(found)
            pool.append(found)
        pool.sort(key=lambda found: digest([seed, found.commit.id]))
        sample = Mix()
        while pool and sample.count < count:
            found = max(pool, key=lambda each: sample.shortfall(each.traits, self.usable))
            pool.remove(found)
            if self._try(found):
                sample.add(found.traits)
        for found in pool:
            self._reject(found.commit, Rejected(Reason.NOT_SAMPLED))

    def _candidates(self) -> Iterator[Candidate]:
        for commit in self.miner.history.commits:
            try:
                found = self.miner.candidate(commit)
            except Rejected as rejected:
                self._reject(commit, rejected)
            else:
                self.usable.add(found.traits)
                yield found

    def _try(self, found: Candidate) -> bool:
        try:
            self.tasks.append(self.miner.task(found))
        except Rejected as rejected:
            self._reject(found.commit, rejected)
            return False
        _announce(found.commit, f"task {len(self.tasks)}")
        return True

    def _reject(self, commit: Commit, rejected: Rejected) -> None:
        about = {"format": TASK_FORMAT, "commit": commit.id, "subject": commit.subject}
        self.rejections.append(about | {"reason": rejected.reason, "detail": rejected.detail})
        _announce(commit, rejected.reason)
        if rejected.reason in _DOUBTS and not self.tasks:
            self._doubt_the_command(rejected)

    def _doubt_the_command(self, rejected: Rejected) -> None:
        """A wrong command would reject commit after commit for hours. Say so, once."""
        alike = sum(each["reason"] == rejected.reason for each in self.rejections)
        if alike == _REJECTIONS_BEFORE_DOUBT:
            output = (f"  | {printable(line)}" for line in rejected.detail.splitlines())
            warning = f"Warning: no task so far. {_DOUBTS[rejected.reason]}"
            click.echo("\n".join([warning, *output]), err=True)


def _announce(commit: Commit, outcome: str) -> None:
    click.echo(f"{commit.id[:12]} {outcome:<16} {printable(commit.subject[:70])}", err=True)
