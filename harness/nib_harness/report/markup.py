"""HTML in which everything is text unless it was made by `tag`."""

from __future__ import annotations

from collections.abc import Iterable
from html import escape
from typing import NamedTuple, TypeAlias


class Markup(NamedTuple):
    source: str


Content: TypeAlias = "Markup | str | Iterable[Content]"


def tag(name: str, /, *children: Content, **attributes: str | float) -> Markup:
    """Make an element. In attribute names, `_` stands for `-`, and a last one is dropped."""
    written = "".join(
        f' {key.rstrip("_").replace("_", "-")}="{escape(_value(value))}"'
        for key, value in attributes.items()
    )
    end = "" if name == "meta" else f"</{name}>"
    return Markup(f"<{name}{written}>{_source(children)}{end}")


def _value(value: str | float) -> str:
    return value if isinstance(value, str) else f"{value:.5g}"


def _source(content: Content) -> str:
    if isinstance(content, Markup):
        return content.source
    if isinstance(content, str):
        return escape(content).replace("\0", "\N{REPLACEMENT CHARACTER}")
    return "".join(map(_source, content))


def folded(label: str, content: Content) -> Markup:
    return tag("details", tag("summary", label), content)
