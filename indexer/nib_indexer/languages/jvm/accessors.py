"""Members that one JVM language writes as a property and another as methods, and Lombok's."""

from __future__ import annotations

from collections.abc import Set

from nib_indexer.model.facts import VARIABLE_KINDS, Symbol
from nib_indexer.model.skeleton import BindingKind, Span
from nib_indexer.model.source import SourceFile
from nib_indexer.resolve.syntax.meaning import UNKNOWN, ForeignMember, Meaning, Role
from nib_indexer.resolve.syntax.queries import Queries
from nib_indexer.resolve.syntax.values import (
    Class,
    Foreign,
    Instance,
    Module,
    Parameter,
    Signature,
    Value,
)

_GETTER = frozenset({"Getter", "Data", "Value"})
_LOMBOK = {"get": _GETTER, "is": _GETTER, "set": {"Setter", "Data"}, "with": {"With"}}
"""The annotations that generate a method with each prefix."""
_BUILDERS = frozenset({"Builder", "SuperBuilder"})
_BUILDER = "LombokBuilder"
_ANYTHING = (Parameter("", BindingKind.REST, None),)


def method_names(variable: Symbol) -> list[str]:
    """Return the names of the accessors that a property may have."""
    if variable.kind not in VARIABLE_KINDS:
        return []
    prefix, rest = _split(variable.name)
    capital = rest if prefix == "is" else variable.name[:1].upper() + variable.name[1:]
    return [each + capital for each in _LOMBOK]


def property_names(method: Symbol) -> list[str]:
    """Return the names under which Kotlin uses an accessor of Java's."""
    prefix, rest = _split(method.name)
    plain, asking = _uncapitalized(rest), f"is{rest}"
    names = {"get": [plain], "is": [asking], "set": [plain, asking]}
    is_accessor = method.kind == "method" and (_is_java(method) or "override" in method.modifiers)
    return names.get(prefix, []) if is_accessor else []


def yields_to_getter(member: Symbol) -> bool:
    return member.kind == "method" or (_is_java(member) and "public" not in member.modifiers)


def has_lombok(file: SourceFile, field: Symbol, annotations: Set[str]) -> bool:
    holders = filter(None, (field, file.facts.parent_of(field)))
    written = (name.rpartition(".")[2] for each in holders for name in file.decorators(each))
    return b"lombok" in file.data and not annotations.isdisjoint(written)


def generated_names(file: SourceFile, symbol: Symbol) -> list[str]:
    """Return the other names of a member of Java's: Kotlin's for a method, Lombok's for a field."""
    accessors = method_names(symbol)
    generated = [each for each in accessors if has_lombok(file, symbol, _LOMBOK[_split(each)[0]])]
    return generated or property_names(symbol)


# Java's members, as Kotlin reads them


def getters_for(engine: Queries, receiver: Value, name: str, asker: SourceFile) -> Meaning:
    """Return the getter and setter that a property stands for, if they go back to Java."""
    prefix, rest = _split(name)
    capital = rest if prefix == "is" else name[:1].upper() + name[1:]
    names = (name if prefix == "is" else f"get{capital}", f"set{capital}")
    getters, setters = (engine.member(receiver, each, asker, Role.CALLEE) for each in names)
    getting = [
        e
        for e in getters.symbols
        if property_names(e) and not engine.parameters(engine.function_of(e))
    ]
    return getters._replace(definitions=(*getting, *setters.symbols)) if getting else UNKNOWN


def by_access(file: SourceFile, name: Span, found: Meaning) -> Meaning:
    """Of a getter and a setter, keep the one that runs where their property is named."""
    word, member = file.span(*name), file.facts.members.find(name[0])
    if not any(each.name.startswith("set") and each.name != word for each in found.symbols):
        return found
    whole = member.receiver_start if member else name[0], name[1]
    is_set = any(e.operator == "assign" and not at for e, at in file.facts.expressions_of(whole))
    return found.keeping(each for each in found.symbols if each.name.startswith("set") == is_set)


# What Java calls, though nobody wrote it


def generated(engine: Queries, receiver: Value, name: str, asker: SourceFile) -> Meaning:
    """Return the property that an accessor stands for, or another member that a compiler adds."""
    if isinstance(receiver, Foreign) and receiver.name == _BUILDER:
        return _of_builder(engine, receiver, name, asker)
    instance = receiver.instance if isinstance(receiver, Class) else receiver
    if isinstance(instance, Instance):
        owner, home = instance.type, engine.file(instance.type.path)
        if name in ("INSTANCE", "Companion") and not _is_java(owner):
            return Meaning((ForeignMember(name, receiver),))
        if name in ("builder", "toBuilder") and has_lombok(home, owner, _BUILDERS):
            return Meaning((ForeignMember(name, Signature((), Foreign(_BUILDER, (instance,)))),))
    if (
        isinstance(receiver, Class)
        and (found := in_companion(engine, receiver, name, asker)).symbols
    ):
        return found
    prefix, rest = _split(name)
    for spelling in (_uncapitalized(rest), f"is{rest}", rest) if prefix else ():
        found = engine.member(receiver, spelling, asker, Role.ANY)
        for each in found.symbols:
            is_generated = has_lombok(engine.file(each.path), each, _LOMBOK[prefix])
            if each.kind in VARIABLE_KINDS and (is_generated or not _is_java(each)):
                return found.keeping([each])
    return UNKNOWN


def in_companion(
    engine: Queries, owner: Class, name: str, asker: SourceFile, role: Role = Role.IMPORT
) -> Meaning:
    """Return a member of the object that Scala declares beside a class of the same name."""
    if isinstance(instance := owner.instance, Instance):
        for each in engine.index.facts(instance.type.path).symbols_named(instance.type.name):
            if "object" in each.modifiers and each.qualified == instance.type.qualified:
                return engine.member(Instance(each), name, asker, role)
    return UNKNOWN


def as_method(engine: Queries, file: SourceFile, name: Span, value: Value) -> Value:
    """Return the value of a name that is called, where it stands for a property."""
    found = engine.candidates(file, name)
    if not found.symbols or found.symbols[0].kind not in VARIABLE_KINDS:
        return value
    member = file.facts.members.find(name[0])
    receiver = engine.value_of(file, member.receiver) if member else found.receiver
    is_building = isinstance(receiver, Foreign) and receiver.name == _BUILDER
    is_chained = is_building or _split(file.span(*name))[0] in ("set", "with")
    return Signature(
        _ANYTHING, receiver if is_chained and not isinstance(receiver, Module) else value
    )


def _of_builder(engine: Queries, builder: Foreign, name: str, asker: SourceFile) -> Meaning:
    if name == "build":
        return Meaning((ForeignMember(name, Signature((), builder.arguments[0])),))
    found = engine.member(builder.arguments[0], name, asker, Role.ANY)
    return (
        found if found.symbols else Meaning((ForeignMember(name, Signature(_ANYTHING, builder)),))
    )


def _split(name: str) -> tuple[str, str]:
    """Return the prefix of an accessor's name and the rest; no prefix, if it is none."""
    for prefix in _LOMBOK:
        if name.startswith(prefix) and name[len(prefix) : len(prefix) + 1].isupper():
            return prefix, name[len(prefix) :]
    return "", name


def _uncapitalized(word: str) -> str:
    """`URL` gives `url`, and `URLPath` gives `urlPath`."""
    capitals = next((at for at, letter in enumerate(word) if letter.islower()), len(word) + 1)
    count = max(capitals - 1, 1)
    return word[:count].lower() + word[count:]


def _is_java(symbol: Symbol) -> bool:
    return symbol.path.lower().endswith(".java")
