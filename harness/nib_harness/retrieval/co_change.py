"""Co-change: from one file of a commit, find the others that the commit changed."""

from __future__ import annotations

import os
from collections import Counter
from itertools import islice, permutations
from posixpath import dirname
from statistics import fmean
from typing import TYPE_CHECKING, NamedTuple

from nib_harness.retrieval.known_items import CUTOFF
from nib_indexer.files.git import run_git
from nib_indexer.ranking.index.roles import is_code
from nib_indexer.ranking.query.ranker import rank

if TYPE_CHECKING:
    from nib_harness.results import Scores
    from nib_indexer.ranking import Policy
    from nib_indexer.workspace.snapshot import Snapshot

FILES_PER_COMMIT = range(2, 9)
"""A larger commit is a sweep, whose files have little to do with each other."""


class Commit(NamedTuple):
    id: str
    paths: tuple[str, ...]

    def measure(self, snapshot: Snapshot, policy: Policy) -> Scores:
        """Start from each file in turn, so that none is favoured by its place in the list."""
        recalls = [self._recall_from(snapshot, seed, policy) for seed in self.paths]
        return {"co_change_recall": fmean(recalls), **self._floors(snapshot)}

    def _floors(self, snapshot: Snapshot) -> Scores:
        """The recall to expect of code files drawn at random, or from the seed's folder first."""
        folders = Counter(dirname(path) for path in snapshot.paths if is_code(path))
        others = folders.total() - 1
        by_folder = []
        for seed, path in permutations(self.paths, 2):
            beside = folders[dirname(seed)] - 1
            near, far = _chance(CUTOFF, beside), _chance(CUTOFF - beside, others - beside)
            by_folder.append(near if dirname(path) == dirname(seed) else far)
        return {"random_floor": _chance(CUTOFF, others), "same_folder_floor": fmean(by_folder)}

    def _recall_from(self, snapshot: Snapshot, seed: str, policy: Policy) -> float:
        ranked = rank(snapshot, seed, CUTOFF + 1, policy).files
        found = set(islice((path for path in ranked if path != seed), CUTOFF))
        return len(found.intersection(self.paths)) / (len(self.paths) - 1)


def _chance(draws: int, among: int) -> float:
    return min(max(draws, 0) / max(among, 1), 1.0)


def recent_commits(snapshot: Snapshot, count: int) -> list[Commit]:
    """Return those of the last commits that changed a few code files which are still there."""
    options = ("--no-merges", "--no-renames", "--name-only", "--relative", "--format=%x01%H", "-z")
    log = os.fsdecode(run_git(snapshot.root, "log", f"--max-count={count}", *options, "--", "."))
    commits = []
    for entry in log.split("\x01")[1:]:
        commit, *changed = (part.strip("\n") for part in entry.split("\0"))
        code = [path for path in changed if is_code(path)]
        present = tuple(path for path in code if path in snapshot)
        if len(code) in FILES_PER_COMMIT and len(present) in FILES_PER_COMMIT:
            commits.append(Commit(commit, present))
    return commits
