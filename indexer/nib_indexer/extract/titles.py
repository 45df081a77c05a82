"""The titles of tests that are calls, such as `it("adds up", ...)`, and so have no name."""

from __future__ import annotations

from itertools import pairwise

from tree_sitter import Node

from nib_indexer.extract.grammar import Captures

_MAX_CHARS = 120
_ESCAPES = {"\\'": "'", '\\"': '"', "\\`": "`", "\\\\": "\\"}


def title_of(captures: Captures) -> tuple[str, bool]:
    """Return a title on one line, and whether a runner is sure to know the test by that text."""
    node = captures["title" if "title" in captures else "computed"][0]
    is_string = "title" in captures or "string" in node.type
    written = "".join(map(_unescaped, _contents(node))) if is_string else _text(node)
    title = " ".join(written.split())
    if len(title) > _MAX_CHARS:
        title = f"{title[: _MAX_CHARS - 1]}…"
    is_plain = not any(_is_computed(part) for part in node.named_children)
    return title, "title" in captures and is_plain and title == written


def _contents(string: Node) -> list[str]:
    """Cut the text between the quotes at each escape sequence."""
    text = string.text or b""
    escapes = (each for each in string.named_children if each.type == "escape_sequence")
    cuts = [1, *(at - string.start_byte for each in escapes for at in each.byte_range), -1]
    return [text[a:b].decode(errors="replace") for a, b in pairwise(cuts)]


def _unescaped(piece: str) -> str:
    return _ESCAPES.get(piece, piece)


def _is_computed(part: Node) -> bool:
    if part.type == "escape_sequence":
        return _text(part) not in _ESCAPES
    return not part.type.endswith(("content", "fragment"))


def _text(node: Node) -> str:
    return (node.text or b"").decode(errors="replace")
