"""How C#'s names are scoped and its members found."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

from nib_indexer.languages.csharp.expressions import CSharpExpressions
from nib_indexer.languages.csharp.modules import CSharpModules
from nib_indexer.model.facts import TYPE_KINDS, Symbol
from nib_indexer.model.skeleton import CALL, ScopeKind, Span
from nib_indexer.model.source import SourceFile, Use
from nib_indexer.model.verdict import Doubt
from nib_indexer.resolve.syntax.extensions import ROOT
from nib_indexer.resolve.syntax.library import Protocol
from nib_indexer.resolve.syntax.meaning import UNKNOWN, ForeignMember, Meaning, Role, external
from nib_indexer.resolve.syntax.namespaces import outwards
from nib_indexer.resolve.syntax.rules import IMPOSSIBLE
from nib_indexer.resolve.syntax.values import (
    ARRAY,
    Class,
    Foreign,
    Function,
    Instance,
    Local,
    Module,
    Signature,
    Value,
    substitute,
)

_ATTRIBUTE = "Attribute"
_TO_SPAN = 1


class CSharpTypes(CSharpExpressions):
    self_names = ("this", "new")
    super_names = ("base",)
    inferred_types = ("var", "var?", "ref var", "ref readonly var", "scoped var")
    top_types = ("dynamic",)
    iterable_type = "IEnumerable"
    final_types = ("string", "bool", "char", "Type", ARRAY)
    memberless_bases = ("IDisposable",)
    protocol_methods = {Protocol.ITEM: "this"}  # noqa: RUF012
    library_path = Path(__file__).with_name("library.txt")

    # Names

    def keyword(self, file: SourceFile, word: str, offset: int) -> Value:
        """`this(1)`, `base(1)` and `new(1)` call a constructor."""
        call = file.facts.call_of(offset + len(word))
        if call and word == "new":
            made = self.engine.incoming(file, call.span)
            return Class(made) if isinstance(made, Instance | Foreign) else None
        own = self.engine.enclosing_type(file, offset)
        if not (call and isinstance(own, Instance)):
            return super().keyword(file, word, offset)
        return Class(own if word == "this" else next(iter(self.engine.supertypes(own)), None))

    def other_spellings(self, symbol: Symbol) -> Iterable[str]:
        if symbol.is_named_after_its_type:
            return "this", "base", "new"
        short = symbol.name.removesuffix(_ATTRIBUTE)
        return (short,) if symbol.kind == "class" and short not in ("", symbol.name) else ()

    def in_scope(
        self, file: SourceFile, scope: int, found: Meaning, name: str, offset: int, role: Role
    ) -> Meaning:
        span = offset, offset + len(name.encode())
        if self._is_attribute(file, name, span):
            if (full := self.engine.look_up(file, name + _ATTRIBUTE, offset, role)).symbols:
                return full
            return found
        found = found or self._in_marked_type(file, scope, name, offset, role)
        if role != Role.TYPE and file.facts.scopes[scope].kind == ScopeKind.TYPE:
            is_own = any(self._is_in(file, scope, each) for each in found.symbols)
            found = found if is_own else self.header_parameter(file, scope, name) or found
        if not found:
            return UNKNOWN
        if role == Role.ANY:
            found = self._unless_its_type(file, found, span)
        modules = self._modules(file)
        return modules.of_arity(found, modules.written_arity(file, span[1])) if scope else found

    def special_meaning(self, file: SourceFile, name: Span) -> Meaning | None:
        """A setter has a `value` that nobody declares."""
        if file.span(*name) != "value" or file.facts.members.has(name[0]):
            return None
        for _, scope in file.facts.scopes_around(name[0]):
            if setter := file.facts.expression_at(scope.span, "setter"):
                declared = self.engine.look_up(file, "value", name[0], Role.ANY)
                if any(isinstance(each, Local) for each in declared.definitions):
                    return None
                taken = self.engine.type_of(file, setter.operands[0])
                return Meaning((ForeignMember("value", taken),))
        return None

    def member_at(
        self, file: SourceFile, receiver: Value, name: str, offset: int, role: Role
    ) -> Meaning:
        end, modules = offset + len(name.encode()), self._modules(file)
        if isinstance(receiver, Class | Module):
            is_attribute = self._is_attribute(file, name, (offset, end))
            full = self.engine.member(receiver, name + _ATTRIBUTE * is_attribute, file, role)
            found = full if full.symbols else self.engine.member(receiver, name, file, role)
            return modules.of_arity(found, modules.written_arity(file, end)) or found
        arity = modules.written_arity(file, end)
        if role == Role.TYPE or receiver is None or not arity:
            return modules.inferable(super().member_at(file, receiver, name, offset, role))
        found = modules.of_arity(self.engine.member(receiver, name, file, role), arity)
        return modules.of_arity(self.extended(file, found, receiver, name, offset, role), arity)

    def complete(
        self, found: Meaning, receiver: Value, name: str, asker: SourceFile, role: Role
    ) -> Meaning:
        """`void IShape.Draw()` is reached only through the interface."""
        if explicit := {each for each in found.symbols if "explicit" in each.modifiers}:
            return found.keeping(each for each in found.definitions if each not in explicit)
        if isinstance(receiver, Instance) and receiver.type.kind != "interface" and found.symbols:
            found = self._without_interfaces(found, receiver, name, asker)
        if isinstance(receiver, Signature) and name == "Invoke":
            return Meaning((ForeignMember(name, receiver),))
        return super().complete(found, receiver, name, asker, role)

    def is_in_force(self, file: SourceFile, extension: Symbol, offset: int) -> bool:
        modules = self._modules(file)
        here = modules.namespace_at(file, offset)
        home, opened = modules.namespace_of(extension), modules.opened(file, here)
        owner = self.engine.owner(extension)
        return modules.can_see(file, extension) and (
            home in outwards(here)
            or Module(modules.name, home) in opened
            or (owner is not None and Class(Instance(owner)) in opened)
        )

    def label(self, file: SourceFile, label: Span) -> Meaning:
        """The members of anonymous types and of tuples are no symbols."""
        holder = file.facts.expression_around(label[0], "anonymous", "tuple", "fields", CALL)
        is_unnamed = holder and holder.operator in ("anonymous", "tuple")
        return external(file.span(*label)) if is_unnamed else UNKNOWN

    def can_reach(self, file: SourceFile, use: Use, symbol: Symbol) -> bool:
        is_type = symbol.kind in TYPE_KINDS or symbol.is_named_after_its_type
        return is_type or not file.facts.type_names.has(use.offset)

    # Types

    def operate(self, value: Instance, protocol: Protocol, asker: SourceFile) -> Value:
        if protocol != Protocol.CALLED or value.type.kind != "type":
            return super().operate(value, protocol, asker)
        taken = self.engine.parameters(self.engine.function_of(value.type))
        signature = Signature(taken, next(iter(self.noted(value.type, "gives")), None))
        variables = self.engine.type_parameters(value.type)
        return substitute(signature, dict(zip(variables, value.arguments, strict=False)))

    def implicit_bases(self, owner: Symbol) -> tuple[Value, ...]:
        return (Foreign("Enum"),) if owner.kind == "enum" else ()

    def converts(self, value: Value) -> bool:
        if isinstance(value, Instance):
            return bool(self.engine.own_member(value.type, "implicit"))
        return False

    def conversion(self, actual: Value, wanted: Value, asker: SourceFile) -> int | None:
        if wanted == ROOT and isinstance(actual, Function):
            # A lambda is an object only if it says what its parameters are.
            if any(each.type is None for each in self.engine.parameters(actual)):
                return IMPOSSIBLE if self.engine.symbol_of(actual) is None else None
        elif isinstance(wanted, Foreign) and wanted.name == "Span" and isinstance(actual, Foreign):
            if actual.name in ("string", ARRAY):
                return _TO_SPAN
            if actual.name not in self.library.types:
                return None
        return super().conversion(actual, wanted, asker)

    def dispatches(self, base: Symbol, override: Symbol) -> bool:
        is_virtual = base.kind == "interface" or "override" in override.modifiers
        return is_virtual and super().dispatches(base, override)

    def _modules(self, file: SourceFile) -> CSharpModules:
        modules = self.engine.modules(file)
        assert isinstance(modules, CSharpModules)
        return modules

    def _without_interfaces(
        self, found: Meaning, receiver: Instance, name: str, asker: SourceFile
    ) -> Meaning:
        """A class inherits no member from an interface, so an external base must have it."""
        owners = map(self.engine.owner, found.symbols)
        if not all(each and each.kind == "interface" for each in owners):
            return found
        foreign = (e for e in self.engine.lineage(receiver, asker) if isinstance(e, Foreign))
        base = next((each for each in foreign if each.name not in self.memberless_bases), None)
        return self.engine.member(base, name, asker, Role.CALLEE) if base else found

    def _in_marked_type(
        self, file: SourceFile, number: int, name: str, offset: int, role: Role
    ) -> Meaning:
        """The arguments of an attribute see the members of the type that it marks."""
        scope = file.facts.scopes[number]
        if scope.kind != ScopeKind.TYPE or offset >= file.facts.bindings[scope.symbol].offset:
            return UNKNOWN
        found = self.engine.member(self.engine.type_of_scope(file, scope), name, file, role)
        is_member = found.symbols and not any(e.is_named_after_its_type for e in found.symbols)
        return found if is_member else UNKNOWN

    def _is_in(self, file: SourceFile, scope: int, member: Symbol) -> bool:
        return member.path == file.path and member.parent == file.facts.scopes[scope].symbol

    def _is_attribute(self, file: SourceFile, name: str, span: Span) -> bool:
        call = file.facts.call_of(span[1])
        is_written = call and file.names.starting_at(span[0]) == span
        return bool(call and is_written and file.facts.expression_at(call.operands[0], "attribute"))

    def _unless_its_type(self, file: SourceFile, found: Meaning, name: Span) -> Meaning:
        """With a property `Color Color`, the first word of `Color.Red` is the type."""
        member = file.names.starting_at(name[1] + 1)
        if not (member and file.data[name[1]] == ord(".") and found.symbols):
            return found
        value, word = self.engine.value_of_meaning(found), file.span(*name)
        reached = self.engine.member(value, file.span(*member), file, Role.ANY)
        if isinstance(value, Instance) and value.type.name == word:
            is_static = reached.symbols and all(
                "static" in each.modifiers or each.kind in ("constant", *TYPE_KINDS)
                for each in reached.symbols
            )
            return UNKNOWN if is_static else found
        is_namesake = isinstance(value, Foreign) and value.origin.rpartition(".")[2] == word
        if not is_namesake or found.symbols[0].is_type or self.is_declared(reached):
            return found
        is_own = any(e.path == file.path and e.start <= name[0] < e.end for e in found.symbols)
        return UNKNOWN if is_own else found.undecided(Doubt.SEVERAL_DEFINITIONS, word)
