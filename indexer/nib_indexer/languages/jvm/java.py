"""How Java's names are scoped and its types behave."""

from __future__ import annotations

import re
from collections.abc import Iterable
from pathlib import Path

from nib_indexer.languages.jvm import accessors
from nib_indexer.model.facts import Symbol
from nib_indexer.model.skeleton import Expression, Span
from nib_indexer.model.source import SourceFile, Use
from nib_indexer.model.verdict import Doubt
from nib_indexer.resolve.syntax.meaning import UNKNOWN, Meaning, Role
from nib_indexer.resolve.syntax.rules import IMPOSSIBLE, TypeRules
from nib_indexer.resolve.syntax.values import (
    ARRAY,
    NULL,
    Callable,
    Class,
    Foreign,
    Function,
    Instance,
    Value,
)

_WIDENING = ("byte", "short", "char", "int", "long", "float", "double")
_BOXES = {each.capitalize(): each for each in (*_WIDENING, "boolean")} | {
    "Integer": "int",
    "Character": "char",
}
_BOXING = 10
_TO_OBJECT = 40
_STRING = Foreign("String")
_TYPE_NAME = re.compile(r"[A-Z][a-z]")


class JavaTypes(TypeRules):
    bare_members = "always"
    methods_apart = True
    is_closed = True
    overloads = "best"
    inherits_overloads = True
    inferred_types = ("var",)
    memberless_bases = ("Serializable", "Cloneable")
    library_path = Path(__file__).with_name("library.txt")

    def literal(self, token: str) -> Value:
        if token.startswith(('"', "'")):
            return _STRING if token[0] == '"' else Foreign("char")
        if token[:1].isdigit():
            is_real = "." in token and "x" not in token
            suffixes = {"l": "long"} if "x" in token else {"l": "long", "f": "float", "d": "double"}
            return Foreign(suffixes.get(token[-1].lower(), "double" if is_real else "int"))
        return Foreign("boolean") if token in ("true", "false") else super().literal(token)

    def keyword(self, file: SourceFile, word: str, offset: int) -> Value:
        """`this(1)` and `super(1)` call a constructor."""
        own = self.engine.enclosing_type(file, offset)
        if not (isinstance(own, Instance) and file.facts.is_called(offset + len(word))):
            return super().keyword(file, word, offset)
        return Class(own if word == "this" else next(iter(self.engine.supertypes(own)), None))

    def other_spellings(self, symbol: Symbol) -> Iterable[str]:
        if symbol.is_named_after_its_type:
            return "this", "super"
        return accessors.generated_names(self.engine.file(symbol.path), symbol)

    def read(self, file: SourceFile, name: Span, value: Value) -> Value:
        is_called = file.facts.is_called(name[1]) and not isinstance(value, Function | Class)
        return accessors.as_method(self.engine, file, name, value) if is_called else value

    def value_class(self, file: SourceFile, node: Expression) -> Value:
        return Foreign("ClassObject", self.types(file, node.operands))

    def value_new_array(self, file: SourceFile, node: Expression) -> Value:
        return Foreign(ARRAY, self.types(file, node.operands))

    def value_comparison(self, file: SourceFile, node: Expression) -> Value:
        return Foreign("boolean")

    def value_arithmetic(self, file: SourceFile, node: Expression) -> Value:
        values = self.values(file, node.operands[::-1])
        if _STRING in values:
            return _STRING
        names = [_BOXES.get(e.name, e.name) if isinstance(e, Foreign) else "" for e in values]
        if not all(each in _WIDENING for each in names):
            return None
        return Foreign(max("int", *names, key=_WIDENING.index))

    def value_reference(self, file: SourceFile, node: Expression) -> Value:
        name = file.names.ending_at(node.span[1])
        member = name and file.facts.members.find(name[0])
        if not (name and member):
            return None
        receiver = self.engine.value_of(file, member.receiver)
        return self.engine.member_value(receiver, file.span(*name), file, Role.CALLEE)

    def role_of(self, file: SourceFile, name: Span, role: Role) -> Role:
        if file.facts.labels.has(name[0]):
            return Role.IMPORT  # The element of an annotation is declared as a method.
        member = file.facts.members.find(name[0])
        span = member and (member.receiver_start, name[1])
        return Role.CALLEE if span and file.facts.expression_at(span, "reference") else role

    def foreign_type(self, name: str, arguments: tuple[Value, ...]) -> Value:
        is_class = name in ("Class", "java.lang.Class")
        return super().foreign_type("ClassObject" if is_class else name, arguments)

    def type_apply(self, file: SourceFile, node: Expression) -> Value:
        """The arguments of `new List<>()` are not none, only not written."""
        if len(node.operands) > 1:
            return super().type_apply(file, node)
        return self.engine.applied(file, node.operands[0], (None,))

    def implicit_bases(self, owner: Symbol) -> tuple[Value, ...]:
        return (Foreign("Enum", (Instance(owner),)),) if owner.kind == "enum" else ()

    def complete(
        self, found: Meaning, receiver: Value, name: str, asker: SourceFile, role: Role
    ) -> Meaning:
        if not found and self.library.has_member("Object", name):
            root = self.engine.member(Foreign("Object"), name, asker, role)
            return root._replace(receiver=receiver)
        if found.is_external and isinstance(receiver, Instance) and _TYPE_NAME.match(name):
            return UNKNOWN  # `Math` is `java.lang`'s, and no member of a base that we cannot see.
        return (
            found
            if found.symbols
            else accessors.generated(self.engine, receiver, name, asker) or found
        )

    def functional(self, expected: Value, asker: SourceFile) -> tuple[Callable, ...]:
        """A lambda stands for the one method that an interface leaves abstract."""
        for each in self.engine.lineage(expected, asker):
            if isinstance(each, Instance) and each.type.kind == "interface":
                members = self.engine.file(each.type.path).children(each.type)
                for method in (m for m in members if m.is_declaration and m.kind == "method"):
                    value = self.engine.value_of_meaning(Meaning((method,), receiver=each))
                    return self.engine.callables(value, asker)
        return super().functional(expected, asker)

    def conversion(self, actual: Value, wanted: Value, asker: SourceFile) -> int | None:
        to = wanted.name if isinstance(wanted, Foreign) else ""
        if actual == NULL:
            return IMPOSSIBLE if to in (*_WIDENING, "boolean") else None
        if to == "Object":
            return _TO_OBJECT
        if isinstance(actual, Function):
            return None if to and to not in self.library.types else IMPOSSIBLE
        own = actual.name if isinstance(actual, Foreign) else ""
        plain, to_plain = _BOXES.get(own, own), _BOXES.get(to, to)
        if plain in _BOXES.values() and to_plain in _BOXES.values():
            boxing = _BOXING * ((own == plain) != (to == to_plain))
            if plain == to_plain:
                return boxing
            is_numeric = plain in _WIDENING and to in _WIDENING
            steps = _WIDENING.index(to) - _WIDENING.index(plain) if is_numeric else 0
            return boxing + steps if steps > 0 and to != "char" else IMPOSSIBLE
        lineage = self.engine.lineage(actual, asker)
        if None in lineage:
            return None
        if isinstance(wanted, Instance) or to_plain in _BOXES.values() or to in ("String", ARRAY):
            return IMPOSSIBLE
        is_known = all(not isinstance(e, Foreign) or e.name in self.library.types for e in lineage)
        has_foreign = any(isinstance(each, Foreign) for each in lineage)
        return IMPOSSIBLE if not has_foreign or (is_known and to in self.library.types) else None

    def label(self, file: SourceFile, label: Span) -> Meaning:
        """A case of a switch on an enum names its constant; any other is an ordinary name."""
        if (case := file.facts.expression_at(label, "case")) is None:
            return UNKNOWN
        subject, word = self.engine.value_of(file, case.operands[0]), file.span(*label)
        if isinstance(subject, Instance):
            return self.engine.member(subject, word, file, Role.ANY)
        found = self.engine.look_up(file, word, label[0], Role.ANY)
        return found if subject and found else found.doubted(Doubt.UNKNOWN_CONTEXT, word)

    def can_reach(self, file: SourceFile, use: Use, symbol: Symbol) -> bool:
        if use.name != symbol.name and symbol.kind != "method":  # An accessor of a field
            return use.kind == "call"
        if use.name != symbol.name and use.name in accessors.property_names(symbol):
            return False
        is_named = use.kind != "use" or self.role_of(file, use.span, Role.ANY) != Role.ANY
        return super().can_reach(file, use, symbol) and (is_named or symbol.kind != "method")

    def can_label(self, file: SourceFile, label: Span, symbol: Symbol) -> bool:
        return True
