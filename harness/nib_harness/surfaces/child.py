"""A child process that exchanges one JSON object per line."""

from __future__ import annotations

import json
import queue
import subprocess
import threading
import time
from collections import deque
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

from nib_indexer.base.errors import NibError

GRACE_SECONDS = 5
STDERR_LINES_KEPT = 12


class JsonLinesChild:
    """Every wait has a deadline, and every failure quotes what the child last wrote to stderr."""

    def __init__(
        self,
        command: Sequence[str],
        label: str,
        cwd: Path | None = None,
        env: Mapping[str, str] | None = None,
    ) -> None:
        self.label = label
        pipe = subprocess.PIPE
        try:
            self.process = subprocess.Popen(
                command, stdin=pipe, stdout=pipe, stderr=pipe, cwd=cwd, env=env
            )
        except OSError as error:
            raise NibError(f"Cannot start {label}: {error}. Check its command.") from error
        assert self.process.stdin is not None
        self._stdin = self.process.stdin
        self._messages: queue.SimpleQueue[dict[str, Any] | None] = queue.SimpleQueue()
        self._stderr: deque[bytes] = deque(maxlen=STDERR_LINES_KEPT)
        threading.Thread(target=self._read, args=(self.process.stdout,), daemon=True).start()
        self._draining = threading.Thread(
            target=self._drain, args=(self.process.stderr,), daemon=True
        )
        self._draining.start()

    def send(self, message: Mapping[str, Any]) -> None:
        try:
            self._stdin.write(json.dumps(message).encode() + b"\n")
            self._stdin.flush()
        except (OSError, ValueError):
            raise self._stopped() from None

    def receive(self, deadline: float) -> dict[str, Any]:
        """Return the next message, if it comes before `deadline` on the monotonic clock."""
        try:
            message = self._messages.get(timeout=max(deadline - time.monotonic(), 0))
        except queue.Empty:
            raise self._failure("did not answer in time") from None
        if message is None:
            self._messages.put(None)
            raise self._stopped()
        return message

    def close(self) -> None:
        """Close the child's stdin, which asks it to exit, and kill it if it stays."""
        with suppress(OSError):
            self._stdin.close()
        try:
            self.process.wait(GRACE_SECONDS)
        except subprocess.TimeoutExpired:
            self.process.kill()
            self.process.wait()

    def _read(self, stream: IO[bytes]) -> None:
        with stream:
            for line in stream:
                # Some programs print a banner among their messages.
                with suppress(ValueError):
                    if isinstance(message := json.loads(line), dict):
                        self._messages.put(message)
        self._messages.put(None)

    def _drain(self, stream: IO[bytes]) -> None:
        with stream:
            for line in stream:
                self._stderr.append(line)

    def _stopped(self) -> NibError:
        self.close()
        self._draining.join(GRACE_SECONDS)
        return self._failure(f"stopped with status {self.process.returncode}")

    def _failure(self, what: str) -> NibError:
        said = b"".join(self._stderr.copy()).decode(errors="replace").strip()
        return NibError(f"{self.label} {what}." + (f" Its last output:\n{said}" if said else ""))
