"""The freshness barrier: a call passes it only when every earlier write has been noticed."""

from __future__ import annotations

from collections.abc import Callable, Collection
from typing import TYPE_CHECKING

from nib_indexer.base.errors import NibError
from nib_indexer.workspace.update.chore import Chore
from nib_indexer.workspace.update.tracker import State, Tracker

if TYPE_CHECKING:
    from nib_indexer.store.location import IndexLocation

_CLOSE_SECONDS = 2.0


class Barrier:
    def __init__(self, location: IndexLocation) -> None:
        self._distrusted: set[str] = set()
        self._chore = Chore("nib-tracker", self._refresh)
        self.tracker = Tracker(location, watch=True, checkpoint=self._chore.check_open)
        self._chore.ask()

    def cross(
        self, deadline: float, checkpoint: Callable[[], None], distrusted: Collection[str] = ()
    ) -> tuple[State, bool]:
        """Return the latest state, and whether it became fresh before the deadline."""
        chore, tracker = self._chore, self.tracker
        with chore.turn:
            # Waiting out the refresh under way first often shows that no other is needed.
            is_fresh = chore.wait(chore.asked, deadline, checkpoint)
            if chore.is_busy or chore.failure or distrusted or not tracker.is_current():
                self._distrusted.update(distrusted)
                is_fresh = chore.wait(chore.ask(), deadline, checkpoint)
            if is_fresh and chore.failure is not None:
                raise NibError(chore.failure)
            return tracker.state, is_fresh

    def close(self) -> None:
        if self._chore.close(_CLOSE_SECONDS):
            self.tracker.close()

    def _refresh(self) -> None:
        with self._chore.turn:
            distrusted, self._distrusted = self._distrusted, set()
        self.tracker.refresh(distrusted)
