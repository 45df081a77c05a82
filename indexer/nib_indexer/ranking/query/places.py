"""Signals from where a file lies: its name, its folders and the files beside it."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Container, Iterable
from functools import cache, partial
from itertools import islice
from posixpath import basename, dirname
from typing import TYPE_CHECKING

from nib_indexer.ranking.index.terms import distinct_terms, parts_of

if TYPE_CHECKING:
    from nib_indexer.ranking.query.evidence import Evidence
    from nib_indexer.ranking.query.lexical import Lexicon

_STANDS_FOR_ITS_FOLDER = frozenset({"__init__", "index", "mod"})
_LEADING_FILES = 20
_USUAL_NAME_PARTS = 3
# Most of these names count only near the top: deeper down they are ordinary packages.
_PERIPHERY = {
    "copy": re.compile(
        r"""^(?:[^/]+/)?(deps|dependencies|dist|extern|external|3rd_?party|third-party)/
          | ^(contrib|extras?)/
          | (?:^|/)(single_?include|single_?header|_*generated_*)/
          | (?:^|[/_.])(amalgamat(?:ed|ion))[/.]
          | [._](min|pb|pb2|gen|generated|designer)\.\w+$""",
        re.IGNORECASE | re.VERBOSE,
    ),
    "tooling": re.compile(
        r"""^(ci|fuzz\w*|scripts?|sites?|tools?|website|www|\.\w+)/
          | (?:^|/)([^/]+)\.conf(?:ig)?\.[cm]?[jt]s$
          | ^(setup|noxfile)\.py$ | \.(gradle)(?:\.kts)?$""",
        re.IGNORECASE | re.VERBOSE,
    ),
}


def add_places(
    lexicon: Lexicon, evidence: Evidence, terms: Container[str], title: Container[str]
) -> None:
    """Say how much of each file's name and folders the query holds, and how much it leaves out."""
    of_folder = cache(partial(_folder_signals, lexicon, terms, title))
    for path, signals in evidence.files.items():
        if "file_name" not in signals:
            signals.update(of_folder(dirname(path)))
            signals.update(_name_signals(lexicon, terms, path))


def add_periphery(evidence: Evidence, title: set[str]) -> None:
    """Mark copied or generated code and the project's own tools, unless the title names them."""
    for path, signals in evidence.files.items():
        for signal, pattern in _PERIPHERY.items():
            if signal not in signals:
                mark = None if signals["aside"] else pattern.search(path)
                words = distinct_terms("".join(mark.groups("")).encode()) if mark else set()
                signals[signal] = not words <= title


def add_folders(evidence: Evidence, ranked: Iterable[str]) -> None:
    """Credit the files that share a folder with the best ones."""
    own = {path: 1 / place for place, path in enumerate(islice(ranked, _LEADING_FILES), 1)}
    by_folder: defaultdict[str, float] = defaultdict(float)
    for path, worth in own.items():
        by_folder[dirname(path)] += worth
    for path, signals in evidence.files.items():
        signals["folder"] = by_folder[dirname(path)] - own.get(path, 0)


def stem_of(path: str) -> str:
    return basename(path).partition(".")[0]


def _folder_signals(
    lexicon: Lexicon, terms: Container[str], title: Container[str], folder: str
) -> dict[str, float]:
    """An issue about something under `gis/` or `oracle/` would hardly fail to say so."""
    rarity = {term: lexicon.specificity(term) for term in distinct_terms(folder.encode())}
    return {
        "on_topic": max((rarity[term] for term in rarity if term in title), default=0),
        "off_topic": max((rarity[term] for term in rarity if term not in terms), default=0),
    }


def _name_signals(lexicon: Lexicon, terms: Container[str], path: str) -> dict[str, float]:
    """A file called `quaternion` tells much if the query says so; one called `base`, little."""
    name = basename(dirname(path)) if stem_of(path) in _STANDS_FOR_ITS_FOLDER else stem_of(path)
    parts = parts_of(name.encode())
    said = sum(lexicon.specificity(part) for part in parts if part in terms)
    worth = list(map(lexicon.specificity, parts)) if said else []
    return {
        "file_name": said and (said / sum(worth) * max(worth)) ** 2,
        "other_name": sum(part not in terms for part in parts) / _USUAL_NAME_PARTS,
    }
