"""What a name means inside a module, or inside a type and the types that it inherits from."""

from __future__ import annotations

from collections.abc import Iterator

from nib_indexer.model.facts import Symbol
from nib_indexer.model.source import SourceFile
from nib_indexer.model.verdict import Doubt
from nib_indexer.resolve.syntax.library import Protocol
from nib_indexer.resolve.syntax.meaning import (
    UNKNOWN,
    ForeignMember,
    Meaning,
    Role,
    external,
    kind_of,
    meaning_of,
    merge,
)
from nib_indexer.resolve.syntax.memo import memoised
from nib_indexer.resolve.syntax.part import Part
from nib_indexer.resolve.syntax.values import (
    NULL,
    OPAQUE,
    SELF,
    TUPLE,
    Attribute,
    Class,
    External,
    Foreign,
    Instance,
    Intersection,
    Local,
    Module,
    Record,
    Super,
    TypeVariable,
    Union,
    Value,
    options_of,
    substitute,
    union,
)

_OTHER_SORT = {Role.CALLEE: {"field"}, Role.ANY: {"method"}}


class Members(Part):
    @memoised(UNKNOWN)
    def member(self, receiver: Value, name: str, asker: SourceFile, role: Role) -> Meaning:
        found = UNKNOWN
        match receiver:
            case None:
                return UNKNOWN
            case Module():
                found = self.module_system(receiver.system).member(receiver, name, asker)
                return self.fit(asker, found, role)
            case External():
                kind = External if role == Role.IMPORT else Attribute
                found = Meaning((kind(f"{receiver.name}.{name}"),))
            case Union():
                return self._of_each(receiver, name, asker, role)._replace(receiver=receiver)
            case Record(path, scope):
                found = self.bound_in(self.file(path), scope, name)._replace(receiver=receiver)
            case TypeVariable() if isinstance(bound := self.bound_of(receiver), Union):
                return self.member(bound, name, asker, role)
            case Class(Foreign() as instance):
                found = external(f"{instance.origin or instance.name}.{name}")
            case _ if receiver != NULL:
                found = self._inherited(receiver, name, asker, role)
        return self.fit(asker, self.rules(asker).complete(found, receiver, name, asker, role), role)

    def member_value(self, receiver: Value, name: str, asker: SourceFile, role: Role) -> Value:
        return self.value_of_any([self.member(e, name, asker, role) for e in options_of(receiver)])

    def value_of_any(self, found: list[Meaning]) -> Value:
        # An option that lacks the member was ruled out by some test that we do not follow.
        possible = [each for each in found if each or each.reason] or found
        return union(map(self.value_of_meaning, possible))

    @memoised(UNKNOWN)
    def own_member(self, owner: Symbol, name: str) -> Meaning:
        found = [
            _without_parameters(
                self.bound_in(file, file.facts.scope_at(part.name_start), name), file
            )
            for part in self.modules(self.file(owner.path)).declarations(owner)
            for file in [self.file(part.path)]
        ]
        detached = [
            symbol
            for path in self.modules(self.file(owner.path)).files_adding(owner, name)
            for symbol in self.file(path).facts.symbols_named(name)
            if self.owner(symbol) == owner
        ]
        return merge([*found, meaning_of(detached)]) if detached else merge(found)

    @memoised(None)
    def owner(self, member: Symbol) -> Symbol | None:
        file = self.file(member.path)
        facts = file.facts
        scope = facts.scopes[facts.scope_at(member.name_start)]
        if scope.symbol == member.number and scope.owner:
            holder = self.type_of(file, scope.owner)
        else:
            holder = self.type_of_scope(file, facts.scopes[facts.bindings[member.number].scope])
        return holder.type if isinstance(holder, Instance) else None

    @memoised(None)
    def operate(self, value: Value, protocol: Protocol, asker: SourceFile) -> Value:
        if isinstance(value, Union):
            return union(self.operate(each, protocol, asker) for each in value.options)
        if value == OPAQUE:
            return OPAQUE
        if isinstance(value, Foreign) and value.name == TUPLE:
            return union(value.arguments) if protocol in (Protocol.ITEM, Protocol.ELEMENT) else None
        lineage = self.lineage(value, asker)
        own = next((each for each in lineage if isinstance(each, Instance)), None)
        if own and (result := self.rules(asker).operate(own, protocol, asker)):
            return result
        known = (self.in_library(each, protocol, value, asker) for each in lineage)
        return next((each.value for each in known if each), None)

    def invoked(self, receiver: Value, name: str, asker: SourceFile) -> Value:
        method = self.member_value(receiver, name, asker, Role.CALLEE)
        results = [
            substitute(self.result(each), dict(each.substitution))
            for each in self.callables(method, asker)
        ]
        # Of overloads, the first is the one for a plain argument: an index, not a slice.
        return results[0] if results else None

    def _of_each(self, receiver: Union, name: str, asker: SourceFile, role: Role) -> Meaning:
        """On a value of several types, a name is a use of the member of each."""
        parts = [self.member(each, name, asker, role) for each in receiver.options]
        found = merge(parts) if parts else UNKNOWN
        if found and found.reason is None and any(not each and each.reason for each in parts):
            return found.doubted(Doubt.SEVERAL_TYPES, name)
        if receiver.is_undecided and len({tuple(e.symbols) for e in parts if e.symbols}) > 1:
            return found.undecided(Doubt.SEVERAL_TYPES, name)
        return found

    def _inherited(self, receiver: Value, name: str, asker: SourceFile, role: Role) -> Meaning:
        rules = self.rules(asker)
        instance = receiver.instance if isinstance(receiver, Class | Super) else receiver
        lineage = self.lineage(instance, asker)[isinstance(receiver, Super) :]
        declared = self._declared_in(lineage, instance, name, asker, role)
        for position, found in declared:
            if rules.inherits_overloads and role == Role.CALLEE:
                found = self._with_overloads(found, declared, instance)
            elif found.symbols and all(each.is_attribute for each in found.symbols):
                # Assigning what a base has only seems to define another.
                found = merge([found, *(each for _, each in declared if each.symbols)])
            if any(self._hides(each, found, asker) for each in lineage[:position]):
                found = found.doubted(Doubt.UNKNOWN_BASE, _name_of(instance))
            # The members of an unnamed type are in terms of its own substitution.
            is_unnamed = isinstance(lineage[position], Record)
            return found._replace(receiver=lineage[position] if is_unnamed else receiver)
        if None in lineage:
            return Meaning(receiver=receiver).doubted(Doubt.UNKNOWN_BASE, _name_of(instance))
        foreign = [e for e in lineage if isinstance(e, Foreign) and self._may_hide(e, asker)]
        if not (foreign or isinstance(instance, Foreign)):
            return Meaning(receiver=receiver)
        holder = foreign[0] if foreign else instance
        assert isinstance(holder, Foreign)
        is_opaque = rules.is_opaque(holder, name)
        member = ForeignMember(
            f"{holder.origin or holder.name}.{name}", OPAQUE if is_opaque else None
        )
        return Meaning((member,), receiver=receiver)

    def _declared_in(
        self, lineage: tuple[Value, ...], instance: Value, name: str, asker: SourceFile, role: Role
    ) -> Iterator[tuple[int, Meaning]]:
        rules = self.rules(asker)
        for position, ancestor in enumerate(lineage):
            found = UNKNOWN
            if isinstance(ancestor, Instance):
                if (
                    name == ancestor.type.name
                    and not rules.constructor_names
                    and rules.overloads == "best"
                ):
                    found = Meaning(
                        (ancestor.type,)
                    )  # Not its constructors, which bear the name too.
                else:
                    found = self.own_member(ancestor.type, name)
            elif isinstance(ancestor, Union):
                found = self.member(ancestor, name, asker, role)
            elif isinstance(ancestor, Record):
                found = self.bound_in(self.file(ancestor.path), ancestor.scope, name)
            elif known := self.in_library(ancestor, name, instance, asker):
                found = Meaning((known,))
            kinds = set(map(kind_of, found.definitions))
            if found and not (rules.methods_apart and kinds == _OTHER_SORT.get(role)):
                yield position, self.fit(asker, found, role)

    def _with_overloads(
        self, found: Meaning, further: Iterator[tuple[int, Meaning]], instance: Value
    ) -> Meaning:
        """Add the overloads that bases have, less those that are overridden."""

        def signature(method: Symbol) -> tuple[int, tuple[str, ...]]:
            return len(self.type_parameters(method)), self.shape(method, instance)

        definitions = list(found.definitions)
        for _, inherited in further:
            taken = {signature(each) for each in definitions if isinstance(each, Symbol)}
            definitions += [
                each
                for each in inherited.definitions
                if not isinstance(each, Symbol) or signature(each) not in taken
            ]
        return found.keeping(definitions)

    def in_library(
        self, ancestor: Value, name: str, receiver: Value, asker: SourceFile
    ) -> ForeignMember | None:
        library = self.library(asker)
        if not (isinstance(ancestor, Foreign) and library.has_member(ancestor.name, name)):
            return None
        variables = library.types[ancestor.name].parameters
        mapping: dict[TypeVariable, Value] = {
            TypeVariable(SELF): receiver,
            **dict.fromkeys(variables),
        }
        mapping.update(zip(variables, ancestor.arguments, strict=False))
        value = substitute(library.member(ancestor.name, name), mapping)
        return ForeignMember(f"{ancestor.origin or ancestor.name}.{name}", value)

    def _hides(self, ancestor: Value, found: Meaning, asker: SourceFile) -> bool:
        """Whether a base that comes earlier may have had a name first."""
        if isinstance(ancestor, Foreign) and self.rules(asker).foreign_bases_hide:
            return bool(found.symbols) and self._may_hide(ancestor, asker)
        return ancestor is None

    def _may_hide(self, ancestor: Value, asker: SourceFile) -> bool:
        """Whether a base may have members that we do not know of."""
        return not (
            isinstance(ancestor, Foreign) and ancestor.name in self.rules(asker).memberless_bases
        )


def _without_parameters(found: Meaning, file: SourceFile) -> Meaning:
    """Those of a primary constructor lie in the scope of their type, but are no members."""
    members = tuple(
        each
        for each in found.definitions
        if not (isinstance(each, Local) and each.path == file.path)
        or not file.facts.bindings[each.number].is_parameter
    )
    return found._replace(definitions=members)


def _name_of(instance: Value) -> str:
    if isinstance(instance, Intersection):
        return _name_of(instance.parts[0])
    if isinstance(instance, Instance):
        return instance.type.name
    return instance.name if isinstance(instance, Foreign | TypeVariable) else ""
