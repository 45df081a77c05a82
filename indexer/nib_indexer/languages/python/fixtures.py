"""pytest's fixtures, which a test asks for by the name of a parameter or in a string."""

from __future__ import annotations

import re
from collections.abc import Iterator
from posixpath import basename, dirname, join
from typing import TYPE_CHECKING

from nib_indexer.base.paths import folders_above, is_test_path
from nib_indexer.model.facts import Symbol
from nib_indexer.model.skeleton import BindingKind, Span
from nib_indexer.model.source import SourceFile
from nib_indexer.model.verdict import Doubt, Reason
from nib_indexer.resolve.syntax.arguments import label_of, value_span
from nib_indexer.resolve.syntax.meaning import UNKNOWN, Meaning, Role, meaning_of
from nib_indexer.resolve.syntax.values import Foreign, Value, argument

if TYPE_CHECKING:
    from nib_indexer.resolve.syntax.queries import Queries

_BY_STRING = ("usefixtures", "getfixturevalue", "lazy_fixture")
_GENERATORS = ("Generator", "Iterator", "Iterable", "AsyncGenerator", "AsyncIterator")
_WORD = re.compile(rb"\w+")


def fixture_name(file: SourceFile, symbol: Symbol) -> str:
    """Return the name by which tests ask for a symbol, if it is a fixture."""
    options = _options(file, symbol)
    return "" if options is None else options.get("name", "")[1:-1] or symbol.name


def is_autouse(file: SourceFile, symbol: Symbol) -> bool:
    return (_options(file, symbol) or {}).get("autouse", "False") != "False"


def _options(file: SourceFile, symbol: Symbol) -> dict[str, str] | None:
    """Return the arguments of a fixture's decorator as written, and None for no fixture."""
    if file.data.find(b"fixture", symbol.start, symbol.head) < 0:
        return None
    for span in file.facts.decorators.between(symbol.start, symbol.head):
        if file.last_name(span) in ("fixture", "yield_fixture"):
            call = file.facts.call_of(file.dotted_name(span)[-1][1])
            arguments = call.operands[1:] if call else ()
            return {label_of(file, e) or "": file.span(*value_span(file, e)) for e in arguments}
    return None


def requests(
    engine: Queries, file: SourceFile, fixture: Symbol
) -> Iterator[tuple[int, Reason | None]]:
    """Yield the places where a file asks for a fixture, each with any doubt that it gets this."""
    if not (name := fixture_name(engine.file(fixture.path), fixture)):
        return
    parameters = (n for n in file.facts.bindings_of(name) if _is_request(file, n))
    offsets = [file.facts.bindings[number].offset for number in parameters]
    for offset in (*offsets, *_in_strings(file, name)):
        found = _provider(engine, file, name, offset)
        if fixture in found.symbols:
            yield offset, found.reason
        elif not found:
            yield offset, Reason(Doubt.NOT_IMPORTED, name)
        elif _may_be_replaced(file, offset, fixture, found):
            yield offset, Reason(Doubt.SEVERAL_DEFINITIONS, name)


def injected_value(engine: Queries, file: SourceFile, number: int) -> Value:
    """Return what pytest passes for a parameter."""
    if not (is_test_path(file.path) and _is_request(file, number)):
        return None
    facts = file.facts
    found = _provider(engine, file, facts.bound_name(number), facts.bindings[number].offset)
    if not found.is_proven or len(found.symbols) != 1:
        return None
    value = engine.result(engine.function_of(found.symbols[0]))
    return argument(value, 0) if isinstance(value, Foreign) and value.name in _GENERATORS else value


def _is_request(file: SourceFile, number: int) -> bool:
    facts = file.facts
    binding = facts.bindings[number]
    taker = facts.scopes[binding.scope].symbol
    if binding.kind != BindingKind.PARAMETER or taker < 0:
        return False
    function = facts.symbol(taker)
    if not (function.name.startswith("test") and is_test_path(file.path)):
        return bool(fixture_name(file, function))
    return not _is_filled_by_a_mark(file, function, facts.bound_name(number))


def _is_filled_by_a_mark(file: SourceFile, test: Symbol, name: str) -> bool:
    """`parametrize` passes values of its own, unless it hands them to the fixture."""
    for marked in filter(None, (test, file.facts.parent_of(test))):
        for use in file.calls_in(marked.start, marked.head):
            call = file.facts.call_of(use.end) if use.name == "parametrize" else None
            if call and call.operands[1:] and name.encode() in _words(file, call.operands[1]):
                return all(label_of(file, each) != "indirect" for each in call.operands)
    return False


def _words(file: SourceFile, span: Span) -> list[bytes]:
    return _WORD.findall(file.data, *span)


def _in_strings(file: SourceFile, name: str) -> Iterator[int]:
    for use in (each for asker in _BY_STRING for each in file.uses_of(asker)):
        call = file.facts.call_of(use.end)
        for start, end in call.operands[1:] if call else ():
            if file.span(start, end) in (f'"{name}"', f"'{name}'"):
                yield start + 1


def _provider(engine: Queries, file: SourceFile, name: str, offset: int) -> Meaning:
    """The nearest wins, though a fixture that asks for its own name gets the one that it hides."""
    asker = file.enclosing(offset)
    for home, meaning in _homes(engine, file, name, offset):
        renamed = home.symbols if home and b"name=" in home.data else []
        fixtures = [
            each
            for each in (*meaning.symbols, *(each for each in renamed if each.parent < 0))
            if each != asker and fixture_name(engine.file(each.path), each) == name
        ]
        if fixtures:
            return meaning_of(fixtures)._replace(reason=meaning.reason if meaning else None)
    return UNKNOWN


def _homes(
    engine: Queries, file: SourceFile, name: str, offset: int
) -> Iterator[tuple[SourceFile | None, Meaning]]:
    """Yield what a name means in a test's classes, its module, each conftest and their plugins."""
    holder = file.enclosing(offset)
    while holder:
        if holder.is_type:
            yield None, engine.member(engine.own_instance(holder), name, file, Role.ANY)
        holder = file.facts.parent_of(holder)
    paths = (join(folder, "conftest.py") for folder in folders_above(dirname(file.path)))
    modules = [file, *(engine.file(path) for path in paths if path in engine.index)]
    for module in modules:
        yield module, engine.bound_in(module, 0, name)
    for plugin in (each for module in modules for each in _plugins(engine, module)):
        yield plugin, engine.bound_in(plugin, 0, name)


def _plugins(engine: Queries, module: SourceFile) -> Iterator[SourceFile]:
    for symbol in module.facts.symbols_named("pytest_plugins"):
        if value := module.facts.bindings[symbol.number].value:
            listed = module.facts.expression_at(value, "list", "tuple")
            for span in listed.operands if listed else (value,):
                if path := engine.modules(module).path_of(module.span(*span)[1:-1]):
                    yield engine.file(path)


def _may_be_replaced(file: SourceFile, offset: int, fixture: Symbol, usual: Meaning) -> bool:
    """A shared fixture gets what the test at hand sees, which may be nearer than what it sees."""
    asker, folder = file.enclosing(offset), dirname(file.path)
    if asker is None or asker == fixture or not fixture_name(file, asker):
        return False
    is_shared = basename(file.path) == "conftest.py" and folder in folders_above(fixture.path)
    is_below = is_shared and (fixture.path != file.path or fixture.parent >= 0)
    return is_below and all(len(dirname(each.path)) <= len(folder) for each in usual.symbols)
