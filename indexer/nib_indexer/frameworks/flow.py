"""Where a value comes from: back through variables, imports, parameters and results."""

from __future__ import annotations

import logging
from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from nib_indexer.base.paths import is_test_path
from nib_indexer.frameworks.code import LAMBDAS, LISTS, Code, parse
from nib_indexer.model.facts import CALLABLE_KINDS, TYPE_KINDS, VARIABLE_KINDS, Symbol
from nib_indexer.model.skeleton import BindingKind
from nib_indexer.resolve.syntax.meaning import Definition, Meaning, Role
from nib_indexer.resolve.syntax.values import Function, Instance, Local, Module

if TYPE_CHECKING:
    from nib_indexer.resolve.syntax import SyntaxResolver
    from nib_indexer.workspace.snapshot import Snapshot

logger = logging.getLogger(__name__)

_MAX_CALLING_FILES = 200
_MAX_WRAPPERS = 6
_ADDERS = ("append", "extend", "insert", "push")


class Flow:
    """Each method takes one step. A definition is represented by the node of its name."""

    def __init__(self, snapshot: Snapshot, syntax: SyntaxResolver) -> None:
        self.snapshot = snapshot
        self.syntax = syntax
        self.queries = syntax.queries
        self._roots: dict[str, Code] = {}
        self._calls: dict[Symbol, list[Code]] = {}
        self._callees: dict[Code, Symbol] = {}
        self._assumed: dict[Symbol, Code] = {}
        self._sources: dict[tuple[Code, Hashable], list[Code]] = {}
        self._named_calls: dict[tuple[str, str], list[Code]] = {}
        self._subtypes: dict[Symbol, list[Symbol]] = {}
        self._lineages: dict[Symbol, list[Symbol]] = {}
        self.unread: set[str] = set()
        self.given: dict[Code, str] = {}
        """The texts of expressions that only a framework's reader can work out."""

    @contextmanager
    def assuming(self, calls: Sequence[Code]) -> Iterator[bool]:
        """Take parameters from these calls alone. Say whether that fits what is assumed already."""
        before = self._assumed
        self._assumed = {self._callees[call]: call for call in calls} | before
        try:
            yield all(call in self._assumed.values() for call in calls)
        finally:
            self._assumed = before

    @contextmanager
    def attempting(self, path: str) -> Iterator[None]:
        """Code of a shape that no reader foresaw must cost its own routes, and not the reply."""
        try:
            yield
        except (LookupError, RuntimeError, StopIteration):
            logger.debug("The routes of %s could not be read", path, exc_info=True)
            self.unread.add(path)

    @property
    def assumptions(self) -> Hashable:
        """All that an answer depends on, beside the code."""
        return *self._assumed.values(), *self.given.items()

    def is_ruled_out(self, call: Code) -> bool:
        """Whether another call of the same function is assumed."""
        return call in self._callees and self._assumed.get(self._callees[call], call) != call

    def own_call(self, call: Code) -> list[Code]:
        """Return a call, ready to be assumed, if it is of a function of ours."""
        called = self.meaning(call).symbols if call.call else []
        if len(called) != 1 or called[0].kind not in CALLABLE_KINDS:
            return []
        self._callees[call] = called[0]
        return [call]

    def root(self, path: str) -> Code:
        if path not in self._roots:
            self.snapshot.checkpoint()
            self._roots[path] = parse(self.snapshot.file(path))
        return self._roots[path]

    def name_of(self, definition: Symbol | Local) -> Code:
        root = self.root(definition.path)
        start = root.file.facts.bindings[definition.number].offset
        return root.at((start, start + len(definition.name.encode())))

    def meaning(self, code: Code) -> Meaning:
        """Return what a name, the callee of a call or `require(...)` stands for."""
        if code.file.facts.expression_at(code.span, "load"):
            return self.queries.import_in(code.file, code.span)
        found = self.queries.meaning(code.file, name) if (name := code.name) else Meaning()
        return found if found.is_proven or found.is_exhaustive else Meaning()

    def sources(self, code: Code) -> list[Code]:
        """Return the expressions that a name or a choice may take its value from."""
        if (key := (code, self.assumptions)) not in self._sources:
            self._sources[key] = self._find_sources(code)
        return self._sources[key]

    def _find_sources(self, code: Code) -> list[Code]:
        facts = code.file.facts
        if choice := facts.expression_at(code.span, "either", "or"):
            return list(map(code.at, choice.operands))
        if code.call and not facts.expression_at(code.span, "load"):
            return []
        definitions = self.meaning(code).definitions
        if any(
            isinstance(each, Symbol) and each.kind not in VARIABLE_KINDS for each in definitions
        ):
            definitions = definitions[:1]
        found = (each for one in definitions for each in self.values(one, code))
        return [each for each in dict.fromkeys(found) if each != code]

    def values(self, definition: Definition, use: Code | None = None) -> list[Code]:
        """Return what a definition holds at a use, or else its name."""
        if isinstance(definition, Module) and definition.path:
            exported = self.member(definition.path, "default")
            return exported or [self.root(definition.path)]
        if not isinstance(definition, Symbol | Local):
            return []
        name = self.name_of(definition)
        if isinstance(definition, Symbol) and definition.kind in CALLABLE_KINDS | TYPE_KINDS:
            return [name]
        if name.file.facts.bindings[definition.number].is_parameter:
            default = _default_value(name)
            given = [self.argument(call, name) or default for call in self.calls_that_set(name)]
            return list(filter(None, given or [default])) or self.looped_over(name) or [name]
        assigned = self._assigned(definition, name, use)
        return assigned or self.looped_over(name) or _initial_value(name) or [name]

    def member(self, path: str, name: str) -> list[Code]:
        """Return what a module holds under a name."""
        definitions = self.queries.bound_in(self.snapshot.file(path), 0, name).definitions
        ours = (each for each in definitions if not isinstance(each, Module))
        return list(dict.fromkeys(value for each in ours for value in self.values(each)))

    def results(self, code: Code) -> list[Code]:
        """Return what a call returns, if it runs a function of ours."""
        call = code.call
        callee = self.queries.value_of(code.file, call[0]) if call else None
        found = []
        for function in self.queries.callables(callee, code.file) if callee else ():
            if isinstance(function, Function):
                root = self.root(function.path)
                facts = root.file.facts
                returns = facts.returns.between(*facts.scopes[function.scope].span)
                own = (e for e in returns if facts.function_of(e.scope) == function.scope)
                found += [root.at(each.span) for each in own]
        return found

    def function_around(self, name: Code) -> Code | None:
        """Return the function of which a name is a parameter."""
        facts = name.file.facts
        for binding in map(facts.bindings.__getitem__, facts.bindings_at(name.span[0])):
            if binding.is_parameter:
                scope = facts.scopes[binding.scope]
                is_named = scope.symbol >= 0
                return self.name_of(facts.symbol(scope.symbol)) if is_named else name.at(scope.span)
        return None

    def calls_that_set(self, parameter: Code) -> list[Code]:
        function = self.function_around(parameter)
        named = self.meaning(function).symbols if function and function.name else []
        if named and named[0] in self._assumed:
            return [self._assumed[named[0]]]
        return self._calls_of(named[0]) if named else []

    def calls_around(self, code: Code) -> list[Code]:
        """Return the calls of the named function that some code is in."""
        function = code.file.enclosing(code.span[0])
        while function and function.kind not in CALLABLE_KINDS:
            function = code.file.facts.parent_of(function)
        if function is None or code.span[0] < function.name_start:
            return []
        calls = self._calls_of(function)
        self._callees |= dict.fromkeys(calls, function)
        return calls

    def calls_named(self, path: str, name: str) -> list[Code]:
        if (path, name) not in self._named_calls:
            file = self.snapshot.file(path)
            calls = filter(None, (file.facts.call_of(use.end) for use in file.uses_of(name)))
            self._named_calls[path, name] = [self.root(path).at(each.span) for each in calls]
        return self._named_calls[path, name]

    def argument(self, call: Code, parameter: Code) -> Code | None:
        """Return what a call passes for a parameter."""
        facts = parameter.file.facts
        binding = facts.bindings[facts.bindings_at(parameter.span[0])[0]]
        if binding.kind == BindingKind.RECEIVER:
            return call.receiver
        numbers = facts.bindings_in(facts.scopes[binding.scope].start, binding.offset)
        position = sum(
            each.is_parameter and each.kind != BindingKind.RECEIVER and each.scope == binding.scope
            for each in map(facts.bindings.__getitem__, numbers)
        )
        holder = call.field("arguments") or call.parts[-1]
        named = (
            value for key, value in holder.pairs if key.text == parameter.text and key != value
        )
        return next(named, None) or next(iter(call.arguments[position:]), None)

    def looped_over(self, name: Code) -> list[Code]:
        """Return the list whose items a loop, or `forEach`, gives to a variable or a pattern."""
        for loop, position in name.file.facts.expressions_of(name.span):
            if loop.operator == "iterate" and position == 0:
                return [name.at(loop.operands[1])]
        function = self.function_around(name)
        call = next((e for e in function.ancestors if e.call), None) if function else None
        is_loop = (
            function and function.type in LAMBDAS and call and call.callee in ("forEach", "map")
        )
        return [call.receiver] if is_loop and call and call.receiver else []

    def items(self, code: Code, depth: int = _MAX_WRAPPERS) -> list[Code]:
        """Return the items of the list that an expression stands for."""
        if (code := code.bare).type in LISTS:
            return code.positional
        sources = self.sources(code) if depth else []
        return [item for source in sources for item in self.items(source, depth - 1)]

    def handler(self, code: Code, depth: int = _MAX_WRAPPERS) -> Symbol | Code | None:
        """Return the function or class that an expression runs, through any wrappers."""
        if (code := code.bare).type in LAMBDAS:
            return code
        if not depth:
            return None
        meaning = self.meaning(code)
        if call := code.call:
            wrapped = [*reversed(call[1]), *filter(None, [code.receiver])]
            found = filter(None, (self.handler(each, depth - 1) for each in wrapped))
            return next((e for e in found if runs(e)), None) or next(iter(meaning.symbols), None)
        named = next(iter(meaning.symbols), None)
        if named and named.kind not in VARIABLE_KINDS:
            return named
        inner = {self.handler(source, depth - 1) for source in self.sources(code)}
        only = inner.pop() if len(inner) == 1 else None
        return only if isinstance(only, Symbol) else named or only

    def method(self, owner: Symbol, name: str) -> Symbol | None:
        """Return the member that a class has or inherits, if the repository defines it."""
        file = self.snapshot.file(owner.path)
        found = self.queries.member(self.queries.own_instance(owner), name, file, Role.CALLEE)
        own = (each for each in file.children(owner) if each.name == name)
        return next(own, None) or next(iter(found.symbols), None)

    def lineage(self, owner: Symbol) -> list[Symbol]:
        """Return a class and its ancestors, nearest first."""
        if owner not in self._lineages:
            found = [owner]
            for each in found:
                found += [e.symbol for e in self.syntax.bases(each) if e.symbol not in found]
            self._lineages[owner] = found
        return self._lineages[owner]

    def subtypes(self, owner: Symbol) -> list[Symbol]:
        if owner not in self._subtypes:
            self._subtypes[owner] = [each.symbol for each in self.syntax.subtypes(owner)]
        return self._subtypes[owner]

    def type_of(self, code: Code) -> Symbol | None:
        value = self.queries.value_of(code.file, code.span)
        return value.type if isinstance(value, Instance) else None

    def _assigned(self, variable: Symbol | Local, name: Code, use: Code | None) -> list[Code]:
        """Go back from a use to the last assignment that is sure to have run."""
        facts = name.file.facts
        first = facts.bindings[variable.number]
        namesakes = (n for n in facts.bindings_of(variable.name) if n != variable.number)
        numbers = {variable.number, *self.queries.assignments(name.file, variable)}
        numbers.update(n for n in namesakes if facts.bindings[n].scope == first.scope)
        limit = len(name.file.data)
        if use and use != name and use.file.path == variable.path and not use.receiver:
            own = facts.function_of(facts.scope_at(use.span[0])) == facts.function_of(first.scope)
            limit = use.span[0] if own and use.span[0] > first.offset else limit
        found, since = [], 0
        for binding in sorted(map(facts.bindings.__getitem__, numbers), reverse=True):
            if binding.value and binding.value_end <= limit:
                found.append(name.at(binding.value))
                around = facts.branches.between(facts.scopes[first.scope].start, binding.offset + 1)
                if not any(e.holds(binding.offset) and not e.holds(limit) for e in around):
                    since = binding.offset
                    break
        return [*reversed(found), *_additions(name, since, limit)] if found else []

    def _calls_of(self, function: Symbol) -> list[Code]:
        """What a test passes says nothing of how the application is put together."""
        if function not in self._calls:
            self._calls[function] = found = []
            owner = self.syntax.owner(function) if self.syntax.is_constructor(function) else None
            for word in self.syntax.spellings(function):
                for path in self.snapshot.files_with_word(word)[:_MAX_CALLING_FILES]:
                    if is_test_path(path) and path != function.path:
                        continue
                    file = self.snapshot.file(path)
                    for use in file.uses_of(word):
                        call = file.facts.call_of(use.end)
                        meant = self.queries.meaning(file, use.span).symbols if call else []
                        if call and (function in meant or owner in meant):
                            found.append(self.root(path).at(call.span))
            # Code inside markup has facts, but is not in the tree of its file.
            found[:] = (each for each in found if each.call and each.parts)
        return self._calls[function]


def _default_value(parameter: Code) -> Code | None:
    declaration = next(parameter.ancestors)
    has_one = any(each.type == "=" for each in declaration.node.children)
    return declaration.parts[-1] if has_one else None


def _initial_value(name: Code) -> list[Code]:
    """Read `a, b := 1, 2` and typed constants, for which the facts have no value."""
    names = next(name.ancestors)
    declaration = next(names.ancestors, names) if names.type == "expression_list" else names
    values = declaration.field("value") or declaration.field("right")
    if values and declaration.field("name") == name and values.type != "expression_list":
        return [values]
    if values is None or values.type != "expression_list" or name not in names.parts:
        return []
    return values.parts[names.parts.index(name) :][:1]


def _additions(name: Code, start: int, end: int) -> Iterator[Code]:
    """Yield what `+=` and `append` put in a list between two bytes."""
    for use in name.file.uses_of(name.text):
        if start < use.offset < end and (parent := next(name.at(use.span).ancestors, None)):
            if parent.type.startswith("augmented") and parent.span[0] == use.offset:
                yield parent.parts[-1]
            elif parent.text.removeprefix(f"{name.text}.") in _ADDERS:
                yield from next(parent.ancestors).arguments[-1:]


def runs(handler: Symbol | Code | None) -> bool:
    if isinstance(handler, Symbol):
        return handler.kind in CALLABLE_KINDS or handler.kind == "class"
    return handler is not None
