"""What an expression stands for, where its type is written down or evident."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING

from nib_indexer.model.facts import (
    CALLABLE_KINDS,
    TYPE_KINDS,
    VARIABLE_KINDS,
    Binding,
    BindingKind,
    Expression,
    Name,
    Operator,
    ScopeKind,
    Symbol,
)
from nib_indexer.model.source import SourceFile
from nib_indexer.resolve.syntax.brackets import listed_after
from nib_indexer.resolve.syntax.context import item_handed_to, may_be_retyped
from nib_indexer.resolve.syntax.memo import memoised
from nib_indexer.resolve.syntax.model import (
    EXTERNAL,
    Definition,
    Foreign,
    Instance,
    Local,
    Meaning,
    Super,
    Value,
)
from nib_indexer.resolve.syntax.written_types import WrittenTypes

if TYPE_CHECKING:
    from nib_indexer.resolve.syntax.resolver import Resolver

_LITERAL = re.compile(rb"""[a-zA-Z]{0,2}(["'`]).*\1|\d[\w.]*|\[.*\]|/.+/[a-z]*""", re.DOTALL)
_BRACED = re.compile(rb"\{.*\}", re.DOTALL)
_TYPE_LIKE = re.compile(rb"[\w:.]+<.*>|(super::)+super|(\*|struct |union )[\w.]+")
_NULLS = (b"None", b"null", b"undefined", b"nil", b"nullptr", b"NULL")
_GETTER = re.compile(rb"@[\w.]*property\b|\bget\s+$")
_ODD_DECORATOR = re.compile(
    rb"^\s*@(?![\w.]*(property|method|cache|override|final)\b)", re.MULTILINE
)
_ENUM_BASE = re.compile(rb"\(.*(Enum|Flag|Choices)\s*[,)]", re.DOTALL)
_BUILT_IN_CONSTRUCTORS = frozenset({"list", "dict", "set", "tuple", "str", "open", "defaultdict"})
_STAND_INS = frozenset({"TypeVar", "NewType", "Proxy", "Object"})


class Values:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver
        self.memo = resolver.memo
        self.types = WrittenTypes(resolver)

    @memoised(None)
    def of_span(self, file: SourceFile, start: int, end: int) -> Value:
        # Where a call is also a cast, such as Go's `new(T)`, the cast comes last and says more.
        for expression in reversed(list(file.facts.expressions.between(end, end + 1))):
            if expression.start == start:
                return self._of_expression(file, expression)
        if named := self.name_in(file, start, end):
            return self._of_name(file, named)
        if inline := self.types.inline(file, start, end):
            return inline
        semantics = self._resolver.semantics(file.path)
        if _LITERAL.fullmatch(file.data, start, end):
            return Foreign()
        if semantics.is_dynamic and _BRACED.fullmatch(file.data, start, end):
            return Foreign()
        if _TYPE_LIKE.fullmatch(file.data, start, end):
            return self.types.named(file, start, end)
        return self._of_keyword(file, file.span(start, end), start) if end - start < 6 else None

    def name_in(self, file: SourceFile, start: int, end: int) -> Name | None:
        """Return the last name of a span that is just a name, or a member of something."""
        if (name := file.names.ending_at(end)) is None:
            return None
        member = file.facts.members.find(name.start)
        return name if name.start == start or (member and member.receiver_start == start) else None

    def of_meaning(self, meaning: Meaning) -> Value:
        if not (meaning.certain or self._resolver.lenient):
            return None
        definitions = meaning.definitions
        first = definitions[0] if definitions else None
        names = {each.qualified if isinstance(each, Symbol) else None for each in definitions}
        if isinstance(first, Symbol) and first.kind not in VARIABLE_KINDS and len(names) == 1:
            # Overloads, a getter with its setter, or a struct with the typedef of its name.
            real = (d for d in definitions if isinstance(d, Symbol) and d.kind != "type")
            return self.of_definition(next(real, first))
        declared = [each for each in definitions if self._is_declared(each)]
        if declared:
            return self.of_definition(declared[0])
        return self._agreed(self.of_definition(d) for d in definitions if not self._is_null(d))

    @memoised(None)
    def of_definition(self, definition: Definition) -> Value:
        if not isinstance(definition, Symbol | Local):
            return definition
        file = self._resolver.file(definition.path)
        binding = file.facts.bindings[definition.number]
        if isinstance(definition, Local):
            return self._of_local(file, definition.name, binding)
        if definition.kind in VARIABLE_KINDS:
            return self._of_variable(file, definition, binding)
        if definition.kind == "module":
            return self._resolver.linker(file.path).module_of(definition)
        if definition.kind in CALLABLE_KINDS:
            is_getter = _GETTER.search(file.data[definition.start : definition.name_start])
            return self.result_of(definition) if is_getter else definition
        return self.types.past_alias(definition)

    def of_base(self, file: SourceFile, start: int, end: int) -> Value:
        is_computed = file.data[end - 1 : end] == b")"
        return None if is_computed else self.types.named(file, start, end)

    def type_named(self, file: SourceFile, start: int, end: int) -> Symbol | None:
        value = self.types.named(file, start, end)
        return value if isinstance(value, Symbol) and value.kind in TYPE_KINDS else None

    @memoised(None)
    def result_of(self, function: Symbol) -> Value:
        """Return what a function declares as its result or, failing that, always returns."""
        file = self._resolver.file(function.path)
        facts = file.facts
        binding = facts.bindings[function.number]
        if binding.type_end:
            return self.types.instance(file, binding.type_start, binding.type_end)
        is_wrapped = _ODD_DECORATOR.search(file.data[function.start : function.head])
        if is_wrapped and not self._resolver.lenient:
            return None
        return self._agreed(
            self.of_span(file, mark.start, mark.end)
            for mark in facts.returns.between(function.body, function.end)
            if self.function_around(file, mark.start) == function.number
            and file.data[mark.start : mark.end] not in _NULLS
        )

    def function_around(self, file: SourceFile, offset: int) -> int:
        scopes = (scope for _, scope in self._resolver.scopes.around(file, offset))
        return next((scope.symbol for scope in scopes if scope.kind == ScopeKind.FUNCTION), -1)

    def _of_name(self, file: SourceFile, name: Name) -> Value:
        member = file.facts.members.find(name.start)
        if not member and (own := self._of_keyword(file, file.span(*name), name.start)):
            return own
        meaning = self._resolver.meaning(file, *name)
        if meaning.is_external and member:
            # A module's attribute is as external as the module; an object may hold anything.
            receiver = self.of_span(file, member.receiver_start, member.receiver_end)
            return EXTERNAL if receiver is EXTERNAL else None
        value = self.of_meaning(meaning)
        if isinstance(value, Instance) and not member and not self._resolver.lenient:
            return None if may_be_retyped(self._resolver, file, name, meaning) else value
        return value

    def _of_keyword(self, file: SourceFile, word: str, offset: int) -> Value:
        semantics, linker = self._resolver.semantics(file.path), self._resolver.linker(file.path)
        root = linker.path_root(file, word, offset)
        keywords = (*semantics.self_names, *semantics.class_names, *semantics.super_names)
        return linker.keyword(file, word, offset) if not root and word in keywords else root

    def _of_expression(self, file: SourceFile, expression: Expression) -> Value:
        operand = expression.operand_start, expression.operand_end
        if expression.operator == Operator.CAST:
            return self.types.instance(file, *operand)
        if expression.operator == Operator.CALL:
            return self._of_call(file, *operand)
        value = self.of_span(file, *operand)
        if expression.operator != Operator.ITEM:
            return value
        if isinstance(value, Instance):
            return self._resolver.linker(file.path).item_of(value, file)
        return value.item if isinstance(value, Foreign) else None

    def _of_call(self, file: SourceFile, start: int, end: int) -> Value:
        callee = self.of_span(file, start, end)
        named = self.name_in(file, start, end)
        name = file.span(*named) if named else ""
        member = named and file.facts.members.find(named.start)
        receiver = member and self.of_span(file, member.receiver_start, member.receiver_end)
        if isinstance(callee, Symbol):
            if callee.kind in TYPE_KINDS:
                return Instance(callee)
            return self._keeping_subtype(callee, receiver)
        if isinstance(receiver, Foreign):
            semantics = self._resolver.semantics(file.path)
            if name in semantics.view_methods:
                return Foreign(receiver.item) if name == "values" else receiver
            return receiver.item if name in semantics.item_methods else None
        if callee is EXTERNAL and name not in _STAND_INS:
            return Foreign() if name[:1].isupper() or name in _BUILT_IN_CONSTRUCTORS else None
        return self._of_super(file, end, callee) if isinstance(callee, Super) else None

    def _of_super(self, file: SourceFile, callee_end: int, plain: Super) -> Value:
        """Python's `super(Parent, self)` starts its search above `Parent`."""
        if not (arguments := listed_after(file, callee_end)):
            return plain
        named = self.type_named(file, *arguments[0])
        return Super(named) if named else plain

    def _keeping_subtype(self, function: Symbol, receiver: Value) -> Value:
        """A method that returns `self` or `Self` returns the subtype that it was called on."""
        result = self.result_of(function)
        actual = receiver.type if isinstance(receiver, Instance | Super) else receiver
        if not (isinstance(result, Instance) and isinstance(actual, Symbol)):
            return result
        file = self._resolver.file(function.path)
        binding = file.facts.bindings[function.number]
        written = file.span(binding.type_start, binding.type_end).strip(": \"'")
        is_own = result.type == self._resolver.members.owner_of(function)
        return Instance(actual) if is_own and written in ("", "Self", "this") else result

    def _of_local(self, file: SourceFile, name: str, binding: Binding) -> Value:
        if binding.kind == BindingKind.TYPE_PARAMETER:
            return self.type_named(file, binding.type_start, binding.type_end)
        value = self._of_binding(file, binding)
        if binding.kind == BindingKind.PARAMETER and not binding.type_end:
            value = item_handed_to(self._resolver, file, binding)
        if value is None and self._resolver.lenient:
            return self.types.suggested_by(name, file)
        return value

    def _of_variable(self, file: SourceFile, variable: Symbol, binding: Binding) -> Value:
        owner = file.facts.parent_of(variable)
        if owner and not variable.is_attribute and _is_enum(file, owner):
            return Instance(owner)
        if self._is_declared(variable):
            return self._of_binding(file, binding)
        bindings = map(file.facts.bindings.__getitem__, file.facts.bindings_of(variable.name))
        later = [
            b for b in bindings if b.kind == BindingKind.ATTRIBUTE and b.scope == binding.scope
        ]
        value = self._agreed(
            self._of_binding(file, each)
            for each in dict.fromkeys([binding, *later])
            if file.data[each.value_start : each.value_end] not in _NULLS
        )
        if value is None and self._resolver.lenient:
            return self.types.suggested_by(variable.name, file)
        # A class that is kept in a field may be a descriptor, which stands for something else.
        is_descriptor = isinstance(value, Instance) and binding.kind == BindingKind.SYMBOL
        if (
            is_descriptor
            and variable.kind == "field"
            and self._resolver.members.of(value, "__get__", file)
        ):
            return None
        return value

    def _of_binding(self, file: SourceFile, binding: Binding) -> Value:
        if self.types.is_written(file, binding):
            return self.types.instance(file, binding.type_start, binding.type_end)
        if not binding.value_end:
            return None
        value = self.of_span(file, binding.value_start, binding.value_end)
        if binding.kind == BindingKind.ELEMENT:
            return (value.keys or value).item if isinstance(value, Foreign) else None
        if binding.kind == BindingKind.ENTERED and isinstance(value, Foreign) and value.item:
            return value.item  # A generator that `contextmanager` has wrapped.
        if binding.kind == BindingKind.ENTERED and isinstance(value, Instance):
            members = self._resolver.members
            entry = members.of(value, "__enter__", file) or members.of(value, "__aenter__", file)
            method = self.of_meaning(entry)
            return self._keeping_subtype(method, value) if isinstance(method, Symbol) else None
        return value

    def _is_declared(self, definition: Definition) -> bool:
        if not isinstance(definition, Symbol | Local):
            return False
        file = self._resolver.file(definition.path)
        return self.types.is_written(file, file.facts.bindings[definition.number])

    def _is_null(self, definition: Definition) -> bool:
        """`x = None` says nothing of what x holds when it is used. A field may be set later."""
        is_variable = isinstance(definition, Symbol) and definition.kind != "field"
        if not (
            isinstance(definition, Symbol | Local) and (is_variable or type(definition) is Local)
        ):
            return False
        file = self._resolver.file(definition.path)
        binding = file.facts.bindings[definition.number]
        return file.data[binding.value_start : binding.value_end] in _NULLS

    def _agreed(self, values: Iterable[Value]) -> Value:
        """Return the one value that all alternatives share; when lenient, the first known."""
        if self._resolver.lenient:
            return next((value for value in values if value is not None), None)
        agreed: Value = None
        for value in values:
            if value is None or agreed not in (None, value):
                return None
            agreed = value
        return agreed


def _is_enum(file: SourceFile, owner: Symbol) -> bool:
    if owner.kind != "class" or not file.path.endswith((".py", ".pyi")):
        return owner.kind == "enum"
    return _ENUM_BASE.search(file.data, owner.name_start, owner.body) is not None
