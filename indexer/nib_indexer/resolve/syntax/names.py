"""What the name at a place means: as a definition, an import, a member, a label or a bare name."""

from __future__ import annotations

from nib_indexer.model.facts import CALLABLE_KINDS, TYPE_KINDS, Import, Symbol
from nib_indexer.model.skeleton import CALL, CONSTRUCTION, BindingKind, Member, ScopeKind, Span
from nib_indexer.model.source import SourceFile
from nib_indexer.model.verdict import Doubt
from nib_indexer.resolve.syntax.meaning import (
    UNKNOWN,
    Definition,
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
    Class,
    External,
    Foreign,
    Function,
    Instance,
    Local,
    Record,
    Signature,
)

_SUBJECT_CHARS = 40
_NO_DEFINITIONS = (
    BindingKind.ATTRIBUTE,
    BindingKind.OUTER,
    BindingKind.EXPORT,
    BindingKind.ASSIGNED,
)


class Names(Part):
    @memoised(UNKNOWN)
    def candidates(self, file: SourceFile, name: Span) -> Meaning:
        (start, end), facts, word = name, file.facts, file.span(*name)
        if own := self._introduced_at(file, word, name):
            return own
        if file.is_import(start) and (each := file.import_at(start)):
            return self._within_import(file, each, name)
        label = facts.labels.find(start)
        if label and label.value_start != start:
            return self.label_meaning(file, name)
        role, rules = self.role_of(file, name), self.rules(file)
        if (special := rules.special_meaning(file, name)) is not None:
            return special
        is_keyword = word in (*rules.self_names, *rules.super_names, *rules.self_types)
        if is_keyword and not facts.members.has(start):
            # Where one is a name at all, it stands for a type: `Self`, or the `this` of `this(1)`.
            value = self.value_of(file, name)
            named = value.instance if isinstance(value, Class) else None
            if isinstance(named, Instance) and facts.is_called(end):
                return Meaning((named.type,))
            return external(word)
        if member := facts.members.find(start):
            return self._member_at(file, member, word, role)
        found = self.look_up(file, word, start, role)
        if not found and role == Role.TYPE and facts.is_called(end):
            # Go's `Map[int](x)` parses as a conversion to a type.
            found = self.look_up(file, word, start, Role.CALLEE) or found
        if not (found or found.reason):
            return found.doubted(Doubt.UNBOUND_NAME, word)
        return self.fit(file, found, role)

    def meaning(self, file: SourceFile, name: Span) -> Meaning:
        found = self.candidates(file, name)
        if file.facts.labels.has(name[0]) and not file.is_definition(name[0]):
            # `{ size }` is a variable and a field at once, and `{ size: 1 }` defines one of each.
            label = self.label_meaning(file, name)
            return merge([label, found]) if label.is_proven else found
        if self.rules(file).inherits_overloads and (
            inherited := self._foreign_overload(file, name, found)
        ):
            return inherited
        if len(found.definitions) < 2 or file.is_definition(name[0]):
            return found
        found = self.rules(file).refine(file, name, self._latest_first(file, found, name[0]))
        return self._chosen_overload(file, name, found)

    @memoised(UNKNOWN)
    def label_meaning(self, file: SourceFile, label: Span) -> Meaning:
        if (found := self.rules(file).label(file, label)) or found.reason:
            return found
        word, facts = file.span(*label), file.facts
        number = facts.scope_at(label[0])
        if (own := facts.scopes[number].symbol) >= 0 and facts.bindings[own].offset == label[0]:
            number = facts.scopes[number].parent  # A method of a literal has a scope of its own.
        scope = facts.scopes[number]
        holder = facts.expression_around(label[0], CALL, CONSTRUCTION, "record", "fields")
        if scope.kind == ScopeKind.OBJECT and (holder is None or holder.span[0] <= scope.start):
            expected = self.incoming(file, scope.span)
            expected = None if expected == Record(file.path, number) else expected
        elif holder is None:
            expected = None
        elif holder.operator == "record":
            expected = self.value_of(file, holder.span)
        elif holder.operator == "fields":
            expected = self.incoming(file, holder.span)
        else:
            named = (self._parameter_named(each, word) for each in self.applicable(file, holder))
            if parameters := [each for found in named for each in found]:
                return meaning_of(parameters)
            callee = self.value_of(file, holder.operands[0])
            if isinstance(callee, External):
                return external(callee.name)
            expected = callee.instance if isinstance(callee, Class) else None
        found = self.member(expected, word, file, self.role_of(file, label))
        return found or found.doubted(Doubt.UNKNOWN_CONTEXT, word)

    def import_in(self, file: SourceFile, span: Span) -> Meaning:
        each = next((e for e in file.imports if span[0] <= e.module_start < span[1]), None)
        return self.modules(file).imported(file, each._replace(name="")) if each else UNKNOWN

    def fit(self, file: SourceFile, meaning: Meaning, role: Role) -> Meaning:
        definitions = meaning.definitions
        if len(definitions) < 2 or role == Role.IMPORT:
            return meaning
        if role == Role.TYPE:
            return meaning.keeping(d for d in definitions if kind_of(d) in (*TYPE_KINDS, "module"))
        if self.rules(file).methods_apart:
            is_called = role == Role.CALLEE
            if not is_called and "field" in map(kind_of, definitions):
                return meaning.keeping(d for d in definitions if kind_of(d) == "field")
            return meaning.keeping(
                each
                for each in definitions
                if (kind_of(each) in CALLABLE_KINDS) == is_called
                or isinstance(each, External)
                or kind_of(each) == "class"
            )
        return meaning.keeping(d for d in definitions if kind_of(d) not in ("interface", "type"))

    def _member_at(self, file: SourceFile, member: Member, word: str, role: Role) -> Meaning:
        receiver = self.value_of(file, member.receiver)
        found = self.rules(file).member_at(file, receiver, word, member.start, role)
        if found or found.reason:
            return found
        head = file.name_at(member.receiver)
        cause = self.candidates(file, head).reason if head else None
        if cause and cause.doubt is Doubt.UNPLACED_IMPORT:
            return found._replace(reason=cause)
        is_known = receiver is not None and not isinstance(receiver, External)
        doubt = Doubt.NO_SUCH_MEMBER if is_known else Doubt.UNKNOWN_RECEIVER
        return found.doubted(doubt, _brief(file, member.receiver))

    def _introduced_at(self, file: SourceFile, word: str, name: Span) -> Meaning:
        """Return the meaning of a name at the very place that defines it."""
        facts = file.facts
        for number in facts.bindings_at(name[0]):
            kind = facts.bindings[number].kind
            if number < facts.symbol_count:
                if file.is_definition(name[0]):
                    return meaning_of(self.modules(file).declarations(facts.symbol(number)))
            elif kind == BindingKind.LOCAL and self.rules(file).redeclares:
                first = self.bound_in(file, facts.bindings[number].scope, word)
                return Meaning(first.definitions[:1])
            elif kind not in _NO_DEFINITIONS and facts.bound_name(number) == word:
                is_key = facts.scopes[facts.bindings[number].scope].kind == ScopeKind.OBJECT
                is_key = is_key and facts.labels.has(name[0])
                return UNKNOWN if is_key else Meaning((Local(file.path, number, word),))
        return UNKNOWN

    def _within_import(self, file: SourceFile, each: Import, name: Span) -> Meaning:
        modules = self.modules(file)
        if each.name and name[0] in (each.offset, each.alias_offset):
            return modules.imported(file, each)
        if each.module_start <= name[0] < each.module_end:
            return modules.module_up_to(file, each, name[1])
        return modules.imported(file, each)

    def _parameter_named(self, function: Function | Signature, word: str) -> list[Definition]:
        if not isinstance(function, Function):
            return []
        home = self.file(function.path)
        return [
            each
            for each in self.bound_in(home, function.scope, word).definitions
            if isinstance(each, Local) and home.facts.bindings[each.number].is_parameter
        ]

    def _chosen_overload(self, file: SourceFile, name: Span, found: Meaning) -> Meaning:
        functions = [each for each in found.symbols if each.kind in ("function", "method")]
        if self.rules(file).overloads != "best" or not functions or file.is_import(name[0]):
            return found
        if call := file.facts.call_of(name[1]):
            symbols = list(map(self.symbol_of, self.applicable(file, call)))
            chosen = {self.identity(each) if each else None for each in symbols}
            found = found.keeping(
                each
                for each in found.definitions
                if (self.identity(each) if isinstance(each, Symbol) else None) in chosen
            )
        things = {
            (d.qualified, self.shape(d, None)) if isinstance(d, Symbol) else None
            for d in found.definitions
        }
        return found if len(things) < 2 else found.undecided(Doubt.OVERLOADED, file.span(*name))

    def _foreign_overload(self, file: SourceFile, name: Span, found: Meaning) -> Meaning:
        """A call that no method of ours takes is of an overload that an external base has."""
        call = file.facts.call_of(name[1])
        if not (
            call
            and found.receiver
            and found.is_proven
            and set(map(kind_of, found.definitions)) == {"method"}
        ):
            return UNKNOWN
        forms = (self.parameters(each) for each in self.applicable(file, call))
        if any(
            self.rules(file).paired(file, call, each, is_strict=True) is not None for each in forms
        ):
            return UNKNOWN
        bases = [each for each in self.lineage(found.receiver, file) if isinstance(each, Foreign)]
        word = file.span(*name)
        if not bases and self.library(file).has_member("Object", word):
            return external(f"Object.{word}")
        return external(f"{bases[0].name}.{word}") if bases else UNKNOWN

    def _latest_first(self, file: SourceFile, found: Meaning, offset: int) -> Meaning:
        """In straight-line code, the assignment nearest above a use is the one that it sees."""
        places = {
            each: file.facts.bindings[each.number].offset
            for each in found.definitions
            if isinstance(each, Symbol | Local) and each.path == file.path
            if not (isinstance(each, Symbol) and each.is_declaration)
        }
        above = [each for each, place in places.items() if place <= offset]
        if found.receiver or not above or not self.rules(file).is_dynamic:
            return found
        latest = max(above, key=places.__getitem__)
        return found.keeping(dict.fromkeys((latest, *found.definitions)))


def _brief(file: SourceFile, span: Span) -> str:
    """Quote the end of an expression, which is what says most about its value."""
    start = max(span[0], span[1] - 4 * _SUBJECT_CHARS)
    text = "".join(file.span(start, span[1]).split()).removesuffix("->")
    return text if len(text) <= _SUBJECT_CHARS else f"…{text[-_SUBJECT_CHARS:]}"
