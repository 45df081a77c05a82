"""Tells overloads apart by their arguments, as far as their number can."""

from __future__ import annotations

from typing import TYPE_CHECKING

from nib_indexer.model.facts import TYPE_KINDS, Symbol
from nib_indexer.model.source import SourceFile
from nib_indexer.model.type_text import last_name
from nib_indexer.resolve.syntax.brackets import listed_after, parameter_spans
from nib_indexer.resolve.syntax.model import Meaning

if TYPE_CHECKING:
    from nib_indexer.resolve.syntax.resolver import Resolver


def choose_overload(resolver: Resolver, found: Meaning, file: SourceFile, end: int) -> Meaning:
    """Keep the functions that fit the call whose callee ends at `end`; doubt it if several do."""
    functions = [
        each
        for each in found.definitions
        if isinstance(each, Symbol) and each.kind in ("function", "method")
    ]
    if len(functions) < max(len(found.definitions), 2):
        return found
    if file.facts.callee_ends.has(end) and (given := listed_after(file, end)) is not None:
        fitting = [each for each in functions if _accepts(resolver, each, len(given), functions)]
        functions = fitting or functions
    bodies = [each for each in functions if not each.is_declaration]
    shapes = {parameter_types(resolver, each) for each in functions if each.is_declaration}
    owners = {each.qualified.split(".")[-2:][0] for each in functions}
    is_one = len(bodies) <= 1 and len(shapes) <= 1 and len(owners) == 1
    return found.narrowed(functions, to_one=is_one)


def constructors_called(
    resolver: Resolver, found: Meaning, file: SourceFile, end: int
) -> tuple[Symbol, ...]:
    """Return the constructors that a call of a type may run, where they bear the type's name."""
    made = found.definitions[0] if found else None
    if not (
        isinstance(made, Symbol) and made.kind in TYPE_KINDS and file.facts.callee_ends.has(end)
    ):
        return ()
    if not resolver.semantics(file.path).overloads:
        return ()
    chosen = choose_overload(resolver, resolver.members.own(made, made.name), file, end)
    return tuple(each for each in chosen.definitions if isinstance(each, Symbol))


def parameters_of(resolver: Resolver, function: Symbol) -> list[str]:
    file = resolver.file(function.path)
    return [file.span(*span) for span in parameter_spans(file, function)]


def parameter_types(resolver: Resolver, function: Symbol) -> tuple[str, ...]:
    """Return the last names of the parameters' types, with `T` for every type variable."""
    names = map(last_name, parameters_of(resolver, function))
    return tuple(name if len(name) > 1 else "T" for name in names)


def _accepts(resolver: Resolver, function: Symbol, count: int, group: list[Symbol]) -> bool:
    """Whether a function can take `count` arguments. Its defaults may be on its declaration."""
    own = parameters_of(resolver, function)
    twins = (parameters_of(resolver, each) for each in group if each.is_declaration)
    defaults = max(sum("=" in p for p in each) for each in (own, *twins) if len(each) == len(own))
    if any("..." in parameter for parameter in own):
        return count >= len(own) - defaults - 1
    return len(own) - defaults <= count <= len(own)
