"""`python tap.py LOG COMMAND...` runs an MCP server, and logs each reply as a line of JSON.

It is the only witness where an agent prints no events. It imports nothing of mcp-nib's, so a copy
runs in any container.
"""

from __future__ import annotations

import contextlib
import json
import subprocess
import sys
import threading
from collections.abc import Callable
from typing import IO, Any


def main(log: IO[str], command: list[str]) -> int:
    tools: dict[str, str] = {}

    def note_request(message: dict[str, Any]) -> None:
        if message["method"] == "tools/call":
            tools[str(message["id"])] = message["params"]["name"]

    def note_reply(message: dict[str, Any]) -> None:
        if "method" in message:  # The server's own request, whose ids are another series.
            return
        result = message.get("result", {})
        if result.get("resultType") == "input_required":  # The client will repeat this call.
            return
        entry = {
            "tool": tools.pop(str(message["id"]), None),
            "chars": sum(len(part.get("text", "")) for part in result.get("content", ())),
            "failed": "error" in message or bool(result.get("isError")),
        }
        print(json.dumps(entry), file=log, flush=True)

    server = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    assert server.stdin is not None
    assert server.stdout is not None
    # A daemon thread that is left waiting on sys.stdin would hold its lock at exit.
    with open(sys.stdin.fileno(), "rb", buffering=0, closefd=False) as client:
        requests = (client, server.stdin, note_request)
        threading.Thread(target=_relay, args=requests, daemon=True).start()
        _relay(server.stdout, sys.stdout.buffer, note_reply)
        return server.wait()


def _relay(source: IO[bytes], sink: IO[bytes], note: Callable[[dict[str, Any]], None]) -> None:
    with contextlib.suppress(OSError, ValueError), sink:
        for line in source:
            with contextlib.suppress(AttributeError, KeyError, TypeError, ValueError):
                note(json.loads(line))
            sink.write(line)
            sink.flush()


if __name__ == "__main__":
    with open(sys.argv[1], "a", encoding="utf-8") as file:
        sys.exit(main(file, sys.argv[2:]))
