"""What names mean and what expressions stand for."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Final, NamedTuple

from nib_indexer.model.facts import Symbol


class External(Enum):
    """Something of the language or of a dependency, known by name only."""

    EXTERNAL = auto()


EXTERNAL: Final = External.EXTERNAL


@dataclass(frozen=True, slots=True)
class Module:
    """Anything that holds names and is no type: a file, a package, a namespace, an object."""

    family: str
    name: str
    """Its identity, spelled as its linker likes."""
    path: str | None = None
    scope: int = 0


@dataclass(frozen=True, slots=True)
class Local:
    """A binding that is no symbol."""

    path: str
    number: int
    name: str


@dataclass(frozen=True, slots=True)
class Instance:
    type: Symbol
    is_wrapped: bool = field(default=False, compare=False)
    """It may still be inside a smart pointer or a promise."""


@dataclass(frozen=True, slots=True)
class Super:
    type: Symbol


@dataclass(frozen=True, slots=True)
class Foreign:
    """An instance of an external type, which may hold items of a type that we know."""

    item: Value = None
    keys: Foreign | None = None
    """What a loop runs over instead, if this is a mapping."""


Definition = Symbol | Local | Module | External
Value = Symbol | Module | Instance | Super | Foreign | External | None
"""None is a value of which nothing is known."""


class Role(Enum):
    """What its place in the code requires a name to be."""

    ANY = auto()
    TYPE = auto()
    CALLEE = auto()


class Meaning(NamedTuple):
    """The definitions that a name stands for, best first. With none, nothing is known."""

    definitions: tuple[Definition, ...] = ()
    certain: bool = True
    receiver: Symbol | None = None
    """The type in which a member was sought."""
    is_exhaustive: bool = False
    """It is not certain which definition is meant, but it is proven to be one of them."""

    def __bool__(self) -> bool:
        return bool(self.definitions)

    @property
    def is_external(self) -> bool:
        return self.definitions == (EXTERNAL,)

    def doubted(self) -> Meaning:
        return self._replace(certain=False, is_exhaustive=False)

    def narrowed(self, definitions: Iterable[Definition], *, to_one: bool) -> Meaning:
        """Keep some of the definitions. Unless they are all one thing, the choice stays open."""
        is_open = self.is_exhaustive or (self.certain and not to_one)
        return Meaning(tuple(definitions), self.certain and to_one, self.receiver, is_open)


UNNAMED = ("default", "exports")
"""Exports that each importer names for itself."""
UNKNOWN = Meaning()
OUTSIDE = Meaning((EXTERNAL,))


def meaning_of(definitions: Iterable[Definition]) -> Meaning:
    return merge(Meaning((each,)) for each in definitions)


def merge(meanings: Iterable[Meaning]) -> Meaning:
    """Join the meanings of several bindings of one name, implementations first."""
    definitions: list[Definition] = []
    certain = True
    for meaning in meanings:
        definitions += meaning.definitions
        certain &= meaning.certain or not meaning
    if len(definitions) > 1:
        definitions = sorted(dict.fromkeys(definitions), key=_rank)
    return Meaning(tuple(definitions), certain)


def _rank(definition: Definition) -> int:
    if isinstance(definition, Symbol):
        return 2 if definition.is_declaration else int(definition.is_attribute)
    return 3 if definition is EXTERNAL else 0
