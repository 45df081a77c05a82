"""What can be found wrong before the first model call is paid for."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import click

from nib_harness.cases.sources import Source, check_unchanged
from nib_harness.cases.tasks import Task
from nib_harness.localize.bench import Bench
from nib_indexer.base.errors import NibError
from nib_indexer.workspace.repository import Repository


def check_checkouts(tasks: Sequence[Task], bench: Bench) -> list[Task]:
    """Check each checkout's commit, cleanliness and index; note what is wrong on its tasks."""
    sources = list(dict.fromkeys(task.source for task in tasks if task.source))
    problems: dict[Source | None, str] = {}
    for number, source in enumerate(sources, 1):
        click.echo(f"Preflight {number}/{len(sources)}: {source}", err=True)
        try:
            _check(source, bench)
        except NibError as error:
            problems[source] = str(error)
    return [replace(task, problem=problems.get(task.source, task.problem)) for task in tasks]


def check_arms(tasks: Sequence[Task], bench: Bench) -> None:
    """Start every arm once: one that cannot start would fail each case in the same way."""
    if source := next((task.source for task in tasks if not task.problem), None):
        for arm in bench.arms:
            bench.localizer(source, arm)


def _check(source: Source, bench: Bench) -> None:
    checkout = bench.checkout(source)
    check_unchanged(checkout.root, source.commit)
    with Repository.open(checkout.root, checkout.manifest) as repository:
        if not repository.read(lambda snapshot: len(snapshot.paths)):
            raise NibError(f"The index of {source} holds no file. Check that folder.")
