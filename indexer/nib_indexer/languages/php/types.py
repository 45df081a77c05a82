"""How PHP's names are scoped and its types behave."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from nib_indexer.languages.php.modules import PhpModules
from nib_indexer.model.facts import TYPE_KINDS, Symbol, link_key
from nib_indexer.model.skeleton import CALL, Expression, ScopeKind, Span
from nib_indexer.model.source import SourceFile, Use
from nib_indexer.resolve.syntax.library import Protocol
from nib_indexer.resolve.syntax.meaning import UNKNOWN, ForeignMember, Meaning, Role
from nib_indexer.resolve.syntax.rules import TypeRules
from nib_indexer.resolve.syntax.values import (
    ARRAY,
    Class,
    External,
    Foreign,
    Instance,
    Record,
    Signature,
    Super,
    Value,
    intersection,
    union,
)

_SCALARS = ("string", "int", "float", "bool", "true", "scalar", "resource")
_ARRAYS = ("array", "list", "iterable", "Traversable", "Iterator", "IteratorAggregate", "Generator")
_PRECEDENCE = {"trait": 0, "interface": 2}


class PhpTypes(TypeRules):
    hoists = True
    redeclares = True
    methods_apart = True
    is_dynamic = True
    retypes = True
    narrows = True
    checks_arity = False
    self_names = receiver_names = ("$this",)
    self_types = ("self", "static")
    super_names = ("parent",)
    null_names = ("null", "NULL", "false", "void")
    top_types = ("mixed", "object", "callable")
    iterable_type = ARRAY
    memberless_bases = (ARRAY, "Countable", "Stringable", "ArrayAccess", "JsonSerializable")
    constructor_names = ("__construct",)
    protocol_methods = {  # noqa: RUF012
        Protocol.ITEM: "offsetGet",
        Protocol.ELEMENT: "current",
        Protocol.CALLED: "__invoke",
    }
    library_path = Path(__file__).with_name("library.txt")

    # Values

    def keyword(self, file: SourceFile, word: str, offset: int) -> Value:
        for number, scope in file.facts.scopes_around(offset):
            if scope.kind == ScopeKind.OBJECT:  # The body of an anonymous class
                base = scope.owner and self.engine.type_of(file, scope.owner)
                own = intersection(filter(None, (Record(file.path, number), base)))
                return base if word == "parent" else own
        own = super().keyword(file, word, offset)
        if isinstance(own, Super):  # The traits of a class come before its parent.
            bases = self.engine.supertypes(own.instance)
            return Class(bases[0]) if any(_kind(each) == "trait" for each in bases) else own
        return own

    def variable(self, file: SourceFile, symbol: Symbol, value: Value) -> Value:
        """A property with no type holds what its class assigns to it."""
        if symbol.kind != "field" or file.facts.bindings[symbol.number].type:
            return super().variable(file, symbol, value)
        return union(self._assigned_to(file, symbol)) if not symbol.is_attribute else None

    def external_call(self, file: SourceFile, callee: Value, call: Expression) -> Value:
        if isinstance(callee, External) and file.data.startswith(b"new ", call.span[0]):
            return self.foreign_type(callee.name, ())
        return None

    def value_namespace(self, file: SourceFile, node: Expression) -> Value:
        return self.engine.value_of_meaning(self._modules(file).written_namespace(file, *node.span))

    def value_class(self, file: SourceFile, node: Expression) -> Value:
        """`Cart::class` can be called on and instantiated, as the class can."""
        named = self.value_same(file, node)
        return Class(named) if isinstance(named, Instance) else named

    def value_anonymous(self, file: SourceFile, node: Expression) -> Value:
        return self.keyword(file, "$this", node.operands[-1][0])

    # Types

    def self_type(self, file: SourceFile, offset: int) -> Value:
        own = self.engine.enclosing_type(file, offset)
        is_exact = file.data.startswith(b"self", offset) and _kind(own) == "class"
        if is_exact and not self._returns_this(file, offset):
            return own
        return super().self_type(file, offset)

    def foreign_type(self, name: str, arguments: tuple[Value, ...]) -> Value:
        last = name.rpartition(".")[2].removeprefix("non-empty-")
        if last in _ARRAYS:  # The values come second, if the keys are given.
            return Foreign(ARRAY, arguments[:2][-1:] or (None,))
        if last == "class-string":
            return Class(arguments[0]) if any(arguments) else None
        return super().foreign_type(name, arguments)

    def type_documented(self, file: SourceFile, node: Expression) -> Value:
        return self._documented(file, node.span, ())

    def type_apply(self, file: SourceFile, node: Expression) -> Value:
        return self._documented(file, node.operands[0], self.types(file, node.operands[1:]))

    def _documented(self, file: SourceFile, span: Span, arguments: tuple[Value, ...]) -> Value:
        """Read a name in a doc comment, which is text and so no use of what it names."""
        path, backslash, name = file.span(*span).rpartition("\\")
        if name in (*self.self_types, *self.self_names):
            return self.self_type(file, span[0])
        if not (name.isidentifier() and (backslash or name[0].isupper())):
            return self.foreign_type(name, arguments)
        if backslash:
            end = span[0] + len(path.encode()) + 1
            namespace = self._modules(file).written_namespace(file, span[0], end)
            found = self.engine.member(
                self.engine.value_of_meaning(namespace), name, file, Role.TYPE
            )
        else:
            found = self.engine.look_up(file, name, span[0], Role.TYPE)
        if found.is_external and isinstance(outside := found.definitions[0], External):
            return self.foreign_type(outside.name, arguments)
        value = self.engine.as_type(found, file)
        return replace(value, arguments=arguments) if isinstance(value, Instance) else value

    def type_either(self, file: SourceFile, node: Expression) -> Value:
        """Scalars have no members, and beside `Line[]` a bare `array` says nothing more."""
        options = self.types(file, node.operands)
        plain = {Foreign(ARRAY, (None,)), *map(Foreign, _SCALARS)}
        return union([each for each in options if each not in plain] or options)

    def type_shape(self, file: SourceFile, node: Expression) -> Value:
        return Foreign(ARRAY, (None,))

    def base(self, file: SourceFile, span: Span) -> Value:
        """`@extends Store<Cart>` gives a base its type arguments."""
        written, facts = super().base(file, span), file.facts
        scope = facts.scopes[facts.scope_at(span[0])]
        if scope.symbol < 0:
            return written
        for tag in self._tags(facts.symbol(scope.symbol), "extends", "implements"):
            documented = self.engine.type_of(file, tag.operands[0])
            if _name_of(documented) == _name_of(written):
                return documented
        return written

    def implicit_bases(self, owner: Symbol) -> tuple[Value, ...]:
        return (Foreign("UnitEnum", (Instance(owner),)),) if owner.kind == "enum" else ()

    def ancestors(self, instance: Instance, asker: SourceFile) -> Iterable[Value]:
        bases = self.engine.supertypes(instance)
        for base in sorted(bases, key=lambda each: _PRECEDENCE.get(_kind(each), 1)):
            yield from self.engine.lineage(base, asker)

    # Members

    def operate(self, value: Instance, protocol: Protocol, asker: SourceFile) -> Value:
        iterator = protocol == Protocol.ELEMENT and self.engine.invoked(value, "getIterator", asker)
        if iterator and iterator != value:
            return self.engine.operate(iterator, protocol, asker)
        return super().operate(value, protocol, asker)

    def complete(
        self, found: Meaning, receiver: Value, name: str, asker: SourceFile, role: Role
    ) -> Meaning:
        if found.symbols and not self.index.files_with_key(link_key("adapted", name)):
            return found
        instance = receiver.instance if isinstance(receiver, Class | Super) else receiver
        for each in self.engine.lineage(instance, asker)[isinstance(receiver, Super) :]:
            if isinstance(each, Instance):
                if self.engine.own_member(each.type, name).symbols:
                    break
                if declared := self._adapted(each, name) or self._magic(each.type, name, role):
                    return declared._replace(receiver=receiver)
        return found

    def role_of(self, file: SourceFile, name: Span, role: Role) -> Role:
        """The clauses of a trait's `use` name a method with no call."""
        member = file.facts.members.find(name[0])
        whole = member.receiver_start if member else name[0], name[1]
        return Role.CALLEE if file.facts.expression_at(whole, "callable") else role

    def in_scope(
        self, file: SourceFile, scope: int, found: Meaning, name: str, offset: int, role: Role
    ) -> Meaning:
        span = offset, offset + len(name.encode())
        if role == Role.IMPORT or not file.facts.expression_at(span, "callable", "adapted"):
            return found
        return self.engine.member(self.engine.enclosing_type(file, offset), name, file, Role.CALLEE)

    def label(self, file: SourceFile, label: Span) -> Meaning:
        """A named argument leaves out the `$`. One for a promoted parameter sets its property."""
        call, word = file.facts.expression_around(label[0], CALL), file.span(*label)
        for function in self.engine.applicable(file, call) if call else ():
            if not isinstance(function, Signature):
                home = self.engine.file(function.path)
                method = self.engine.symbol_of(function)
                promoted = (e for e in home.facts.symbols_named(word) if e.is_attribute and method)
                own = tuple(e for e in promoted if method and method.start < e.start < method.end)
                return Meaning(own) or self.engine.bound_in(home, function.scope, f"${word}")
        return UNKNOWN

    def can_label(self, file: SourceFile, label: Span, symbol: Symbol) -> bool:
        return symbol.is_attribute

    def can_reach(self, file: SourceFile, use: Use, symbol: Symbol) -> bool:
        if use.name in self.self_types:
            return False
        role = self.role_of(file, use.span, Role.CALLEE if use.kind == "call" else Role.ANY)
        if file.facts.type_names.has(use.offset) or use.kind == "import":
            return symbol.kind in TYPE_KINDS or symbol.parent < 0
        if use.receiver and symbol.parent < 0:
            return bool(file.facts.expression_at(use.receiver.receiver, "namespace"))
        return (role == Role.CALLEE) == (symbol.kind in ("method", "function"))

    def other_spellings(self, symbol: Symbol) -> Iterator[str]:
        if symbol.name in self.constructor_names:
            yield from self.self_types
        for path in self.index.files_with_key(link_key("adapted", symbol.name)):
            file = self.engine.file(path)
            for use in file.uses_of(symbol.name):
                original = use.receiver.receiver_start if use.receiver else use.offset, use.end
                for clause, _ in file.facts.expressions_of(original):
                    yield from [file.span(*clause.span)] * (clause.operator == "adapted")

    def _modules(self, file: SourceFile) -> PhpModules:
        modules = self.engine.modules(file)
        assert isinstance(modules, PhpModules)
        return modules

    def _adapted(self, instance: Instance, name: str) -> Meaning:
        """Return the method of a trait that `as` or `insteadof` gives a name in a class."""
        owner, file = instance.type, self.engine.file(instance.type.path)
        for use in file.uses_of(name):
            clause = file.facts.expression_at(use.span, "adapted")
            if clause and owner.start < use.offset < owner.end:
                original = file.names.ending_at(clause.operands[0][1])
                member = original and file.facts.members.find(original[0])
                trait = self.engine.value_of(file, member.receiver) if member else Super(instance)
                word = file.span(*(original or use.span))
                return self.engine.member(trait, word, file, Role.CALLEE)
        return UNKNOWN

    def _magic(self, owner: Symbol, name: str, role: Role) -> Meaning:
        """Return a member that only `@property`, `@method` or `@mixin` tells of."""
        file = self.engine.file(owner.path)
        for tag in self._tags(owner, "method" if role == Role.CALLEE else "property"):
            if file.span(*tag.operands[0]).lstrip("$") == name:
                is_own = file.span(*tag.operands[1]) in (*self.self_types, *self.self_names)
                value = Instance(owner) if is_own else self.engine.type_of(file, tag.operands[1])
                value = Signature((), value) if role == Role.CALLEE else value
                return Meaning((ForeignMember(f"{owner.name}.{name}", value),))
        for tag in self._tags(owner, "mixin"):
            found = self.engine.member(self.engine.type_of(file, tag.operands[0]), name, file, role)
            if found.symbols:
                return found
        return UNKNOWN

    def _tags(self, owner: Symbol, *names: str) -> list[Expression]:
        name = owner.name_start, owner.name_start + len(owner.name.encode())
        tags = self.index.facts(owner.path).expressions_at(name)
        return [each for each in tags if each.operator in names]

    def _returns_this(self, file: SourceFile, offset: int) -> bool:
        """A method that says `self` and returns `$this` gives the subtype it is called on."""
        scope = file.facts.scopes[file.facts.scope_at(offset)]
        returned = {file.span(*e.span) for e in file.facts.returns.between(scope.start, scope.end)}
        return scope.result_start == offset and returned == {"$this"}

    def _assigned_to(self, file: SourceFile, field: Symbol) -> Iterator[Value]:
        assigned = [
            node.operands[1]
            for use in file.uses_of(field.name)
            if use.receiver and file.span(*use.receiver.receiver) in ("$this", *self.self_types)
            for node, position in file.facts.expressions_of((use.receiver.receiver_start, use.end))
            if node.operator in ("assign", "either") and position == 0
            if field in self.engine.candidates(file, use.span).definitions
        ]
        yield from self.values(file, assigned) if assigned else [None]


def _name_of(value: Value) -> str:
    return value.type.name if isinstance(value, Instance) else getattr(value, "name", "")


def _kind(value: Value) -> str:
    return value.type.kind if isinstance(value, Instance) else ""
