"""Signals from where a file lies: its name, its folders and the files beside it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Container, Iterable
from itertools import islice
from posixpath import basename, dirname
from typing import TYPE_CHECKING

from nib_indexer.ranking.index.terms import distinct_terms, parts_of

if TYPE_CHECKING:
    from nib_indexer.ranking.query.evidence import Evidence
    from nib_indexer.ranking.query.lexical import Lexicon

_STANDS_FOR_ITS_FOLDER = frozenset({"__init__", "index", "mod"})
_LEADING_FILES = 20


def add_places(lexicon: Lexicon, evidence: Evidence, terms: Container[str]) -> None:
    """Say how much of each file's name the query holds, and how far off its folders are."""
    off_topic: dict[str, float] = {}
    for path, signals in evidence.files.items():
        folder = dirname(path)
        if folder not in off_topic:
            # An issue about something under `gis/` or `oracle/` would hardly fail to say so.
            unsaid = (term for term in distinct_terms(folder.encode()) if term not in terms)
            off_topic[folder] = max(map(lexicon.specificity, unsaid), default=0)
        signals["off_topic"] = off_topic[folder]
        if "file_name" not in signals:
            signals["file_name"] = _name_said(lexicon, path, terms)


def add_folders(evidence: Evidence, ranked: Iterable[str]) -> None:
    """Credit the files that share a folder with the best ones."""
    own = {path: 1 / place for place, path in enumerate(islice(ranked, _LEADING_FILES), 1)}
    by_folder: defaultdict[str, float] = defaultdict(float)
    for path, worth in own.items():
        by_folder[dirname(path)] += worth
    for path, signals in evidence.files.items():
        signals["folder"] = by_folder[dirname(path)] - own.get(path, 0)


def _name_said(lexicon: Lexicon, path: str, terms: Container[str]) -> float:
    """A file called `quaternion` tells much if the query says so; one called `base`, little."""
    name = basename(dirname(path)) if stem_of(path) in _STANDS_FOR_ITS_FOLDER else stem_of(path)
    parts = parts_of(name.encode())
    if not (said := sum(lexicon.specificity(part) for part in parts if part in terms)):
        return 0.0
    worth = list(map(lexicon.specificity, parts))
    return (said / sum(worth) * max(worth)) ** 2


def stem_of(path: str) -> str:
    return basename(path).partition(".")[0]
