"""Choosing cases: the options that `eval localize` and `eval agents` share."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple, TypeVar, get_args

import click

from nib_harness.cases.rows import Grade
from nib_harness.cases.tasks import Entry
from nib_harness.jsonl import digest
from nib_harness.options import stacked
from nib_harness.results import Shard, out_option
from nib_indexer.base.errors import NibError

Item = TypeVar("Item")

_COUNT = click.IntRange(min=1)
_GRADES = get_args(Grade)


class Selection(NamedTuple):
    only: Sequence[str] = ()
    skip_giveaways: bool = False
    per_repo: int | None = None
    sample: int | None = None
    seed: int = 0
    min_grade: Grade | None = None

    def apply(self, entries: Sequence[Entry]) -> list[Entry]:
        """Filter and sample, whatever the file's order; cases of one checkout end up together."""
        wanted = [entry for entry in entries if self._wants(entry)]
        if not wanted:
            raise NibError(f"None of the {len(entries)} cases is left. Loosen the filters.")
        # Dealing one case from each repository in turn keeps the largest from filling the sample.
        dealt: Counter[str] = Counter()
        turns: list[tuple[int, Entry]] = []
        for entry in sorted(wanted, key=lambda entry: digest([self.seed, entry.id])):
            dealt[entry.project] += 1
            if self.per_repo is None or dealt[entry.project] <= self.per_repo:
                turns.append((dealt[entry.project], entry))
        drawn = [entry for _, entry in sorted(turns, key=lambda turn: turn[0])[: self.sample]]
        return sorted(drawn, key=lambda entry: (entry.origin.repo, entry.id))

    def _wants(self, entry: Entry) -> bool:
        if self.skip_giveaways and entry.gives_away:
            return False
        if entry.grade and self.min_grade in _GRADES[_GRADES.index(entry.grade) + 1 :]:
            return False
        return not self.only or any(_matches(entry, pattern) for pattern in self.only)


def share_of(items: Sequence[Item], shard: Shard) -> Sequence[Item]:
    """Return one of several equal slices. Slices, so that few shards need the same index."""
    start, end = (len(items) * edge // shard.of for edge in (shard.number - 1, shard.number))
    return items[start:end]


def _matches(entry: Entry, pattern: str) -> bool:
    names = (entry.id, entry.project, entry.origin.repo)
    return pattern in names or any(fnmatchcase(name, pattern) for name in names)


def _parse_shard(_context: click.Context, _option: click.Parameter, text: str) -> Shard:
    found = re.fullmatch(r"\s*(\d{1,9})\s*/\s*(\d{1,9})\s*", text)
    if not found or not 1 <= int(found[1]) <= int(found[2]):
        raise click.BadParameter("write it as I/N with I from 1 to N, such as 1/4")
    return Shard(int(found[1]), int(found[2]))


# The options that say which cases to run, where their code is, and where results go.
batch_options = stacked(
    click.option(
        "--repos",
        type=click.Path(exists=True, file_okay=False, path_type=Path),
        help="Folder of releases or clones, or the clone itself. Mined tasks know theirs.",
    ),
    click.option(
        "--only",
        multiple=True,
        metavar="GLOB",
        help="Keep the cases whose id or repository matches. Repeatable.",
    ),
    click.option(
        "--skip-giveaways",
        is_flag=True,
        help="Leave out mined tasks whose message names the answer.",
    ),
    click.option(
        "--min-grade",
        type=click.Choice(_GRADES),
        help="Leave out mined tasks that are stated less well.",
    ),
    click.option("--per-repo", type=_COUNT, metavar="N", help="Draw N cases per repository."),
    click.option(
        "--sample", type=_COUNT, metavar="N", help="Draw N cases, from each repository in turn."
    ),
    click.option("--seed", default=0, show_default=True, help="Seed of those draws."),
    click.option(
        "--shard",
        default="1/1",
        metavar="I/N",
        callback=_parse_shard,
        help="Run only part I (from 1) of N. Shards may share one --out.",
    ),
    click.option("--repeats", type=_COUNT, default=1, help="Tries of each case on each arm."),
    click.option("--jobs", type=_COUNT, default=1, help="Run this many cells at once."),
    click.option("--name", help="What reports call this set-up."),
    out_option,
    click.option("--retry-failed", is_flag=True, help="On resuming, rerun the failed cells."),
    click.option(
        "--keep-going",
        is_flag=True,
        help="Call the model although some cases fail the preflight; they count as failed.",
    ),
)
