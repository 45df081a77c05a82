"""What a name stands for."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from nib_indexer.model.facts import Symbol
from nib_indexer.model.verdict import Doubt, Reason
from nib_indexer.resolve.syntax.values import External, Local, Module, Value


@dataclass(frozen=True, slots=True)
class ForeignMember(External):
    """A member of an instance of an external type."""

    value: Value = field(default=None)


Definition = Symbol | Local | Module | External


class Role(Enum):
    """What its place in the code requires a name to be."""

    ANY = auto()
    TYPE = auto()
    CALLEE = auto()
    IMPORT = auto()
    """It brings in all that bear the name, of whatever sort."""


class Meaning(NamedTuple):
    """The definitions that a name stands for, best first. With none, nothing is known."""

    definitions: tuple[Definition, ...] = ()
    reason: Reason | None = None
    """Why they are not proven, if they are not."""
    receiver: Value = None
    """What a member was sought in."""
    is_exhaustive: bool = False
    """In spite of the reason, it is proven to be one of them."""

    def __bool__(self) -> bool:
        return bool(self.definitions)

    @property
    def is_proven(self) -> bool:
        return bool(self.definitions) and self.reason is None

    @property
    def is_external(self) -> bool:
        return bool(self.definitions) and all(isinstance(d, External) for d in self.definitions)

    @property
    def symbols(self) -> list[Symbol]:
        return [each for each in self.definitions if isinstance(each, Symbol)]

    def keeping(self, definitions: Iterable[Definition]) -> Meaning:
        """Keep some of the definitions, unless that leaves none."""
        return self._replace(definitions=tuple(definitions) or self.definitions)

    def doubted(self, doubt: Doubt, subject: str = "") -> Meaning:
        return self._replace(reason=Reason(doubt, subject), is_exhaustive=False)

    def undecided(self, doubt: Doubt, subject: str) -> Meaning:
        """Say that one of the definitions is meant, and that it is not known which."""
        if self.reason:
            return self
        return self._replace(reason=Reason(doubt, subject), is_exhaustive=True)


UNKNOWN = Meaning()


def external(name: str) -> Meaning:
    return Meaning((External(name),))


def unplaced(module: str) -> Meaning:
    """An import that leads neither to a file, nor to anything known to be external."""
    return UNKNOWN.doubted(Doubt.UNPLACED_IMPORT, module)


def meaning_of(definitions: Iterable[Definition]) -> Meaning:
    """Implementations come first."""
    return Meaning(tuple(sorted(dict.fromkeys(definitions), key=_rank)))


def merge(meanings: Iterable[Meaning]) -> Meaning:
    """Join the meanings of several bindings of one name."""
    parts = list(meanings)
    if len(parts) == 1:
        return parts[0]
    known = [each for each in parts if each] or parts
    doubted = [each for each in known if each.reason]
    return meaning_of(d for each in known for d in each.definitions)._replace(
        reason=doubted[0].reason if doubted else None,
        receiver=next((each.receiver for each in known if each.receiver), None),
        is_exhaustive=bool(doubted) and all(each.is_exhaustive for each in doubted),
    )


def kind_of(definition: Definition) -> str:
    return definition.kind if isinstance(definition, Symbol) else ""


def _rank(definition: Definition) -> int:
    if isinstance(definition, Symbol):
        return 2 if definition.is_declaration else int(definition.is_attribute)
    return 3 if isinstance(definition, External) else 0
