"""Mangled source files and tool arguments: does anything crash or hang?"""

from __future__ import annotations

import random
from typing import Any

from nib_harness.stress.arena import Arena, Tally
from nib_harness.stress.calls import Call, mixed_calls
from nib_harness.surfaces.stdio import StdioClient

_SPLINTERS = (
    *(b"(", b"}", b'"""', b"/*", b"\\", b"\r", b"\x0c", b"\0", b"\xff\xfe", b"\xf0\x9f\x98\x80"),
    *(b"(" * 5000, b"a." * 5000, b"\nclass A(A): a = a.a\n", b"\nfrom . import *\n", b"x" * 70_000),
)
_ODD_TEXTS = (
    *("", " ", ".", "..", "/", "::", ":0", ":9-1", ":99999999999999999999", "*", "**/*", "(", "\\"),
    *("\0", "\n", "\U0001f600", "(a+)+$", "(.*)*x", 'a:* OR "', "--help", "e", "self", "a." * 2000),
    "x" * 200_000,
)
_ODD_NUMBERS = (0, -1, 1, 2, 1000, 2**31, 2**64, -(2**64))
_MISTYPED: tuple[Any, ...] = (None, True, 1.5, "1", [], [[]], [None], {}, {"": [""]})


def mutate_files(arena: Arena, count: int) -> Tally:
    """Mangle a file, ask about it, and put it back."""
    tally = Tally()
    with arena.serve() as client:
        for _ in range(count):
            calls = mixed_calls(arena)
            path = arena.root / dict(calls)["outline"]["path"]
            original = path.read_bytes()
            path.write_bytes(mangled(original, arena.rng))
            for tool, arguments in calls:
                reply = tally.ask(client, tool, arguments)
                if tool == "outline" and reply.is_error and "the parser" in reply.text:
                    tally.faults.append(reply.text)
            path.write_bytes(original)
            tally.tries += 1
    return tally


def mutate_arguments(arena: Arena, count: int) -> Tally:
    """Call every published tool in turn, with one or two arguments spoiled."""
    tally = Tally()
    with arena.serve() as client:
        tools = client.list_tools()
        for number in range(count):
            tally.ask(client, *_spoiled_call(arena, tools[number % len(tools)]))
            tally.tries += 1
        _check_health(arena, client, tally)
    return tally


def _check_health(arena: Arena, client: StdioClient, tally: Tally) -> None:
    name = arena.queries["find_symbol"][0].expected
    if (reply := tally.ask(client, "find_symbol", {"name": name})).is_error:
        tally.faults.append(f"afterwards, a sound call failed: {reply.text[:200]}")


def mangled(data: bytes, rng: random.Random) -> bytes:
    for _ in range(rng.randint(1, 4)):
        start, end = sorted(rng.randint(0, len(data)) for _ in range(2))
        data = rng.choice(
            [
                data[:start],
                data[:start] + data[end:],
                data[:end] + data[start:],
                data[:start] + rng.randbytes(8) + data[start:],
                data[:start] + rng.choice(_SPLINTERS) + data[start:],
                data[:start] + rng.choice(_SPLINTERS) + data[start:],
                data[:start] + data[start:end].replace(b"\n", b" ") + data[end:],
            ]
        )
    return data


def _spoiled_call(arena: Arena, tool: dict[str, Any]) -> Call:
    sound, rng = dict(mixed_calls(arena)), arena.rng
    known = {key: value for arguments in sound.values() for key, value in arguments.items()}
    properties = tool["inputSchema"].get("properties", {})
    required = tool["inputSchema"].get("required", ())
    arguments = sound.get(tool["name"]) or {key: known.get(key, known["name"]) for key in required}
    for key in rng.sample(sorted(properties), min(rng.randint(1, 2), len(properties))):
        base = arguments.get(key, known["path"])
        arguments[key] = _spoiled(properties[key].get("type"), base, rng)
    return tool["name"], arguments


def _spoiled(kind: str | None, sound: Any, rng: random.Random) -> Any:
    if rng.random() < 0.1:
        return rng.choice(_MISTYPED)
    match kind:
        case "integer":
            return rng.choice(_ODD_NUMBERS)
        case "boolean":
            return rng.random() < 0.5
        case "array":
            item = sound[0] if isinstance(sound, list) else sound
            return [_spoiled(rng.choice(["string"] * 4 + ["integer"]), item, rng)] * rng.randint(
                1, 3
            )
        case "object":
            return {str(sound): [f"{rng.choice(['line', 'class'])}: {rng.choice(_ODD_TEXTS)}"]}
    text, odd = str(sound), rng.choice(_ODD_TEXTS)
    cut = rng.randint(0, len(text))
    return rng.choice([odd, text + odd, text[:cut], text[:cut] + odd + text[cut:]])
