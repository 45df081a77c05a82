"""Memoised recursion over a graph that may have cycles."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from functools import wraps
from typing import Any, TypeVar, cast

MAX_DEPTH = 90
MAX_STEPS = 10_000
"""For one question. Generated code can hold chains of any length and tangles of any size."""

T = TypeVar("T")
Method = TypeVar("Method", bound=Callable[..., Any])

_MISSING = object()


class Memo:
    def __init__(self) -> None:
        self.answers: dict[Hashable, Any] = {}
        self._open: dict[Hashable, int] = {}
        self._leans_on = MAX_DEPTH
        self._steps = 0

    def shared(self, compute: Callable[..., T], *arguments: Hashable) -> T:
        """Remember a result that is made of many questions, each with an allowance of its own."""
        if (key := (compute, arguments)) not in self.answers:
            self.answers[key] = compute(*arguments)
        result: T = self.answers[key]
        return result

    def compute(self, key: tuple[Any, tuple[Any, ...]], fallback: Any, in_cycle: Any) -> Any:
        depth = len(self._open)
        self._steps = self._steps + 1 if depth else 0
        if key in self._open:
            self._leans_on = min(self._leans_on, self._open[key])
            return in_cycle
        if depth >= MAX_DEPTH or self._steps > MAX_STEPS:
            self._leans_on = 0
            return fallback
        outer, self._leans_on = self._leans_on, MAX_DEPTH
        self._open[key] = depth
        try:
            result = key[0](*key[1])
        except RecursionError:
            if depth:
                raise
            result = fallback
        finally:
            del self._open[key]
        # An answer that leaned on the fallback of a question still open holds only inside it.
        if self._leans_on >= depth:
            self.answers[key] = result
        self._leans_on = min(self._leans_on, outer)
        return result


def memoised(fallback: object, *, in_cycle: object = _MISSING) -> Callable[[Method], Method]:
    """Route a method through its owner's memo. Its arguments are positional and hashable.

    A question that costs too much gets `fallback` as its answer, as does one that depends on
    itself unless `in_cycle` is given.
    """
    circular = fallback if in_cycle is _MISSING else in_cycle

    def decorate(method: Method) -> Method:
        @wraps(method)
        def wrapper(*arguments: Any) -> Any:
            key, memo = (method, arguments), arguments[0].memo
            known = memo.answers.get(key, _MISSING)
            return memo.compute(key, fallback, circular) if known is _MISSING else known

        return cast("Method", wrapper)

    return decorate
