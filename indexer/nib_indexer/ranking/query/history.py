"""A signal from the commits before HEAD: a fix tends to go where changes like it went."""

from __future__ import annotations

import math
import os
from collections import Counter
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from nib_indexer.base.errors import NibError
from nib_indexer.files import git
from nib_indexer.ranking.index.roles import Role, role_of
from nib_indexer.ranking.index.terms import distinct_terms

if TYPE_CHECKING:
    from nib_indexer.ranking.query.evidence import Evidence

_COMMITS = 1000
_MOST_FILES = 20
"""A commit that changes more is a sweep, and its message says little about any one of them."""
_MESSAGE_BYTES = 300
_LENGTH_PENALTY = 0.03
_SPREAD_POWER = 0.25


class _Commit(NamedTuple):
    terms: set[str]
    paths: list[str]

    @property
    def spread(self) -> int:
        return sum(role_of(path) is Role.SOURCE for path in self.paths) or 1


def add_history(root: Path, evidence: Evidence, terms: Mapping[str, float]) -> None:
    """Credit each candidate for the message most like the query among those that changed it."""
    head = git.work_tree_around(root) and git.head_commit(root)
    commits = _commits_up_to(root, head) if head else []
    wanted = set(terms)
    shared = [commit.terms & wanted for commit in commits]
    holders = Counter(term for each in shared for term in each)
    worth = {t: terms[t] * math.log((len(commits) + 1) / (n + 0.5)) for t, n in holders.items()}
    likeness = [
        math.fsum(map(worth.__getitem__, held)) / (1 + _LENGTH_PENALTY * len(commit.terms))
        for commit, held in zip(commits, shared, strict=True)
    ]
    best = max(likeness, default=0)
    for commit, like in zip(commits, likeness, strict=True):
        if like and (candidates := evidence.files.keys() & commit.paths):
            credit = like / best / commit.spread**_SPREAD_POWER
            for signals in map(evidence.files.__getitem__, candidates):
                signals["history"] = max(signals["history"], credit)


@lru_cache(maxsize=2)
def _commits_up_to(root: Path, head: str) -> list[_Commit]:
    listing = ("--no-merges", "--no-renames", "--name-only", "--relative", "-z")
    try:
        log = git.run_git(root, "log", f"-{_COMMITS}", *listing, "--format=%x00 %B", head, "--")
    except NibError:  # A clone without its old trees has no history to give.
        return []
    # NUL ends each message and each path, and the format puts one more before each message.
    records = (record.split(b"\0") for record in log.strip(b"\0").split(b"\0\0"))
    return [
        _Commit(
            distinct_terms(message[:_MESSAGE_BYTES]),
            [os.fsdecode(path.removeprefix(b"\n")) for path in paths],
        )
        for message, *paths in records
        if 0 < len(paths) <= _MOST_FILES
    ]
