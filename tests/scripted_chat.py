"""A chat completions endpoint on loopback that answers from a script, in order."""

import json
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass(frozen=True)
class Raw:
    """A response that is sent as it is. With `hang`, it comes only when the endpoint closes."""

    status: int
    body: object = ""
    headers: dict = field(default_factory=dict)
    hang: bool = False


def calls(*invocations, text=None):
    """An assistant message that calls tools, each given as a name and its arguments."""
    made = [
        {
            "id": f"call_{number}",
            "type": "function",
            "function": {"name": name, "arguments": a if isinstance(a, str) else json.dumps(a)},
        }
        for number, (name, a) in enumerate(invocations)
    ]
    return {"role": "assistant", "content": text, "tool_calls": made}


def fenced(*lines):
    return "\n".join(["```", *lines, "```"])


class ScriptedChat(ThreadingHTTPServer):
    """A turn is a text, a message from `calls`, or a `Raw` response."""

    def __init__(self, turns, path="/v1/chat/completions"):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.path = path
        self.turns = list(turns)
        self.requests = []
        self.keys = []
        self.closing = threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def last_message(self, request):
        return self.requests[request]["messages"][-1]["content"]

    def next_response(self):
        turn = self.turns.pop(0) if self.turns else Raw(400, "The script has ended.")
        if isinstance(turn, Raw):
            return turn
        message = {"role": "assistant", "content": turn} if isinstance(turn, str) else turn
        usage = {"prompt_tokens": 100, "completion_tokens": 10}
        return Raw(200, {"choices": [{"message": message}], "usage": usage})


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        assert self.path == self.server.path
        self.server.requests.append(
            json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        )
        self.server.keys.append(self.headers["Authorization"])
        response = self.server.next_response()
        if response.hang:
            self.server.closing.wait()
            return
        body = (
            response.body if isinstance(response.body, str) else json.dumps(response.body)
        ).encode()
        self.send_response(response.status)
        headers = {"Content-Type": "application/json", "Content-Length": len(body)}
        for name, value in (headers | response.headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        """`requests` is the log."""
