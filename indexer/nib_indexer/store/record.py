"""What a worker makes of one file, and the store takes in."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from nib_indexer.model.ids import key_of
from nib_indexer.store.ledger import LedgerEntry

FACTS = "facts"
WORDS = "words"
DEFINES = "defines"
LINKS = "links"
BASENAME = "basename"

LONGEST_WORD = 255
OVERLONG = "..."
"""The term that stands for any longer word."""
FOLD_TO_ASCII = "\u0130\u0131\u017f\u212a"
"""The other letters that match an ASCII one when case is ignored."""

_SPACE_OUT = bytes(b if b < 128 and (chr(b).isalnum() or b == 95) else 32 for b in range(256))
_ASCII = bytes(range(128))

Fields = dict[str, Any]


class Record(NamedTuple):
    """It is filled from the top, as far as its job's `Extent` goes."""

    path: str
    stamp: int
    digest: bytes
    skip: str = ""
    remark: str = ""
    size: int = 0
    words: bytes = b""
    """The file's `text_terms`, each between two spaces."""
    facts: bytes | None = None
    defines: Sequence[str] = ()
    links: Sequence[str] = ()
    passages: Sequence[Fields] = ()
    language: str = ""
    """As in its `LedgerEntry`. It is known along with the words."""
    is_worth_retry: bool = False

    @property
    def entry(self) -> LedgerEntry:
        flags = self.skip, self.remark, self.language, self.is_worth_retry
        return LedgerEntry(key_of(self.path), self.stamp, self.digest, *flags)


def spaced_words(data: bytes) -> str:
    """Blank out all but ASCII letters, digits and underscores."""
    return data.translate(_SPACE_OUT).decode()


def other_characters(data: bytes) -> set[str]:
    return set() if data.isascii() else set(data.translate(None, _ASCII).decode(errors="ignore"))


def text_terms(data: bytes) -> set[str]:
    """Return a text's ASCII words, and its other characters one by one.

    Whole words of every script would swell the dictionary, which a substring search must scan.
    """
    terms = set(spaced_words(data).split())
    if max(map(len, terms), default=0) > LONGEST_WORD:
        terms = {term if len(term) <= LONGEST_WORD else OVERLONG for term in terms}
    return terms | other_characters(data)
