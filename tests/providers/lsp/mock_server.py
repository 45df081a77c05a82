"""A language server that misbehaves to order. Its first argument is a JSON object of quirks.

It looks for `def <name>` in the file `answers.py`, so that a test decides what is right.
"""

import json
import os
import re
import subprocess
import sys
import threading
import time
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

QUIRKS = json.loads(sys.argv[1])
ENCODING = QUIRKS.get("encoding", "utf-16")
CODEC, WIDTH = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}[
    ENCODING
]
LOG = Path(QUIRKS["log"])
WANTED_SETTINGS = {"items": [{"section": "a.b"}]}

opened = {}
loaded = threading.Event()
writing = threading.Lock()


def send(**message):
    body = json.dumps({"jsonrpc": "2.0", **message}).encode()
    with writing:
        sys.stdout.buffer.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        sys.stdout.buffer.flush()


def receive():
    while header := sys.stdin.buffer.readline():
        length = int(header.split(b":")[1])
        while sys.stdin.buffer.readline().strip():
            pass
        yield json.loads(sys.stdin.buffer.read(length))


def record(**entry):
    with LOG.open("a") as log:
        log.write(json.dumps(entry) + "\n")


def progress(kind, title="Loading"):
    send(method="$/progress", params={"token": "load", "value": {"kind": kind, "title": title}})


def finish_loading():
    loaded.set()
    progress("end")


def location(uri, line, start, end):
    ends = {"start": {"line": line, "character": start}, "end": {"line": line, "character": end}}
    return {"uri": uri, "range": ends}


def define(params):
    if "place" in QUIRKS:
        return location(*QUIRKS["place"], 4, 8)
    uri, position = params["textDocument"]["uri"], params["position"]
    line = opened[uri].split("\n")[position["line"]]
    name = re.match(r"\w*", line.encode(CODEC)[position["character"] * WIDTH :].decode(CODEC))[0]
    target = f"{uri.rpartition('/')[0]}/answers.py"
    text = opened.get(target) or Path(url2pathname(urlsplit(target).path)).read_text()
    for number, line in enumerate(text.split("\n")):
        if name and f"def {name}(" in line:
            start = len(line[: line.index(f"def {name}(") + 4].encode(CODEC)) // WIDTH
            return [location(target, number, start, start + len(name))]
    return None


def answer(number, params):
    if QUIRKS.get("crashes", 0) >= LOG.read_text().count('"started"'):
        sys.exit("error: out of cheese")
    if QUIRKS.get("interrupts", 0) >= LOG.read_text().count("textDocument/definition"):
        send(id=number, error={"code": -32801, "message": "content modified"})
    elif "error" in QUIRKS:
        send(id=number, error={"code": -32603, "message": QUIRKS["error"]})
    elif "result" in QUIRKS:
        send(id=number, result=QUIRKS["result"])
    elif not QUIRKS.get("ignores_requests"):
        is_ready = loaded.is_set() or QUIRKS.get("answers_early")
        send(id=number, result=define(params) if is_ready else None)


def main():
    sleeper = [sys.executable, "-S", "-c", "import time; time.sleep(600)"]
    child = subprocess.Popen(sleeper).pid if QUIRKS.get("has_child") else None
    record(method="started", pid=os.getpid(), child=child, cwd=os.getcwd(), env=dict(os.environ))
    sys.stderr.write("chatter\n" * QUIRKS.get("chatter", 0))
    if QUIRKS.get("is_deaf"):
        time.sleep(600)
    for message in receive():
        record(**message)
        method, params = message.get("method"), message.get("params")
        if method == "initialize":
            agreed = {"positionEncoding": ENCODING} if "encoding" in QUIRKS else {}
            if "complains" in QUIRKS:
                progress("begin", QUIRKS["complains"])
            if "loads_for" in QUIRKS:
                progress("begin")
                threading.Timer(QUIRKS["loads_for"], finish_loading).start()
            else:
                loaded.set()
            send(id=message["id"], result={"capabilities": agreed})
            if QUIRKS.get("then_deaf"):
                time.sleep(600)
        elif method == "textDocument/didOpen":
            opened[params["textDocument"]["uri"]] = params["textDocument"]["text"]
        elif method == "textDocument/didClose":
            del opened[params["textDocument"]["uri"]]
        elif method == "textDocument/definition":
            # Each side numbers its own requests, from where it likes.
            for number in range(3):
                send(id=number, method="workspace/configuration", params=WANTED_SETTINGS)
            answer(message["id"], params)
    if QUIRKS.get("has_child"):
        time.sleep(600)  # Like the servers that take no notice of a closed pipe.


if __name__ == "__main__":
    main()
