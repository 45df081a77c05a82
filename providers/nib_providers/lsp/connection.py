"""JSON-RPC with one child process, through pygls. No method here blocks past its deadline."""

from __future__ import annotations

import logging
import queue
import subprocess
import tempfile
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future, wait
from contextlib import contextmanager, suppress
from itertools import count
from types import SimpleNamespace
from typing import IO, Any, BinaryIO, cast

from lsprotocol.types import ResponseError
from pygls import io_
from pygls.exceptions import JsonRpcException
from pygls.protocol import JsonRPCProtocol, default_converter

from nib_indexer import Tether
from nib_providers.lsp.servers import ServerError

# pygls logs a traceback for whatever a server gets wrong; we report failures ourselves.
logging.getLogger("pygls").setLevel(logging.CRITICAL)

Handler = Callable[[str, Any], Any]
"""Takes the method and parameters of what a server sends, and returns the result for a request."""

_ASK_AGAIN = {-32800, -32801, -32802}  # request cancelled, content modified, server cancelled
# Made once: making one edits lsprotocol's own tables, so two threads cannot do so together.
_CONVERTER = default_converter()  # type: ignore[no-untyped-call]


class Interrupted(ServerError):
    """The server dropped a request because its state moved on."""


class Refused(ServerError):
    """The server had an error for one request, which says nothing about the others."""


class _PlainProtocol(JsonRPCProtocol):
    """Keeps messages as plain JSON, since lsprotocol's types reject what real servers send."""

    def __init__(self, handler: Handler) -> None:
        super().__init__(cast(Any, self), _CONVERTER)
        self._handler = handler

    def structure_message(self, data: dict[str, Any]) -> Any:
        if "jsonrpc" not in data:
            return data
        if "method" in data:
            return SimpleNamespace(**{"params": None, **data})
        if error := data.get("error"):
            failure = ResponseError(code=error.get("code", 0), message=str(error.get("message")))
            return SimpleNamespace(jsonrpc=data["jsonrpc"], id=data["id"], error=failure)
        return SimpleNamespace(jsonrpc=data["jsonrpc"], id=data["id"], result=data.get("result"))

    def _get_handler(self, feature_name: str) -> Any:
        return lambda params: self._handler(feature_name, params)

    def _report_server_error(self, error: Exception, source: object) -> None:
        logging.getLogger(__name__).debug("Unusable message from a language server: %s", error)


class _Outbox:
    """Writes from a thread of its own, so that a server that stops reading blocks no call."""

    def __init__(self, pipe: IO[bytes]) -> None:
        self._queue: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        _in_background(lambda: self._deliver(pipe))

    def write(self, data: bytes) -> None:
        self._queue.put(data)

    def close(self) -> None:
        self._queue.put(None)

    def _deliver(self, pipe: IO[bytes]) -> None:
        with suppress(OSError), pipe:
            for data in iter(self._queue.get, None):
                pipe.write(data)
                pipe.flush()


class Connection:
    def __init__(self, command: Sequence[str], env: Mapping[str, str], handler: Handler) -> None:
        # Its working and temporary folder: nothing is found in, or left in, the repository.
        self._scratch = tempfile.TemporaryDirectory(prefix="mcp-nib-", ignore_cleanup_errors=True)
        self._tether = Tether()
        try:
            self._process = subprocess.Popen(
                command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                cwd=self._scratch.name,
                env={**env, "TMPDIR": self._scratch.name, "PWD": self._scratch.name},
                process_group=self._tether.group,
            )
        except (OSError, ValueError) as error:
            self._tether.close()
            self._scratch.cleanup()
            raise ServerError(f"could not be started ({error})") from error
        self._tether.hold(self._process.pid)
        # pygls keeps both sides' requests in one table, so our ids must not be the server's.
        self._ids = map("nib-{}".format, count())
        self._ended: Future[None] = Future()
        self._last_words: deque[bytes] = deque(maxlen=20)
        self._outbox = _Outbox(cast(BinaryIO, self._process.stdin))
        self._protocol = _PlainProtocol(handler)
        self._protocol.set_writer(self._outbox)
        self._drainer = _in_background(self._drain)
        _in_background(self._listen)

    @property
    def is_open(self) -> bool:
        return not self._ended.done()

    def notify(self, method: str, params: Any) -> None:
        self._protocol.notify(method, params)

    def send(self, method: str, params: Any) -> Future[Any]:
        return self._protocol.send_request(method, params, msg_id=next(self._ids))

    @contextmanager
    def requests(self, method: str, each: Iterable[Any]) -> Iterator[list[Future[Any]]]:
        """Send requests all at once. Those not answered by the end of the block are withdrawn."""
        named = ((next(self._ids), params) for params in each)
        replies = {name: self._protocol.send_request(method, p, msg_id=name) for name, p in named}
        try:
            yield list(replies.values())
        finally:
            for name, reply in replies.items():
                if reply.cancel():
                    self.notify("$/cancelRequest", {"id": name})

    def result(self, reply: Future[Any], deadline: float) -> Any:
        """Wait for a future. Raises `TimeoutError` at the deadline, or else `ServerError`."""
        wait((reply, self._ended), max(deadline - time.monotonic(), 0), "FIRST_COMPLETED")
        if not reply.done() and not self.is_open:
            raise ServerError(f"stopped{self._cause()}")
        try:
            return reply.result(0)
        except JsonRpcException as error:
            kind = Interrupted if error.code in _ASK_AGAIN else Refused
            raise kind(f"reported an error ({_brief(error.message)})") from error

    def close(self) -> None:
        """Kill the server and its children. It holds nothing that is worth a polite shutdown."""
        self._outbox.close()
        self._tether.close()
        self._process.kill()  # In case it left the group.
        self._process.wait()
        self._scratch.cleanup()

    def _listen(self) -> None:
        with cast(BinaryIO, self._process.stdout) as stdout:
            try:
                io_.run(threading.Event(), stdout, self._protocol)
            finally:
                self._drainer.join(0.2)
                self._ended.set_result(None)

    def _drain(self) -> None:
        """A server blocks once its stderr is full, and the end of it explains a crash."""
        with cast(BinaryIO, self._process.stderr) as stderr:
            self._last_words.extend(iter(lambda: stderr.readline(1000), b""))

    def _cause(self) -> str:
        lines = [line.decode(errors="replace") for line in self._last_words.copy() if line.strip()]
        errors = [line for line in lines if "error" in line.lower()]
        return f" ({_brief(errors[0] if errors else lines[-1])})" if lines else ""


def _brief(message: str) -> str:
    return " ".join(message.split())[:160]


def _in_background(work: Callable[[], None]) -> threading.Thread:
    thread = threading.Thread(target=work, name="language-server", daemon=True)
    thread.start()
    return thread
