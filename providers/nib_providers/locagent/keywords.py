"""The ranked searches behind `search_code_snippets`: over identities, and over code."""

from __future__ import annotations

import math
import re
import sys
from collections import Counter
from collections.abc import Iterable, Set
from heapq import nlargest
from typing import TYPE_CHECKING, NamedTuple

from nib_indexer import count_terms, search_files, search_symbols
from nib_providers.locagent.entities import Entities, Entity

if TYPE_CHECKING:
    from tantivy import TextAnalyzer

_K1, _B = 1.5, 0.75
# Past this many files, a table of all identities takes longer to make than a call may last.
_MOST_FILES = 5000
_SAMPLED_FILES = 300
_STEM_CHARS = 2
_NOT_A_WORD = re.compile(r"[\W_]+")


class Passage(NamedTuple):
    """Lines of a file that lie outside every class and function."""

    path: str
    first: int
    last: int


def best_identities(entities: Entities, query: str, limit: int) -> list[Entity]:
    """Rank identities by BM25 with upstream's tokens and constants. Ties go by walk order."""
    asked = Counter(_analyzer().analyze(query))
    documents = _candidates(entities, asked.keys()) if asked else {}
    matching = {
        identity: tokens
        for identity, tokens in documents.items()
        if not asked.keys().isdisjoint(tokens)
    }
    if not matching:
        return []
    total, usual_length = _census(entities)
    holders = Counter(token for tokens in matching.values() for token in asked.keys() & tokens)
    weights = {
        token: asked[token] * math.log(1 + (max(total, count) - count + 0.5) / (count + 0.5))
        for token, count in holders.items()
    }

    def score(identity: str) -> float:
        tokens = matching[identity]
        damping = _K1 * (1 - _B + _B * len(tokens) / usual_length)
        counts = ((token, tokens.count(token)) for token in sorted(weights.keys() & tokens))
        return sum(weights[token] * count / (count + damping) for token, count in counts)

    return [entities[identity] for identity in nlargest(limit, matching, key=score)]


def nearest_identities(entities: Entities, query: str, limit: int) -> list[Entity]:
    """Return the files and symbols whose words are most like the query's, however unlike."""
    from rapidfuzz import fuzz, process

    if _is_huge(entities):
        names = process.extract(query, entities.snapshot.defined_names(), limit=limit)
        symbols = (each.id for name, _, _ in names for each in entities.symbols_named(name))
        choices = [*entities.scope.visible, *symbols]
    else:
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


def _is_huge(entities: Entities) -> bool:
    return len(entities.scope.visible) > _MOST_FILES


def _identities(entities: Entities) -> dict[str, tuple[str, ...]]:
    return entities.snapshot.cached("locagent identities", lambda: _tokens(entities.everything()))


def _candidates(entities: Entities, asked: Set[str]) -> dict[str, tuple[str, ...]]:
    """In a huge repository, only the identities in files whose path or names hold a token."""
    if not _is_huge(entities):
        return _identities(entities)
    snapshot, analyze = entities.snapshot, _analyzer().analyze
    starts = tuple(token[:_STEM_CHARS] for token in asked)
    alike = (name for name in snapshot.defined_names() if name.lower().startswith(starts))
    names = [name for name in alike if not asked.isdisjoint(analyze(name))]
    defining = [path for name in names for path in snapshot.files_defining(name)]
    named = [path for path in entities.scope.visible if not asked.isdisjoint(analyze(path))]
    # BM25 favours short identities.
    paths = [*sorted(defining, key=len), *sorted(named, key=len)][:_MOST_FILES]
    return _tokens(entities.everything(among=set(paths)))


def _census(entities: Entities) -> tuple[float, float]:
    """Return the number of identities and their usual length: in a huge repository, by a sample."""

    def take() -> tuple[float, float]:
        if _is_huge(entities):
            stride = len(entities.scope.visible) // _SAMPLED_FILES
            sample = entities.everything(among=set(entities.scope.visible[::stride]))
            documents = _tokens(each for each in sample if each.type != "directory")
        else:
            documents, stride = _identities(entities), 1
        return len(documents) * stride, sum(map(len, documents.values())) / len(documents)

    return entities.snapshot.cached("locagent census", take)


def _tokens(entities: Iterable[Entity]) -> dict[str, tuple[str, ...]]:
    analyze = _analyzer().analyze
    return {each.id: tuple(map(sys.intern, analyze(each.id))) for each in entities}


def _analyzer() -> TextAnalyzer:
    """Unlike the index's own tokens, these keep `snake_case` and `CamelCase` whole."""
    from tantivy import Filter, TextAnalyzerBuilder, Tokenizer

    builder = TextAnalyzerBuilder(Tokenizer.regex(r"\w\w+")).filter(Filter.lowercase())
    return builder.filter(Filter.stopword("english")).filter(Filter.stemmer("english")).build()
