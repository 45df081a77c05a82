"""How the types of JavaScript and TypeScript behave."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path

from nib_indexer.languages.javascript.narrowing import PRIMITIVES, Narrowing
from nib_indexer.model.skeleton import Binding, Expression, Scope, ScopeKind, Span
from nib_indexer.model.source import SourceFile
from nib_indexer.resolve.syntax.library import Protocol
from nib_indexer.resolve.syntax.meaning import (
    UNKNOWN,
    ForeignMember,
    Meaning,
    Role,
    external,
    meaning_of,
    merge,
)
from nib_indexer.resolve.syntax.rules import IMPOSSIBLE
from nib_indexer.resolve.syntax.values import (
    ARRAY,
    NEVER,
    NULL,
    OPAQUE,
    Attribute,
    Callable,
    Class,
    External,
    Foreign,
    Function,
    Instance,
    Overloads,
    Record,
    Signature,
    Super,
    Value,
    argument,
    substitute,
    union,
)

_TRANSPARENT_TYPES = ("Readonly", "Partial", "Required", "NonNullable", "Omit", "Pick", "Exclude")
_STAND_INS = ("Proxy", "Object", "Function")
_DOC_TYPE = re.compile(r"[?!]?(?P<name>\w+)(?:\.?<(?P<inner>\w+)>|(?P<array>\[\]))?=?")
_DICTIONARY = "Record"
_GLOBAL_OBJECTS = ("window", "globalThis", "global", "self")
_PLAIN_MODULES = re.compile(
    r"(node:)?(child_process|crypto|fs(/promises)?|https?|net|os|path|url|zlib)\."
    r"|(document|Math|Date)\."
)
"""Parts of the runtime that give back only their own types."""
_SLOTS = re.compile(
    r"body|context|ctx|current|data|detail|extra|get|json|locals|meta|params|payload|props|query"
    r"|result|session|state|store|user|value"
)
"""The members in which a dependency's types usually keep a value of any type."""


class TypeScriptTypes(Narrowing):
    hoists = True
    overloads = "first"
    checks_arity = False
    self_types = ()
    null_names = ("null", "undefined", "void")
    top_types = ("any", "unknown", "object", "Object", "Function")
    constructor_names = ("constructor",)
    library_path = Path(__file__).with_name("library.txt")

    # Values

    def literal(self, token: str) -> Value:
        if token.startswith(('"', "'", "`", "/")):
            return Foreign("RegExp" if token[0] == "/" else "string")
        if token[:1].isdigit() or token in ("true", "false"):
            return Foreign("number" if token[0].isdigit() else "boolean")
        return super().literal(token)

    def keyword(self, file: SourceFile, word: str, offset: int) -> Value:
        own = self._this(file, offset)
        return own if word == "this" else Super(own) if isinstance(own, Instance) else None

    def rest_parameter(self, binding: Binding, written: Value) -> Value:
        return written or super().rest_parameter(binding, None)

    def unwritten_parameter(self, file: SourceFile, number: int) -> Value:
        default = file.facts.bindings[number].value
        value = default and self.engine.value_of(file, default)
        is_telling = isinstance(value, Instance | Foreign) and value != NULL
        return value if is_telling else super().unwritten_parameter(file, number)

    def rest_argument(self, written: Value, asker: SourceFile) -> Value:
        return self.engine.operate(written, Protocol.ELEMENT, asker)

    def binds_receiver(self, function: Function, name: str) -> bool:
        return True

    def returned(self, file: SourceFile, function: Function, value: Value) -> Value:
        symbol = self.engine.symbol_of(function)
        start = file.facts.scopes[function.scope].start
        is_async = "async" in symbol.modifiers if symbol else file.data.startswith(b"async", start)
        return Foreign("Promise", (self.awaited(value, file),)) if is_async else value

    def external_call(self, file: SourceFile, callee: Value, call: Expression) -> Value:
        if callee == OPAQUE:
            is_generic = file.facts.expression_at(call.span, "type_arguments")
            return None if is_generic else super().external_call(file, callee, call)
        if isinstance(callee, External) and _PLAIN_MODULES.match(callee.name):
            return OPAQUE
        is_new = file.data.startswith(b"new ", call.span[0])
        if not (isinstance(callee, External) and is_new) or callee.last_name in _STAND_INS:
            return None
        written = file.facts.expression_at(call.span, "type_arguments")
        return self.foreign_type(callee.name, self.types(file, written.operands if written else ()))

    def value_item(self, file: SourceFile, node: Expression) -> Value:
        """`a["b"]` is the member `b`, and `a[key]` may be one that is declared as `[key]`."""
        whole, key = self.engine.value_of(file, node.operands[0]), file.span(*node.operands[-1])
        name = key[1:-1] if key.startswith(("'", '"')) else f"[{key}]"
        found = self.engine.member(whole, name, file, Role.ANY)
        is_ours = found and not found.is_external
        return self.engine.value_of_meaning(found) if is_ours else super().value_item(file, node)

    def value_satisfies(self, file: SourceFile, node: Expression) -> Value:
        return self.value_same(file, node)

    def incoming_satisfies(self, file: SourceFile, node: Expression, position: int) -> Value:
        return self.incoming_cast(file, node, position) or self.incoming_same(file, node, position)

    def value_load(self, file: SourceFile, node: Expression) -> Value:
        module = self.engine.value_of_meaning(self.engine.import_in(file, node.span))
        return Foreign("Promise", (module,)) if file.span(*node.operands[0]) == "import" else module

    def value_and(self, file: SourceFile, node: Expression) -> Value:
        return self.value_same(file, node)

    # Types

    def foreign_type(self, name: str, arguments: tuple[Value, ...]) -> Value:
        if name in _TRANSPARENT_TYPES:
            return next(iter(arguments), None)
        if name == "never":
            return NEVER
        # A generic type of a dependency may map one of ours, and so have its members.
        may_map = name.rpartition(".")[2] not in self.library.types and not all(
            map(self.holds_nothing_of_ours, arguments)
        )
        return None if may_map else super().foreign_type(name, arguments)

    def type_apply(self, file: SourceFile, node: Expression) -> Value:
        name, first = file.span(*node.operands[0]), self.types(file, node.operands[1:2])
        if name == "ReturnType" and first:
            functions = self.engine.callables(first[0], file)[-1:]
            results = [substitute(self.engine.result(e), dict(e.substitution)) for e in functions]
            return next(iter(results), None)
        return self.awaited(first[0], file) if name == "Awaited" else super().type_apply(file, node)

    def type_lookup(self, file: SourceFile, node: Expression) -> Value:
        whole, key = self.engine.type_of(file, node.operands[0]), file.span(*node.operands[-1])
        if key.startswith(("'", '"')):
            return self.engine.member_value(whole, key[1:-1], file, Role.ANY)
        if isinstance(whole, Instance) and key != "number":  # By `keyof`, it may be any member.
            members = self.engine.file(whole.type.path).children(whole.type)
            values = (
                self.engine.member_value(whole, each.name, file, Role.ANY) for each in members
            )
            return union(values) if members else None
        return self.engine.operate(whole, Protocol.ITEM, file)

    def type_literal(self, file: SourceFile, node: Expression) -> Value:
        return self.literal(file.span(*node.span)) or Foreign("string")

    def type_mapped(self, file: SourceFile, node: Expression) -> Value:
        """`{ [K in keyof T]?: T[K] }` has the members of `T`, with their types."""
        whole, item = node.operands
        is_same = file.span(*item).startswith(f"{file.span(*whole)}[")
        return self.engine.type_of(file, whole) if is_same else None

    def type_dictionary(self, file: SourceFile, node: Expression) -> Value:
        """One that looks its items up in another type, as `Pick` does, has the members of that."""
        if picked := file.facts.expression_at(node.operands[0], "lookup"):
            return self.engine.type_of(file, picked.operands[0])
        names = file.uses_in(*node.operands[0])
        is_mapped = any(file.facts.expression_around(each.offset, "lookup") for each in names)
        return None if is_mapped else Foreign(_DICTIONARY, (None, self.type_same(file, node)))

    def base(self, file: SourceFile, span: Span) -> Value:
        """What follows `extends` in a class is a value, which need not be a type."""
        generic = file.facts.expression_at(span, "apply")
        outside = self.engine.value_of(file, generic.operands[0] if generic else span)
        name = outside.name if isinstance(outside, External) else ""
        return super().base(file, span) or (
            Foreign(file.last_name(span), (), name) if name else None
        )

    def conversion(self, actual: Value, wanted: Value, asker: SourceFile) -> int | None:
        """Types are structural, so only values of different sorts are sure not to fit."""
        sorts = _sort_of(actual), _sort_of(wanted)
        if isinstance(actual, Foreign) and isinstance(wanted, Foreign):
            names = actual.name, wanted.name
            sorts = names if set(names) <= {ARRAY, "Map", "Set"} else sorts
        return IMPOSSIBLE if all(sorts) and sorts[0] != sorts[1] else None

    # Members

    def label(self, file: SourceFile, label: Span) -> Meaning:
        """A JSX attribute is a member of the component's first parameter."""
        element = file.facts.expression_around(label[0], "props")
        if element is None:
            is_tag = file.data.endswith((b"<", b"</"), 0, label[0])
            return external(file.span(*label)) if is_tag else UNKNOWN
        if not file.facts.is_called(element.operands[0][1]):
            return external(file.span(*label))
        component = self.engine.value_of(file, element.operands[0])
        props = union(
            substitute(each.type, dict(function.substitution))
            for function in self.engine.callables(component, file)
            for each in self.engine.parameters(function)[:1]
        )
        return self.engine.member(props, file.span(*label), file, Role.ANY)

    def complete(
        self, found: Meaning, receiver: Value, name: str, asker: SourceFile, role: Role
    ) -> Meaning:
        if found.symbols:  # A class may have a static member and an instance member of one name.
            is_static = isinstance(receiver, Class)
            return found.keeping(e for e in found.symbols if ("static" in e.modifiers) == is_static)
        if merged := self._in_merged_namespace(receiver, name, asker, role):
            return merged
        if name == "prototype" and isinstance(receiver, Class):
            return Meaning((ForeignMember(name, receiver.instance),))
        if (
            isinstance(receiver, Attribute)
            and role != Role.TYPE
            and not receiver.is_named_as_a_type
        ):
            return UNKNOWN
        for each in self.engine.lineage(receiver, asker):
            if isinstance(each, Foreign) and each.name == _DICTIONARY:
                return Meaning((ForeignMember(name, argument(each, 1)),))
        return self._augmentation(receiver, name) or found

    def call_signatures(self, value: Value, asker: SourceFile) -> tuple[Callable, ...]:
        return tuple(each for each, _ in self._unnamed_members(value, "signature", asker))

    def operate(self, value: Instance, protocol: Protocol, asker: SourceFile) -> Value:
        indexers = self._unnamed_members(value, "index", asker) if protocol == Protocol.ITEM else ()
        for place, node in indexers:
            item = self.type_same(self.engine.file(place.path), node)
            return substitute(item, dict(place.substitution))
        return None

    def _unnamed_members(
        self, value: Value, operator: str, asker: SourceFile
    ) -> Iterator[tuple[Function, Expression]]:
        """Yield the call signatures or the index signatures of a type and its bases."""
        for each in self.engine.lineage(value, asker):
            if isinstance(each, Instance):
                file = self.engine.file(each.type.path)
                home = file.facts.scope_at(each.type.name_start)
                arguments = zip(
                    self.engine.type_parameters(each.type), each.arguments, strict=False
                )
                each = Record(file.path, home, tuple(arguments))
            if not isinstance(each, Record):
                continue
            facts = self.engine.file(each.path).facts
            for number in range(each.scope + 1, len(facts.scopes)):
                if (scope := facts.scopes[number]).start >= facts.scopes[each.scope].end:
                    break
                node = scope.parent == each.scope and facts.expression_at(scope.span, operator)
                if node:
                    yield Function(each.path, number, each.substitution), node

    def is_opaque(self, holder: Foreign, member: str) -> bool:
        return self.holds_nothing_of_ours(holder) and not _SLOTS.fullmatch(member)

    def _in_merged_namespace(
        self, receiver: Value, name: str, asker: SourceFile, role: Role
    ) -> Meaning:
        """What `namespace f` holds is a member of the function or class `f` beside it."""
        match receiver:
            case (Function() as function) | Overloads([function, *_]):
                holder = self.engine.symbol_of(function)
            case Class(Instance() as instance):
                holder = instance.type
            case _:
                return UNKNOWN
        namesakes = self.engine.file(holder.path).facts.symbols_named(holder.name) if holder else ()
        return merge(
            self.engine.member(self.engine.value_of_definition(each), name, asker, role)
            for each in namesakes
            if each.kind == "module" and holder and each.qualified == holder.qualified
        )

    def _augmentation(self, receiver: Value, name: str) -> Meaning:
        """An interface of ours in a `declare` block adds members to an external one of its name."""
        if isinstance(receiver, External) and receiver.name in _GLOBAL_OBJECTS:
            receiver = Foreign("Window")
        if not isinstance(receiver, Foreign) or receiver.name in ("", *self.library.types):
            return UNKNOWN
        return meaning_of(
            each
            for each in self.index.definitions(name)
            if each.owner_name == receiver.name and b"declare " in self.engine.file(each.path).data
        )

    def _this(self, file: SourceFile, offset: int) -> Value:
        """An arrow has the `this` of what is around it, and any other function one of its own."""
        facts = file.facts
        for number, scope in facts.scopes_around(offset):
            if scope.kind == ScopeKind.TYPE:
                return self.engine.type_of_scope(file, scope)
            named_value = facts.bindings[scope.symbol].value if scope.symbol >= 0 else None
            if scope.kind != ScopeKind.FUNCTION or facts.expression_at(
                named_value or scope.span, "arrow"
            ):
                continue
            for each in self.engine.bound_in(file, number, "this").definitions:
                return self.engine.value_of_definition(each)
            if scope.owner:
                return self._owner_of_assigned(file, scope)
            holder = facts.holder_of(scope)
            if holder.kind == ScopeKind.OBJECT:
                return self.engine.incoming(file, holder.span) or Record(file.path, scope.parent)
            own = self.engine.type_of_scope(file, holder)
            is_static = scope.symbol >= 0 and "static" in facts.symbol(scope.symbol).modifiers
            return Class(own) if own and is_static else own
        return None

    def _owner_of_assigned(self, file: SourceFile, function: Scope) -> Value:
        """Return the `this` of `Owner.prototype.name = function`, or of `owner.name = function`."""
        owner = self.engine.value_of(file, (function.owner_start, function.owner_end))
        is_method = file.data.startswith(b".prototype", function.owner_end)
        return owner.instance if is_method and isinstance(owner, Class) else owner


def _sort_of(value: Value) -> str:
    if isinstance(value, Function | Signature):
        return "function"
    if isinstance(value, Instance) and value.type.kind == "class":
        return "object"
    return value.name if isinstance(value, Foreign) and value.name in (*PRIMITIVES, ARRAY) else ""


class JavaScriptTypes(TypeScriptTypes):
    """Where no type is written, JSDoc may give one."""

    is_dynamic = True

    def unwritten_parameter(self, file: SourceFile, number: int) -> Value:
        binding, name = file.facts.bindings[number], file.facts.bound_name(number)
        tag = rf"@param\s+\{{([^}}]*)\}}\s+\[?{re.escape(name)}(?![\w.])"
        return self._documented(file, Function(file.path, binding.scope), tag) if name else None

    def returned(self, file: SourceFile, function: Function, value: Value) -> Value:
        documented = self._documented(file, function, r"@returns?\s+\{([^}]*)\}")
        return documented or super().returned(file, function, value)

    def _documented(self, file: SourceFile, function: Function, tag: str) -> Value:
        scope = file.facts.scopes[function.scope]
        number = scope.symbol if scope.symbol >= 0 else file.facts.holder_of(scope).symbol
        symbol = file.facts.symbol(number) if number >= 0 else None
        found = (
            symbol and symbol.head <= scope.start < symbol.body and re.search(tag, file.doc(symbol))
        )
        return self._doc_type(file, found[1], scope.start) if found else None

    def _doc_type(self, file: SourceFile, written: str, offset: int) -> Value:
        options = []
        for each in written.split("|"):
            if not (parts := _DOC_TYPE.fullmatch(each.strip())):
                return None
            name = parts["inner"] or parts["name"]
            named = self.engine.as_type(self.engine.look_up(file, name, offset, Role.TYPE), file)
            # A class of ours is often named without being imported.
            named = (
                None if isinstance(named, Foreign) and self.index.files_defining(name) else named
            )
            generic = ARRAY if parts["array"] else parts["inner"] and parts["name"]
            options.append(self.foreign_type(generic, (named,)) if generic else named)
        return union(options)
