"""Uses in templates. What a variable holds there is settled at run time, so all are guesses."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from nib_indexer.analysis.steps import Step
from nib_indexer.base.paths import is_test_path
from nib_indexer.model.facts import CALLABLE_KINDS
from nib_indexer.model.verdict import Doubt, Reason

if TYPE_CHECKING:
    from nib_indexer.model.facts import Symbol
    from nib_indexer.model.source import SourceFile


class Dialect(NamedTuple):
    family: str
    """Of the languages whose names it reads."""
    suffixes: tuple[str, ...]
    code: bytes
    """Matches comments, and code as a group. In the group `own`, members need no receiver."""
    has_getters: bool = False
    """Whether `a.total` calls `a.getTotal()`."""


_JINJA = rb"\{#.*?#\}|\{\{(.*?)(?:\}\}|\Z)|\{%(.*?)(?:%\}|\Z)"
_BLADE = (
    rb"\{\{--.*?--\}\}|\{\{(.*?)(?:\}\}|\Z)|\{!!(.*?)(?:!!\}|\Z)|@php\b(?!\s*\()(.*?)(?:@endphp|\Z)"
    rb'|@\w+ ?(\([^\n]*)|\s:[\w-]+="([^"]*)|\swire:[\w.]+="(?P<own>[^"]*)'
)
_THYMELEAF = rb"<!--.*?-->|[$#]\{([^}]*)|\*\{(?P<own>[^}]*)"
_ANGULAR = rb'<!--.*?-->|(?:\{\{|[\])]="|\*ng\w+="|@(?:if|for|switch) \()(?P<own>[^"}{]*)'
_PAGES = (".html", ".htm")

_DIALECTS = (
    Dialect("python", (*_PAGES, ".jinja", ".jinja2", ".j2", ".txt", ".xml", ".tpl"), _JINJA),
    Dialect("php", (".twig",), _JINJA, has_getters=True),
    Dialect("php", (".blade.php",), _BLADE, has_getters=True),
    Dialect("jvm", (*_PAGES, ".xhtml", ".jsp", ".ftl", ".ftlh"), _THYMELEAF, has_getters=True),
    Dialect("javascript", (".component.html",), _ANGULAR),
    Dialect("go", (*_PAGES, ".tmpl", ".gotmpl", ".gohtml", ".tpl"), _JINJA),
)
_GETTER = re.compile(r"(?:get|is|has)([A-Z])(\w*?)(Attribute)?")
_NAME = re.compile(rb"""'[^'\n]*'|"[^"\n]*"|(\.|->|::)?([$\w\x80-\xff]+)""")


def dialect_of(path: str, family: str) -> Dialect | None:
    name = path.lower()
    return next((d for d in _DIALECTS if d.family == family and name.endswith(d.suffixes)), None)


def template_spellings(symbol: Symbol, family: str) -> list[str]:
    """Return the names under which a template may read a symbol."""
    if symbol.kind in ("variable", "module") or symbol.kind.startswith("test"):
        return []
    has_getters = any(each.has_getters for each in _DIALECTS if each.family == family)
    if has_getters and symbol.kind == "method" and (getter := _GETTER.fullmatch(symbol.name)):
        first, rest, laravel = getter.groups("")
        names = [symbol.name, first.lower() + rest + laravel]
        return names + [re.sub("[A-Z]", r"_\g<0>", first.lower() + rest).lower()] * bool(laravel)
    return [symbol.name]


def template_uses(file: SourceFile, dialect: Dialect, symbol: Symbol) -> Iterator[Step]:
    if is_test_path(symbol.path) and not is_test_path(file.path):
        return
    names = {each.encode() for each in template_spellings(symbol, dialect.family)}
    is_member = symbol.kind in ("method", "field")
    kind = "call" if symbol.kind in CALLABLE_KINDS else "use"
    for code in re.finditer(dialect.code, file.data, re.DOTALL):
        for name in _NAME.finditer(file.data, *code.span(code.lastindex)) if code.lastindex else ():
            has_form = bool(name[1]) == is_member or code.lastgroup == "own"
            if name[2] in names and (has_form or symbol.kind == "constant"):
                reason = Reason(Doubt.PROPERTY, name[2].decode())
                yield Step(file.path, reason, kind, name.start(2), file.line_of(name.start(2)))
