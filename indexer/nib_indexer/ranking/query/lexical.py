"""BM25 over the passages, with scores that depend on the live documents alone."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from tantivy import DocAddress, Occur, Query

from nib_indexer.ranking.index import passages
from nib_indexer.ranking.index.passages import FILE_TEXT, SYMBOL_NAME, SYMBOL_TEXT, Field
from nib_indexer.ranking.index.roles import Role
from nib_indexer.ranking.index.terms import count_terms
from nib_indexer.store.schema import count, integers

if TYPE_CHECKING:
    from nib_indexer.workspace.snapshot import Snapshot

SYMBOL_FIELDS = {SYMBOL_NAME: 2.7, SYMBOL_TEXT: 1.0}
"""A word in a symbol's name is worth this much more than one in its text."""

_MOST_TERMS = 100
# Whole numbers below 2**24 add up exactly in a float, in whatever order a segment adds them.
_EXACT_RANGE = 2**23


class Match(NamedTuple):
    path: str
    number: int
    """The symbol's position in its file, or `WHOLE_FILE`."""
    score: float


class TermEntry(NamedTuple):
    """A term in one field."""

    holders: int
    tokens: list[str]
    """One for each level at which it occurs."""


class Lexicon:
    """The statistics of terms, counted over live documents. Made for one call."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self._entries: dict[tuple[Field, str], TermEntry] = {}
        self._specificities: dict[str, float] = {}
        self._census = snapshot.cached("passage census", self._take_census)

    def entry(self, field: Field, term: str) -> TermEntry:
        if (field, term) not in self._entries:
            levels = self.snapshot.searcher.terms_with_prefix(field.name, f"{term}:")
            tokens, holders = [token for token, _ in levels], sum(held for _, held in levels)
            if tokens and self._census[field.unit][1]:
                holders = self._count(field.name, tokens)
            self._entries[field, term] = TermEntry(holders, tokens)
        return self._entries[field, term]

    def rarity(self, term: str, *fields: Field) -> float:
        """Return the inverse document frequency over fields that share no term."""
        holders = sum(self.entry(field, term).holders for field in fields)
        return math.log((self._census[fields[0].unit][0] + 1) / (holders + 0.5)) if holders else 0

    def specificity(self, term: str) -> float:
        """Return 1 for a term of one file, down to 0 for a term of all."""
        if term not in self._specificities:
            most = math.log(self._census[passages.FILES][0] + 2)
            self._specificities[term] = self.rarity(term, FILE_TEXT) / most
        return self._specificities[term]

    def share_in(self, term: str, roles: Iterable[Role]) -> float:
        """Return about what share of the files that hold a term play one of these roles."""
        holders, tokens = self.entry(FILE_TEXT, term)
        if not holders:
            return 1.0
        groups = self.any_of(passages.GROUP, [passages.group(passages.FILES, r) for r in roles])
        query = self.any_of(FILE_TEXT.name, tokens).and_must_match(groups)
        return (count(self.snapshot.searcher, query) + 0.5) / (holders + 0.5)

    def any_of(self, field: str, tokens: Sequence[str]) -> Query:
        if len(tokens) == 1:
            return Query.term_query(self.snapshot.schema, field, tokens[0], "basic")
        return Query.term_set_query(self.snapshot.schema, field, tokens)

    def _take_census(self) -> dict[str, tuple[int, int]]:
        """Count each unit's live passages, and the deleted ones that linger."""
        census = {}
        for unit in (passages.FILES, passages.SYMBOLS):
            groups = [passages.group(unit, role) for role in Role]
            live = self._count(passages.GROUP, groups)
            stored = sum(self.snapshot.searcher.doc_freq(passages.GROUP, each) for each in groups)
            census[unit] = live, stored - live
        return census

    def _count(self, field: str, tokens: list[str]) -> int:
        return count(self.snapshot.searcher, self.any_of(field, tokens))


class Search:
    """Weighted terms in weighted fields of one unit, ready to run within different bounds."""

    def __init__(
        self, lexicon: Lexicon, terms: Mapping[str, float], fields: Mapping[Field, float]
    ) -> None:
        self._lexicon = lexicon
        self._snapshot = lexicon.snapshot
        self._fields = list(fields)
        self._unit = next(iter(fields)).unit
        worth = {term: weight * lexicon.rarity(term, *fields) for term, weight in terms.items()}
        telling = sorted(filter(worth.get, worth), key=lambda term: -worth[term])[:_MOST_TERMS]
        self._scale = _EXACT_RANGE / (sum(map(worth.__getitem__, telling)) or 1)
        self._scale /= sum(fields.values())
        self._query = Query.boolean_query(
            [
                self._clause(field, token, worth[term] * boost)
                for term in telling
                for field, boost in fields.items()
                for token in lexicon.entry(field, term).tokens
            ]
        )

    def best(
        self, limit: int, role: Role | None = None, under: Iterable[str] | None = None
    ) -> list[Match]:
        """Return the best matches in files of a role, among the given paths; ties go by path."""
        bounds = {} if under is None else {passages.PATH: list(under)}
        if role is not None:
            bounds[passages.GROUP] = [passages.group(self._unit, role)]
        filters = (Query.const_score_query(self._lexicon.any_of(*b), 0) for b in bounds.items())
        return self._best_of([self._query, *filters], limit)

    def holding_all(self, terms: Iterable[str], limit: int) -> list[Match]:
        """Return the best matches, of any role, that hold each of the terms in some field."""
        wanted = [self._query]
        for term in terms:
            tokens = [
                (f.name, t) for f in self._fields for t in self._lexicon.entry(f, term).tokens
            ]
            held = [(Occur.Should, self._lexicon.any_of(name, [token])) for name, token in tokens]
            wanted.append(Query.const_score_query(Query.boolean_query(held), 0))
        return self._best_of(wanted, limit)

    def _best_of(self, wanted: list[Query], limit: int) -> list[Match]:
        query = Query.boolean_query([(Occur.Must, each) for each in wanted])
        matches = self._matches(self._top_with_ties(query, limit))
        return sorted(matches, key=lambda match: (-match.score, match.path, match.number))[:limit]

    def _clause(self, field: Field, token: str, worth: float) -> tuple[Occur, Query]:
        term = Query.term_query(self._snapshot.schema, field.name, token, "basic")
        score = math.ceil(worth * passages.weight_of(token) * self._scale)
        return Occur.Should, Query.const_score_query(term, score)

    def _top_with_ties(self, query: Query, limit: int) -> list[tuple[float, DocAddress]]:
        """Fetch past the limit until a tie there has ended: tantivy breaks ties by segment."""
        fetched = limit + 50
        while True:
            hits = self._snapshot.searcher.search(query, fetched, count=False).hits
            bar = hits[limit - 1][0] if len(hits) >= limit else 0
            if len(hits) < fetched or hits[-1][0] < bar:
                return [hit for hit in hits if hit[0] >= bar]
            fetched *= 8

    def _matches(self, hits: list[tuple[float, DocAddress]]) -> Iterator[Match]:
        searcher, addresses = self._snapshot.searcher, [address for _, address in hits]
        keys = integers(searcher, passages.KEY, addresses)
        numbers = integers(searcher, passages.NUMBER, addresses)
        for (score, _), key, number in zip(hits, keys, numbers, strict=True):
            # While indexing goes on, the searcher still holds files that the snapshot leaves out.
            if path := self._snapshot.path_of(key):
                yield Match(path, number, score / self._scale)


def search_files(
    snapshot: Snapshot, text: str, limit: int, under: Iterable[str] | None = None
) -> list[Match]:
    """Rank files by plain BM25 on their text."""
    search = Search(Lexicon(snapshot), count_terms(text.encode()), {FILE_TEXT: 1})
    return search.best(limit, under=under)


def search_symbols(
    snapshot: Snapshot,
    text: str,
    limit: int,
    under: Iterable[str] | None = None,
    names_only: bool = False,
) -> list[Match]:
    """Rank symbols by plain BM25 on their qualified name and their own text."""
    fields = {SYMBOL_NAME: 1.0} if names_only else SYMBOL_FIELDS
    return Search(Lexicon(snapshot), count_terms(text.encode()), fields).best(limit, under=under)
