"""Text on its way in from the user, and out to a terminal."""

import os
import re
import sys

import click

from nib_indexer import decode

_TERMINAL_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def text_of(argument: str, name: str) -> str:
    """Return an argument's text; `-` stands for standard input."""
    return decoded(sys.stdin.buffer.read() if argument == "-" else os.fsencode(argument), name)


def decoded(raw: bytes, name: str) -> str:
    text = decode(raw, name).decode().strip()
    if not text:
        raise click.BadParameter("it is empty.", param_hint=name)
    return text


def harmless(text: str) -> str:
    """Keep what a model or a repository wrote from steering the terminal."""
    return _TERMINAL_CONTROLS.sub("", text)
