"""Several jobs at once, in a way that Ctrl-C can stop."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future
from queue import SimpleQueue
from threading import Thread
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


def as_finished(
    workers: Sequence[Callable[[Item], Result]], items: Iterable[Item]
) -> Iterator[Result]:
    """Give each item to a worker. Each is taken only when one is idle, so `items` can stop early.

    An executor would wait at exit for trials that have minutes to go. These threads end with the
    process, and whatever they started ends with them.
    """
    if len(workers) == 1:
        yield from map(workers[0], items)
        return
    idle = list(workers)
    finished: SimpleQueue[tuple[Callable[[Item], Result], Future[Result]]] = SimpleQueue()

    def work(worker: Callable[[Item], Result], item: Item) -> None:
        outcome: Future[Result] = Future()
        try:
            outcome.set_result(worker(item))
        except BaseException as error:
            outcome.set_exception(error)
        finished.put((worker, outcome))

    def wait() -> Result:
        worker, outcome = finished.get()
        idle.append(worker)
        return outcome.result()

    for item in items:
        Thread(target=work, args=(idle.pop(), item), daemon=True).start()
        if not idle:
            yield wait()
    while len(idle) < len(workers):
        yield wait()
