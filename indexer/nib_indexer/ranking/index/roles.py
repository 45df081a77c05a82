"""What part a file plays in its repository, judged by its path alone."""

from __future__ import annotations

from enum import StrEnum
from functools import lru_cache
from posixpath import splitext

from nib_indexer.base.paths import is_side_path, is_test_path
from nib_indexer.languages import language_of

_PROSE = frozenset({".adoc", ".markdown", ".md", ".mdx", ".rst", ".tex", ".txt"})
_DATA = frozenset(
    {".csv", ".dat", ".eps", ".geojson", ".jsonl", ".lock", ".log", ".map", ".po", ".pot"}
    | {".snap", ".sum", ".svg", ".tsv", ".xlf"}
)


class Role(StrEnum):
    SOURCE = "source"
    TEST = "test"
    OTHER = "other"
    """Documentation, examples, vendored code, settings and data."""


@lru_cache(maxsize=8192)
def role_of(path: str) -> Role:
    if is_test_path(path):
        return Role.TEST
    if is_code(path) and not is_side_path(path):
        return Role.SOURCE
    return Role.OTHER


def is_code(path: str) -> bool:
    return language_of(path) is not None and not is_prose(path)


def is_prose(path: str) -> bool:
    return splitext(path)[1].lower() in _PROSE


def is_data(path: str) -> bool:
    """Whether the file's words say nothing about the code, as in a table or a translation."""
    return splitext(path)[1].lower() in _DATA
