"""The part of a language's standard library through which the repository's own types flow.

Each language describes it in a `library.txt`:

    type List MutableList <E> extends Collection<E>
        get remove: (int) -> E
        []: E
    Arrays.asList: (...T) -> List<T>

Names on one line are synonyms, and a name that is given twice is overloaded. A lone
capital letter is a type variable, `Self` the receiver, `Class<T>` a type as a value, and `_`
anything. A parameter may be `optional?`, `named=T`, `...rest`, or `this T` for the receiver of
a lambda. Operators are members: see `Protocol`.
"""

from __future__ import annotations

import re
from collections import deque
from enum import StrEnum
from functools import cache
from pathlib import Path
from typing import NamedTuple

from nib_indexer.model.skeleton import BindingKind
from nib_indexer.resolve.syntax.values import (
    SELF,
    Class,
    Foreign,
    Overloads,
    Parameter,
    Signature,
    TypeVariable,
    Union,
    Value,
)

_TOKEN = re.compile(r"->|\.\.\.|[\w*]+|\S")
_HEADER = re.compile(r"type ([^<]+?)(?: ?<(.*?)>)?(?: extends (.*))?")


class Protocol(StrEnum):
    """What syntax can do to a value. Each is the name of a member that has the result's type."""

    ITEM = "[]"
    ELEMENT = "for"
    AWAITED = "await"
    ENTERED = "with"
    TARGET = "*"
    CALLED = "()"


class LibraryType(NamedTuple):
    name: str
    parameters: tuple[TypeVariable, ...]
    bases: tuple[Value, ...]
    members: dict[str, list[str]]
    """Types are read when they are asked for."""


class Library:
    def __init__(self, text: str = "") -> None:
        self.types: dict[str, LibraryType] = {}
        self._globals: dict[str, list[str]] = {}
        members = self._globals
        for line in text.splitlines():
            if header := _HEADER.fullmatch(line):
                members = {}
                parameters = tuple(map(TypeVariable, re.findall(r"\w+", header[2] or "")))
                bases = _Reader(f"{header[3] or ''}>").arguments()
                known = LibraryType(header[1].split()[0], parameters, bases, members)
                self.types |= dict.fromkeys(header[1].split(), known)
            elif line.strip() and not line.lstrip().startswith("#"):
                names, _, written = line.partition(": ")
                for name in names.split():
                    (members if line[0] == " " else self._globals).setdefault(name, []).append(
                        written
                    )

    def has_member(self, owner: str, name: str) -> bool:
        return owner in self.types and name in self.types[owner].members

    def member(self, owner: str, name: str) -> Value:
        return _read(*self.types[owner].members[name])

    def function(self, dotted: str) -> Value:
        """Return a global, which is listed under at most the last two parts of its name."""
        written = self._globals.get(".".join(dotted.split(".")[-2:]))
        return _read(*written) if written else None


@cache
def load_library(path: Path | None) -> Library:
    return Library(path.read_text(encoding="utf-8") if path else "")


@cache
def _read(*written: str) -> Value:
    values = [_Reader(each).type() for each in written]
    signatures = tuple(each for each in values if isinstance(each, Signature))
    return Overloads(signatures) if len(signatures) > 1 else values[0]


class _Reader:
    def __init__(self, text: str) -> None:
        self._tokens = deque(_TOKEN.findall(text))

    def type(self) -> Value:
        options = [self._simple()]
        while self._takes("|"):
            options.append(self._simple())
        return Union(tuple(options)) if len(options) > 1 else options[0]

    def arguments(self) -> tuple[Value, ...]:
        found = []
        while not self._takes(">"):
            found.append(self.type())
            self._takes(",")
        return tuple(found)

    def _simple(self) -> Value:
        name = self._tokens.popleft()
        if name == "(":
            return self._signature()
        if name == SELF or (len(name) == 1 and name.isupper()):
            return TypeVariable(name)
        arguments = self.arguments() if self._takes("<") else ()
        if name == "Class":
            return Class(arguments[0])
        return None if name == "_" else Foreign(name, arguments)

    def _signature(self) -> Signature:
        parameters = []
        while not self._takes(")"):
            kind = BindingKind.REST if self._takes("...") else BindingKind.PARAMETER
            kind = BindingKind.RECEIVER if self._takes("this") else kind
            name = self._tokens.popleft() if self._tokens[1] == "=" else ""
            is_named = self._takes("=")
            written = self.type()
            is_optional = self._takes("?") or is_named
            parameters.append(
                Parameter(name, BindingKind.OPTIONAL if is_optional else kind, written)
            )
            self._takes(",")
        return Signature(tuple(parameters), self.type() if self._takes("->") else None)

    def _takes(self, token: str) -> bool:
        is_next = bool(self._tokens) and self._tokens[0] == token
        if is_next:
            self._tokens.popleft()
        return is_next
