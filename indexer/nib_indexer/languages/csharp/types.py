"""How C#'s names are scoped and its members found."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

from nib_indexer.languages.csharp.expressions import CSharpExpressions
from nib_indexer.languages.csharp.modules import CSharpModules
from nib_indexer.model.facts import TYPE_KINDS, Symbol
from nib_indexer.model.skeleton import CALL, ScopeKind, Span
from nib_indexer.model.source import SourceFile, Use
from nib_indexer.resolve.syntax.library import Protocol
from nib_indexer.resolve.syntax.meaning import UNKNOWN, ForeignMember, Meaning, Role, external
from nib_indexer.resolve.syntax.namespaces import outwards
from nib_indexer.resolve.syntax.values import (
    ARRAY,
    Class,
    Foreign,
    Instance,
    Module,
    Signature,
    Value,
    substitute,
)

_ATTRIBUTE = "Attribute"


class CSharpTypes(CSharpExpressions):
    self_names = ("this", "new")
    super_names = ("base",)
    inferred_types = ("var",)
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
        if symbol.kind == "method" and symbol.qualified.split(".")[-2:] == [symbol.name] * 2:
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
        if role != Role.TYPE and file.facts.scopes[scope].kind == ScopeKind.TYPE:
            is_own = any(self._is_in(file, scope, each) for each in found.symbols)
            found = found if is_own else self.header_parameter(file, scope, name) or found
        if not found or (role == Role.ANY and self._stands_for_its_type(file, found, span)):
            return UNKNOWN
        modules = self._modules(file)
        return modules.of_arity(found, modules.written_arity(file, span[1])) if scope else found

    def member_at(
        self, file: SourceFile, receiver: Value, name: str, offset: int, role: Role
    ) -> Meaning:
        end, modules = offset + len(name.encode()), self._modules(file)
        if isinstance(receiver, Class | Module):
            is_attribute = self._is_attribute(file, name, (offset, end))
            full = self.engine.member(receiver, name + _ATTRIBUTE * is_attribute, file, role)
            found = full if full.symbols else self.engine.member(receiver, name, file, role)
            return modules.of_arity(found, modules.written_arity(file, end)) or found
        return super().member_at(file, receiver, name, offset, role)

    def complete(
        self, found: Meaning, receiver: Value, name: str, asker: SourceFile, role: Role
    ) -> Meaning:
        """`void IShape.Draw()` is reached only through the interface."""
        if explicit := {each for each in found.symbols if "explicit" in each.modifiers}:
            return found.keeping(each for each in found.definitions if each not in explicit)
        if isinstance(receiver, Signature) and name == "Invoke":
            return Meaning((ForeignMember(name, receiver),))
        return super().complete(found, receiver, name, asker, role)

    def is_in_force(self, file: SourceFile, extension: Symbol, offset: int) -> bool:
        modules, here = self._modules(file), file.facts.namespace_at(offset)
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
        is_type = symbol.kind in TYPE_KINDS or symbol.qualified.endswith(f"{use.name}.{use.name}")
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
        return isinstance(value, Foreign) and value.name == "Span"

    def dispatches(self, base: Symbol, override: Symbol) -> bool:
        is_virtual = base.kind == "interface" or "override" in override.modifiers
        return is_virtual and super().dispatches(base, override)

    def _modules(self, file: SourceFile) -> CSharpModules:
        modules = self.engine.modules(file)
        assert isinstance(modules, CSharpModules)
        return modules

    def _is_in(self, file: SourceFile, scope: int, member: Symbol) -> bool:
        return member.path == file.path and member.parent == file.facts.scopes[scope].symbol

    def _is_attribute(self, file: SourceFile, name: str, span: Span) -> bool:
        call = file.facts.call_of(span[1])
        is_written = call and file.names.starting_at(span[0]) == span
        return bool(call and is_written and file.facts.expression_at(call.operands[0], "attribute"))

    def _stands_for_its_type(self, file: SourceFile, found: Meaning, name: Span) -> bool:
        """With a property `Color Color`, the first word of `Color.Red` is the type."""
        member = file.names.starting_at(name[1] + 1)
        if not (member and file.facts.members.has(member[0]) and found.symbols):
            return False
        value = self.engine.value_of_meaning(found)
        if not (isinstance(value, Instance) and value.type.name == file.span(*name)):
            return False
        reached = self.engine.member(value, file.span(*member), file, Role.ANY).symbols
        return bool(reached) and all(
            "static" in each.modifiers or each.kind in ("constant", *TYPE_KINDS) for each in reached
        )
