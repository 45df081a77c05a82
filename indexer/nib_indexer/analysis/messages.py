"""Calls that a mediator completes: from the sending of a message to its handler, and back."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from nib_indexer.analysis.steps import Step
from nib_indexer.frameworks.mediators import MEDIATORS, Mediator
from nib_indexer.resolve.syntax.values import Instance

if TYPE_CHECKING:
    from nib_indexer.model.facts import Symbol
    from nib_indexer.model.source import SourceFile, Use
    from nib_indexer.resolve.syntax import SyntaxResolver
    from nib_indexer.workspace.snapshot import Snapshot


class Messages:
    def __init__(self, snapshot: Snapshot, syntax: SyntaxResolver) -> None:
        self._snapshot = snapshot
        self._queries = syntax.queries

    def handlers(self, file: SourceFile, call: Use) -> Iterator[Step]:
        """Yield the methods that receive what a call sends."""
        for mediator in _mediators(file):
            if call.name in mediator.senders and (message := self._sent(file, call)):
                for other in self._files_with(message.name, mediator.method):
                    for method in other.facts.symbols_named(mediator.method):
                        if message in self._handled_by(method, mediator):
                            yield Step(method, call_line=call.line)

    def senders(self, method: Symbol) -> Iterator[Step]:
        """Yield the calls that send what a method handles."""
        for mediator in _mediators(self._snapshot.file(method.path)):
            for message in self._handled_by(method, mediator):
                for sender in mediator.senders:
                    for file in self._files_with(message.name, sender):
                        calls = (e for e in file.uses_of(sender) if self._sent(file, e) == message)
                        yield from (Step.at(file, each) for each in calls)

    def taken_by(self, method: Symbol) -> list[Symbol]:
        """Return the types of the messages that a method handles."""
        mediators = _mediators(self._snapshot.file(method.path))
        return [message for each in mediators for message in self._handled_by(method, each)]

    def _sent(self, file: SourceFile, use: Use) -> Symbol | None:
        call = file.facts.call_of(use.end)
        values = (
            self._queries.value_of(file, each) for each in (call.operands[1:2] if call else ())
        )
        return next((each.type for each in values if isinstance(each, Instance)), None)

    def _handled_by(self, method: Symbol, mediator: Mediator) -> list[Symbol]:
        file = self._snapshot.file(method.path)
        owner = file.facts.parent_of(method) if method.name == mediator.method else None
        header = file.uses_in(method.name_start, method.body or method.end) if owner else []
        found = []
        for start, end in file.base_spans(owner) if owner else ():
            if file.last_name((start, end)) in mediator.interfaces:
                names = file.uses_in(file.dotted_name((start, end))[-1][1], end)[:1]
                # A class that handles several messages has an overload for each.
                own = (each for each in names if each.name in {use.name for use in header})
                found += [
                    e for use in own for e in self._queries.meaning(file, use.span).symbols[:1]
                ]
        return found

    def _files_with(self, *words: str) -> Iterator[SourceFile]:
        first, *others = map(self._snapshot.files_with_word, words)
        return map(self._snapshot.file, sorted(set(first).intersection(*others)))


def _mediators(file: SourceFile) -> list[Mediator]:
    return [each for each in MEDIATORS if file.language and each.language == file.language.name]
