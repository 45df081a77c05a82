"""Known-item search: find a documented symbol again by its name, and by a phrase from its doc."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, NamedTuple

from nib_indexer.ranking.index.roles import is_code
from nib_indexer.ranking.query.ranker import rank

if TYPE_CHECKING:
    from nib_harness.results import Scores
    from nib_indexer.ranking import Policy
    from nib_indexer.workspace.snapshot import Snapshot

CUTOFF = 10
RECALL_CUTS = (1, 5, CUTOFF)
PHRASE_WORDS = range(4, 13)

_SENTENCE_END = re.compile(r"[.!?]\s|\n\s*\n")

Address = tuple[str, str]


class Item(NamedTuple):
    path: str
    qualified: str
    name: str
    phrase: str
    """Empty if the doc's first sentence is too short to tell anything."""

    @property
    def id(self) -> str:
        return f"{self.path}::{self.qualified}"

    def measure(self, snapshot: Snapshot, policy: Policy) -> Scores:
        by_name = self._found_by(snapshot, self.name, policy)
        scores = _scores("name", by_name)
        if len(snapshot.files_defining(self.name)) == 1 == len(snapshot.definitions(self.name)):
            scores |= _scores("unique_name", by_name)
        if self.phrase:
            scores |= _scores("doc_phrase", self._found_by(snapshot, self.phrase, policy))
        return scores

    def _found_by(self, snapshot: Snapshot, query: str, policy: Policy) -> float:
        # Twice the cutoff: a tie that runs past the end then averages beyond the cutoff anyway.
        ranked = rank(snapshot, query, 2 * CUTOFF + 1, policy).symbols
        scores: dict[Address, float] = {}
        for symbol, score in ranked.items():
            scores.setdefault((symbol.path, symbol.qualified), score)
        return reciprocal_rank(scores, (self.path, self.qualified))


def documented_items(snapshot: Snapshot, path: str) -> list[Item]:
    """Return a file's documented symbols. Overloads count once."""
    return list({item.id: item for item in _items(snapshot, path)}.values())


def reciprocal_rank(scores: Mapping[Address, float], wanted: Address) -> float:
    """Give everything in a tie the mean of its positions, so that order within it cannot matter."""
    if wanted not in scores:
        return 0.0
    above = sum(score > scores[wanted] for score in scores.values())
    tied = sum(score == scores[wanted] for score in scores.values())
    position = above + (tied + 1) / 2
    return 1 / position if position <= CUTOFF else 0.0


def _scores(query: str, reciprocal: float) -> Scores:
    recalls = {f"{query}_recall@{k}": float(reciprocal >= 1 / k) for k in RECALL_CUTS}
    return {f"{query}_mrr": reciprocal, **recalls}


def _items(snapshot: Snapshot, path: str) -> Iterator[Item]:
    if not is_code(path):
        return
    file = snapshot.file(path)
    for symbol in file.symbols:
        if not symbol.is_attribute and (doc := file.doc(symbol).strip()):
            words = _SENTENCE_END.split(doc, maxsplit=1)[0].split()[: PHRASE_WORDS[-1]]
            phrase = " ".join(words) if len(words) in PHRASE_WORDS else ""
            yield Item(path, symbol.qualified, symbol.name, phrase)
