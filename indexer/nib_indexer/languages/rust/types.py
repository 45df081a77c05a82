"""How Rust's types behave: traits, dereferencing, variants and tuple fields."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path
from types import MappingProxyType

from nib_indexer.model.facts import Symbol, link_key
from nib_indexer.model.skeleton import BindingKind, Expression, Span
from nib_indexer.model.source import SourceFile, Use
from nib_indexer.model.verdict import Doubt
from nib_indexer.resolve.syntax.library import Protocol
from nib_indexer.resolve.syntax.meaning import ForeignMember, Meaning, Role, kind_of, meaning_of
from nib_indexer.resolve.syntax.memo import memoised
from nib_indexer.resolve.syntax.rules import TypeRules
from nib_indexer.resolve.syntax.values import (
    NEVER,
    OPAQUE,
    SELF,
    TUPLE,
    Class,
    External,
    Foreign,
    Instance,
    Signature,
    TypeVariable,
    Value,
    argument,
    intersection,
    substitute,
)

_DIVERGING_MACROS = ("panic", "unreachable", "todo", "unimplemented")
_MACRO_RESULTS = {"format": Foreign("String"), "matches": Foreign("bool")}
_UNWRAPS = re.compile(r"\{\s*match \$\w+ \{\s*(?:\w+::)*(?:Ok|Some)\((\w+)\) => \1,")
"""The tokens of a macro that does what `?` does."""
_REGROUPING = ("collect", "flatten")
_FILLING = ("push", "push_back", "insert", "extend")
_PLAIN_MODULES = re.compile(r"(std|core)\.(env|ffi|fs|net|path|process|str|time)\.")
_INFERRED_RESULTS = re.compile(
    r"(try_)?(into|get\w*|parse|collect)|downcast\w*|deserialize\w*|json|sum|product|extract|unzip"
)
"""Methods whose result may be any type that the caller asks for."""
_SAME_TYPE_METHODS = ("clone", "to_owned", "default")


class RustTypes(TypeRules):
    methods_apart = True
    infers_type_arguments = True
    sees_outer_modules = False
    self_names = ("self",)
    self_types = ("Self",)
    super_names = ()
    inferred_types = ("_",)
    iterable_type = "IntoIterator"
    protocol_methods = MappingProxyType({Protocol.ITEM: "index"})
    library_path = Path(__file__).with_name("library.txt")

    def literal(self, token: str) -> Value:
        if token.startswith(('"', 'r"', "r#")):
            return Foreign("str")
        return Foreign("usize") if token[:1].isdigit() or token in ("true", "false") else None

    def keyword(self, file: SourceFile, word: str, offset: int) -> Value:
        own = self.self_type(file, offset)
        return own and Class(own) if word == SELF else own

    def self_type(self, file: SourceFile, offset: int) -> Value:
        own = self.engine.enclosing_type(file, offset)
        is_trait = isinstance(own, Instance) and own.type.kind == "trait"
        return super().self_type(file, offset) if is_trait else own

    def role_of(self, file: SourceFile, name: Span, role: Role) -> Role:
        """A path names a function, called or not, and never a field."""
        is_path = file.data.endswith(b"::", 0, name[0])
        return Role.IMPORT if is_path and role == Role.ANY else role

    def types(self, file: SourceFile, spans: Iterable[Span]) -> tuple[Value, ...]:
        """A lifetime or a `?Sized` is no type, and says nothing of members."""
        real = (each for each in spans if not file.data.startswith((b"'", b"?"), each[0]))
        return super().types(file, real)

    def value_call(self, file: SourceFile, node: Expression) -> Value:
        callee, *given = node.operands
        if file.data.startswith(b"!", callee[1]):
            return self._macro_result(file, callee, given[0])
        return self._regrouped(file, node) or super().value_call(file, node)

    def value_range(self, file: SourceFile, node: Expression) -> Value:
        return Foreign("Iterator", (Foreign("usize"),))

    def value_plain(self, file: SourceFile, node: Expression) -> Value:
        return Foreign("char" if file.data.startswith(b"'", node.span[0]) else "bool")

    def completed(self, written: Value, value: Value, asker: SourceFile) -> Value:
        """Fill the `_` of `Vec<_>` from a value of that type, or from the items to be collected."""
        if written is None or not isinstance(written, Foreign | Instance) or all(written.arguments):
            return written or value
        if known := self.engine.upcast(value, written, asker):
            parts = known.arguments if isinstance(known, Foreign | Instance) else ()
        else:
            item = self.engine.operate(value, Protocol.ELEMENT, asker)
            is_pair = len(written.arguments) > 1 and isinstance(item, Foreign)
            parts = (argument(item, 0), argument(item, 1)) if is_pair else (item,)
        pairs = zip_longest(written.arguments, parts[: len(written.arguments)])
        return replace(written, arguments=tuple(self.completed(*each, asker) for each in pairs))

    def external_call(self, file: SourceFile, callee: Value, call: Expression) -> Value:
        """A variant is called to make its enum, and `new` makes its own type."""
        if isinstance(callee, External):
            *_, owner, name = "", *callee.name.split(".")
            is_maker = name in ("new", "default", "from", "with_capacity") and owner[:1].isupper()
            if _PLAIN_MODULES.match(callee.name) and not self.library.types.get(owner):
                return OPAQUE
            return self.foreign_type(owner, (None,)) if is_maker else None
        if callee == OPAQUE:
            is_generic = file.facts.expression_at(call.operands[0], "apply")
            return None if is_generic else super().external_call(file, callee, call)
        return callee if isinstance(callee, Instance) and callee.type.kind == "enum" else None

    def is_opaque(self, holder: Foreign, member: str) -> bool:
        return self.holds_nothing_of_ours(holder) and not _INFERRED_RESULTS.fullmatch(member)

    def initialised(self, file: SourceFile, number: int, value: Value) -> Value:
        """What `Vec::new()` holds is settled by what is put into it."""
        if not (isinstance(value, Foreign) and value.arguments == (None,)):
            return value
        binding = file.facts.bindings[number]
        name, end = file.facts.bound_name(number), file.facts.scopes[binding.scope].end
        for use in file.calls_in(binding.value_end, end):
            is_filled = (
                use.name in _FILLING and use.receiver and file.span(*use.receiver.receiver) == name
            )
            if is_filled and (call := file.facts.call_of(use.end)):
                given = self.values(file, call.operands[1:])
                if use.name == "extend":
                    given = tuple(
                        self.engine.operate(each, Protocol.ELEMENT, file) for each in given
                    )
                if given and all(given):
                    return Foreign(
                        value.name, given[-2:] if value.name == "HashMap" else given[-1:]
                    )
        return value

    def value_record(self, file: SourceFile, node: Expression) -> Value:
        variant = self._variant(file, node.operands[0])
        return self.engine.value_of_definition(variant) if variant else self.value_cast(file, node)

    def label(self, file: SourceFile, label: Span) -> Meaning:
        record = file.facts.expression_around(label[0], "record")
        variant = record and self._variant(file, record.operands[0])
        if not (record and variant and (body := self._body_of(variant))):
            return super().label(file, label)
        fields = self.engine.written_out(self.engine.file(variant.path), body)
        fields = substitute(fields, self._arguments_of(self.engine.incoming(file, record.span)))
        return self.engine.member(fields, file.span(*label), file, Role.ANY)

    def value_try(self, file: SourceFile, node: Expression) -> Value:
        whole = self.value_same(file, node)
        return whole if whole == OPAQUE else argument(whole, 0)

    def value_position(self, file: SourceFile, node: Expression) -> Value:
        whole = self.engine.value_of(file, node.operands[0])
        return self._field_at(whole, None, int(file.span(*node.operands[1])[:3]))

    def incoming_variant(self, file: SourceFile, node: Expression, position: int) -> Value:
        whole, path = self.engine.incoming(file, node.span), node.operands[0]
        if whole == OPAQUE:
            return whole
        if (name := file.last_name(path)) in ("Some", "Ok", "Err") and isinstance(whole, Foreign):
            return argument(whole, name == "Err")
        return self._field_at(whole, self._variant(file, path), position - 1) if position else None

    def bound_of(self, variable: TypeVariable, written: Value) -> Value:
        assert variable.definition is not None
        file = self.engine.file(variable.definition.path)
        scope = file.facts.scopes[file.facts.bindings[variable.definition.number].scope]
        bounds: list[Value] = [written] if written else []
        for use in file.uses_in(scope.start, scope.body if scope.body > scope.start else scope.end):
            for node, _ in file.facts.expressions_of(use.span) if use.name == variable.name else ():
                bounds += self.types(file, node.operands[1:]) if node.operator == "where" else ()
        return intersection(bounds)

    def base(self, file: SourceFile, span: Span) -> Value:
        """The associated type of an `impl Iterator` or `impl Deref` is as its argument."""
        base = super().base(file, span)
        if isinstance(base, Foreign) and not base.arguments:
            for name in ("Item", "Target"):
                if found := self.engine.bound_in(file, file.facts.scope_at(span[0]), name):
                    return Foreign(base.name, (self.engine.as_type(found, file),), base.origin)
        return base

    def dispatches(self, base: Symbol, override: Symbol) -> bool:
        return base.kind == "trait"

    def complete(
        self, found: Meaning, receiver: Value, name: str, asker: SourceFile, role: Role
    ) -> Meaning:
        first = found.definitions[0] if found else None
        if found.symbols or (
            isinstance(first, ForeignMember) and first.value not in (None, OPAQUE)
        ):
            return found
        if through_alias := self._under_another_name(receiver, name):
            return through_alias
        if name in _SAME_TYPE_METHODS and not isinstance(receiver, External):
            own = receiver.instance if isinstance(receiver, Class) else receiver
            return Meaning((ForeignMember(name, Signature((), own)),), receiver=receiver)
        target = self.engine.operate(receiver, Protocol.TARGET, asker)
        if target and target != receiver:
            return self.engine.member(target, name, asker, role)
        is_pointer = isinstance(receiver, Foreign) and self.library.has_member(
            receiver.name, Protocol.TARGET
        )
        if is_pointer:
            return Meaning()
        return (self._from_our_traits(receiver, name, found) if role != Role.ANY else None) or found

    def in_scope(
        self, file: SourceFile, scope: int, found: Meaning, name: str, offset: int, role: Role
    ) -> Meaning:
        """Macros have names of their own, apart from those of functions and crates."""
        is_macro = file.data.startswith((b"!(", b"![", b"!{", b"! {"), offset + len(name))
        if not found.symbols or (file.is_import(offset) and role != Role.TYPE):
            return found
        kept = tuple(each for each in found.definitions if (kind_of(each) == "macro") == is_macro)
        return found._replace(definitions=kept) if kept else Meaning()

    def member_at(
        self, file: SourceFile, receiver: Value, name: str, offset: int, role: Role
    ) -> Meaning:
        """In `Display::fmt(x, f)`, the first argument chooses among the `impl`s of the trait."""
        found = super().member_at(file, receiver, name, offset, role)
        trait = receiver.instance if isinstance(receiver, Class) else receiver
        call = file.facts.call_of(offset + len(name))
        if not (isinstance(trait, External | Foreign) and call and found.is_external):
            return found
        if isinstance(receiver, Foreign):
            return found
        written = trait.origin if isinstance(trait, Foreign) and trait.origin else trait.name
        last = written.rpartition(".")[2]
        if not self._is_implemented(last):
            return self._with_conversions(file, call, last, name, found)
        first = next(iter(self.values(file, call.operands[1:2])), OPAQUE)
        own = self.engine.member(first, name, file, role)
        takes_self = any(self._takes_self(each) for each in self.index.definitions(name))
        return own if takes_self and (own.symbols or first is None) else found

    def refine(self, file: SourceFile, name: Span, found: Meaning) -> Meaning:
        """Several `impl`s may each give a type a method `from`; which one runs is up to types."""
        is_clear = sum(each.kind == "method" for each in found.symbols) < 2
        return found if is_clear else found.undecided(Doubt.OVERLOADED, file.span(*name))

    def can_reach(self, file: SourceFile, use: Use, symbol: Symbol) -> bool:
        has_form = super().can_reach(file, use, symbol)
        if not (has_form and use.receiver):
            return has_form
        if file.data.endswith(b".", 0, use.offset):
            return use.kind == "call" or symbol.kind == "field"
        # A path does not dereference, so a library's type gets members only from our traits.
        is_theirs = isinstance(self.engine.value_of(file, use.receiver.receiver), External)
        return not (is_theirs and (owner := self.engine.owner(symbol)) and owner.kind != "trait")

    def _macro_result(self, file: SourceFile, name: Span, given: Span) -> Value:
        macro = file.span(*name)
        if macro == "vec":
            return Foreign("Vec", (argument(self.engine.value_of(file, given), 0),))
        if macro in _DIVERGING_MACROS:
            return NEVER
        for own in self.engine.candidates(file, name).symbols[:1]:
            if _UNWRAPS.search(self.engine.file(own.path).span(own.head, own.end)):
                return argument(self.engine.value_of(file, given), 0)
        return _MACRO_RESULTS.get(macro)

    def _regrouped(self, file: SourceFile, call: Expression) -> Value:
        """Return the result of `collect` or `flatten`, which no signature can give."""
        generic = file.facts.expression_at(call.operands[0], "apply")
        callee, *written = generic.operands if generic else call.operands[:1]
        name = file.name_at(callee)
        member = name and file.span(*name) in _REGROUPING and file.facts.members.find(name[0])
        if not (name and member):
            return None
        source = self.engine.value_of(file, member.receiver)
        if not isinstance(source, Foreign):
            return None
        item = self.engine.operate(source, Protocol.ELEMENT, file)
        if file.span(*name) == "flatten":
            return Foreign(source.name, (self.engine.operate(item, Protocol.ELEMENT, file),))
        written += filter(
            None, (file.facts.bindings[n].type for n in file.facts.bindings_to(call.span))
        )
        wanted = next(iter(self.types(file, written[:1])), None)
        if isinstance(wanted, Foreign) and wanted.name in ("Result", "Option"):
            items = Foreign(source.name, (argument(item, 0),))
            return Foreign(wanted.name, (self.completed(argument(wanted, 0), items, file), None))
        return wanted and self.completed(wanted, source, file)

    def _is_implemented(self, trait: str) -> bool:
        return bool(self.index.files_with_key(link_key("base", trait)))

    def _takes_self(self, symbol: Symbol) -> bool:
        is_method = symbol.kind == "method" and symbol.path.endswith(".rs")
        parameters = self.engine.parameters(self.engine.function_of(symbol)) if is_method else ()
        return any(each.kind == BindingKind.RECEIVER for each in parameters[:1])

    def _with_conversions(
        self, file: SourceFile, call: Expression, foreign: str, name: str, found: Meaning
    ) -> Meaning:
        """`impl From<Cart> for String` adds to a library's type, for arguments that are ours."""
        given = self.values(file, call.operands[1:])
        if not any(isinstance(each, Instance) for each in given):
            return found
        methods = (each for each in self.index.definitions(name) if each.owner_name == foreign)
        if ours := [each for each in methods if self.engine.owner(each) is None]:
            return meaning_of(ours).undecided(Doubt.OVERLOADED, name)
        return found

    def _under_another_name(self, receiver: Value, name: str) -> Meaning:
        """An `impl` may name its type by an alias."""
        own = receiver.instance if isinstance(receiver, Class) else receiver
        if not isinstance(own, Instance):
            return Meaning()
        methods = (each for each in self.index.definitions(name) if each.kind == "method")
        found = meaning_of(each for each in methods if self.engine.owner(each) == own.type)
        return found._replace(receiver=receiver)

    def _from_our_traits(self, receiver: Value, name: str, found: Meaning) -> Meaning | None:
        """A trait of ours can give methods to an external type, or to all that meet a bound."""
        own = receiver.instance if isinstance(receiver, Class) else receiver
        own = self.foreign_type(own.name, ()) if isinstance(own, External) else own
        possible: list[Symbol] = []
        for implemented, methods in self._implementations(name):
            if (
                isinstance(own, Foreign)
                and isinstance(implemented, Foreign)
                and own.name == implemented.name
            ):
                return meaning_of(methods)._replace(receiver=receiver)
            if not isinstance(implemented, Foreign) or own == OPAQUE:
                possible += methods
        if possible and not found:
            return meaning_of(possible)
        every = meaning_of([*possible, *found.definitions])
        return every.undecided(Doubt.SEVERAL_DEFINITIONS, name) if possible else None

    @memoised(())
    def _implementations(self, name: str) -> tuple[tuple[Value, tuple[Symbol, ...]], ...]:
        """Return each type that is not ours and gets a method of this name, with that method."""
        found: list[tuple[Value, tuple[Symbol, ...]]] = []
        for method in self.index.definitions(name):
            trait = self.index.facts(method.path).parent_of(method)
            if trait is None or trait.kind != "trait":
                continue
            paths = self.index.files_with_key(link_key("base", trait.name))
            if not paths:  # A macro may implement it, for any type.
                found.append((None, (method,)))
            for path in paths:
                file = self.engine.file(path)
                for base in file.facts.bases:
                    scope = file.facts.scopes[base.scope]
                    if scope.owner and file.last_name(base.span) == trait.name:
                        implemented = self.engine.type_of(file, scope.owner)
                        written = self.engine.bound_in(file, base.scope, name).symbols
                        owner = file.span(*scope.owner)
                        is_hidden = any(_forwards(file, each, owner) for each in written)
                        if not (isinstance(implemented, Instance) or is_hidden):
                            found.append((implemented, tuple(written) or (method,)))
        return tuple(found)

    def _variant(self, file: SourceFile, path: Span) -> Symbol | None:
        name = file.name_at(path)
        symbols = self.engine.candidates(file, name).symbols if name else []
        return next((each for each in symbols if each.kind == "constant"), None)

    def _body_of(self, symbol: Symbol) -> Span | None:
        return self.index.facts(symbol.path).bindings[symbol.number].value

    def _field_at(self, whole: Value, variant: Symbol | None, position: int) -> Value:
        holder = variant or (whole.type if isinstance(whole, Instance) else None)
        if holder is None:
            return (
                argument(whole, position)
                if isinstance(whole, Foreign) and whole.name == TUPLE
                else None
            )
        body = self._body_of(holder)
        fields = body and self.engine.type_of(self.engine.file(holder.path), body)
        return substitute(argument(fields, position), self._arguments_of(whole))

    def _arguments_of(self, whole: Value) -> dict[TypeVariable, Value]:
        variables = self.engine.type_parameters(whole.type) if isinstance(whole, Instance) else ()
        return {each: argument(whole, place) for place, each in enumerate(variables)}


def _forwards(file: SourceFile, method: Symbol, owner: str) -> bool:
    """A method that only calls itself must mean one that the type has anyway, which hides it."""
    calls = list(file.calls_in(method.body, method.end))
    receivers = {file.span(*each.receiver.receiver) for each in calls if each.receiver}
    return [each.name for each in calls] == [method.name] and receivers <= {owner, "self", "Self"}
