"""Ranking over several roots. Each has its own statistics, so they are ranked apart and merged."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, TypeVar

from nib_indexer.base.errors import NibError
from nib_indexer.ranking.query.evidence import Ranking
from nib_indexer.ranking.query.lexical import search_files
from nib_indexer.ranking.query.ranker import rank

if TYPE_CHECKING:
    from nib_indexer.ranking import Policy
    from nib_indexer.workspace.roots.view import View

T = TypeVar("T")

_WEAKEST_MATCH = 0.01


def rank_roots(
    view: View, query: str, limit: int, policy: Policy, under: Sequence[str] | None
) -> Ranking:
    shares = {
        mount: under and [mount.path(each) for each in under if view.mount_of(each) is mount]
        for mount in view.mounts
    }
    rankings = {
        mount: rank(mount.snapshot, query, limit, policy, paths)
        for mount, paths in shares.items()
        if paths != []
    }
    if not rankings:
        raise NibError("In a dependency, explore takes a folder. For one file, use outline.")
    if list(rankings) == view.mounts[:1]:
        return rankings[view.mounts[0]]
    files, symbols = {}, {}
    for mount, ranking in rankings.items():
        best = search_files(mount.snapshot, query, 1, shares[mount])
        strength = max((match.score for match in best), default=_WEAKEST_MATCH)
        files.update(_by_place(map(mount.name, ranking.files), strength))
        symbols.update(_by_place(map(mount.symbol, ranking.symbols), strength))
    notes = (note for ranking in rankings.values() for note in ranking.notes)
    return Ranking(
        _best_first(files),
        _best_first(symbols),
        tuple(dict.fromkeys(notes)),
        {term: worth for ranking in rankings.values() for term, worth in ranking.terms.items()},
        [mount.symbol(each) for mount, ranking in rankings.items() for each in ranking.exact],
    )


def _by_place(ranked: Iterable[T], strength: float) -> dict[T, float]:
    """A root whose best file matches the words twice as well gets twice as many places."""
    return {each: strength / place for place, each in enumerate(ranked, 1)}


def _best_first(scores: dict[T, float]) -> dict[T, float]:
    return dict(sorted(scores.items(), key=lambda each: -each[1]))
