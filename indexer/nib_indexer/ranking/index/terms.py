"""Text to search terms. Indexing and queries share this, so they cannot disagree."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable
from itertools import chain
from string import ascii_lowercase, digits
from sys import intern

from tantivy import Filter, TextAnalyzerBuilder, Tokenizer

from nib_indexer.model.names import split_words

_STOP_WORDS = frozenset(
    """an and are as at be been but by can could did do does for from had has have he how if in
    into is it its me my no not of on or our should so than that the their them then there these
    they this those to us was we were what when where which while who why will with would you
    your""".split()  # noqa: SIM905
)
_LONGEST_WORD = 80
_REMEMBERED_WORDS = 100_000
_PART = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\d_A-Z]+|\d+")
_STEMMER = (
    TextAnalyzerBuilder(Tokenizer.whitespace())
    .filter(Filter.custom_stopword([*_STOP_WORDS, *ascii_lowercase, *digits]))
    .filter(Filter.stemmer("english"))
    .build()
)


class _TermsByWord(dict[bytes, tuple[str, ...]]):
    """A plain dict is twice as fast as `lru_cache`, and this is indexing's innermost loop."""

    def __missing__(self, word: bytes) -> tuple[str, ...]:
        if len(word) > _LONGEST_WORD:
            return ()
        if len(self) >= _REMEMBERED_WORDS:
            self.clear()
        parts = " ".join(_PART.findall(word.decode(errors="ignore"))).lower()
        if " " in parts:
            parts += f" {parts.replace(' ', '')}"
        # Interned terms take less room, and are counted without comparing their letters.
        terms = self[word] = tuple(map(intern, _STEMMER.analyze(parts)))
        return terms


terms_of = _TermsByWord().__getitem__
"""`getUserIds` and `get_user_ids` both give get, user, id and, last, getuserid."""


def tally(words: Iterable[bytes]) -> Counter[str]:
    """Count the terms of some words. Only a word's first sighting runs any Python code."""
    return Counter(chain.from_iterable(map(terms_of, words)))


def count_terms(text: bytes) -> Counter[str]:
    return tally(split_words(text))


def distinct_terms(text: bytes) -> set[str]:
    return set().union(*map(terms_of, split_words(text)))


def parts_of(text: bytes) -> list[str]:
    """Return the terms in order, less the one that stands for a whole compound."""
    return [part for terms in map(terms_of, split_words(text)) for part in terms[:-1] or terms]
