"""Identities that outlive an edit."""

from __future__ import annotations

import os
from hashlib import blake2b
from typing import NamedTuple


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
