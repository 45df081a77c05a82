"""Bounded caches for threads to share."""

from __future__ import annotations

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Any, Generic, TypeVar

T = TypeVar("T")
V = TypeVar("V")


class Lru(Generic[V]):
    """Keeps the values used most recently, up to a total weight."""

    def __init__(self, capacity: int) -> None:
        self._room = capacity
        self._items: OrderedDict[Hashable, tuple[V, int]] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, key: Hashable) -> V | None:
        with self._lock:
            if (item := self._items.get(key)) is None:
                return None
            self._items.move_to_end(key)
            return item[0]

    def filtered(self, keeps: Callable[[V], bool]) -> Lru[V]:
        """Return a copy with only some of the values."""
        with self._lock:
            items = list(self._items.items())
            other = Lru[V](self._room + sum(weight for _, (_, weight) in items))
        for key, (value, weight) in items:
            if keeps(value):
                other.put(key, value, weight)
        return other

    def clear(self) -> None:
        with self._lock:
            self._room += sum(weight for _, weight in self._items.values())
            self._items.clear()

    def put(self, key: Hashable, value: V, weight: int = 1) -> None:
        with self._lock:
            if replaced := self._items.pop(key, None):
                self._room += replaced[1]
            self._items[key] = value, weight
            self._room -= weight
            while self._room < 0 and len(self._items) > 1:
                self._room += self._items.popitem(last=False)[1][1]


class Memos(Lru[tuple[Any]]):
    """Results of any type, None too."""

    def remember(self, key: Hashable, make: Callable[[], T]) -> T:
        if (memo := self.get(key)) is None:
            self.put(key, memo := (make(),))
        value: T = memo[0]
        return value
