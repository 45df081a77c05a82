"""The ranking policies."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from nib_indexer.ranking import Policy
from nib_indexer.ranking.index.roles import Role
from nib_indexer.ranking.query import weights as table
from nib_indexer.ranking.query.evidence import Ranking, Weights
from nib_indexer.ranking.query.gather import gather
from nib_indexer.ranking.query.lexical import search_files, search_symbols
from nib_indexer.ranking.query.question import Question, Shape

if TYPE_CHECKING:
    from nib_indexer.workspace.snapshot import Snapshot


def rank(
    snapshot: Snapshot,
    query: str,
    limit: int,
    policy: Policy = "auto",
    under: Sequence[str] | None = None,
    without: Iterable[str] = (),
) -> Ranking:
    """Rank at least `limit` files and symbols of the paths `under`, if as many match.

    `without` names signals to leave out, to measure what they add.
    """
    if policy == "bm25":
        return _by_bm25(snapshot, query, limit, under)
    question = Question.read(query)
    weights = _weights(snapshot, question, policy).without(without)
    if policy in ("auto", "graph"):
        return gather(snapshot, question, weights, limit, under).rank()
    from nib_indexer.ranking.query import semantic

    return semantic.rank(snapshot, question, policy, weights, limit, under)


def _by_bm25(snapshot: Snapshot, query: str, limit: int, under: Sequence[str] | None) -> Ranking:
    files = search_files(snapshot, query, limit, under)
    symbols = search_symbols(snapshot, query, limit, under)
    return Ranking(
        {match.path: match.score for match in files},
        {snapshot.facts(path).symbol(number): score for path, number, score in symbols},
    )


def _weights(snapshot: Snapshot, question: Question, policy: Policy) -> Weights:
    weights = table.BY_SHAPE[question.shape]
    if policy == "graph":
        return table.GRAPH
    if question.shape is Shape.NAME and question.text in snapshot:
        return replace(weights, files={**weights.files, **table.LINKS})
    if question.shape is Shape.PHRASE and question.asks_for(Role.OTHER):
        return replace(weights, files={**weights.files, **table.DOCS})
    return weights
