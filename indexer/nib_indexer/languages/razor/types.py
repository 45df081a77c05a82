"""The names that a page has from its model, its code-behind and the components that it uses."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from nib_indexer.languages import BY_NAME
from nib_indexer.languages.csharp.types import CSharpTypes
from nib_indexer.model.facts import Symbol
from nib_indexer.model.skeleton import Span
from nib_indexer.model.source import SourceFile
from nib_indexer.model.verdict import Doubt
from nib_indexer.resolve.syntax.meaning import UNKNOWN, ForeignMember, Meaning, Role, external
from nib_indexer.resolve.syntax.values import Foreign, Instance, Value


class RazorTypes(CSharpTypes):
    def special_meaning(self, file: SourceFile, name: Span) -> Meaning | None:
        note = file.facts.expression_at(name, "of_model", "parameter", "argument", "loose")
        if note is None:
            return super().special_meaning(file, name)
        word, found = file.span(*name), UNKNOWN
        if note.operator == "of_model":
            found = self.engine.member(self._named_by(file, "model"), word, file, Role.ANY)
        elif note.operator == "parameter":
            found = self._parameter(file, note.operands[0], word)
        elif note.operator == "argument":
            taken = self.engine.value_of(file, note.operands[0])
            if taken == Foreign("string"):
                return external(word)
            found = self.engine.look_up(file, word, name[0], Role.ANY)
            found = found if taken else found.undecided(Doubt.UNKNOWN_CONTEXT, word)
        return found or found.doubted(Doubt.UNKNOWN_CONTEXT, word)

    def in_scope(
        self, file: SourceFile, scope: int, found: Meaning, name: str, offset: int, role: Role
    ) -> Meaning:
        if not (scope or found):
            if name == "Model" and (model := self._named_by(file, "model")):
                return Meaning((ForeignMember(name, model),))
            found = self._inherited(file, name, role)
        return super().in_scope(file, scope, found, name, offset, role)

    def extensions_named(self, file: SourceFile, name: str) -> Iterable[Symbol]:
        return self._extensions(name, BY_NAME["csharp"])

    def _parameter(self, file: SourceFile, tag: Span, word: str) -> Meaning:
        name = file.names.ending_at(tag[1])
        component = self.engine.candidates(file, name) if name else UNKNOWN
        if component.is_external:
            return Meaning((ForeignMember(word),))
        for each in component.symbols[:1] if component.is_proven else ():
            if each.is_type:
                return self.engine.member(Instance(each), word, file, Role.ANY)
            page = self.engine.file(each.path)
            return self.engine.bound_in(page, 0, word) or self._inherited(page, word, Role.ANY)
        return UNKNOWN

    def _inherited(self, file: SourceFile, name: str, role: Role) -> Meaning:
        found = (self.engine.member(each, name, file, role) for each in self._other_parts(file))
        return next((each for each in found if each.symbols), UNKNOWN)

    def _other_parts(self, file: SourceFile) -> Iterator[Value]:
        """Yield the class behind a component, and the base of any page."""
        component = file.language.component_of(file.path) if file.language else ""
        if component and (behind := f"{file.path}.cs") in self.index:
            named = self.index.facts(behind).symbols_named(component)
            yield from (self.engine.own_instance(each) for each in named if each.is_type)
        yield self._named_by(file, "inherits")

    def _named_by(self, file: SourceFile, directive: str) -> Value:
        written = file.facts.expression_at((0, len(file.data)), directive)
        return written and self.engine.type_of(file, written.operands[0])
