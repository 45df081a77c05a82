"""What an expression stands for. A written type is represented by a value of that type."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import islice, zip_longest
from typing import Final, NamedTuple, TypeVar

from nib_indexer.model.facts import Symbol
from nib_indexer.model.skeleton import BindingKind

_MAX_OPTIONS = 64
_MAX_DEPTH = 4
_MAX_PIECES = 200


@dataclass(frozen=True, slots=True)
class Local:
    """A binding that is no symbol."""

    path: str
    number: int
    name: str


@dataclass(frozen=True, slots=True)
class Module:
    """A file, a package or a namespace."""

    system: str
    """The `Language.modules` that it belongs to."""
    name: str
    """Its identity, spelled as that system likes."""
    path: str | None = None
    scope: int = 0


@dataclass(frozen=True, slots=True)
class External:
    """A module, type or function of the language or of a dependency, by its dotted name."""

    name: str

    @property
    def last_name(self) -> str:
        return self.name.rpartition(".")[2]


@dataclass(frozen=True, slots=True)
class Attribute(External):
    """One that was read from another, not imported. It may be a slot that holds a value of ours."""

    @property
    def is_named_as_a_type(self) -> bool:
        return self.last_name[:1].isupper() and not self.last_name.isupper()


@dataclass(frozen=True, slots=True)
class Instance:
    type: Symbol
    arguments: tuple[Value, ...] = ()


@dataclass(frozen=True, slots=True)
class Foreign:
    """An instance of an external type. The language's `Library` may know its members."""

    name: str
    arguments: tuple[Value, ...] = ()
    origin: str = field(default="", compare=False)
    """The type's dotted name, if it was imported."""


@dataclass(frozen=True, slots=True)
class Class:
    """A type itself, as a value."""

    instance: Value


@dataclass(frozen=True, slots=True)
class Super:
    instance: Instance


@dataclass(frozen=True, slots=True)
class TypeVariable:
    name: str
    definition: Symbol | Local | None = None
    """None for one of a library. For `Self`, the type in which it is written."""


Substitution = tuple[tuple[TypeVariable, "Value"], ...]


@dataclass(frozen=True, slots=True)
class _Nesting:
    """Substitutions hold one value many times over, so each is hashed only once."""

    _hash: int = field(default=0, init=False, compare=False, repr=False)

    def _hashed(self, *parts: object) -> int:
        if not self._hash:
            object.__setattr__(self, "_hash", hash(parts))
        return self._hash


@dataclass(frozen=True, slots=True)
class Record(_Nesting):
    """An object or a type whose members are written out in a scope."""

    path: str
    scope: int
    substitution: Substitution = ()

    def __hash__(self) -> int:
        return self._hashed(self.path, self.scope, self.substitution)


@dataclass(frozen=True, slots=True)
class Function(_Nesting):
    """A function, a lambda or the type of one, by its scope."""

    path: str
    scope: int
    substitution: Substitution = ()
    receiver: Value = None

    def __hash__(self) -> int:
        return self._hashed(self.path, self.scope, self.substitution, self.receiver)


class Parameter(NamedTuple):
    name: str
    kind: BindingKind
    type: Value


@dataclass(frozen=True, slots=True)
class Signature:
    """A function that is written nowhere in the repository."""

    parameters: tuple[Parameter, ...]
    result: Value
    substitution: Substitution = ()


Callable = Function | Signature


@dataclass(frozen=True, slots=True)
class Overloads:
    options: tuple[Callable, ...]


@dataclass(frozen=True, slots=True)
class Union:
    options: tuple[Value, ...]
    is_undecided: bool = False
    """Just one of them is the value's type, as when we cannot tell which overload made it."""


@dataclass(frozen=True, slots=True)
class Intersection:
    parts: tuple[Value, ...]


Value = (
    Module
    | External
    | Instance
    | Foreign
    | Class
    | Super
    | TypeVariable
    | Record
    | Function
    | Signature
    | Overloads
    | Union
    | Intersection
    | None
)
"""None is a value of which nothing is known."""

_Lazy = TypeVar("_Lazy", bound=Record | Function | Signature)

SELF: Final = "Self"
NEVER: Final = Union(())
"""The value of code that is not reached, or does not return."""
NULL: Final = Foreign("null")
OPAQUE: Final = Foreign("")
"""An instance of some external type, which holds nothing of ours."""
TUPLE: Final = "tuple"
ARRAY: Final = "array"


def union(values: Iterable[Value], *, is_undecided: bool = False) -> Value:
    """Join alternatives. One that is not known makes the whole so; null adds nothing."""
    found: dict[Value, None] = {}
    for value in values:
        if value is None or len(found) > _MAX_OPTIONS:
            return None
        found.update(dict.fromkeys(options_of(value)))
        is_undecided |= isinstance(value, Union) and value.is_undecided
    if len(found) > 1:
        found.pop(NULL, None)
    options = _one_of_each_type(found) if len(found) > 1 else tuple(found)
    return options[0] if len(options) == 1 else Union(options, is_undecided)


def _one_of_each_type(options: Iterable[Value]) -> tuple[Value, ...]:
    """`Box<A> | Box<B>` has the members of `Box<A | B>`, which does not multiply along a chain."""
    joined: dict[object, Value] = {}
    for option in options:
        if not (isinstance(option, Instance) and option.arguments):
            joined[option] = option
        elif isinstance(earlier := joined.setdefault(option.type, option), Instance):
            pairs = zip_longest(earlier.arguments, option.arguments)
            joined[option.type] = Instance(option.type, tuple(map(union, pairs)))
    return tuple(joined.values())


def options_of(value: Value) -> tuple[Value, ...]:
    return value.options if isinstance(value, Union) else (value,)


def intersection(values: Iterable[Value]) -> Value:
    nested = (each.parts if isinstance(each, Intersection) else (each,) for each in values)
    parts = tuple(dict.fromkeys(part for each in nested for part in each))
    return Intersection(parts) if len(parts) > 1 else next(iter(parts), None)


def overloads(functions: Iterable[Callable]) -> Value:
    options = tuple(functions)
    return Overloads(options) if len(options) > 1 else next(iter(options), None)


def argument(value: Value, position: int) -> Value:
    """Return one of the type arguments of an instance."""
    arguments = value.arguments if isinstance(value, Instance | Foreign) else ()
    return arguments[position] if position < len(arguments) else None


def substitute(value: Value, mapping: Mapping[TypeVariable, Value]) -> Value:
    if not mapping:
        return value
    match value:
        case TypeVariable():
            return mapping.get(value, value)
        case Instance() | Foreign() if value.arguments:
            return replace(value, arguments=tuple(substitute(a, mapping) for a in value.arguments))
        case Class(instance):
            return Class(substitute(instance, mapping))
        case Record() | Function() | Signature():
            return _deferring(value, mapping)
        case Overloads(options):
            return Overloads(tuple(_deferring(each, mapping) for each in options))
        case Union(options):
            return union(substitute(each, mapping) for each in options)
        case Intersection(parts):
            return intersection(substitute(each, mapping) for each in parts)
    return value


def pruned(value: Value) -> Value:
    """Forget what lies deep inside a value, or a chain of generic calls would make it swell."""
    for depth in range(_MAX_DEPTH, -1, -1):
        value = _cut(value, depth)
        if not any(islice(_pieces(value), _MAX_PIECES, None)):
            return value
    return None


def _pieces(value: Value) -> Iterator[bool]:
    """Yield once for each value inside a value, which is what comparing it costs."""
    yield True
    inner: Iterable[Value] = ()
    match value:
        case Instance(_, inner) | Foreign(_, inner) | Union(inner) | Intersection(inner):
            pass
        case Record() | Function() | Signature():
            inner = (each for _, each in value.substitution)
    for each in inner:
        yield from _pieces(each)


def _cut(value: Value, depth: int) -> Value:
    match value:
        case Instance() | Foreign() if value.arguments:
            inner = (_cut(each, depth - 1) if depth else None for each in value.arguments)
            return replace(value, arguments=tuple(inner))
        case Record() | Function() | Signature() if value.substitution:
            kept = (
                (v, _cut(each, depth - 2) if depth > 1 else None) for v, each in value.substitution
            )
            return replace(value, substitution=tuple(kept))
        case Union(parts) | Intersection(parts) if parts:
            join = union if isinstance(value, Union) else intersection
            return join(_cut(each, depth) for each in parts)
    return value


def variables_in(value: Value) -> Iterable[TypeVariable | None]:
    """Yield the type variables that a value mentions, and None where it may hide more."""
    match value:
        case TypeVariable():
            yield value
        case Class(instance):
            yield from variables_in(instance)
        case Instance(_, parts) | Foreign(_, parts) | Union(parts) | Intersection(parts):
            for part in parts:
                yield from variables_in(part)
        case Record() | Function() | Signature() | Overloads():
            yield None


def _deferring(value: _Lazy, mapping: Mapping[TypeVariable, Value]) -> _Lazy:
    """The types inside such a value are read lazily, so it carries the substitution along."""
    own = {variable: substitute(each, mapping) for variable, each in value.substitution}
    return replace(value, substitution=tuple({**mapping, **own}.items()))
