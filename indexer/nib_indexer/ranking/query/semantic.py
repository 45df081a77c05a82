"""The policies that use vectors: `dense`, `hybrid` and `hybrid_rerank`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from typing import TYPE_CHECKING

from nib_indexer.base.errors import NibError
from nib_indexer.ranking.index.roles import role_of
from nib_indexer.ranking.query import vectors
from nib_indexer.ranking.query import weights as table
from nib_indexer.ranking.query.evidence import Evidence, Ranking, Weights
from nib_indexer.ranking.query.gather import gather

if TYPE_CHECKING:
    from nib_indexer.ranking.query.question import Question
    from nib_indexer.workspace.snapshot import Snapshot

_QUERY_TOKENS = 256
_QUERY_CHARS = 1500
_NEAREST = 100
_RERANKED = 20


def rank(
    snapshot: Snapshot,
    question: Question,
    policy: str,
    weights: Weights,
    limit: int,
    under: Sequence[str] | None,
) -> Ranking:
    view = vectors.view_of(snapshot)
    if policy == "hybrid_rerank" and not view.reranker:
        raise NibError(
            "This index has no reranker. Add one with "
            f"`mcp-nib index --semantic --reranker {vectors.DEFAULT_RERANKER}`."
        )
    pending = vectors.catch_up(snapshot, view)
    if policy == "dense":
        evidence = Evidence(table.DENSE, frozenset(under or snapshot.paths).__contains__)
    else:
        blended = replace(weights, symbols={**weights.symbols, **table.MODELS})
        evidence = gather(snapshot, question, blended, limit, under)
    _add_nearest(snapshot, question, view, evidence, max(_NEAREST, 10 * limit))
    if policy == "hybrid_rerank" and view.reranker:
        _add_relevance(snapshot, question, view.reranker, evidence)
    note = f"{pending:,} files have no vectors yet; `mcp-nib index --semantic` embeds them."
    return evidence.rank()._replace(notes=(note,) if pending else ())


def _add_nearest(
    snapshot: Snapshot, question: Question, view: vectors.View, evidence: Evidence, count: int
) -> None:
    """Credit the symbols nearest to the query: 1 for the nearest, 0 for the last one taken."""
    model = vectors.open_model(view.encoder)
    import numpy as np  # Only now is the extra known to be there.

    query = model.embed([_gist(question)], _QUERY_TOKENS)[0]
    favour, scored = table.favour(question), []
    for path, numbers, packed in vectors.current_rows(snapshot, view):
        if numbers and evidence.covers(path):
            matrix = np.frombuffer(packed, "<f2").reshape(len(numbers), -1).astype(np.float32)
            cosines = (matrix @ query * favour[role_of(path)]).tolist()
            scored += [(-cosine, path, n) for cosine, n in zip(cosines, numbers, strict=True)]
    nearest = sorted(scored)[:count]
    shares = _spread([-each[0] for each in nearest])
    for (_, path, number), share in zip(nearest, shares, strict=True):
        evidence.add_symbol(snapshot.facts(path).symbol(number), "similar", share)


def _add_relevance(snapshot: Snapshot, question: Question, source: str, evidence: Evidence) -> None:
    best = list(islice(evidence.rank().symbols, _RERANKED))
    texts = [vectors.described(s, snapshot.file(s.path).data[s.start : s.end]) for s in best]
    scores = vectors.open_model(source).relevance(_gist(question), texts, _QUERY_TOKENS)
    for symbol, share in zip(best, _spread(scores), strict=True):
        evidence.add_symbol(symbol, "reranked", share)


def _gist(question: Question) -> str:
    """A small model reads only so much, and makes more of sentences than of logs."""
    prose = question.prose.replace(question.title, "")
    return f"{question.title}\n{prose}"[:_QUERY_CHARS].replace("_", " ")


def _spread(scores: list[float]) -> list[float]:
    low, high = min(scores, default=0), max(scores, default=0)
    return [(score - low) / (high - low) if high > low else 1.0 for score in scores]
