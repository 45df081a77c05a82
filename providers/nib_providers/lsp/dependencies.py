"""Reads one definition from an installed dependency: one that only a language server can place."""

from __future__ import annotations

import os
import re
from pathlib import Path
from typing import NamedTuple

from nib_indexer import NibError, decode, language_of

MAX_BYTES = 8_000_000
MAX_LINES = 60
MAX_LINE_CHARS = 400

# A repository can lead a server anywhere, by a link, an #include or a search path. So a file is
# a dependency only where package managers and toolchains put things.
_PACKAGES = re.compile(r"/(node_modules|site-packages|dist-packages|vendor)/")
_TOOLCHAINS = re.compile(
    r"/(typeshed[^/]*|pyrefly_bundled[^/]*|lib(64)?/(python|pypy)[\d.]+t?|include"
    r"|pkg/mod|(go|golang|go-[\d.]+|libexec)/src|registry/src|git/checkouts|rustlib|rustc[^/]*/library)/"
)
_USER_PATHS = ("PYTHONPATH", "GOROOT", "GOMODCACHE", "CPATH", "NODE_PATH")
_CONTINUATIONS = (")", "]", "}", "{", ">", "where", "public:", "protected:", "private:")


class Dependency(NamedTuple):
    path: str
    """Absolute."""
    line: int
    source: str
    """The definition's lines, from `line` on."""


def is_dependency(path: Path, root: Path) -> bool:
    """Whether a real path that is not indexed is source code that the user installed."""
    if language_of(path.name) is None and not (path.suffix in ("", ".tcc") and "c++" in path.parts):
        return False
    if path.is_relative_to(root):
        inside = f"/{path.relative_to(root).as_posix()}"
        return "/.git/" not in inside and bool(_PACKAGES.search(inside))
    if any(each.name == "Lib" and (each.parent / "python.exe").is_file() for each in path.parents):
        return True  # Where Windows has Python's standard library.
    named = (each for name in _USER_PATHS for each in os.environ.get(name, "").split(os.pathsep))
    return bool(_PACKAGES.search(path.as_posix()) or _TOOLCHAINS.search(path.as_posix())) or any(
        path.is_relative_to(os.path.realpath(folder)) for folder in named if os.path.isabs(folder)
    )


def read_definition(path: Path, line: int) -> tuple[Dependency, bool]:
    """Return the definition that starts on a line, and whether it was cut short."""
    try:
        if not path.is_file() or path.stat().st_size > MAX_BYTES:
            raise NibError(f"{path} is not a file of at most {MAX_BYTES:,} bytes.")
        lines = decode(path.read_bytes(), path.name).decode().split("\n")
    except OSError as error:
        raise NibError(f"Cannot read {path}: {error.strerror}.") from error
    block = _block(lines[line - 1 : line + MAX_LINES + 1])
    shown = [text[:MAX_LINE_CHARS] for text in block[:MAX_LINES]]
    return Dependency(path.as_posix(), line, "\n".join(shown)), shown != block


def _block(lines: list[str]) -> list[str]:
    """The first line and what hangs from it, by indentation, so that no parser need be run."""
    if not lines:
        return []
    depth, end = _indent(lines[0]), 1
    for number, text in enumerate(lines[1:], 2):
        if not text.strip():
            continue
        continues = _indent(text) == depth and text.lstrip().startswith(_CONTINUATIONS)
        if _indent(text) <= depth and not continues:
            break
        end = number
    return lines[:end]


def _indent(text: str) -> int:
    return len(text) - len(text.lstrip())
