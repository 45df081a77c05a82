"""What a name means in Kotlin: the nearest declaration, on any receiver, that a call fits."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path

from nib_indexer.languages import family_of
from nib_indexer.languages.jvm import accessors
from nib_indexer.languages.jvm.kotlin.receivers import KotlinReceivers
from nib_indexer.model.facts import CALLABLE_KINDS, Symbol
from nib_indexer.model.skeleton import BindingKind, ScopeKind, Span
from nib_indexer.model.source import SourceFile, Use
from nib_indexer.model.verdict import Doubt
from nib_indexer.resolve.syntax.library import Protocol
from nib_indexer.resolve.syntax.meaning import (
    UNKNOWN,
    Definition,
    ForeignMember,
    Meaning,
    Role,
    external,
    merge,
)
from nib_indexer.resolve.syntax.memo import memoised
from nib_indexer.resolve.syntax.values import (
    Class,
    Function,
    Instance,
    Local,
    Module,
    Overloads,
    Value,
)


class KotlinTypes(KotlinReceivers):
    methods_apart = True
    self_names = ("this", "it")
    constructor_names = ("constructor",)
    copied_modifier = "data"
    protocol_methods = {  # noqa: RUF012
        Protocol.ITEM: "get",
        Protocol.CALLED: "invoke",
        Protocol.TARGET: "getValue",
    }
    library_path = Path(__file__).with_name("library.txt")

    # Bare names

    def special_meaning(self, file: SourceFile, name: Span) -> Meaning | None:
        """The words of the `package` line name packages."""
        for end, _, package in file.facts.namespaces:
            if (start := end - len(package.encode())) <= name[0] < end:
                return self.modules(file).at_path(file, file.span(start, name[1]))
        return None

    def in_scope(
        self, file: SourceFile, scope: int, found: Meaning, name: str, offset: int, role: Role
    ) -> Meaning:
        if role == Role.TYPE:
            # A header may name the types that are nested in its own.
            is_type = file.facts.scopes[scope].kind == ScopeKind.TYPE
            nested = self.engine.bound_in(file, scope, name) if is_type else UNKNOWN
            return _only(found, _is_type) or Meaning(tuple(e for e in nested.symbols if e.is_type))
        for level in self._levels(file, scope, found, name, offset, role):
            if fitting := self._fitting(file, level, name, offset, role):
                is_sure = fitting.reason or not self._may_be_hidden(
                    file, scope, fitting, name, offset
                )
                return fitting if is_sure else fitting.doubted(Doubt.UNKNOWN_RECEIVER, "this")
        return UNKNOWN if scope else self._undeclared(file, name, offset, role)

    def _levels(
        self, file: SourceFile, scope: int, found: Meaning, name: str, offset: int, role: Role
    ) -> Iterator[Meaning]:
        """Yield what one scope offers for a name, in the order in which one hides the next."""
        if not scope:
            yield from (_only(each, _is_plain) for each in self._top_levels(file, name))
            return
        kind = file.facts.scopes[scope].kind
        if kind in (ScopeKind.TYPE, ScopeKind.OBJECT):
            yield self._constructor_parameter(file, scope, name, offset)
        elif role == Role.CALLEE:
            yield _only(
                self.engine.bound_in(file, scope, name), lambda each: _is_before(file, each, offset)
            )
        else:
            yield _only(found, lambda each: isinstance(each, Local) or _is_type(each))
        receivers = self.receivers(file, scope, offset)
        if receivers and file.facts.bindings_of(name):
            yield self._outer_local(file, scope, name, offset, role)
        for receiver in filter(None, receivers):
            member = self.member_at(file, receiver, name, offset, role)
            if self.is_declared(member):
                yield member

    @memoised(())
    def _top_levels(self, file: SourceFile, name: str) -> tuple[Meaning, ...]:
        """What a file imports by name, what its package has, and what it imports by a star."""
        modules = self.modules(file)
        named = (modules.imported(file, e) for e in file.imports if (e.alias or e.name) == name)
        imported = (_only(each, partial(_is_on, each.receiver)) for each in named)
        starred = (modules.starred(file, each, name) for each in file.imports if each.name == "*")
        in_package = modules.visible_in(file.facts.package, name, file)
        return merge([UNKNOWN, *imported]), in_package, merge([UNKNOWN, *starred])

    def _outer_local(
        self, file: SourceFile, scope: int, name: str, offset: int, role: Role
    ) -> Meaning:
        """A local variable hides the members of all receivers, even of those further in."""
        for number, outer in file.facts.scopes_around(offset):
            if number < scope and outer.kind in (ScopeKind.FUNCTION, ScopeKind.BLOCK):
                bound = self.engine.bound_in(file, number, name).definitions
                visible = [e for e in bound if isinstance(e, Local) and _is_before(file, e, offset)]
                if found := Meaning(tuple(visible[-1:])):
                    value = self.engine.value_of_meaning(found)
                    if role != Role.CALLEE or self.engine.callables(value, file):
                        return found
        return UNKNOWN

    def _constructor_parameter(
        self, file: SourceFile, scope: int, name: str, offset: int
    ) -> Meaning:
        """It is in scope in the header and in initializers. With `val`, it is the property."""
        for number, inner in file.facts.scopes_around(offset):
            if number == scope:
                break
            is_member = inner.symbol >= 0 or file.facts.expression_at(inner.span, "accessor")
            if is_member and inner.parent == scope:
                return UNKNOWN
        return self.as_properties(self.header_parameter(file, scope, name))

    def _fitting(
        self, file: SourceFile, found: Meaning, name: str, offset: int, role: Role
    ) -> Meaning:
        """Keep what can be used as the name is: called with these arguments, or not at all."""
        if not found:
            return UNKNOWN
        if role != Role.CALLEE:
            return _only(found, lambda each: _is_readable(each, name))
        if (call := file.facts.call_of(offset + len(name.encode()))) is None:
            return found

        def is_callable(each: Definition) -> bool:
            owner = Instance(each) if isinstance(each, Symbol) and each.is_type else None
            if owner and self._companion_invoke(file, Class(owner)):
                return True
            return self.accepts(file, call, found._replace(definitions=(each,)))

        return _only(found, is_callable)

    def _may_be_hidden(
        self, file: SourceFile, scope: int, found: Meaning, name: str, offset: int
    ) -> bool:
        """Whether a receiver further in, whose type is not known, may have the name first."""
        if any(isinstance(each, Local) for each in found.definitions):
            return False
        inner = (each for number, each in self.receivers_around(file, offset) if number > scope)
        rivals = (e for e in self._namesakes(name) if not (e in found.definitions or e.is_type))
        return any(e.parent >= 0 or not _is_plain(e) for e in rivals) and None in inner

    def _undeclared(self, file: SourceFile, name: str, offset: int, role: Role) -> Meaning:
        """What is left is a library's, unless we may have missed a receiver or an overload."""
        lambdas = (s for _, s in file.facts.scopes_around(offset) if self.is_lambda(file, s))
        reachable = [e for level in self._top_levels(file, name) for e in level.symbols]
        is_known = self.library.function(name) is not None
        members = [e for e in self._namesakes(name) if e.parent >= 0 or e in reachable]
        is_blind = file.has_errors or None in (e for _, e in self.receivers_around(file, offset))
        if (
            members
            and not is_known
            and (
                reachable
                or is_blind
                or any(self.engine.incoming(file, each.span) is None for each in lambdas)
                or any(each.path == file.path for each in members)
            )
        ):
            return Meaning(tuple(reachable or members[:1])).doubted(Doubt.UNBOUND_NAME, name)
        if (
            name[:1].isupper()
            or self.modules(file).is_namespace(name)
            or name in ("java", "kotlin")
        ):
            return UNKNOWN
        return external(name) if is_known else Meaning((ForeignMember(name),))

    def _namesakes(self, name: str) -> list[Symbol]:
        return [each for each in self.index.definitions(name) if family_of(each.path) == "jvm"]

    # Members

    def member_at(
        self, file: SourceFile, receiver: Value, name: str, offset: int, role: Role
    ) -> Meaning:
        if role == Role.TYPE or receiver is None or isinstance(receiver, Module):
            return self.engine.member(receiver, name, file, role)
        span = offset, offset + len(name.encode())
        if file.facts.expression_at(span, "referenced"):  # `Cart::total` may be any member.
            unbound = receiver.instance if isinstance(receiver, Class) else receiver
            found = self._reached(file, unbound, name, offset, role)
            return found if found.symbols else self._reached(file, receiver, name, offset, role)
        found = self._reached(file, receiver, name, offset, role)
        if role == Role.CALLEE and not self.is_declared(found) and file.facts.members.has(offset):
            variable = self.engine.look_up(file, name, offset, Role.ANY)
            if self.receiver_of(self.engine.value_of_meaning(variable)):
                return variable  # `cart.block()`, with a parameter `block: Cart.() -> Unit`
        return found

    def _reached(
        self, file: SourceFile, receiver: Value, name: str, offset: int, role: Role
    ) -> Meaning:
        every = self.engine.member(receiver, name, file, role)
        found = _only(every, lambda each: _is_plain(each) and _is_on(receiver, each))
        if not found.symbols and role == Role.CALLEE:
            held = _only(self.engine.member(receiver, name, file, Role.ANY), _is_plain)
            is_named = held.symbols and held.symbols[0].name == name
            if is_named and self._invokes(file, held, offset + len(name.encode())):
                found = held
        if isinstance(receiver, Class):
            inherited = (self.engine.member(e, name, file, role) for e in self._companion(receiver))
            found = found or next(filter(None, inherited), found)
            if found or not file.facts.members.has(offset):
                return found
        return self.extended(file, found, receiver, name, offset, role)

    def _invokes(self, file: SourceFile, property_: Meaning, name_end: int) -> bool:
        """Whether a call fits the function that a property holds, with or without its receiver."""
        value, call = self.engine.value_of_meaning(property_), file.facts.call_of(name_end)
        forms = self.engine.callables(value, file)
        forms += self.functional(value, file) if self.receiver_of(value) else ()
        return any(call is None or self.takes(file, call, each) for each in forms)

    def complete(
        self, found: Meaning, receiver: Value, name: str, asker: SourceFile, role: Role
    ) -> Meaning:
        owner = receiver.instance if isinstance(receiver, Class) else None
        if isinstance(owner, Instance):
            names = self.noted_words(owner.type, "companion_name")
            if name == "Companion" or name in names:
                return Meaning((owner.type,))
        if role == Role.ANY and all(map(accessors.yields_to_getter, found.symbols)):
            found = accessors.getters_for(self.engine, receiver, name, asker) or found
        return super().complete(found, receiver, name, asker, role)

    def extensions_named(self, file: SourceFile, name: str) -> Iterable[Symbol]:
        renamed = (e for e in self._top_levels(file, name)[0].symbols if not _is_plain(e))
        return dict.fromkeys((*super().extensions_named(file, name), *renamed))

    def is_in_force(self, file: SourceFile, extension: Symbol, offset: int) -> bool:
        names = [extension.name, *(e.alias for e in file.imports if e.name == extension.name)]
        if any(extension in e.definitions for name in names for e in self._top_levels(file, name)):
            return True
        facts = self.index.facts(extension.path)
        number = facts.bindings[extension.number].scope
        home = facts.scopes[number]
        if number and extension.path == file.path and home.start <= offset < home.end:
            return True
        owner = self.engine.owner(extension)
        receivers = (
            e.instance if isinstance(e, Class) else e
            for _, e in self.receivers_around(file, offset)
        )
        return owner is not None and any(
            each and self.engine.upcast(each, Instance(owner), file) for each in receivers
        )

    def _companion_invoke(self, file: SourceFile, owner: Value) -> Meaning:
        found = self.engine.member(owner, "invoke", file, Role.CALLEE)
        return _only(found, lambda each: isinstance(each, Symbol) and "static" in each.modifiers)

    def _companion(self, owner: Class) -> tuple[Value, ...]:
        """Return the bases of the companion of a type."""
        instance = owner.instance
        return self.noted(instance.type, "companion") if isinstance(instance, Instance) else ()

    # Uses

    def read(self, file: SourceFile, name: Span, value: Value) -> Value:
        """A getter of Java's is read as a property, and an object is its one instance."""
        if isinstance(value, Class) and not file.facts.type_names.has(name[0]):
            # `Cart(1)` calls the companion's `invoke`, if no constructor takes that.
            call = file.facts.call_of(name[1])
            invoke = self._companion_invoke(file, value) if call else UNKNOWN
            made = self.engine.callables(value, file) if invoke else ()
            if call and invoke and not any(self.takes(file, call, each) for each in made):
                return self.engine.value_of_meaning(invoke)
        if isinstance(value, Function | Overloads):
            getter = self.engine.callables(value, file)[0]
            symbol = self.engine.symbol_of(getter)
            is_read = not file.facts.call_of(name[1]) and not self._is_referenced(file, name)
            if symbol and is_read and symbol.kind == "method":
                is_variable = symbol not in self.engine.candidates(file, name).definitions
                return value if is_variable else self.settled_result(getter)
        return super().read(file, name, value)

    def role_of(self, file: SourceFile, name: Span, role: Role) -> Role:
        if not self._is_referenced(file, name):
            return role
        kinds = {each.kind for each in self.index.definitions(file.span(*name))}
        return Role.CALLEE if kinds & CALLABLE_KINDS else role

    def refine(self, file: SourceFile, name: Span, found: Meaning) -> Meaning:
        return accessors.by_access(file, name, found)

    def other_spellings(self, symbol: Symbol) -> Iterable[str]:
        if symbol.name in self.constructor_names:
            return "this", "super"
        return (*accessors.method_names(symbol), *accessors.property_names(symbol))

    def can_reach(self, file: SourceFile, use: Use, symbol: Symbol) -> bool:
        if not _is_plain(symbol) and symbol.parent < 0:
            if not self.is_in_force(file, symbol, use.offset):
                return False
        elif use.receiver and symbol.parent < 0 and not symbol.is_type:
            return False
        if file.facts.type_names.has(use.offset):
            return symbol.is_type
        if self._is_referenced(file, use.span) or use.kind == "import":
            return True
        if use.name != symbol.name:
            return use.kind != "call" and symbol.kind == "method"
        if use.kind == "call" and symbol.kind not in CALLABLE_KINDS and not symbol.is_type:
            value = self.engine.value_of_definition(symbol)
            return bool(self.engine.callables(value, file))
        return use.kind == "call" or _is_readable(symbol, use.name)

    def _is_referenced(self, file: SourceFile, name: Span) -> bool:
        return file.facts.expression_at(name, "referenced") is not None


def _only(found: Meaning, is_kept: Callable[[Definition], bool]) -> Meaning:
    return found._replace(definitions=tuple(filter(is_kept, found.definitions)))


def _is_type(definition: Definition) -> bool:
    return not isinstance(definition, Symbol) or definition.is_type


def _is_readable(definition: Definition, name: str) -> bool:
    """Of functions, only Java's accessors are used with no call."""
    if not (isinstance(definition, Symbol) and definition.kind in CALLABLE_KINDS):
        return True
    return name in accessors.property_names(definition)


def _is_plain(definition: Definition) -> bool:
    return not (isinstance(definition, Symbol) and "extension" in definition.modifiers)


def _is_before(file: SourceFile, definition: Definition, offset: int) -> bool:
    """A local variable can be called only below its declaration."""
    if not isinstance(definition, Local):
        return _is_plain(definition)
    binding = file.facts.bindings[definition.number]
    return (
        binding.kind != BindingKind.TYPE_PARAMETER
        and max(binding.offset, binding.value_end) <= offset
    )


def _is_on(receiver: Value, member: Definition) -> bool:
    """A class has the members of its companion, and an instance all others."""
    if not isinstance(member, Symbol) or member.is_type or member.kind == "constant":
        return True
    if isinstance(receiver, Class) and isinstance(receiver.instance, Instance):
        return "static" in member.modifiers or "object" in receiver.instance.type.modifiers
    if receiver is None:
        return True
    return "static" not in member.modifiers
