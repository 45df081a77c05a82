"""An HTTP server on loopback that answers model requests from scripts."""

from __future__ import annotations

import json
import uuid
from collections.abc import Sequence
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import urlsplit

from nib_harness.scripted.apis import APIS, Api
from nib_harness.scripted.script import Exchange, Script, Turn

OFF_SCRIPT = Turn("The script has no turn for this request.")


class ScriptedModel(ThreadingHTTPServer):
    """Keeps no state per conversation: the tool results in a request tell which turn is next."""

    def __init__(self, scripts: Sequence[Script], port: int) -> None:
        super().__init__(("127.0.0.1", port), _Handler)
        self.scripts = scripts
        self.exchanges: list[Exchange] = []

    def answer(self, api: Api, request: dict[str, Any]) -> Turn:
        results = api.tool_results(request)
        turn = self._next_turn(api, request, len(results))
        self.exchanges.append(Exchange(api.name, request, tuple(results), turn))
        return turn

    def _next_turn(self, api: Api, request: dict[str, Any], results: int) -> Turn:
        text = json.dumps(request, ensure_ascii=False)
        fitting = (
            script.turns
            for script in self.scripts
            if script.api in (None, api.name) and all(each in text for each in script.when)
        )
        for turn in next(fitting, ()):
            if results <= 0:
                return turn
            results -= len(turn.calls)
        return OFF_SCRIPT


class _Handler(BaseHTTPRequestHandler):
    server: ScriptedModel

    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        path = urlsplit(self.path).path
        api = next((api for end, api in APIS.items() if path.endswith(end)), None)
        if api is None:
            self.send_error(HTTPStatus.NOT_FOUND)
            return
        request = json.loads(body)
        turn = self.server.answer(api, request)
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in api.events(turn, request, uuid.uuid4().hex[:16]):
            name = f"event: {event['type']}\n" if "type" in event else ""
            self.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())

    def log_message(self, format: str, *args: Any) -> None:
        """Stay quiet: `exchanges` is the log."""
