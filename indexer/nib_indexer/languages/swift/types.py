"""How Swift's types behave, and how its labels choose a function."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from types import MappingProxyType

from nib_indexer.model.facts import CALLABLE_KINDS, Symbol, link_key
from nib_indexer.model.skeleton import BindingKind, Expression, Span
from nib_indexer.model.source import SourceFile, Use
from nib_indexer.model.verdict import Doubt
from nib_indexer.resolve.syntax.arguments import Pairs, label_of
from nib_indexer.resolve.syntax.library import Protocol
from nib_indexer.resolve.syntax.meaning import UNKNOWN, ForeignMember, Meaning, Role, meaning_of
from nib_indexer.resolve.syntax.rules import IMPOSSIBLE, TypeRules
from nib_indexer.resolve.syntax.values import (
    ARRAY,
    Class,
    External,
    Foreign,
    Function,
    Instance,
    Parameter,
    Signature,
    Value,
    argument,
    substitute,
)


class SwiftTypes(TypeRules):
    bare_members = "always"
    overloads = "best"
    inherits_overloads = True
    overloads_by_label = True
    self_names = receiver_names = ("self",)
    self_types = ("Self",)
    null_names = ("nil",)
    top_types = ("Any", "AnyObject", "Element", "Wrapped", "Value", "Key", "Output", "Success")
    """With the parameters of the library's types, as its extensions see them."""
    memberless_bases = ("Sendable", "AnyObject", "Equatable", "Hashable", "Comparable")
    constructor_names = ("init",)
    protocol_methods = MappingProxyType(
        {Protocol.ITEM: "subscript", Protocol.CALLED: "callAsFunction"}
    )
    library_path = Path(__file__).with_name("library.txt")

    # Names

    def special_meaning(self, file: SourceFile, name: Span) -> Meaning | None:
        word, member = file.span(*name), file.facts.members.find(name[0])
        role = Role.CALLEE if file.facts.call_of(name[1]) else Role.ANY
        if word[0] == "$" and word[1:].isdecimal():
            return Meaning((ForeignMember(word, self._shorthand(file, name[0], int(word[1:]))),))
        if member:
            receiver = self.engine.value_of(file, member.receiver)
            if word in ("self", "Type"):
                return Meaning((ForeignMember(word, receiver),))
            found = self.engine.member(receiver, word, file, role)
        elif file.data.endswith(b".", 0, name[0]) and not file.data.endswith(b"..", 0, name[0]):
            return self._implicit(file, name, role)
        else:
            found = self.engine.look_up(file, word, name[0], role)
        # A library's base or function often has the name of one of ours, with other labels.
        is_callable = found.symbols and all(e.kind in CALLABLE_KINDS for e in found.symbols)
        if is_callable and not any(self._has_form(file, name, each) for each in found.symbols):
            return UNKNOWN.doubted(Doubt.OVERLOADED, word)
        return None

    def complete(
        self, found: Meaning, receiver: Value, name: str, asker: SourceFile, role: Role
    ) -> Meaning:
        if not found.symbols:
            found = self._extension_member(found, receiver, name, asker)
        is_static = isinstance(receiver, Class | External)
        visible = [e for e in found.symbols if "private" not in e.modifiers or e.path == asker.path]
        found = found.keeping(visible)
        found = found.keeping(e for e in found.symbols if ("static" in e.modifiers) == is_static)
        is_called = role == Role.CALLEE
        return found.keeping(e for e in found.symbols if (e.kind == "method") == is_called)

    def can_reach(self, file: SourceFile, use: Use, symbol: Symbol) -> bool:
        receiver = self.engine.meaning(file, use.span).receiver
        if isinstance(receiver, Foreign | External) and not self._may_extend(receiver, symbol):
            return False
        return symbol.kind not in CALLABLE_KINDS or self._has_form(file, use.span, symbol)

    def paired(
        self,
        file: SourceFile,
        call: Expression,
        parameters: Sequence[Parameter],
        *,
        is_strict: bool,
    ) -> Pairs | None:
        """Arguments come in order and bear their labels, but for a closure after the brackets."""
        pairs: Pairs = []
        free = list(parameters)
        for given in call.operands[1:]:
            label = label_of(file, given) or "_"
            is_trailing = bool(file.facts.expression_at(given, "trailing"))
            if label == "_" and not is_trailing and pairs and pairs[-1][1].kind == BindingKind.REST:
                pairs.append((given, pairs[-1][1]))
                continue
            takers = [
                each
                for each in free
                if (_may_be_function(each.type) if is_trailing else each.name in (label, ""))
            ]
            required = [
                each for each in takers if is_trailing and each.kind == BindingKind.PARAMETER
            ]
            if not takers:
                return None if is_strict else pairs
            pairs.append((given, (required or takers)[0]))
            free.remove(pairs[-1][1])
        return None if is_strict and any(e.kind == BindingKind.PARAMETER for e in free) else pairs

    # Values

    def literal(self, token: str) -> Value:
        if token.startswith(('"', '#"')):
            return Foreign("String")
        if token.replace("_", "").replace(".", "", 1).isdecimal():
            return Foreign("Double" if "." in token else "Int")
        return Foreign("Bool") if token in ("true", "false") else super().literal(token)

    def external_call(self, file: SourceFile, callee: Value, call: Expression) -> Value:
        is_type = isinstance(callee, External) and callee.last_name[:1].isupper()
        is_made = is_type and not file.span(*call.operands[0]).startswith("XCT")
        return (
            self.foreign_type(callee.name, ()) if isinstance(callee, External) and is_made else None
        )

    def returned(self, file: SourceFile, function: Function, value: Value) -> Value:
        """Only a closure's result is inferred."""
        symbol = self.engine.symbol_of(function)
        if symbol is None:
            return value
        return self.self_type(file, symbol.name_start) if symbol.name == "init" else None

    def value_implicit(self, file: SourceFile, node: Expression) -> Value:
        return None

    def incoming_comparison(self, file: SourceFile, node: Expression, position: int) -> Value:
        return self.engine.value_of(file, node.operands[1 - position])

    def incoming_assign(self, file: SourceFile, node: Expression, position: int) -> Value:
        return self.engine.value_of(file, node.operands[1 - position])

    def incoming_list(self, file: SourceFile, node: Expression, position: int) -> Value:
        """A literal is also how a set of options is written."""
        whole = self.engine.incoming(file, node.span)
        return whole if isinstance(whole, Instance) else argument(whole, 0)

    # Types

    def foreign_type(self, name: str, arguments: tuple[Value, ...]) -> Value:
        if name == "Optional" or " " in name:  # The latter is syntax that the query does not know.
            return next(iter(arguments), None)
        return super().foreign_type(ARRAY if name == "Array" else name, arguments)

    def type_extended(self, file: SourceFile, node: Expression) -> Value:
        """An extension does not repeat the parameters of its type."""
        name = file.name_at(node.span)
        named = self.engine.as_type(self.engine.candidates(file, name), file) if name else None
        return self.engine.own_instance(named.type) if isinstance(named, Instance) else named

    def type_metatype(self, file: SourceFile, node: Expression) -> Value:
        return Class(instance) if (instance := self.type_same(file, node)) else None

    def type_dictionary(self, file: SourceFile, node: Expression) -> Value:
        return Foreign("Dictionary", self.types(file, node.operands))

    def type_function(self, file: SourceFile, node: Expression) -> Value:
        *taken, result = self.types(file, node.operands)
        return Signature(
            tuple(Parameter("", BindingKind.PARAMETER, each) for each in taken), result
        )

    def conversion(self, actual: Value, wanted: Value, asker: SourceFile) -> int | None:
        """Nothing converts by itself, though a literal may become any type that says it can."""
        is_concrete = isinstance(wanted, Instance) and wanted.type.kind in (
            "class",
            "struct",
            "enum",
        )
        is_plain = isinstance(wanted, Foreign) and wanted.name in (
            "String",
            "Int",
            "Bool",
            "Double",
        )
        is_known = isinstance(actual, Instance) and None not in self.engine.lineage(actual, asker)
        return IMPOSSIBLE if is_known and (is_concrete or is_plain) else None

    def _implicit(self, file: SourceFile, name: Span, role: Role) -> Meaning:
        """`.red` is a static member of the type that its context expects."""
        word, call = file.span(*name), file.facts.call_of(name[1])
        if case := file.facts.expression_at(name, "case"):
            expected = self.engine.value_of(file, case.operands[0])
        else:
            expected = self.engine.incoming(file, call.span if call else (name[0] - 1, name[1]))
        found = self.engine.member(expected and Class(expected), word, file, role)
        return found if found.symbols else UNKNOWN.doubted(Doubt.UNKNOWN_CONTEXT, f".{word}")

    def _shorthand(self, file: SourceFile, offset: int, position: int) -> Value:
        closure = Function(file.path, file.facts.function_of(file.facts.scope_at(offset)))
        expected = self.engine.expected_function(closure)
        for parameter in self.engine.parameters(expected)[position:] if expected else ():
            return substitute(parameter.type, dict(expected.substitution if expected else ()))
        return None

    def _extension_member(
        self, found: Meaning, receiver: Value, name: str, asker: SourceFile
    ) -> Meaning:
        """We may have extended a library's type, or a base or protocol of it that we cannot see."""
        instance = receiver.instance if isinstance(receiver, Class) else receiver
        lineage = self.engine.lineage(instance, asker)
        for each in (e for e in lineage if isinstance(e, Foreign | External)):
            holder = "Array" if each.name == ARRAY else each.name.rpartition(".")[2]
            paths = self.index.files_with_key(link_key("member", f"{holder}.{name}"))
            named = (s for path in paths for s in self.index.facts(path).symbols_named(name))
            added = [s for s in named if s.qualified == f"{holder}.{name}" and self._is_added(s)]
            if added:
                return meaning_of(added)._replace(receiver=receiver)
        if found and any(self._may_extend(receiver, s) for s in self.index.definitions(name)):
            doubt = Doubt.UNKNOWN_BASE, found.definitions[0].name.rpartition(".")[0]
            return Meaning(receiver=receiver).doubted(*doubt)
        is_value = isinstance(receiver, External) and name[0].islower()
        return Meaning((ForeignMember(found.definitions[0].name),)) if is_value else found

    def _may_extend(self, receiver: Value, symbol: Symbol) -> bool:
        owner = self.engine.owner(symbol)
        is_unlisted = isinstance(receiver, Foreign) and receiver.name not in self.library.types
        return self._is_added(symbol) or bool(is_unlisted and owner and owner.kind == "interface")

    def _is_added(self, symbol: Symbol) -> bool:
        """Whether a symbol is a member that we add to a type of a library."""
        facts = self.index.facts(symbol.path)
        holder = facts.scopes[facts.bindings[symbol.number].scope]
        return bool(holder.owner_end) and self.engine.owner(symbol) is None

    def _has_form(self, file: SourceFile, name: Span, function: Symbol) -> bool:
        """A function is called with its labels, or passed on whole; it has no members."""
        call = file.facts.call_of(name[1])
        if call is None:
            return not file.data.startswith((b".", b"?.", b"!."), name[1])
        parameters = self.engine.parameters(self.engine.function_of(function))
        is_named = file.data.endswith(b":)", 0, call.span[1])  # As in `#selector(tap(_:))`.
        return is_named or self.paired(file, call, parameters, is_strict=True) is not None


def _may_be_function(written: Value) -> bool:
    return not isinstance(written, Instance) and not (
        isinstance(written, Foreign) and written.name in ("String", "Int", "Bool", "Double", ARRAY)
    )
