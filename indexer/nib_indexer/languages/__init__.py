"""A language is a folder here: its row in `__init__.py`, its query, and its rules if it has any."""

from __future__ import annotations

import re
from functools import cache
from importlib import import_module
from pathlib import Path
from zlib import crc32

from nib_indexer.files.settings import bad_settings, read_settings
from nib_indexer.model.language import Language

__all__ = [
    "BY_NAME",
    "LANGUAGES",
    "Language",
    "depends_on_text",
    "extractor_version",
    "family_of",
    "language_in",
    "language_of",
]

_HERE = Path(__file__).parent
_ROW_FILES = sorted(_HERE.glob("*/__init__.py"))

LANGUAGES: tuple[Language, ...] = tuple(
    language
    for path in _ROW_FILES
    for language in import_module(f"{__name__}.{path.parent.name}").LANGUAGES
)
BY_NAME = {language.name: language for language in LANGUAGES}

_CLAIMED = frozenset(suffix for language in LANGUAGES for suffix, _ in language.claims)


def language_of(path: str) -> Language | None:
    """Judge by the name alone. `Index.language_of` also knows what the file's text says."""
    table, name = _by_ending(), path[path.rfind("/") + 1 :].lower()
    return table.get(name) or table.get(_suffix(name))


def language_in(path: str, data: bytes) -> Language | None:
    """Judge by the text too, as for a script that has a shebang and no suffix."""
    if depends_on_text(path):
        suffix = _suffix(path).lower()
        for language in LANGUAGES:
            if any(each == suffix and re.search(sign, data) for each, sign in language.claims):
                return language
    return language_of(path)


def depends_on_text(path: str) -> bool:
    suffix = _suffix(path).lower()
    return suffix in _CLAIMED and suffix not in _chosen_by_user()


def family_of(path: str) -> str:
    language = language_of(path)
    return language.family if language else ""


@cache
def extractor_version() -> str:
    """Digest all that turns bytes into facts; an index made by any other version is rebuilt."""
    layers = ("extract/*.py", "model/*.py", "files/notebooks.py", "base/paths.py")
    own = ("*/**/__init__.py", "**/*.scm", "**/gather*.py", "*/layout.py")
    digest = crc32(repr(sorted(_chosen_by_user().items())).encode())
    for folder, patterns in ((_HERE.parent, layers), (_HERE, own)):
        for path in sorted(path for pattern in patterns for path in folder.glob(pattern)):
            digest = crc32(path.read_bytes(), digest)
    return f"{digest:08x}"


def _suffix(path: str) -> str:
    dot = path.rfind(".")
    return path[dot:] if dot > path.rfind("/") else ""


@cache
def _by_ending() -> dict[str, Language]:
    """By suffix or whole name, in lower case."""
    built_in = {each.lower(): language for language in LANGUAGES for each in language.suffixes}
    return built_in | {ending: BY_NAME[name] for ending, name in _chosen_by_user().items()}


@cache
def _chosen_by_user() -> dict[str, str]:
    chosen = read_settings("suffixes").get("suffixes", {})
    if not isinstance(chosen, dict):
        raise bad_settings('suffixes is a table, with lines such as `".bzl" = "python"`')
    for ending, name in chosen.items():
        if not re.fullmatch(r"\.[^./*]+|[^./*][^/*]*", ending):
            raise bad_settings(f'suffixes: {ending!r} is no suffix, such as ".bzl", or file name')
        if not (isinstance(name, str) and name in BY_NAME):
            known = ", ".join(BY_NAME)
            raise bad_settings(f"suffixes: {ending!r} maps to {name!r}, which is none of {known}")
    return {ending.lower(): name for ending, name in chosen.items()}
