"""Work that is done on a thread of its own, so that whoever needs it can stop waiting."""

import logging
import threading
import time
from collections.abc import Callable

from nib_indexer.base.errors import NibError
from nib_indexer.workspace.update.writer import StoppedError

CLOSED = "This repository has been closed. Open it again."

_POLL_SECONDS = 0.05

_log = logging.getLogger(__name__)


class Chore:
    """A caller takes a ticket, and waits for a run that began after that. Callers share runs."""

    def __init__(self, name: str, work: Callable[[], None]) -> None:
        self.turn = threading.Condition()
        self.failure: str | None = None
        """Why the last run failed, if it did."""
        self.asked = 0
        self._served = 0
        self._is_closed = False
        self._work = work
        self._thread = threading.Thread(target=self._serve, name=name, daemon=True)
        self._thread.start()

    @property
    def is_busy(self) -> bool:
        return self._served < self.asked

    def ask(self) -> int:
        with self.turn:
            self.asked += 1
            self.turn.notify_all()
            return self.asked

    def wait(self, ticket: int, deadline: float, checkpoint: Callable[[], None]) -> bool:
        """Tell whether a ticket was served by the deadline. `checkpoint` may raise."""
        with self.turn:
            while self._served < ticket:
                checkpoint()
                if self._is_closed:
                    raise NibError(CLOSED)
                if (left := deadline - time.monotonic()) <= 0:
                    return False
                self.turn.wait(min(left, _POLL_SECONDS))
            return True

    def check_open(self) -> None:
        """For the work to call now and then."""
        if self._is_closed:
            raise StoppedError

    def close(self, patience: float) -> bool:
        """Stop, and tell whether the thread ended within so many seconds."""
        with self.turn:
            self._is_closed = True
            self.turn.notify_all()
        self._thread.join(patience)
        return not self._thread.is_alive()

    def _serve(self) -> None:
        while True:
            with self.turn:
                self.turn.wait_for(lambda: self.is_busy or self._is_closed)
                if self._is_closed:
                    return
                ticket = self.asked
            failure = self._run()
            with self.turn:
                self._served, self.failure = ticket, failure
                self.turn.notify_all()

    def _run(self) -> str | None:
        try:
            self._work()
        except NibError as error:
            return str(error)
        except StoppedError:
            return CLOSED
        except Exception as error:
            _log.exception("Updating the index failed")
            advice = "Ask again, or run `mcp-nib clean --all`."
            return f"Updating the index failed: {error!r}. {advice}"
        return None
