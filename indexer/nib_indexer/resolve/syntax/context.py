"""Types that come from the surroundings: what a call expects, what a callback is handed."""

from __future__ import annotations

from typing import TYPE_CHECKING

from nib_indexer.model.facts import (
    CALLABLE_KINDS,
    Binding,
    Expression,
    Name,
    Operator,
    ScopeKind,
    Symbol,
)
from nib_indexer.model.source import SourceFile
from nib_indexer.model.type_text import split_top_level
from nib_indexer.resolve.syntax.brackets import Span, listed_after, parameter_spans
from nib_indexer.resolve.syntax.model import EXTERNAL, Foreign, Local, Meaning, Value

if TYPE_CHECKING:
    from nib_indexer.resolve.syntax.resolver import Resolver


def call_around(file: SourceFile, offset: int) -> Expression | None:
    """Return the innermost call among whose arguments a byte lies."""
    expressions = file.facts.expressions
    columns = (expressions.column(number) for number in (2, 4))
    first = expressions.count_below(offset)
    for number, (operator, callee_end) in enumerate(
        zip(*(c[first:] for c in columns), strict=True)
    ):
        if operator == Operator.CALL and callee_end <= offset:
            return expressions[first + number]
    return None


def item_handed_to(resolver: Resolver, file: SourceFile, parameter: Binding) -> Value:
    """In `items.map(x => ...)`, return what `x` is."""
    closure = file.facts.scopes[parameter.scope]
    is_first = not file.data[closure.start : parameter.offset].removeprefix(b"async").strip(b"(|& ")
    call = call_around(file, closure.start) if is_first else None
    if call is None or file.data[call.operand_end : closure.start].strip() != b"(":
        return None
    method = resolver.values.name_in(file, call.operand_start, call.operand_end)
    member = method and file.facts.members.find(method.start)
    if not (method and member):
        return None
    if file.span(*method) not in resolver.semantics(file.path).visiting_methods:
        return None
    receiver = resolver.values.of_span(file, member.receiver_start, member.receiver_end)
    return (receiver.keys or receiver).item if isinstance(receiver, Foreign) else None


def may_be_retyped(resolver: Resolver, file: SourceFile, use: Name, meaning: Meaning) -> bool:
    """Whether a test or an assignment between a variable and this use may change its type."""
    variable = meaning.definitions[0]
    if not isinstance(variable, Local | Symbol) or variable.path != file.path:
        return False
    start = file.facts.bindings[variable.number].offset + 1
    for template in resolver.semantics(file.path).retypings:
        wanted, lead = template.format(variable.name).encode(), template.index("{}")
        at = start - 1
        while (at := file.data.find(wanted, at + 1, use.start)) >= 0:
            if file.names.starting_at(at + lead):
                return True
    return False


def expected_of(resolver: Resolver, file: SourceFile, literal: Span) -> Value:
    """Return a value of the type that TypeScript holds an object literal to."""
    facts, values = file.facts, resolver.values
    for number, start in enumerate(facts.bindings.column(5)):
        binding = facts.bindings[number] if start == literal[0] else None
        if binding and binding.type_end:
            return values.types.instance(file, binding.type_start, binding.type_end)
        if binding and facts.scopes[binding.scope].kind == ScopeKind.OBJECT:
            key = binding.offset, binding.offset + len(facts.bound_name(number).encode())
            field = resolver.meaning(file, *key)
            return values.of_meaning(field) if field.certain else None
    if facts.returns.find(literal[0]):
        function = values.function_around(file, literal[0] - 1)
        is_typed = function >= 0 and facts.bindings[function].type_end
        return values.result_of(facts.symbol(function)) if is_typed else None
    call = call_around(file, literal[0])
    arguments = (call and listed_after(file, call.operand_end)) or []
    if call is None or literal not in arguments:
        return None
    return parameter_of(resolver, file, call, arguments.index(literal))


def parameter_of(resolver: Resolver, file: SourceFile, call: Expression, position: int) -> Value:
    """Return a value of the type that a TypeScript function declares for an argument."""
    values = resolver.values
    callee = values.of_span(file, call.operand_start, call.operand_end)
    if isinstance(callee, Symbol) and callee.kind == "class":
        callee = values.of_meaning(resolver.members.of(callee, "constructor", file))
    if not (isinstance(callee, Symbol) and callee.kind in CALLABLE_KINDS):
        return EXTERNAL if callee is EXTERNAL else None
    home = resolver.file(callee.path)
    for start, end in parameter_spans(home, callee)[position : position + 1]:
        # As Latin-1, characters are bytes, and so positions in the text are offsets.
        text = home.data[start:end].decode("latin-1")
        declared = split_top_level(text.replace(" = ", " \0 "), "\0")[0]
        for written in split_top_level(declared, ":")[1:2]:
            type_start = start + declared.rindex(written)
            return values.types.instance(home, type_start, type_start + len(written))
    return None
