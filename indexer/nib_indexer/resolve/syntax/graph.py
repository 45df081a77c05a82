"""The questions that span files."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from functools import cached_property
from typing import TYPE_CHECKING
from weakref import finalize

from nib_indexer.languages import is_test_path
from nib_indexer.model.facts import BindingKind, Import, Symbol, link_key
from nib_indexer.model.source import SourceFile, Use
from nib_indexer.resolve.syntax import hierarchy
from nib_indexer.resolve.syntax.arity import constructors_called
from nib_indexer.resolve.syntax.guesses import family_of, ranked_guesses
from nib_indexer.resolve.syntax.model import Definition, Local, Meaning, Module
from nib_indexer.resolve.syntax.references import find_references
from nib_indexer.resolve.syntax.resolver import Resolver
from nib_indexer.resolve.syntax.results import Link, Reference, Resolution, Target

if TYPE_CHECKING:
    from nib_indexer.workspace.snapshot import Snapshot

_MAX_CALLEE_CANDIDATES = 12
"""A call such as `x.get()`, which could mean dozens of methods, says nothing about any of them."""


class Graph:
    """Made for one call and used by one thread; what it works out dies with it."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._resolver = self._new_resolver(lenient=False)

    @classmethod
    def of(cls, snapshot: Snapshot) -> Graph:
        return cls(snapshot)

    def definition(self, file: SourceFile, use: Use) -> Resolution:
        """Return where a use is defined, past import aliases and re-exports."""
        span = use.offset, use.end
        meaning = self._resolver.meaning(file, *span)
        if meaning and meaning.certain:
            constructors = constructors_called(self._resolver, meaning, file, use.end)
            is_clear = sum(not each.is_declaration for each in constructors) <= 1
            targets = self._targets([*(constructors if is_clear else ()), *meaning.definitions])
            return Resolution(targets, certain=True, external=not targets)
        if use.kind == "definition" and not meaning:
            own = [s for s in file.facts.symbols_named(use.name) if s.name_start == use.offset]
            return Resolution(self._targets(own), certain=True)
        likely = meaning or self._lenient.meaning(file, *span)
        if meaning.is_external and not self._is_in_a_subtype(use.name, meaning):
            return Resolution((), certain=False, external=True)
        guesses = ranked_guesses(self._resolver, file, use, meaning.receiver)
        return Resolution(self._targets([*likely.definitions, *guesses]), certain=False)

    def references(self, symbol: Symbol, variants: Collection[Symbol] = ()) -> list[Reference]:
        """Return a symbol's uses: certain ones first, then source before tests.

        A use that must mean one of `variants`, such as its overloads, counts as certain.
        """
        return find_references(self._resolver, symbol, variants)

    def callees(self, symbol: Symbol) -> list[Link]:
        """Return what a symbol calls. Of each call that is not certain, the best guess."""
        file, links = self._snapshot.file(symbol.path), []
        for use in file.calls_in(symbol.start, symbol.end):
            self._snapshot.checkpoint()
            meaning = self._resolver.meaning(file, use.offset, use.end)
            if meaning or len(self._snapshot.files_defining(use.name)) <= _MAX_CALLEE_CANDIDATES:
                targets, certain, _ = self.definition(file, use)
                links += [Link(each.symbol, certain) for each in targets[:1] if each.symbol]
        return _distinct(links)

    def bases(self, symbol: Symbol) -> list[Link]:
        return _distinct(hierarchy.bases(self._resolver, symbol))

    def subclasses(self, symbol: Symbol) -> list[Link]:
        return _distinct(_by_place(hierarchy.subtypes(self._resolver, symbol)))

    def overrides(self, symbol: Symbol) -> list[Link]:
        """Return the members of subtypes that replace a member."""
        return _distinct(_by_place(hierarchy.overrides(self._resolver, symbol)))

    def overridden(self, symbol: Symbol) -> list[Link]:
        """Return the members of bases that a member replaces, nearest first."""
        return _distinct(hierarchy.overridden(self._resolver, symbol))

    def imports(self, path: str) -> list[tuple[Import, tuple[str, ...]]]:
        """Return a file's imports, each with the files of the repository that it reaches."""
        file, linker = self._snapshot.file(path), self._resolver.linker(path)
        return [(each, linker.files_reached(file, each)) for each in file.imports]

    def importers(self, path: str) -> list[tuple[str, Import]]:
        """Return the imports that reach a file, directly or through a re-export."""
        linker = self._resolver.linker(path)
        words = linker.import_words(self._snapshot.file(path))
        keys = {
            key for word in words for key in self._snapshot.files_with_key(link_key("import", word))
        }
        found = []
        for candidate in sorted(keys - {path}, key=lambda each: (is_test_path(each), each)):
            self._snapshot.checkpoint()
            if family_of(candidate) == family_of(path) and not self._snapshot.out_of_time:
                file = self._snapshot.file(candidate)
                found += [
                    (candidate, each)
                    for each in file.imports
                    if not words.isdisjoint(each.words) and path in linker.files_reached(file, each)
                ]
        return found

    def module_path(self, dotted: str) -> str | None:
        """Return the file of a Python or Rust module or of a Java class, by its full name."""
        linkers = map(self._resolver.linker_named, ("python", "rust", "java"))
        paths = (linker.path_of(dotted) for linker in linkers)
        return next(filter(None, paths), None)

    @cached_property
    def _lenient(self) -> Resolver:
        return self._new_resolver(lenient=True)

    def _new_resolver(self, *, lenient: bool) -> Resolver:
        resolver = Resolver(self._snapshot, lenient=lenient)
        # Its parts refer to each other, so its files would wait for a full garbage collection.
        finalize(self, resolver.forget)
        return resolver

    def _is_in_a_subtype(self, name: str, meaning: Meaning) -> bool:
        members = self._resolver.members
        owners = map(members.owner_of, self._snapshot.definitions(name)[:_MAX_CALLEE_CANDIDATES])
        return any(owner and meaning.receiver in members.lineage(owner) for owner in owners)

    def _targets(self, definitions: Iterable[Definition]) -> tuple[Target, ...]:
        expanded = (each for found in definitions for each in (self._body_of(found), found))
        return tuple(filter(None, map(self._target, dict.fromkeys(expanded))))

    def _body_of(self, definition: Definition) -> Definition:
        """Rust's `mod a;` only declares what the file `a.rs` defines."""
        if (
            isinstance(definition, Symbol)
            and definition.kind == "module"
            and definition.is_declaration
        ):
            return self._resolver.linker(definition.path).module_of(definition) or definition
        return definition

    def _target(self, definition: Definition) -> Target | None:
        if isinstance(definition, Module) and definition.path:
            return Target(definition.path, 1, definition.name, "file")
        if not isinstance(definition, Symbol | Local):
            return None
        file = self._resolver.file(definition.path)
        binding = file.facts.bindings[definition.number]
        line = file.line_of(binding.offset)
        if isinstance(definition, Symbol):
            return Target(file.path, line, definition.name, definition.kind, definition)
        is_parameter = binding.kind in (BindingKind.PARAMETER, BindingKind.TYPE_PARAMETER)
        return Target(file.path, line, definition.name, "parameter" if is_parameter else "local")


def _by_place(links: Iterable[Link]) -> list[Link]:
    return sorted(links, key=lambda link: (is_test_path(link.symbol.path), link.symbol))


def _distinct(links: Iterable[Link]) -> list[Link]:
    """Keep one link for each symbol, certain ones first and otherwise in order."""
    best: dict[Symbol, Link] = {}
    for link in sorted(links, key=lambda link: not link.certain):
        best.setdefault(link.symbol, link)
    return list(best.values())
