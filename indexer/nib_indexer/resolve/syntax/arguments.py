"""Which parameter each argument of a call goes to."""

from __future__ import annotations

from collections.abc import Sequence

from nib_indexer.model.skeleton import BindingKind, Expression, Span
from nib_indexer.model.source import SourceFile
from nib_indexer.resolve.syntax.values import Parameter

Pairs = list[tuple[Span, Parameter]]

_REQUIRED = (BindingKind.PARAMETER, BindingKind.RECEIVER)


def paired(
    file: SourceFile, call: Expression, parameters: Sequence[Parameter], *, is_strict: bool
) -> Pairs | None:
    """Pair what can be paired. If strict, return None for a call that does not fit."""
    pairs: Pairs = []
    free = [each for each in parameters if each.kind != BindingKind.KEYWORDS]
    takes_keywords = len(free) < len(parameters)
    for given in call.operands[1:]:
        if file.facts.expression_at(given, "spread"):
            return pairs  # It may fill any number of them.
        if label := label_of(file, given):
            taker = next((each for each in free if each.name == label), None)
            is_taken = takes_keywords or any(not each.name for each in free)
        else:
            is_trailing = file.facts.expression_at(given, "trailing")  # A lambda after the brackets
            taker, is_taken = next(reversed(free) if is_trailing else iter(free), None), False
        if taker is None:
            if is_strict and not is_taken:
                return None
            continue
        pairs.append((given, taker))
        if taker.kind != BindingKind.REST:
            free.remove(taker)
    return None if is_strict and any(each.kind in _REQUIRED for each in free) else pairs


def value_span(file: SourceFile, given: Span) -> Span:
    """Return an argument without its label."""
    label = file.facts.labels.find(given[0])
    return (label.value_start, label.value_end) if label and label.value_end == given[1] else given


def label_of(file: SourceFile, given: Span) -> str:
    name = file.names.starting_at(given[0]) if value_span(file, given) != given else None
    return file.span(*name) if name else ""
