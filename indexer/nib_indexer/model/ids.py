"""Identities that outlive an edit."""

from __future__ import annotations

import os
from hashlib import blake2b
from typing import NamedTuple, Self


class FileId(str):
    """A file in any root but the first. It reads as its absolute path, with forward slashes.

    Files of the first root go by their relative paths, as plain strings.
    """

    __slots__ = ("path", "root")
    root: str
    path: str
    """Relative to `root`."""

    def __new__(cls, root: str, path: str) -> Self:
        self = super().__new__(cls, f"{root}/{path}")
        self.root, self.path = root, path
        return self

    def __getnewargs__(self) -> tuple[str, str]:  # type: ignore[override]
        return self.root, self.path


def is_absolute(path: str) -> bool:
    return path[:1] == "/" or path[1:3] == ":/"


class SymbolId(NamedTuple):
    """One thing that the code names, however many declarations it has. Shaped as in SCIP."""

    package: str
    """What tells it from a namesake elsewhere: a module, a namespace, or else its file."""
    descriptor: str
    """`Cart#` is a type, `Cart#total().` a method, `Cart#total.` a field, `tax/` a module."""
    overload: str = ""
    """The types of its parameters, where functions of one name are different functions."""

    @property
    def overload_set(self) -> SymbolId:
        return self._replace(overload="")


def key_of(path: str) -> int:
    """Return the number under which the store keeps a file."""
    return int.from_bytes(blake2b(os.fsencode(path), digest_size=8).digest()) >> 1
