"""Memoised recursion over a graph that may have cycles."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from functools import wraps
from typing import Any, Concatenate, ParamSpec, Protocol, TypeVar

MAX_DEPTH = 60
MAX_STEPS = 5_000
"""For one question. Generated code can hold chains of any length and tangles of any size."""


class Memo:
    """A question that depends on itself, or costs too much, gets the fallback as its answer."""

    def __init__(self) -> None:
        self._answers: dict[Hashable, Any] = {}
        self._open: dict[Hashable, int] = {}
        self._leans_on = MAX_DEPTH
        self._steps = 0

    def clear(self) -> None:
        self._answers.clear()

    def shared(self, compute: Callable[..., T], *arguments: Hashable) -> T:
        """Remember a result that is made of many questions, each with an allowance of its own."""
        if (key := (compute, arguments)) not in self._answers:
            self._answers[key] = compute(*arguments)
        result: T = self._answers[key]
        return result

    def answer(self, key: Hashable, compute: Callable[[], T], fallback: T) -> T:
        if key in self._answers:
            known: T = self._answers[key]
            return known
        depth = len(self._open)
        self._steps = self._steps + 1 if depth else 0
        if key in self._open or depth >= MAX_DEPTH or self._steps > MAX_STEPS:
            self._leans_on = min(self._leans_on, self._open.get(key, 0))
            return fallback
        outer, self._leans_on = self._leans_on, MAX_DEPTH
        self._open[key] = depth
        try:
            result = compute()
        except RecursionError:
            if depth:
                raise
            result = fallback
        finally:
            del self._open[key]
        # An answer that leaned on the fallback of a question still open holds only inside it.
        if self._leans_on >= depth:
            self._answers[key] = result
        self._leans_on = min(self._leans_on, outer)
        return result


class HasMemo(Protocol):
    memo: Memo


T = TypeVar("T")
Owner = TypeVar("Owner", bound=HasMemo)
P = ParamSpec("P")


def memoised(
    fallback: Any,
) -> Callable[[Callable[Concatenate[Owner, P], T]], Callable[Concatenate[Owner, P], T]]:
    """Route a method through its owner's memo. Its arguments are positional and hashable."""

    def decorate(method: Callable[Concatenate[Owner, P], T]) -> Callable[Concatenate[Owner, P], T]:
        @wraps(method)
        def wrapper(self: Owner, /, *args: P.args, **kwargs: P.kwargs) -> T:
            key = method, args
            answer: T = self.memo.answer(key, lambda: method(self, *args, **kwargs), fallback)
            return answer

        return wrapper

    return decorate
