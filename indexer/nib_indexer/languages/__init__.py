"""A language is a folder here: its row in `__init__.py`, its query, and its rules if it has any."""

from __future__ import annotations

from functools import cache
from importlib import import_module
from pathlib import Path
from zlib import crc32

from nib_indexer.base.paths import is_test_path
from nib_indexer.model.language import Language

__all__ = ["LANGUAGES", "Language", "extractor_version", "family_of", "is_test_path", "language_of"]

_HERE = Path(__file__).parent
_ROW_FILES = sorted(_HERE.glob("*/__init__.py"))

LANGUAGES: tuple[Language, ...] = tuple(
    language
    for path in _ROW_FILES
    for language in import_module(f"{__name__}.{path.parent.name}").LANGUAGES
)

_BY_SUFFIX = {suffix: language for language in LANGUAGES for suffix in language.suffixes}


def language_of(path: str) -> Language | None:
    return _BY_SUFFIX.get(path[path.rfind(".") :].lower())


def family_of(path: str) -> str:
    language = language_of(path)
    return language.family if language else ""


@cache
def extractor_version() -> str:
    """Digest all that turns bytes into facts; an index made by any other version is rebuilt."""
    shared = (path for layer in ("extract", "model") for path in _HERE.parent.glob(f"{layer}/*.py"))
    queries = {query for language in LANGUAGES for query in language.queries}
    digest = 0
    for path in (
        *sorted(shared),
        *_ROW_FILES,
        *sorted(queries),
        *sorted(_HERE.glob("*/gather.py")),
    ):
        digest = crc32(path.read_bytes(), digest)
    return f"{digest:08x}"
