"""The ancestors of a type, with the type arguments that each gets."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator

from nib_indexer.model.facts import Symbol
from nib_indexer.model.skeleton import BindingKind, ScopeKind, Span
from nib_indexer.model.source import SourceFile
from nib_indexer.resolve.syntax.memo import memoised
from nib_indexer.resolve.syntax.part import Part
from nib_indexer.resolve.syntax.queries import Inferred
from nib_indexer.resolve.syntax.values import (
    SELF,
    Class,
    Foreign,
    Instance,
    Intersection,
    Local,
    Record,
    Super,
    TypeVariable,
    Value,
    substitute,
)


class Inheritance(Part):
    @memoised(())
    def type_parameters(self, symbol: Symbol) -> tuple[TypeVariable, ...]:
        file = self.file(symbol.path)
        facts = file.facts
        own = facts.scope_at(symbol.name_start)
        outer = facts.scopes[own].parent
        homes = (
            (own, outer) if outer > 0 and facts.scopes[outer].kind == ScopeKind.GENERIC else (own,)
        )
        written = tuple(
            TypeVariable(name, Local(file.path, number, name))
            for number in facts.bindings_in(facts.scopes[homes[-1]].start, symbol.body)
            if facts.bindings[number].kind == BindingKind.TYPE_PARAMETER
            if facts.bindings[number].scope in homes
            for name in [facts.bound_name(number)]
        )
        return written or self.rules(file).implicit_type_parameters(symbol)

    def own_instance(self, owner: Symbol) -> Instance:
        whole = self.modules(self.file(owner.path)).declarations(owner)[0]
        return Instance(whole, self.type_parameters(owner))

    def written_bases(self, owner: Symbol) -> Iterator[tuple[SourceFile, Span]]:
        for part in self.modules(self.file(owner.path)).declarations(owner):
            file = self.file(part.path)
            yield from ((file, span) for span in file.base_spans(part))
        for path in self.modules(self.file(owner.path)).files_extending(owner):
            file = self.file(path)
            for base in file.facts.bases:
                scope = file.facts.scopes[base.scope]
                if scope.owner and scope.symbol < 0 and file.last_name(scope.owner) == owner.name:
                    extended = self.type_of_scope(file, scope)
                    if isinstance(extended, Instance) and extended.type == owner:
                        yield file, base.span

    def supertypes(self, instance: Instance) -> tuple[Value, ...]:
        mapping = self._arguments_of(instance)
        return tuple(substitute(each, mapping) for each in self._bases(instance.type))

    @memoised((None,))
    def _bases(self, owner: Symbol) -> tuple[Value, ...]:
        found = []
        for file, span in self.written_bases(owner):
            # A base that is added from outside is written in the type parameters of that place.
            inferred: Inferred = {}
            scope = file.facts.scopes[file.facts.scope_at(span[0])]
            self.unify(self.type_of_scope(file, scope), self.own_instance(owner), inferred, file)
            found.append(substitute(self.rules(file).base(file, span), inferred))
        others = (each for each in found if _type_of(each) != owner)
        return *others, *self.rules(self.file(owner.path)).implicit_bases(owner)

    @memoised((None,))
    def lineage(self, value: Value, asker: SourceFile) -> tuple[Value, ...]:
        match value:
            case Instance(owner):
                own, mapping = self._ancestors(owner), self._arguments_of(value)
                ancestors: list[Value] = [value]
                for each in own:
                    actual = substitute(each, mapping)
                    ancestors += (
                        self.lineage(actual, asker) if isinstance(each, TypeVariable) else [actual]
                    )
                return tuple(ancestors)
            case Foreign(name, arguments) if known := self.library(asker).types.get(name):
                mapping = dict.fromkeys(known.parameters)
                mapping.update(zip(known.parameters, arguments, strict=False))
                bases = (substitute(each, mapping) for each in known.bases)
                return value, *_distinct(a for base in bases for a in self.lineage(base, asker))
            case TypeVariable():
                return self.lineage(self.bound_of(value), asker)
            case Intersection(parts):
                return _distinct(each for part in parts for each in self.lineage(part, asker))
        return (value,)

    def upcast(self, value: Value, wanted: Value, asker: SourceFile) -> Value:
        key = _type_of(wanted)
        if key == _type_of(value):
            return value
        return next((each for each in self.lineage(value, asker) if _type_of(each) == key), None)

    @memoised({})
    def substitution(self, receiver: Value, member: Symbol) -> Inferred:
        instance = receiver.instance if isinstance(receiver, Class | Super) else receiver
        file, owner = self.file(member.path), self.owner(member)
        if isinstance(instance, Record):
            return dict(instance.substitution)
        inferred: Inferred = {TypeVariable(SELF, owner): instance} if owner else {}
        if ancestor := owner and self.upcast(instance, Instance(owner), file):
            assert isinstance(ancestor, Instance)
            is_static = isinstance(receiver, Class) and not ancestor.arguments
            inferred |= {} if is_static else self._arguments_of(ancestor)
        # `impl<T> List<T>` and each part of a partial type have type parameters of their own.
        written = self.enclosing_type(file, member.name_start)
        self.unify(written, ancestor or instance, inferred, file)
        return inferred

    def ancestry(self, owner: Symbol) -> list[Symbol]:
        """Return a type and those of its ancestors that are ours."""
        return [owner, *(e.type for e in self._ancestors(owner) if isinstance(e, Instance))]

    @memoised((None,))
    def _ancestors(self, owner: Symbol) -> tuple[Value, ...]:
        file = self.file(owner.path)
        return _distinct(self.rules(file).ancestors(self.own_instance(owner), file))

    def _arguments_of(self, instance: Instance) -> Inferred:
        variables = self.type_parameters(instance.type)
        return dict.fromkeys(variables) | dict(zip(variables, instance.arguments, strict=False))


def _type_of(value: Value) -> Hashable:
    """Return what an instance has in common with those that have other type arguments."""
    if isinstance(value, Instance):
        return value.type
    return value.name if isinstance(value, Foreign) else value


def _distinct(ancestors: Iterable[Value]) -> tuple[Value, ...]:
    """Keep the last of repeats, so that a shared base comes after all of its subtypes."""
    last = {_type_of(each): each for each in reversed(list(ancestors))}
    return tuple(reversed(last.values()))
