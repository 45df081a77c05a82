"""Signals from what a query points at: paths, symbols and stack frames."""

from __future__ import annotations

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from posixpath import splitext
from typing import TYPE_CHECKING

from nib_indexer.model.facts import CALLABLE_KINDS, VARIABLE_KINDS, Symbol
from nib_indexer.ranking.index.roles import Role, role_of
from nib_indexer.ranking.index.terms import terms_of

if TYPE_CHECKING:
    from nib_indexer.ranking.query.evidence import Evidence
    from nib_indexer.ranking.query.lexical import Lexicon
    from nib_indexer.ranking.query.question import Frame, Mention, Question
    from nib_indexer.workspace.snapshot import Snapshot

# What a mention is worth, by where it stands and how it is spelt.
IN_TITLE = 2.0
IN_PROSE = 1.0
IN_SAMPLE = 0.5
ORDINARY_WORD = 0.3

_MOST_DEFINING_FILES = 8
"""A name that more files define points at none of them."""
_MOST_MENTIONS = 60
_MOST_FRAMES = 40
_MOST_NAMESAKES = 40
_MOST_LOOKED_UP = 30
_MOST_HOLDERS = 100
_WORD = re.compile(r"\w+")


def add_paths(snapshot: Snapshot, question: Question, evidence: Evidence) -> None:
    """Credit the files that the text names by path."""
    for written in question.paths[:_MOST_MENTIONS]:
        paths = files_meant(snapshot, written)
        for path in paths[:_MOST_DEFINING_FILES]:
            evidence.add_file(path, "mentioned", 1 / len(paths))


def add_frames(snapshot: Snapshot, question: Question, evidence: Evidence) -> None:
    """Credit the functions of a stack trace, the innermost most."""
    depth, seen = 0, set()
    for frame in list(dict.fromkeys(question.frames))[:_MOST_FRAMES]:
        paths = files_meant(snapshot, frame.path)
        depth += any(role_of(path) is Role.SOURCE for path in paths)
        for path in paths[:_MOST_DEFINING_FILES]:
            share = 1 / len(paths) / max(depth, 1)
            symbol = _function_of(snapshot, path, frame)
            if symbol is None:
                evidence.add_file(path, "mentioned", share)
            elif symbol not in seen:
                seen.add(symbol)
                evidence.add_symbol(symbol, "frame", share)


def add_names(lexicon: Lexicon, question: Question, evidence: Evidence) -> dict[Symbol, float]:
    """Credit the symbols that the sentences name. Return those, and the code samples', by worth."""
    in_prose = set(_WORD.findall(question.prose))
    found: dict[Symbol, float] = {}
    named: set[Symbol] = set()
    for worth, owner, name in _telling_names(lexicon, question.mentions, in_prose):
        symbols = definitions(lexicon.snapshot, owner, name, question.asks_for(Role.TEST))
        for symbol in symbols:
            found[symbol] = max(found.get(symbol, 0), worth / len(symbols))
            if name in in_prose or name in question.title:
                named.add(symbol)
    for symbol, worth in found.items():
        # A function speaks for its file through its own score; a type or a setting may be all
        # that points to its file.
        if symbol.kind not in CALLABLE_KINDS:
            evidence.add_file(symbol.path, "named", worth)
        if symbol in named and symbol.kind != "field":
            evidence.add_symbol(symbol, "named", worth)
    return found


def add_exact(snapshot: Snapshot, question: Question, evidence: Evidence) -> None:
    """Credit what a query that is one name or path spells out. Source comes before tests."""
    written = question.text.strip("`").removesuffix("()").replace("\\", "/").removeprefix("./")
    place, _, name = written.rpartition("::") if "/" in written else ("", "", written)
    for path in files_meant(snapshot, written):
        evidence.add_file(path, "exact", 1)
    *owners, last = re.split(r"\.|::?|#|->", name)
    paths = sorted(filter(evidence.covers, snapshot.files_defining(last)), key=_source_first)
    for path in _holding(snapshot, paths, owners[-1] if owners else "")[:_MOST_NAMESAKES]:
        for symbol in snapshot.facts(path).symbols_named(last):
            if path.endswith(place) and all(_is_within(symbol, each) for each in owners[-1:]):
                flaws = (
                    role_of(path) is not Role.SOURCE,
                    symbol.is_declaration,
                    symbol.kind == "field",
                )
                evidence.add_symbol(symbol, "exact", 1 - sum(flaws) / 5)


def add_pairs(lexicon: Lexicon, question: Question, evidence: Evidence) -> None:
    """Credit a member if the text names both it and its type, however far apart."""
    words = set(_WORD.findall(question.text))
    for symbol in evidence.symbols:
        *outer, name = symbol.qualified.split(".")
        if outer and name in words and outer[-1] in words:
            evidence.add_symbol(symbol, "pair", specificity(lexicon, name))


def add_said(question: Question, evidence: Evidence) -> None:
    """Credit a candidate whose very name is in the sentences, however many others share it."""
    for symbol, signals in evidence.symbols.items():
        signals["said"] = symbol.name in question.prose_words


def add_holders(lexicon: Lexicon, question: Question, evidence: Evidence) -> None:
    """Credit the candidates that hold a rare name from the text, as the reader of a flag does."""
    snapshot, in_title = lexicon.snapshot, set(_WORD.findall(question.title))
    names = {name for mention in question.mentions if mention.is_code for name in mention.parts}
    for name in sorted(names, key=lambda n: (-specificity(lexicon, n), n))[:_MOST_LOOKED_UP]:
        if 0 < snapshot.count_files_with_word(name) <= _MOST_HOLDERS:
            holders = snapshot.files_with_word(name)
            sources = sum(role_of(path) is Role.SOURCE for path in holders) or 1
            worth = _worth_of_place(name in in_title, name in question.prose_words)
            for path in evidence.files.keys() & holders:
                evidence.add_file(path, "holds", worth / math.sqrt(sources))


def files_meant(snapshot: Snapshot, written: str) -> list[str]:
    """Return the files that share the longest ending with a path from some other machine."""
    theirs = written.split("/")[::-1]
    by_length = defaultdict(list)
    for path in snapshot.files_named(theirs[0]):
        ours = path.split("/")[::-1]
        pairs = list(zip(ours, theirs, strict=False))
        shared = next((n for n, (a, b) in enumerate(pairs) if a != b), len(pairs))
        # The name alone is too little where both have a folder: `json/utils.py` is not ours.
        if shared >= min(2, len(pairs)):
            by_length[shared].append(path)
    return by_length[max(by_length)] if by_length else []


def specificity(lexicon: Lexicon, name: str) -> float:
    terms = terms_of(name.encode())
    return lexicon.specificity(terms[-1]) if terms else 0.0


def _is_within(symbol: Symbol, owner: str) -> bool:
    """Whether `owner` names a type, module or package around the symbol."""
    return owner in (*symbol.qualified.split(".")[:-1], *splitext(symbol.path)[0].split("/"))


def _worth_of_place(in_title: bool, in_prose: bool) -> float:
    return IN_TITLE if in_title else IN_PROSE if in_prose else IN_SAMPLE


def _telling_names(
    lexicon: Lexicon, mentions: Sequence[Mention], in_prose: set[str]
) -> list[tuple[float, str, str]]:
    def weighed() -> Iterator[tuple[float, str, str]]:
        for parts, in_title, is_code in mentions:
            for owner, name in zip(("", *parts), parts, strict=False):
                place = _worth_of_place(in_title, name in in_prose)
                yield (
                    place * (1 if is_code else ORDINARY_WORD) * specificity(lexicon, name),
                    owner,
                    name,
                )

    return sorted((each for each in weighed() if each[0]), reverse=True)[:_MOST_MENTIONS]


def definitions(snapshot: Snapshot, owner: str, name: str, tests_too: bool = False) -> list[Symbol]:
    """Return what `owner.name` may mean, or nothing if that is too much to tell."""
    paths = [p for p in snapshot.files_defining(name) if tests_too or role_of(p) is Role.SOURCE]
    paths = _holding(snapshot, paths, owner)
    if len(paths) > _MOST_DEFINING_FILES:
        return []
    symbols = [symbol for path in paths for symbol in snapshot.facts(path).symbols_named(name)]
    symbols = [symbol for symbol in symbols if _is_within(symbol, owner)] or symbols
    return [symbol for symbol in symbols if symbol.kind != "field"] or symbols


def _holding(snapshot: Snapshot, paths: list[str], owner: str) -> list[str]:
    """Narrow files to those that define `owner` or are named after it, if any are."""
    if not owner or len(paths) < 2:
        return paths
    homes = set(snapshot.files_defining(owner))
    return [p for p in paths if p in homes or owner in splitext(p)[0].split("/")] or paths


def _source_first(path: str) -> bool:
    return role_of(path) is not Role.SOURCE


def _function_of(snapshot: Snapshot, path: str, frame: Frame) -> Symbol | None:
    """Go by name first: the trace may come from another version, whose lines have moved."""
    facts = snapshot.facts(path)
    named = [
        symbol
        for word in _WORD.findall(frame.context)[:20]
        for symbol in facts.symbols_named(word)
        if symbol.kind in CALLABLE_KINDS
    ]
    if named:
        return min(named, key=lambda s: max(s.start_line - frame.line, frame.line - s.end_line))
    symbol = snapshot.file(path).symbol_at(frame.line)
    return symbol if symbol and symbol.kind not in VARIABLE_KINDS else None
