"""The questions that are put to the index about files."""

from collections.abc import Sequence

from tantivy import Occur, Order, Query, Searcher

from nib_indexer.store.ledger import Ledger
from nib_indexer.store.record import (
    FACTS,
    FOLD_TO_ASCII,
    LONGEST_WORD,
    OVERLONG,
    WORDS,
    other_characters,
    spaced_words,
    text_terms,
)
from nib_indexer.store.schema import KEY, count, integers, schema, term
from nib_indexer.store.vocabulary import Vocabulary

_USUAL_HITS = 1024
_FEW_FILES = 30
_MAX_CLAUSES = 24
_MAX_PATTERN_CHARS = 40
_MAX_FOLDED_CHARS = 20


def keys_matching(searcher: Searcher, query: Query) -> list[int]:
    found = searcher.search(query, _USUAL_HITS)
    if (total := found.count) > _USUAL_HITS:  # type: ignore[attr-defined]
        found = searcher.search(query, total, count=False)
    return integers(searcher, KEY, [address for _, address in found.hits])


def least_keys(searcher: Searcher, query: Query, limit: int) -> list[int]:
    """Keys are hashes, so the least of them are a fair sample."""
    found = searcher.search(query, limit, count=False, order_by_field=KEY, order=Order.Asc)
    return integers(searcher, KEY, [address for _, address in found.hits])


def stored_facts(searcher: Searcher, key: int) -> bytes:
    ((_, address),) = searcher.search(term(KEY, key), 1, count=False).hits
    blob: bytes = searcher.doc(address)[FACTS][0]
    return blob


def live_terms(searcher: Searcher, field: str, outdated: Sequence[int]) -> set[str]:
    """Return a field's terms, less those that only deleted or `outdated` documents hold."""
    live = Query.exists_query(KEY).and_must_not_match(among(outdated))
    return {text for text, documents in searcher.terms_with_prefix(field, "", live) if documents}


def having(field: str, value: str) -> Query:
    # A lone surrogate is in no file, and tantivy would refuse it.
    return term(field, value.encode(errors="replace").decode())


def among(keys: Sequence[int]) -> Query:
    return Query.term_set_query(schema(), KEY, keys)


def with_word(word: str) -> Query:
    terms = text_terms(word.encode(errors="replace"))
    return _all_of([term(WORDS, each) for each in sorted(terms)])


def containing(searcher: Searcher, ledger: Ledger, vocabulary: Vocabulary, literal: str) -> Query:
    """Match at least the files that hold `literal`, whose two ends may each cut a word short."""
    data = literal.encode(errors="replace")
    first, *others = spaced_words(data).split(" ")
    last = others.pop() if others else ""
    whole = {word for word in others if 0 < len(word) <= LONGEST_WORD} | other_characters(data)
    clauses = [term(WORDS, each) for each in sorted(whole)[:_MAX_CLAUSES]]
    if last:
        clauses.append(_word_starting(last[:_MAX_PATTERN_CHARS]))
    if first and not (clauses and count(searcher, _all_of(clauses)) <= _FEW_FILES):
        at_end = len(first) < len(data)
        if found := vocabulary.find(searcher, ledger, first, at_end=at_end):
            clauses.append(_any_word_or_file(*found))
    return _all_of(clauses)


def containing_in_any_case(part: str) -> Query:
    """Match at least the files that hold a part of an ASCII word, if case is ignored."""
    if not part:
        return _all_of([])
    letters = "".join(f"[{c.lower()}{c.upper()}]" for c in part[:_MAX_FOLDED_CHARS])
    words = Query.regex_query(schema(), WORDS, f"[0-9A-Z_a-z]*{letters}[0-9A-Z_a-z]*")
    return _any_of(words, Query.term_set_query(schema(), WORDS, [OVERLONG, *FOLD_TO_ASCII]))


def _word_starting(prefix: str) -> Query:
    return _any_of(Query.regex_query(schema(), WORDS, f"{prefix}.*"), term(WORDS, OVERLONG))


def _any_word_or_file(words: list[str], keys: list[int]) -> Query:
    return _any_of(
        Query.term_set_query(schema(), WORDS, [*words, OVERLONG]),
        among(keys),
    )


def _any_of(*clauses: Query) -> Query:
    return Query.boolean_query([(Occur.Should, each) for each in clauses])


def _all_of(clauses: list[Query]) -> Query:
    if not clauses:
        return Query.exists_query(KEY)
    return Query.boolean_query([(Occur.Must, each) for each in clauses])
