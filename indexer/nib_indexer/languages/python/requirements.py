"""The dependencies that a Python project declares, read as data."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from nib_indexer.model.index import Index

_TOML_FILES = ("pyproject.toml", "Pipfile", "poetry.lock", "uv.lock", "pdm.lock")
_LIST_FILE = re.compile(r"requirements[^/]*(/[^/]+)?\.(txt|in)$")
_TITLE = re.compile(r"dependenc|requires|^(dev-)?packages?$")
_SETUP_LIST = re.compile(r"\w*require\w*\s*=\s*(\[.*?\]\s*[,\n]|\{.*?\}|.*?\n(?=\S))", re.DOTALL)
_REQUIREMENT = re.compile(r"""(?:^|["'])[ \t]*([A-Za-z][\w.-]*)""", re.MULTILINE)
_AFFIXES = re.compile(r"^(python_|py_?|types_)|_(python|py|binary)$")
_MODULES = {
    "attrs": "attr",
    "beautifulsoup4": "bs4",
    "djangorestframework": "rest_framework",
    "opencv_python": "cv2",
    "pillow": "pil",
    "protobuf": "google",
    "pytest": "_pytest",
    "scikit_image": "skimage",
    "scikit_learn": "sklearn",
    "setuptools": "pkg_resources",
}


def declared_modules(index: Index) -> frozenset[str]:
    """Return, in lower case, the top-level modules that the declared distributions bring."""
    return index.cached("python requirements", lambda: frozenset(_modules(index)))


def _modules(index: Index) -> Iterator[str]:
    for distribution in _distributions(index):
        name = re.sub(r"[-.]", "_", distribution.lower())
        yield from (name, _AFFIXES.sub("", name), _MODULES.get(name, name))
        yield distribution.lower().partition(".")[0]


def _distributions(index: Index) -> Iterator[str]:
    def text(path: str) -> str:
        return index.data(path).decode(errors="replace")

    for path in (path for name in _TOML_FILES for path in index.files_named(name)):
        with suppress(tomllib.TOMLDecodeError):
            for listed in _listed(tomllib.loads(text(path)), is_inside=False):
                yield from _REQUIREMENT.findall(listed)[:1]
    for path in (*index.files_named("setup.py"), *index.files_named("setup.cfg")):
        for listed in _SETUP_LIST.findall(text(path)):
            yield from _REQUIREMENT.findall(listed)
    for path in index.paths:
        if "requirements" in path and _LIST_FILE.search(path):
            yield from _REQUIREMENT.findall(text(path))


def _listed(value: Any, *, is_inside: bool) -> Iterator[str]:
    """A requirement is a string in a list, a key of a table, or the `name` of a locked package."""
    if isinstance(value, str) and is_inside:
        yield value
    elif isinstance(value, list):
        for each in value:
            named = each.get("name", each) if isinstance(each, dict) else each
            yield from _listed(named, is_inside=is_inside)
    elif isinstance(value, dict):
        for key, each in value.items():
            if is_inside and not isinstance(each, list):
                yield key
            else:
                yield from _listed(each, is_inside=is_inside or bool(_TITLE.search(key)))
