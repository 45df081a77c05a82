"""The ranked searches behind `search_code_snippets`: over identities, and over code."""

from __future__ import annotations

import math
import re
import sys
from collections import Counter
from heapq import nlargest
from typing import TYPE_CHECKING, NamedTuple

from nib_indexer import count_terms, search_files, search_symbols
from nib_providers.locagent.entities import Entities, Entity

if TYPE_CHECKING:
    from tantivy import TextAnalyzer

_K1, _B = 1.5, 0.75
_NOT_A_WORD = re.compile(r"[\W_]+")


class Passage(NamedTuple):
    """Lines of a file that lie outside every class and function."""

    path: str
    first: int
    last: int


def best_identities(entities: Entities, query: str, limit: int) -> list[Entity]:
    """Rank identities by BM25 with upstream's tokens and constants. Ties go by walk order."""
    asked = Counter(_analyzer().analyze(query))
    documents = _identities(entities) if asked else {}
    matching = {
        identity: tokens
        for identity, tokens in documents.items()
        if not asked.keys().isdisjoint(tokens)
    }
    if not matching:
        return []
    holders = Counter(token for tokens in matching.values() for token in asked.keys() & tokens)
    weights = {
        token: asked[token] * math.log(1 + (len(documents) - count + 0.5) / (count + 0.5))
        for token, count in holders.items()
    }
    usual_length = sum(map(len, documents.values())) / len(documents)

    def score(identity: str) -> float:
        tokens = matching[identity]
        damping = _K1 * (1 - _B + _B * len(tokens) / usual_length)
        counts = ((token, tokens.count(token)) for token in sorted(weights.keys() & tokens))
        return sum(weights[token] * count / (count + damping) for token, count in counts)

    return [entities[identity] for identity in nlargest(limit, matching, key=score)]


def nearest_identities(entities: Entities, query: str, limit: int) -> list[Entity]:
    """Return the files and symbols whose words are most like the query's, however unlike."""
    from rapidfuzz import fuzz, process

    choices = [each for each in _identities(entities) if each not in entities.scope.folders]
    matches = process.extract(
        query,
        choices,
        scorer=fuzz.token_set_ratio,
        processor=lambda text: _NOT_A_WORD.sub(" ", text).strip(),
        limit=limit,
    )
    return [entities[identity] for identity, _, _ in matches]


def best_code(entities: Entities, query: str) -> Entity | Passage | None:
    """Return the one piece of visible code that matches best: upstream reads no further."""
    snapshot, visible = entities.snapshot, entities.scope.visible
    for match in search_symbols(snapshot, query, 1, under=visible):
        symbol = snapshot.facts(match.path).symbol(match.number)
        return entities.holder(symbol) or Passage(match.path, symbol.start_line, symbol.end_line)
    for match in search_files(snapshot, query, 1, under=visible):
        asked = count_terms(query.encode()).keys()
        lines = snapshot.file(match.path).lines
        shared = [len(asked & count_terms(line.encode()).keys()) for line in lines]
        if any(shared):
            best = shared.index(max(shared)) + 1
            return Passage(match.path, best, best)
    return None


def _identities(entities: Entities) -> dict[str, tuple[str, ...]]:
    def tokenize() -> dict[str, tuple[str, ...]]:
        analyze = _analyzer().analyze
        return {each.id: tuple(map(sys.intern, analyze(each.id))) for each in entities.everything()}

    return entities.snapshot.cached("locagent identities", tokenize)


def _analyzer() -> TextAnalyzer:
    """Unlike the index's own tokens, these keep `snake_case` and `CamelCase` whole."""
    from tantivy import Filter, TextAnalyzerBuilder, Tokenizer

    builder = TextAnalyzerBuilder(Tokenizer.regex(r"\w\w+")).filter(Filter.lowercase())
    return builder.filter(Filter.stopword("english")).filter(Filter.stemmer("english")).build()
