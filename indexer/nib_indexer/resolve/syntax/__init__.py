"""Verdicts from the facts alone."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from nib_indexer.model.facts import TYPE_KINDS, BindingKind, Import, ScopeKind, Symbol
from nib_indexer.model.ids import SymbolId
from nib_indexer.model.source import SourceFile, Use
from nib_indexer.model.verdict import Doubt, Grade, Link, Reason, Target, Verdict
from nib_indexer.resolve.syntax import guesses, hierarchy, references, results
from nib_indexer.resolve.syntax.arity import constructors_called, parameter_types
from nib_indexer.resolve.syntax.graph import Graph
from nib_indexer.resolve.syntax.model import Meaning

if TYPE_CHECKING:
    from nib_indexer.workspace.snapshot import Snapshot

__all__ = ["Graph", "SyntaxResolver"]


class SyntaxResolver:
    """Bound to one snapshot, and used by one thread."""

    def __init__(self, index: Snapshot) -> None:
        self._graph = Graph(index)
        self._engine = self._graph._resolver

    # Uses

    def resolve(self, file: SourceFile, uses: Sequence[Use], deadline: float) -> list[Verdict]:
        self._engine.make_room()
        return [self._verdict(file, use) for use in uses]

    def guesses(self, file: SourceFile, use: Use, verdict: Verdict) -> tuple[Target, ...]:
        """Return what a use that is not settled may mean, likeliest first."""
        return tuple(Target(*each) for each in self._graph.definition(file, use).targets)

    def may_mean(
        self, file: SourceFile, use: Use, verdict: Verdict, symbol: Symbol
    ) -> Reason | None:
        """Say why a use may reach a symbol that its verdict does not name; None if it cannot."""
        if use.name != symbol.name or not guesses.could_mean(self._engine, file, use, symbol):
            return None
        receiver = verdict.receiver
        if receiver and references._may_dispatch_to(
            self._engine, Meaning(receiver=receiver), symbol
        ):
            return Reason(Doubt.DISPATCH, receiver.name)
        return verdict.reason if verdict.grade is Grade.GUESS else None

    # Symbols

    def identity(self, symbol: Symbol) -> SymbolId:
        is_callable = symbol.kind in ("function", "method")
        suffix = "#" if symbol.kind in TYPE_KINDS else "()." if is_callable else "."
        overloads = is_callable and self._engine.semantics(symbol.path).overloads
        overload = ",".join(parameter_types(self._engine, symbol)) if overloads else ""
        package = "" if guesses.family_of(symbol.path) == "c" else symbol.path
        return SymbolId(package, symbol.qualified + suffix, overload)

    def spellings(self, symbol: Symbol) -> list[str]:
        """Return the names under which a symbol is used: its own first, then such as aliases."""
        owner = self.owner(symbol) if self.is_constructor(symbol) else None
        of_owner = references.names_of(self._engine, owner) if owner else []
        return list(dict.fromkeys([*references.names_of(self._engine, symbol), *of_owner]))

    def is_local(self, symbol: Symbol) -> bool:
        """Whether no other file can name a symbol."""
        facts = self._engine.file(symbol.path).facts
        binding = facts.bindings[symbol.number]
        is_nested = facts.scopes[binding.scope].kind in (ScopeKind.FUNCTION, ScopeKind.BLOCK)
        return is_nested and binding.kind == BindingKind.SYMBOL

    def is_constructor(self, symbol: Symbol) -> bool:
        names = "__init__", "__new__", "constructor", "initialize", "__construct"
        return symbol.kind == "method" and symbol.name in (
            *names,
            *symbol.qualified.split(".")[-2:-1],
        )

    def owner(self, member: Symbol) -> Symbol | None:
        """Return the type of which a symbol is a member, wherever that is declared."""
        return self._engine.members.owner_of(member)

    # Types

    def bases(self, owner: Symbol) -> Iterator[Link]:
        """Yield the direct bases that are ours."""
        return map(_link, hierarchy.bases(self._engine, owner))

    def foreign_bases(self, owner: Symbol) -> list[str]:
        """Return the names of the bases, near or far, that are external or not known."""
        members = self._engine.members
        return [
            file.span(base.start, base.end)
            for ancestor in members.lineage(owner)
            if isinstance(ancestor, Symbol)
            for file, base in members.written_bases(ancestor)
            if not isinstance(members.base_at(file, base), Symbol)
        ]

    def subtypes(self, owner: Symbol) -> Iterator[Link]:
        """Yield the direct subtypes."""
        return map(_link, hierarchy.subtypes(self._engine, owner))

    def overrides(self, member: Symbol) -> Iterator[Link]:
        """Yield the members of subtypes, near or far, that replace a member."""
        return map(_link, hierarchy.overrides(self._engine, member))

    def overridden(self, member: Symbol) -> Iterator[Link]:
        """Yield the members of bases that a member replaces, nearest first."""
        return map(_link, hierarchy.overridden(self._engine, member))

    # Modules

    def files_reached(self, file: SourceFile, each: Import) -> tuple[str, ...]:
        """Return the file that an import names, and the one that defines what it brings in."""
        return self._engine.linker(file.path).files_reached(file, each)

    def import_words(self, file: SourceFile) -> set[str]:
        """Return words of which every import that reaches a file has one (see `Import.words`)."""
        return self._engine.linker(file.path).import_words(file)

    def module_path(self, dotted: str) -> str | None:
        """Return the file of a module, or of a Java class, by its full name."""
        return self._graph.module_path(dotted)

    def _verdict(self, file: SourceFile, use: Use) -> Verdict:
        meaning = self._engine.meaning(file, use.offset, use.end)
        if use.kind == "definition" and not meaning:
            own = [s for s in file.facts.symbols_named(use.name) if s.name_start == use.offset]
            meaning = Meaning(tuple(own))
        targets = tuple(Target(*each) for each in self._graph._targets(meaning.definitions))
        made = constructors_called(self._engine, meaning, file, use.end)
        if use.kind == "call" and targets and (called := targets[0].symbol) and not made:
            names = self._engine.semantics(file.path).constructors
            members = (self._engine.members.of(called, name, file) for name in names)
            made = tuple(d for m in members for d in m.definitions if isinstance(d, Symbol))
        if meaning.is_external or (meaning and meaning.certain and not targets):
            return Verdict(Grade.EXTERNAL, receiver=meaning.receiver)
        if meaning and meaning.certain:
            return Verdict(Grade.PROVEN, targets, receiver=meaning.receiver, constructors=made)
        reason = Reason(Doubt.UNBOUND_NAME, use.name)
        if meaning.is_exhaustive:
            return Verdict(Grade.ONE_OF, targets, Reason(Doubt.OVERLOADED, use.name))
        if file.language and not file.language.resolves:
            reason = Reason(Doubt.BY_NAME, file.language.name)
        elif use.receiver:
            reason = Reason(Doubt.UNKNOWN_RECEIVER, file.span(*use.receiver[1:])[-40:])
        return Verdict(Grade.GUESS, targets, reason, receiver=meaning.receiver, constructors=made)


def _link(link: results.Link) -> Link:
    return Link(link.symbol, None if link.certain else Reason(Doubt.UNKNOWN_BASE, link.symbol.name))
