"""How Python's names are scoped and its types behave."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterable
from pathlib import Path
from types import MappingProxyType

from nib_indexer.languages.python import fixtures
from nib_indexer.languages.python.managers import generated_member
from nib_indexer.model.facts import Symbol
from nib_indexer.model.skeleton import CALL, Binding, BindingKind, Expression, ScopeKind, Span
from nib_indexer.model.source import SourceFile
from nib_indexer.model.verdict import Reason
from nib_indexer.resolve.syntax.arguments import value_span
from nib_indexer.resolve.syntax.library import Protocol
from nib_indexer.resolve.syntax.meaning import UNKNOWN, ForeignMember, Meaning, Role
from nib_indexer.resolve.syntax.rules import IMPOSSIBLE, TypeRules
from nib_indexer.resolve.syntax.values import (
    ARRAY,
    NULL,
    OPAQUE,
    TUPLE,
    Attribute,
    Class,
    External,
    Foreign,
    Function,
    Instance,
    Local,
    Parameter,
    Signature,
    Super,
    TypeVariable,
    Value,
    argument,
    options_of,
    substitute,
    union,
    variables_in,
)

_STRING_START = re.compile(r"""([a-zA-Z]{0,2})["']""")
_ENUMS = frozenset(
    {"Enum", "IntEnum", "StrEnum", "Flag", "IntFlag", "Choices", "TextChoices", "IntegerChoices"}
)
_TRANSPARENT_TYPES = frozenset(
    {"Optional", "Annotated", "ClassVar", "Final", "Required", "NotRequired", "ReadOnly", "Mapped"}
)
_PLAIN_DECORATORS = re.compile(
    r"(property|method|cache|override|final|contextmanager|setter|fixture)$"
)
_PLAIN_VALUES = (OPAQUE, Foreign("str"), Foreign("bytes"), Foreign("int"))
_PLAIN_ATTRIBUTES = frozenset(
    {"headers", "cookies", "environ", "query_params", "GET", "POST", "META", "COOKIES", "FILES"}
)
"""On the requests and responses of a dependency, these hold only what came over the wire."""
_OPERATOR_METHODS = {
    "/": "__truediv__",
    "+": "__add__",
    "-": "__sub__",
    "*": "__mul__",
    "&": "__and__",
}
_STAND_INS = re.compile(r"Mock$|Proxy|Lazy|^(TypeVar|NewType|NamedTuple|TypedDict|Enum)$")


_PLAIN_MODULES = re.compile(
    r"(base64|binascii|codecs|csv|datetime|decimal|email|gzip|hashlib|hmac|http|io|math|mimetypes|os"
    r"|pathlib|platform|posixpath|re|secrets|shlex|shutil|socket|sqlite3|ssl|string|struct|subprocess"
    r"|sysconfig|tarfile|tempfile|textwrap|time|traceback|urllib|uuid|zipfile|zlib)\."
)
"""Parts of the standard library that give back only their own types."""


class PythonTypes(TypeRules):
    bare_members = "in_body"
    hoists = True
    is_dynamic = True
    narrows = True
    overloads = "first"
    foreign_bases_hide = True
    self_names = ()
    receiver_names = ("self", "cls")
    self_types = ("Self",)
    null_names = ("None",)
    inferred_types = ("Final", "typing.Final", "TypeAlias", "typing.TypeAlias")
    top_types = ("Any", "object", "Self", "Literal", "Hashable")
    memberless_bases = ("object", "ABC", "Generic", "Protocol")
    constructor_names = ("__init__", "__new__")
    protocol_methods = MappingProxyType({Protocol.ITEM: "__getitem__", Protocol.CALLED: "__call__"})
    library_path = Path(__file__).with_name("library.txt")

    # Values

    def literal(self, token: str) -> Value:
        if start := _STRING_START.match(token):
            return Foreign("bytes" if "b" in start[1].lower() else "str")
        if token in ("True", "False") or token.lstrip("-").replace(".", "").isdecimal():
            return Foreign("int")
        return Foreign("dict") if token.startswith("{") else super().literal(token)

    def unwritten_parameter(self, file: SourceFile, number: int) -> Value:
        """`self` and `cls` are mere parameters, and belong to the method that declares them."""
        binding = file.facts.bindings[number]
        holder = file.facts.holder_of(file.facts.scopes[binding.scope])
        if binding.kind != BindingKind.RECEIVER or holder.kind != ScopeKind.TYPE:
            return fixtures.injected_value(self.engine, file, number)
        own = self.engine.type_of_scope(file, holder)
        return Class(own) if file.facts.bound_name(number) == "cls" else own

    def injections(self, file: SourceFile, symbol: Symbol) -> Iterable[tuple[int, Reason | None]]:
        return fixtures.requests(self.engine, file, symbol)

    def other_spellings(self, symbol: Symbol) -> Iterable[str]:
        return filter(None, [fixtures.fixture_name(self.engine.file(symbol.path), symbol)])

    def rest_parameter(self, binding: Binding, written: Value) -> Value:
        if binding.kind == BindingKind.KEYWORDS:
            return Foreign("dict", (Foreign("str"), written))
        return super().rest_parameter(binding, written)

    def binds_receiver(self, function: Function, name: str) -> bool:
        return name == "cls" or super().binds_receiver(function, name)

    def variable(self, file: SourceFile, symbol: Symbol, value: Value) -> Value:
        owner = file.facts.parent_of(symbol)
        if symbol.is_attribute or owner is None or owner.kind != "class":
            return value
        lineage = self.engine.lineage(Instance(owner), file)
        if any(isinstance(each, Foreign) and each.name in _ENUMS for each in lineage):
            return Instance(owner)
        if file.facts.bindings[symbol.number].type:
            return value
        # What a class keeps in a field may be a descriptor, which stands for something else.
        may_describe = isinstance(value, Foreign) and value.name not in self.library.types
        if not self.engine.member(value, "__get__", file, Role.CALLEE).symbols:
            return None if may_describe else value
        getters = self.engine.callables(
            self.engine.member_value(value, "__get__", file, Role.CALLEE), file
        )
        results = (
            substitute(self.engine.result(each), dict(each.substitution)) for each in getters
        )
        # On the class, it is itself.
        described = [
            each
            for result in results
            for each in options_of(result)
            if not (each and self.engine.upcast(value, each, file))
        ]
        return union(described) if described else None

    def returned(self, file: SourceFile, function: Function, value: Value) -> Value:
        symbol = self.engine.symbol_of(function)
        return value if symbol is None or self._is_plain(file, symbol) else None

    def has_fixed_arity(self, file: SourceFile, function: Symbol) -> bool:
        first = self.engine.parameters(self.engine.function_of(function))[:1]
        has_receiver = any(each.kind == BindingKind.RECEIVER for each in first)
        is_clear = has_receiver or function.kind == "function" or "static" in function.modifiers
        return is_clear and self._is_plain(file, function)

    def external_call(self, file: SourceFile, callee: Value, call: Expression) -> Value:
        first = self.types(file, call.operands[1:2])
        if isinstance(callee, Super):  # `super(Parent, self)` starts its search above `Parent`.
            return Super(first[0]) if first and isinstance(first[0], Instance) else callee
        if callee == OPAQUE:
            return OPAQUE
        if not isinstance(callee, External):
            return None
        name = callee.last_name
        if callee.name == "typing.cast":
            return next(iter(first), None)
        if _PLAIN_MODULES.match(callee.name) and name not in self.library.types:
            return OPAQUE
        is_class = name[:1].isupper() or name in self.library.types
        return (
            self.foreign_type(callee.name, ()) if is_class and not _STAND_INS.search(name) else None
        )

    def is_opaque(self, holder: Foreign, member: str) -> bool:
        is_plain = holder in _PLAIN_VALUES or member in _PLAIN_ATTRIBUTES
        return is_plain or _PLAIN_MODULES.match(holder.origin) is not None

    def complete(
        self, found: Meaning, receiver: Value, name: str, asker: SourceFile, role: Role
    ) -> Meaning:
        if isinstance(receiver, Attribute) and role != Role.TYPE and _may_be_a_slot(receiver):
            return UNKNOWN
        if name in ("__class__", "__dict__") and not found.symbols:
            value = Class(receiver) if name == "__class__" else Foreign("dict")
            return Meaning((ForeignMember(name, value),))
        if found.symbols:
            return found
        return generated_member(self.engine, receiver, name, asker, role) or found

    def operate(self, value: Instance, protocol: Protocol, asker: SourceFile) -> Value:
        def invoked(receiver: Value, name: str) -> Value:
            plain = self.engine.invoked(receiver, f"__{name}__", asker)
            return plain or self.engine.invoked(receiver, f"__a{name}__", asker)

        if protocol == Protocol.ENTERED:
            return invoked(value, "enter")
        if protocol == Protocol.ELEMENT and (iterator := invoked(value, "iter")):
            if isinstance(iterator, Instance):
                return invoked(iterator, "next")
            return self.engine.operate(iterator, protocol, asker)
        return super().operate(value, protocol, asker)

    def part(self, whole: Value, position: int, asker: SourceFile) -> Value:
        if isinstance(whole, Instance) and Foreign("NamedTuple") in self.engine.supertypes(whole):
            members = self.engine.file(whole.type.path).children(whole.type)
            for field in [each for each in members if each.kind == "field"][position:]:
                return self.engine.value_of_definition(field)
        return super().part(whole, position, asker)

    def value_item(self, file: SourceFile, node: Expression) -> Value:
        if isinstance(self.engine.value_of(file, node.operands[0]), Class):
            return self.value_apply(file, node)
        return super().value_item(file, node)

    def value_union(self, file: SourceFile, node: Expression) -> Value:
        """`a | b` is no choice, though it is a set or a mapping if `a` is one."""
        left = self.engine.value_of(file, node.operands[0])
        return left if isinstance(left, Foreign) else None

    def value_arithmetic(self, file: SourceFile, node: Expression) -> Value:
        left, right = node.operands[0], node.operands[-1]
        value, sign = self.engine.value_of(file, left), file.span(left[1], right[0]).strip()[:1]
        if isinstance(value, Instance):
            return self.engine.invoked(value, _OPERATOR_METHODS.get(sign, ""), file)
        if sign == "/" and isinstance(value, Foreign) and value.name == "Path":
            return value
        # A value of ours on the right may take the operation over.
        other = self.engine.value_of(file, right) if isinstance(value, Foreign) else None
        if not (isinstance(value, Foreign) and isinstance(other, Foreign)):
            return None
        if value.name == other.name == ARRAY:
            return Foreign(ARRAY, (union([argument(value, 0), argument(other, 0)]),))
        return value if value.name != TUPLE and other in (value, *_PLAIN_VALUES) else None

    def incoming_enter(self, file: SourceFile, node: Expression, position: int) -> Value:
        manager = None if position else self.engine.value_of(file, node.operands[1])
        return self.engine.operate(manager, Protocol.ENTERED, file)

    def incoming_catch(self, file: SourceFile, node: Expression, position: int) -> Value:
        return None if position else self._any_of(file, node.operands[1])

    def test_of(self, file: SourceFile, condition: Expression) -> tuple[Span, Value] | None:
        if condition.operator != CALL or len(condition.operands) < 2:
            return None
        callee, subject, *others = condition.operands
        if others and self.engine.value_of(file, callee) == External("isinstance"):
            return subject, self._any_of(file, others[0])
        result = self.engine.value_of(file, condition.span)
        is_guard = isinstance(result, Foreign) and result.name in ("TypeGuard", "TypeIs")
        return (subject, argument(result, 0)) if is_guard else None

    # Types

    def foreign_type(self, name: str, arguments: tuple[Value, ...]) -> Value:
        last = name.rpartition(".")[2]
        if last in _TRANSPARENT_TYPES:
            return next(iter(arguments), None)
        if last == "Union":
            return union(arguments)
        if last in ("type", "Type"):
            return Class(arguments[0]) if any(arguments) else None
        if last == "Callable":
            written = arguments[0] if arguments else None
            types = written.arguments if isinstance(written, Foreign) else ()
            parameters = tuple(Parameter("", BindingKind.OPTIONAL, each) for each in types)
            return Signature(parameters, arguments[-1] if arguments else None)
        if last in ("tuple", "Tuple"):
            is_open = len(arguments) < 1 or arguments[-1] == Foreign("...")
            return Foreign(ARRAY, arguments[:1]) if is_open else Foreign(TUPLE, arguments)
        return super().foreign_type(name, arguments)

    def base(self, file: SourceFile, span: Span) -> Value:
        word = file.last_name(span)
        if word in ("object", "type") and self.engine.value_of(file, span) == External(word):
            return Foreign(word)
        return super().base(file, span)

    def type_item(self, file: SourceFile, node: Expression) -> Value:
        generic, *written = node.operands
        arguments = tuple(
            Foreign("...") if file.span(*each) == "..." else self.engine.type_of(file, each)
            for each in written
        )
        return self.engine.applied(file, generic, arguments)

    type_union = TypeRules.type_either
    type_list = TypeRules.type_tuple

    def variable_as_type(self, file: SourceFile, number: int) -> Value:
        facts = file.facts
        value, name = facts.bindings[number].value, facts.bound_name(number)
        if value is None or not (call := facts.expression_at(value, CALL)):
            return value and self.engine.type_of(file, value)
        callee = self.engine.value_of(file, call.operands[0])
        maker = callee.last_name if isinstance(callee, External) else ""
        if maker == "TypeVar":
            return TypeVariable(name, Local(file.path, number, name))
        return (
            next(iter(self.types(file, call.operands[2:3])), None) if maker == "NewType" else None
        )

    def bound_of(self, variable: TypeVariable, written: Value) -> Value:
        assert variable.definition is not None
        file = self.engine.file(variable.definition.path)
        value = file.facts.bindings[variable.definition.number].value
        call = value and file.facts.expression_at(value, CALL)
        for given in call.operands[2:] if call else ():
            if file.data.startswith(b"bound", given[0]):
                return self.engine.type_of(file, value_span(file, given))
        return written

    def implicit_type_parameters(self, symbol: Symbol) -> tuple[TypeVariable, ...]:
        file = self.engine.file(symbol.path)
        spans = [each for each in file.base_spans(symbol) if file.facts.expression_at(each, "item")]
        spans.sort(key=lambda each: file.last_name(each) not in ("Generic", "Protocol"))
        found = (each for base in self.types(file, spans) for each in variables_in(base))
        return tuple(dict.fromkeys(filter(None, found)))

    def conversion(self, actual: Value, wanted: Value, asker: SourceFile) -> int | None:
        is_plain = isinstance(wanted, Foreign) and wanted.name in ("int", "str", "bytes", "slice")
        is_known = None not in self.engine.lineage(actual, asker)
        return IMPOSSIBLE if is_known and (is_plain or wanted == NULL) else None

    def _any_of(self, file: SourceFile, span: Span) -> Value:
        """Read the classes that `isinstance` and `except` take, which may come in a tuple."""
        written = self.engine.type_of(file, span)
        is_tuple = isinstance(written, Foreign) and written.name == TUPLE
        return union(
            written.arguments if isinstance(written, Foreign) and is_tuple else options_of(written)
        )

    def _is_plain(self, file: SourceFile, function: Symbol) -> bool:
        """Whether no decorator may have replaced a function."""
        return all(map(_PLAIN_DECORATORS.search, file.decorators(function)))


def _may_be_a_slot(attribute: Attribute) -> bool:
    """`flask.g.user` and `sys.stdout` may hold something of ours, as a class or module cannot."""
    top = attribute.name.partition(".")[0]
    is_standard = top in sys.stdlib_module_names and top != "sys"
    return not (is_standard or attribute.is_named_as_a_type)
