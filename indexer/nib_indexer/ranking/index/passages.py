"""The documents that ranking searches: one for each file, and one for each symbol of note.

Tantivy's own BM25 counts deleted documents in its statistics, so an updated index would rank
unlike a fresh one. Here each term carries its BM25 weight instead, as one of a few levels
(`origin:6`). A level depends on the file's bytes alone; rarity is applied at query time.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from functools import lru_cache
from operator import add
from posixpath import splitext
from typing import TYPE_CHECKING, NamedTuple

from nib_indexer.model.ids import key_of
from nib_indexer.model.names import split_words
from nib_indexer.ranking.index.roles import Role, is_code, is_data, role_of
from nib_indexer.ranking.index.terms import count_terms, distinct_terms, tally

if TYPE_CHECKING:
    from tantivy import SchemaBuilder

    from nib_indexer.model.facts import Symbol
    from nib_indexer.model.source import SourceFile

VERSION = 4
"""Raise this when the same file would give other passages."""

PATH = "passage_path"
KEY = "passage_key"
NUMBER = "passage_number"
GROUP = "passage_group"
FILES, SYMBOLS = "files", "symbols"
WHOLE_FILE = -1
LEVELS = 9

_SATURATION = 1.2
_LENGTH_PENALTY = 0.75
_PLAIN_TEXT_BYTES = 16_000


class Field(NamedTuple):
    name: str
    unit: str
    usual_length: int
    """Stands in for BM25's average length, which would tie each file to all the others."""

    def encode(self, counts: Mapping[str, int], length: int) -> str:
        marks = _marks(self.usual_length, length)
        return " ".join(map(add, counts, map(marks.__getitem__, counts.values())))

    def encode_once(self, terms: Collection[str]) -> str:
        """Encode terms that each occur once, and so share a level."""
        mark = _marks(self.usual_length, len(terms))[1]
        return f"{mark} ".join(terms) + mark if terms else ""


FILE_TEXT = Field("file_text", FILES, 1000)
FILE_PATH = Field("file_path", FILES, 5)
SYMBOL_TEXT = Field("symbol_text", SYMBOLS, 80)
SYMBOL_NAME = Field("symbol_name", SYMBOLS, 6)

Passage = dict[str, str | int]


def add_fields(builder: SchemaBuilder) -> None:
    builder.add_text_field(PATH, tokenizer_name="raw", index_option="basic")
    # Fast fields, since reading a stored one would decompress its neighbours, facts and all.
    builder.add_integer_field(KEY, fast=True)
    builder.add_integer_field(NUMBER, fast=True)
    for name in (GROUP, FILE_TEXT.name, FILE_PATH.name, SYMBOL_TEXT.name, SYMBOL_NAME.name):
        builder.add_text_field(name, tokenizer_name="whitespace", index_option="basic")


def passages(file: SourceFile) -> Iterator[Passage]:
    """Yield the field values of each of a file's documents."""
    role = role_of(file.path)
    shared: Passage = {PATH: file.path, KEY: key_of(file.path)}
    # Tests are most of many a repository. They repeat themselves, and their names say what they
    # are for: so a test file counts each word once, and a test is known by its name and doc.
    words = split_words(_searched_text(file))
    text = tally(set(words) if role is Role.TEST else words)
    yield shared | {
        NUMBER: WHOLE_FILE,
        GROUP: group(FILES, role),
        FILE_TEXT.name: FILE_TEXT.encode(text, text.total()),
        FILE_PATH.name: FILE_PATH.encode_once(distinct_terms(splitext(file.path)[0].encode())),
    }
    shared[GROUP] = group(SYMBOLS, role)
    for symbol, own_text in _docs(file) if role is Role.TEST else own_texts(file):
        name = distinct_terms(symbol.qualified.encode())
        passage = {**shared, NUMBER: symbol.number, SYMBOL_NAME.name: SYMBOL_NAME.encode_once(name)}
        if own_text:
            text = count_terms(own_text)
            length = text.total()
            for term in name:  # A term counts once, where it counts most.
                text.pop(term, 0)
            passage[SYMBOL_TEXT.name] = SYMBOL_TEXT.encode(text, length)
        yield passage


def group(unit: str, role: Role) -> str:
    return f"{unit}:{role}"


def _searched_text(file: SourceFile) -> bytes:
    if is_code(file.path):
        return file.data
    return b"" if is_data(file.path) else file.data[:_PLAIN_TEXT_BYTES]


def own_texts(file: SourceFile) -> Iterator[tuple[Symbol, bytes]]:
    """Yield each ranked symbol with its text: the comment above it, but not its members."""
    ranked = _ranked(file)
    starts = dict(_starts_with_comments(file))
    members = defaultdict(list)
    for symbol in ranked:
        members[symbol.parent].append(symbol)
    for symbol in ranked:
        pieces, position = [], starts[symbol.number]
        for member in members.get(symbol.number, ()):
            pieces.append(file.data[position : starts[member.number]])
            position = member.end
        yield symbol, b" ".join([*pieces, file.data[position : symbol.end]])


def weight_of(token: str) -> float:
    return (int(token[-1]) / LEVELS) ** 2


class _Marks(dict[int, str]):
    """The level of each count in a passage of some length."""

    def __init__(self, usual_length: int, length: int) -> None:
        self._damping = _SATURATION * (1 + _LENGTH_PENALTY * (length / usual_length - 1))

    def __missing__(self, count: int) -> str:
        # Spaced by the square root, to tell apart the small weights in long files.
        level = round((count / (count + self._damping)) ** 0.5 * LEVELS)
        return self.setdefault(count, f":{level or 1}")


_marks = lru_cache(maxsize=1024)(_Marks)


def _ranked(file: SourceFile) -> list[Symbol]:
    """A field that has no doc of its own is found through its type."""
    return [s for s in file.symbols if s.kind != "field" or (not s.is_attribute and file.doc(s))]


def _docs(file: SourceFile) -> Iterator[tuple[Symbol, bytes]]:
    return ((each, file.doc(each).encode()) for each in _ranked(file))


def _starts_with_comments(file: SourceFile) -> Iterator[tuple[int, int]]:
    """In any language, what stands right above a definition with no blank line belongs to it."""
    taken: dict[int, int] = {}
    for symbol in file.symbols:
        floor = min(taken.get(symbol.parent, 0), symbol.start)
        yield symbol.number, max(file.data.rfind(b"\n\n", floor, symbol.start), floor)
        taken[symbol.parent], taken[symbol.number] = symbol.end, symbol.body
