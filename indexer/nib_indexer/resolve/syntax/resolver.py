"""The syntax resolver: the engine's meanings as verdicts, and the questions about symbols."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from weakref import finalize

from nib_indexer.model.facts import CALLABLE_KINDS, TYPE_KINDS, Import, Symbol
from nib_indexer.model.ids import SymbolId
from nib_indexer.model.index import Index
from nib_indexer.model.skeleton import BindingKind, ScopeKind
from nib_indexer.model.source import SourceFile, Use
from nib_indexer.model.verdict import Doubt, Grade, Link, Reason, Target, Verdict
from nib_indexer.resolve.syntax import hierarchy
from nib_indexer.resolve.syntax.engine import Engine
from nib_indexer.resolve.syntax.guesses import could_mean, ranked_guesses
from nib_indexer.resolve.syntax.meaning import Definition, Meaning, Role
from nib_indexer.resolve.syntax.queries import Queries
from nib_indexer.resolve.syntax.values import (
    Class,
    External,
    Instance,
    Local,
    Module,
    Super,
    Value,
    options_of,
)


class SyntaxResolver:
    """Bound to one view of the files, and used by one thread."""

    def __init__(self, index: Index) -> None:
        self._index = index
        self._engine = Engine(index)
        # Its parts refer to each other, so its files would wait for a full garbage collection.
        # Nothing in the engine may refer back to this resolver, or neither would ever be freed.
        finalize(self, self._engine.forget)

    @property
    def queries(self) -> Queries:
        """For those who follow values further than a verdict does."""
        return self._engine

    # Uses

    def resolve(self, file: SourceFile, uses: Sequence[Use], deadline: float) -> list[Verdict]:
        self._engine.make_room()
        late = Verdict(Grade.GUESS, reason=Reason(Doubt.OUT_OF_TIME))
        return [late if self._index.out_of_time else self._verdict(file, use) for use in uses]

    def guesses(self, file: SourceFile, use: Use, verdict: Verdict) -> tuple[Target, ...]:
        """Return what a use that is not settled may mean, likeliest first."""
        ranked = ranked_guesses(self._engine, file, use, verdict.receiver)
        if verdict.grade is not Grade.GUESS:
            ranked = [each for each in ranked if self.may_mean(file, use, verdict, each)]
        return tuple(dict.fromkeys((*verdict.targets, *self._targets(ranked))))

    def may_mean(
        self, file: SourceFile, use: Use, verdict: Verdict, symbol: Symbol
    ) -> Reason | None:
        """Say why a use may reach a symbol that its verdict does not name; None if it cannot."""
        engine = self._engine
        if verdict.grade is Grade.GUESS:
            reason = verdict.reason
        elif use.is_label:
            reason = engine.label_meaning(file, use.span).reason
        else:
            reason = self._dispatch(file, use, verdict, symbol)
        is_spelled = use.name == symbol.name or use.name in self._by_rule(symbol)
        return reason if reason and is_spelled and could_mean(engine, file, use, symbol) else None

    def injections(self, file: SourceFile, symbol: Symbol) -> Iterable[tuple[int, Reason | None]]:
        """Yield the bytes at which a file asks for a symbol, as a test does for a fixture."""
        return self._engine.rules(file).injections(file, symbol)

    # Symbols

    def identity(self, symbol: Symbol) -> SymbolId:
        return self._engine.memo.shared(self._engine.identity, symbol)

    def spellings(self, symbol: Symbol) -> list[str]:
        """Return the names under which a symbol is used: its own first, then such as aliases."""
        file = self._engine.file(symbol.path)
        names = [symbol.name, *self._by_rule(symbol)]
        if self.is_constructor(symbol) and (owner := self.owner(symbol)):
            names += self.spellings(owner)
        elif symbol.kind != "field" and (symbol.kind != "method" or "static" in symbol.modifiers):
            names += self._engine.modules(file).aliases(symbol)
        return list(dict.fromkeys(names))

    def is_local(self, symbol: Symbol) -> bool:
        """Whether no other file can name a symbol."""
        facts = self._index.facts(symbol.path)
        binding = facts.bindings[symbol.number]
        is_nested = facts.scopes[binding.scope].kind in (ScopeKind.FUNCTION, ScopeKind.BLOCK)
        return is_nested and binding.kind == BindingKind.SYMBOL and symbol.kind != "method"

    def is_in_unnamed_scope(self, symbol: Symbol) -> bool:
        """As a member of an anonymous class is, or of the body of an enum's constant."""
        return self._engine.home_of(symbol) is not None

    def are_unrelated(self, namesakes: Sequence[Symbol]) -> bool:
        """A field and a method may share a name, and yet have no use in common."""
        members = [e for e in namesakes if e.kind in ("field", "method") and not e.is_attribute]
        if len(members) > 1 and len({self.identity(each).overload_set for each in members}) > 1:
            return True
        rules = (self._engine.rules_of(self._index.language_of(each.path)) for each in namesakes)
        sorts = {each.kind in CALLABLE_KINDS for each in namesakes if not each.is_type}
        return len(sorts) > 1 and all(each.methods_apart for each in rules)

    def is_constructor(self, symbol: Symbol) -> bool:
        names = self._engine.rules_of(self._index.language_of(symbol.path)).constructor_names
        return symbol.kind == "method" and symbol.name in (names or [symbol.owner_name])

    def owner(self, member: Symbol) -> Symbol | None:
        """Return the type of which a symbol is a member, wherever that is declared."""
        return self._engine.owner(member)

    # Types

    def bases(self, owner: Symbol) -> Iterator[Link]:
        """Yield the direct bases that are ours."""
        return hierarchy.bases(self._engine, owner)

    def foreign_bases(self, owner: Symbol) -> list[str]:
        """Return the names of the bases, near or far, that are external or not known."""
        return list(dict.fromkeys(hierarchy.foreign_bases(self._engine, owner)))

    def subtypes(self, owner: Symbol) -> Iterator[Link]:
        """Yield the direct subtypes."""
        return hierarchy.subtypes(self._engine, owner)

    def overrides(self, member: Symbol) -> Iterator[Link]:
        """Yield the members of subtypes, near or far, that replace a member."""
        return hierarchy.overrides(self._engine, member)

    def overridden(self, member: Symbol) -> Iterator[Link]:
        """Yield the members of bases that a member replaces, nearest first."""
        return hierarchy.overridden(self._engine, member)

    # Modules

    def files_reached(self, file: SourceFile, each: Import) -> tuple[str, ...]:
        """Return the file that an import names, and the one that defines what it brings in."""
        return self._engine.modules(file).files_reached(file, each)

    def import_words(self, file: SourceFile) -> set[str]:
        """Return words of which every import that reaches a file has one (see `Import.words`)."""
        return self._engine.modules(file).import_words(file)

    def module_path(self, dotted: str) -> str | None:
        """Return the file of a module, or of a class that is one, by its full name."""

        def in_use() -> list[str]:
            languages = set(map(self._index.language_of, self._index.paths))
            return sorted({each.modules for each in languages if each})

        systems = map(self._engine.module_system, self._index.cached("module systems", in_use))
        return next(filter(None, (each.path_of(dotted) for each in systems)), None)

    def exported(self, system: str, package: str, names: Sequence[str]) -> list[Symbol]:
        """Return what code reaches by importing a package, and then taking each name in turn."""
        engine = self._engine
        found = engine.module_system(system).entry(package)
        module = engine.value_of_meaning(found)
        if not (isinstance(module, Module) and module.path):
            return []
        asker = engine.file(module.path)
        for name in names:
            found = engine.member(engine.value_of_meaning(found), name, asker, Role.IMPORT)
        return found.symbols if found.is_proven or found.is_exhaustive else []

    def _verdict(self, file: SourceFile, use: Use) -> Verdict:
        language = file.language
        if not (language and language.resolves) and use.kind != "definition":
            return Verdict(
                Grade.GUESS, reason=Reason(Doubt.BY_NAME, language.name if language else "")
            )
        if use.receiver:
            self._engine.work_up_to(file, use.receiver.receiver)
        meaning = self._engine.meaning(file, use.span)
        receiver = next(self._types_of(meaning.receiver, file), None)
        if meaning.is_proven and isinstance(outside := meaning.definitions[0], External):
            return Verdict(Grade.EXTERNAL, package=outside.name.strip("."), receiver=receiver)
        may_be_outside = any(isinstance(each, External) for each in meaning.definitions)
        grade = Grade.ONE_OF if meaning.is_exhaustive and not may_be_outside else Grade.GUESS
        return Verdict(
            Grade.PROVEN if meaning.is_proven else grade,
            self._targets(meaning.definitions),
            None if meaning.is_proven else meaning.reason or Reason(Doubt.UNBOUND_NAME, use.name),
            receiver=receiver,
            constructors=self._constructors(file, use, meaning),
        )

    def _constructors(self, file: SourceFile, use: Use, meaning: Meaning) -> tuple[Symbol, ...]:
        call, engine = file.facts.call_of(use.end), self._engine
        if call is None or not any(each.kind in TYPE_KINDS for each in meaning.symbols):
            return ()
        every = engine.constructors(engine.as_type(meaning._replace(reason=None), file), file)
        chosen = {
            self.identity(s) for s in map(engine.symbol_of, engine.applicable(file, call)) if s
        }
        is_choice = chosen and engine.rules(file).overloads == "best"
        return tuple(
            each for each in every.symbols if not is_choice or self.identity(each) in chosen
        )

    def _dispatch(
        self, file: SourceFile, use: Use, verdict: Verdict, symbol: Symbol
    ) -> Reason | None:
        """A use of a member of a base type or an interface may reach that of a subtype."""
        engine = self._engine
        if verdict.receiver is None or (owner := engine.owner(symbol)) is None:
            return None
        rules, receiver = engine.rules(file), engine.meaning(file, use.span).receiver
        for base in self._types_of(receiver, file):
            if base == owner or isinstance(receiver, Super) or not rules.dispatches(base, symbol):
                continue
            is_subtype = base in engine.ancestry(owner) or rules.satisfies(owner, base)
            replaced = (
                hierarchy.if_same_shape(engine, Link(e), symbol, owner) for e in verdict.symbols
            )
            if is_subtype and (not verdict.symbols or any(map(any, replaced))):
                return Reason(Doubt.DISPATCH, base.name)
        return None

    def _by_rule(self, symbol: Symbol) -> Iterable[str]:
        return self._engine.rules(self._engine.file(symbol.path)).other_spellings(symbol)

    def _types_of(self, receiver: Value, asker: SourceFile) -> Iterator[Symbol]:
        """Yield the nearest type of ours that each option of a receiver has."""
        for option in options_of(receiver):
            instance = option.instance if isinstance(option, Class | Super) else option
            lineage = self._engine.lineage(instance, asker) if instance else ()
            yield from [each.type for each in lineage if isinstance(each, Instance)][:1]

    def _targets(self, definitions: Iterable[Definition]) -> tuple[Target, ...]:
        expanded = (each for found in definitions for each in (self._body_of(found), found))
        engine = self._engine
        targets = (engine.memo.shared(_target, engine, each) for each in dict.fromkeys(expanded))
        return tuple(filter(None, targets))

    def _body_of(self, found: Definition) -> Definition:
        """A module may be declared in one file and have another as its body."""
        if isinstance(found, Symbol) and found.kind == "module" and found.is_declaration:
            return self._engine.modules(self._engine.file(found.path)).module_of(found) or found
        return found


def _target(engine: Engine, definition: Definition) -> Target | None:
    if isinstance(definition, Module) and definition.path:
        return Target(definition.path, 1, definition.name, "file")
    if not isinstance(definition, Symbol | Local):
        return None
    file = engine.file(definition.path)
    binding = file.facts.bindings[definition.number]
    line = file.line_of(binding.offset)
    if isinstance(definition, Symbol):
        return Target(file.path, line, definition.name, definition.kind, definition)
    is_parameter = binding.is_parameter or binding.kind == BindingKind.TYPE_PARAMETER
    return Target(file.path, line, definition.name, "parameter" if is_parameter else "local")
