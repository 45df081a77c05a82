"""A language is data: a row in one of two tables, and a query in `queries/`."""

from __future__ import annotations

import re
from functools import cache
from pathlib import Path
from zlib import crc32

from nib_indexer.languages.by_name import BY_NAME
from nib_indexer.languages.resolved import RESOLVED
from nib_indexer.model.language import Language, Semantics

__all__ = [
    "LANGUAGES",
    "QUERIES",
    "Language",
    "Semantics",
    "extractor_version",
    "is_test_path",
    "language_of",
]

LANGUAGES = (*RESOLVED, *BY_NAME)
QUERIES = Path(__file__).parent / "queries"

_EXTRACTOR_REVISION = 10
"""Raise this when the extractor's code changes what it finds. Queries and rows are digested."""

_BY_SUFFIX = {suffix: language for language in LANGUAGES for suffix in language.suffixes}
_TEST_PATH = re.compile(
    r"""(^|/)(tests|testing|testdata|__tests__|specs?|[^/]+\.Tests?)/
      | ^test/ | /src/test/ | ^src/test/ | ^(packages|crates|apps|libs)/[^/]+/test/
      | (^|/)(test_[^/]*|tests?\.\w+|conftest\.py)$
      | ([_.-](tests?|test-d|spec|unittest)|[a-z0-9](Tests?|Spec))\.\w+$""",
    re.VERBOSE,
)


def language_of(path: str) -> Language | None:
    return _BY_SUFFIX.get(path[path.rfind(".") :])


def is_test_path(path: str) -> bool:
    """Go by convention. A nested `test/` alone is not enough: `django/test/` is product code."""
    return _TEST_PATH.search(path) is not None


@cache
def extractor_version() -> str:
    """Name what turns bytes into facts; an index made by any other version is rebuilt."""
    digest = crc32(repr([(e.name, e.suffixes, e.wrappers, e.noise) for e in LANGUAGES]).encode())
    for query in sorted(QUERIES.glob("*.scm")):
        digest = crc32(query.read_text(encoding="utf-8").encode(), digest)
    return f"{_EXTRACTOR_REVISION}-{digest:08x}"
