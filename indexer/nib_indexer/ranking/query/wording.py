"""Signals from the query's words: BM25 on text, paths and symbols, and quoted runs of words."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Container, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

from nib_indexer.model.names import split_words
from nib_indexer.ranking.index.passages import FILE_TEXT, SYMBOL_NAME, SYMBOL_TEXT, Field
from nib_indexer.ranking.index.roles import Role
from nib_indexer.ranking.index.terms import count_terms, parts_of, terms_of
from nib_indexer.ranking.query import vocabulary
from nib_indexer.ranking.query.lexical import Lexicon, Match, Search
from nib_indexer.ranking.query.question import Question, Shape

if TYPE_CHECKING:
    from nib_indexer.model.facts import Symbol
    from nib_indexer.model.source import SourceFile
    from nib_indexer.ranking.query.evidence import Evidence

# Factors on a term's weight.
IN_TITLE = 1.8
IN_BACKTICKS = 2.4
COMPOUND = 0.5
"""`get_user` is already counted as get and user."""
JOINED = 0.2
"""Who asks how an HTTP request is served does not mean the function `httpRequest`."""
SYNONYM = 0.6
BOILERPLATE = 0.45
USED_IN_NAMES = 2.0
"""At most, for a term that the repository uses in names alone: it is the project's vocabulary."""

# Powers of a factor.
PROSE_POWER = 0.33
"""Of 1 + the times that the sentences use the term."""
CROWD_POWER = -0.4
"""Of the size of the samples and logs, for a term that only they hold."""
SOURCE_POWER = 0.75
"""Of the share of a term's files that are source. Tests and docs speak like any user's sample."""

_USUAL_SAMPLE_TERMS = 20
_QUOTE_WORDS = 3
_QUOTABLE_BYTES = 12_000
_FEWEST_PER_ROLE = 6
_BELOW_THE_CUT = 0.7
"""A candidate that a search left out is taken to score this share of the last one that it kept."""


def weigh_terms(
    lexicon: Lexicon, question: Question, emphasis: frozenset[str], wanted: Sequence[Role]
) -> dict[str, float]:
    """Say how much each of the query's terms tells, apart from its rarity."""
    terms = dict.fromkeys(terms_with_joins(lexicon, question.subject), 1.0)
    if question.shape is Shape.FLOW:
        terms |= dict.fromkeys(terms.keys() - count_terms(question.subject.encode()), JOINED)
    for each in set(map(terms_of, split_words(question.subject.encode()))):
        if len(each) > 1:
            terms[each[-1]] = COMPOUND
    in_title = terms.keys() & terms_with_joins(lexicon, question.title)
    if "title" in emphasis:
        for term in in_title:
            terms[term] *= IN_TITLE
    if "prose" in emphasis:
        _stress_prose(question, terms, in_title)
    if "jargon" in emphasis:
        for term in terms:
            terms[term] *= _jargon_factor(lexicon, term, wanted)
    if "synonyms" in emphasis:
        alike = (other for term in terms for other in vocabulary.alike(term))
        terms = dict.fromkeys(alike, SYNONYM) | terms
    return terms


class Matches(NamedTuple):
    leading: list[Match]
    """The candidates, best first."""
    scores: dict[tuple[str, int], float]
    floor: float

    def score(self, path: str, number: int, favour: float) -> float:
        return self.scores.get((path, number), self.floor * favour)


NO_MATCHES = Matches([], {}, 0)


class Matcher:
    """Finds the first candidates, with scores relative to the best of them."""

    def __init__(
        self,
        lexicon: Lexicon,
        terms: dict[str, float],
        favour: dict[Role, float],
        under: Sequence[str] | None,
    ) -> None:
        self._lexicon, self._terms, self._favour, self._under = lexicon, terms, favour, under

    def about(self, terms: Container[str]) -> Matcher:
        """Return a matcher for some of the terms alone."""
        kept = {term: weight for term, weight in self._terms.items() if term in terms}
        return Matcher(self._lexicon, kept, self._favour, self._under)

    def best(self, fields: Mapping[Field, float], limit: int, reach: int = 1) -> Matches:
        """Search each role apart, or tests would crowd out the code that they test."""
        search = Search(self._lexicon, self._terms, fields)
        found: list[Match] = []
        further: list[Match] = []
        for role, favour in sorted(self._favour.items(), key=lambda item: -item[1]):
            if favour == 1:
                matches = search.best(limit * reach, role, self._under)
                found += matches[:limit]
                further += matches
            else:
                matches = search.best(max(limit - len(found), _FEWEST_PER_ROLE), role, self._under)
                found += [Match(path, number, score * favour) for path, number, score in matches]
        if not found:
            return NO_MATCHES
        found.sort(key=lambda match: -match.score)
        top = found[0].score
        return Matches(
            [Match(path, number, score / top) for path, number, score in found],
            {(path, number): score / top for path, number, score in (*further, *found)},
            _BELOW_THE_CUT * min((match.score for match in further), default=0) / top,
        )


def add_quotes(question: Question, evidence: Evidence, texts: Mapping[Symbol, bytes]) -> None:
    """Credit symbols that share runs of words with the query: messages, code, doc phrases."""
    wanted = set(_runs_of(question.text.encode()))
    if not wanted:
        return
    held = {symbol: wanted.intersection(_runs_of(text)) for symbol, text in texts.items()}
    holders = Counter(run for runs in held.values() for run in runs)
    for symbol, runs in held.items():
        evidence.add_symbol(symbol, "quoted", math.fsum(1 / holders[run] for run in runs))
        # One run of three words may be chance; a whole sentence is not.
        share, certainty = len(runs) / len(wanted), len(wanted) / (len(wanted) + 1)
        evidence.add_symbol(symbol, "verbatim", share**4 * certainty**2)


def add_phrases(question: Question, evidence: Evidence, texts: Mapping[Symbol, bytes]) -> None:
    """Credit terms that follow each other in the sentences and in a symbol: `select_related`."""
    wanted = set(_pairs_of(f"{question.title} {question.prose}".encode()))
    held = {symbol: wanted.intersection(_pairs_of(text)) for symbol, text in texts.items()}
    holders = Counter(pair for pairs in held.values() for pair in pairs)
    for symbol, pairs in held.items():
        evidence.add_symbol(symbol, "phrased", math.fsum(holders[pair] ** -0.5 for pair in pairs))


def add_own_names(evidence: Evidence, terms: Container[str]) -> None:
    """Credit a symbol for its own name, or every member of a type would match as well as it."""
    for symbol, signals in evidence.symbols.items():
        parts = parts_of(symbol.name.encode())
        signals["own_name"] = sum(part in terms for part in parts) / (len(parts) or 1)


def quotable(file: SourceFile, symbol: Symbol) -> bytes:
    """Return a symbol's doc and code, less the members of a type."""
    is_leaf = symbol.kind in ("function", "method", "variable", "constant")
    code = file.data[symbol.start : symbol.end if is_leaf else symbol.body]
    return b"%b %b" % (file.doc(symbol).encode(), code[:_QUOTABLE_BYTES])


def terms_with_joins(lexicon: Lexicon, text: str) -> list[str]:
    """Add the neighbours that the code writes as one word: "query set" for `QuerySet`."""
    pairs = dict.fromkeys(pairwise(split_words(text.encode().lower().replace(b"_", b""))))
    joins = (each[0] for each in map(terms_of, map(b"".join, pairs)) if len(each) == 1)
    known = (term for term in joins if lexicon.entry(FILE_TEXT, term).holders)
    return [*count_terms(text.encode()), *known]


def _runs_of(text: bytes) -> Iterator[tuple[bytes, ...]]:
    words = split_words(text.lower())
    return zip(*(words[start:] for start in range(_QUOTE_WORDS)), strict=False)


def _pairs_of(text: bytes) -> Iterator[tuple[str, str]]:
    return pairwise(parts_of(text))


def _stress_prose(question: Question, terms: dict[str, float], in_title: set[str]) -> None:
    """What the author says counts for more than what was pasted."""
    in_prose = count_terms(question.prose.encode())
    pasted = terms.keys() - in_prose.keys() - in_title
    for term in terms.keys() & in_prose.keys():
        terms[term] *= (1 + in_prose[term]) ** PROSE_POWER
    for term in pasted:
        terms[term] *= (1 + len(pasted) / _USUAL_SAMPLE_TERMS) ** CROWD_POWER
    for term in terms.keys() & count_terms(question.backticked.encode()).keys():
        terms[term] *= IN_BACKTICKS


def _jargon_factor(lexicon: Lexicon, term: str, wanted: Sequence[Role]) -> float:
    in_names = lexicon.entry(SYMBOL_NAME, term).holders
    share = in_names / (in_names + lexicon.entry(SYMBOL_TEXT, term).holders + 1)
    return (
        math.pow(USED_IN_NAMES, share)
        * math.pow(lexicon.share_in(term, wanted), SOURCE_POWER)
        * (BOILERPLATE if term in vocabulary.BOILERPLATE else 1)
    )
