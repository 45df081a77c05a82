"""Which methods a use may reach, where Ruby does not say what it means."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property

from nib_indexer.languages.ruby import REBINDERS
from nib_indexer.languages.ruby.methods import MethodLookUp, is_writable
from nib_indexer.languages.ruby.variables import method_around
from nib_indexer.model.facts import Symbol, link_key
from nib_indexer.model.skeleton import Span
from nib_indexer.model.source import SourceFile, Use
from nib_indexer.resolve.syntax.values import Instance, options_of


class Guesses(MethodLookUp):
    def other_spellings(self, symbol: Symbol) -> Iterable[str]:
        if symbol.kind == "method":
            if symbol.name == "initialize":
                yield "new"
            if symbol.name[-1] == "=" and symbol.name[:-1].isidentifier():
                yield symbol.name[:-1]
            if len(self.index.definitions(symbol.name)) > 1:
                yield "super"

    def can_label(self, file: SourceFile, label: Span, symbol: Symbol) -> bool:
        return symbol.name.endswith("=") or is_writable(symbol)

    def can_reach(self, file: SourceFile, use: Use, symbol: Symbol) -> bool:
        if use.is_label or use.name[0] == "@" or use.name[0].isupper():
            return True
        if use.name == "new" and symbol.name == "initialize":
            # Only a variable may hold just any class.
            named = use.receiver and file.name_at(use.receiver.receiver)
            if use.kind != "call" or (named and file.span(*named)[0].isupper()):
                return False
        elif use.name == "super":
            around = method_around(file, use.offset)
            if around is None or around.name != symbol.name or around == symbol:
                return False
        elif use.receiver:
            is_written = assignment(file, use.receiver.receiver, use.span)
            takes_value = symbol.name.endswith("=")
            if (
                is_written != "updated"
                and takes_value != bool(is_written)
                and not is_writable(symbol)
            ):
                return False
        elif use.kind == "call" and symbol.name.endswith("="):
            return False
        meaning = self.engine.meaning(file, use.span)
        if meaning.receiver:
            is_made = use.name == "new" and symbol.name == "initialize"
            return is_made or any(
                self.may_receive(each, symbol, file) for each in options_of(meaning.receiver)
            )
        owner = self.engine.owner(symbol) if use.kind == "call" and not use.receiver else None
        if owner and owner.kind == "class" and not self.engine.enclosing_type(file, use.offset):
            return self._may_be_self(owner, file)
        return True

    def dispatches(self, base: Symbol, override: Symbol) -> bool:
        return True

    def _may_be_self(self, owner: Symbol, file: SourceFile) -> bool:
        """Whether code outside of any class may run on an instance: a view, or a block of a DSL."""
        if not file.path.endswith((".rb", ".rake")):
            return not self.is_model(Instance(owner), file)
        lineage = self.engine.lineage(Instance(owner), file)
        names = [each.type.name.encode() for each in lineage if isinstance(each, Instance)]
        return any(name in text for text in self._rebinding_texts for name in names)

    @cached_property
    def _rebinding_texts(self) -> list[bytes]:
        """The files that run some block on a `self` of their choice."""
        found = (self.index.files_with_key(link_key("calls", each)) for each in REBINDERS)
        return [self.index.data(path) for path in set().union(*found)]


def assignment(file: SourceFile, receiver: Span, name: Span) -> str:
    marked = file.facts.expression_at((receiver[0], name[1]), "written", "updated")
    return marked.operator if marked else ""
