"""ASP.NET's tokens in templates, its inherited prefixes and its conventional routes."""

from __future__ import annotations

import re
from collections.abc import Iterator

from nib_indexer.frameworks.code import Code
from nib_indexer.frameworks.controllers import Controllers
from nib_indexer.frameworks.matches import Match
from nib_indexer.frameworks.reader import Handler
from nib_indexer.frameworks.row import Route
from nib_indexer.frameworks.urls import is_whole, joined
from nib_indexer.model.facts import Symbol

_DEFAULT_TEMPLATE = "{controller=Home}/{action=Index}/{id?}"
_TOKEN = re.compile(r"\[(controller|action|area)\]|\{(controller|action|area)\b[^{}]*\}", re.I)
_NOT_BY_CONVENTION = re.compile(r"Http[A-Z]|NonAction")
_LOST = re.compile(r"^/?\{\?[^{}]*\}")
_TYPE_NAME = re.compile(r"([tT]ype|GetType\(\))\.Name$")
_ROOTED = "~"


class AspNet(Controllers):
    def is_registration(self, match: Match) -> bool:
        around = match.code.file.enclosing(match.code.span[0])
        if around and match.first("on") and around.name == match.code.callee:
            return False  # An overload of `MapGet` or its like, whose own calls are read.
        action = self.handler(match)
        if "unless_marked" not in match.settings or not isinstance(action, Symbol):
            return super().is_registration(match)
        file = match.code.file
        is_plain = {"static", "override"}.isdisjoint(file.signature(action).split())
        return is_plain and not _NOT_BY_CONVENTION.search(
            file.span(action.start, action.name_start)
        )

    def patterns(self, match: Match) -> list[str]:
        is_action = match.kind == "route" and not match.first("on")
        if is_action and not (match.first("path") or self.group_around(match)):
            return list(self._conventions(match))
        found = super().patterns(match)
        if match.kind == "route" and not is_action and any(map(_LOST.match, found)):
            prefixes = self._by_reflection(match.code)
            return [joined(p, _LOST.sub("", each)) for p in prefixes for each in found] or found
        return found

    def own_paths(self, match: Match) -> list[str]:
        """In an attribute, a leading slash leaves the controller's prefix out."""
        paths = super().own_paths(match)
        return paths if match.first("on") else [re.sub(r"^~?/", _ROOTED, each) for each in paths]

    def join(self, prefix: str, path: str) -> str:
        return path.removeprefix(_ROOTED) if path.startswith(_ROOTED) else joined(prefix, path)

    def outermost(self, code: Code) -> list[str]:
        return [""]

    def route(self, match: Match, method: str, pattern: str, handler: Handler) -> Route:
        if isinstance(handler, Symbol) and self.controller:
            values = {
                "controller": self.controller.name.removesuffix("Controller"),
                "action": handler.name.removesuffix("Async"),
                "area": self._area(match),
            }
            pattern = _filled(pattern, values)
        return super().route(match, method, pattern, handler)

    def _by_reflection(self, code: Code) -> list[str]:
        """Read a function that gives each class with some base a group named after the class."""
        owner = self.owner(code.file.enclosing(code.span[0]))
        if owner is None:
            return []
        bases = {each.name for each in self.flow.lineage(owner)[1:]}
        settings = {e.name for e in code.file.children(owner) if e.kind != "method"}
        for group in (each for each in self.groups if each.callee == "MapGroup"):
            function = group.file.enclosing(group.span[0])
            uses = group.file.uses_in(function.start, function.end) if function else []
            names = {use.name for use in uses}
            # A class that sets one of the properties which are read there has a name of its own.
            if names & bases and not names & settings:
                reads = (next(group.at(use.span).ancestors) for use in uses if use.name == "Name")
                self.flow.given = {e: owner.name for e in reads if _TYPE_NAME.search(e.text)}
                found = list(filter(is_whole, self.prefixes(group)))
                self.flow.given = {}
                if found:
                    return found
        return []

    def _conventions(self, match: Match) -> Iterator[str]:
        for base in self.bases:
            for template in self.texts(base, "path") or [_DEFAULT_TEMPLATE]:
                if "{controller" in template and ("{area" in template) == bool(self._area(match)):
                    yield template

    def _area(self, match: Match) -> str:
        found = re.search(r'\bArea\("(\w+)"\)', match.code.file.span(0, match.code.span[0]))
        return found[1] if found else ""


def _filled(template: str, values: dict[str, str]) -> str:
    """A value that is the default of its token may be left out, with all that follows."""
    pattern = _TOKEN.sub(lambda token: values[(token[1] or token[2]).lower()], template)
    for token in ("action", "controller"):
        if f"{{{token}={values[token]}}}" not in template:
            break
        before, found, after = f"/{pattern.lstrip('/')}".rpartition(f"/{values[token]}")
        pattern = f"{before}({found}{after})"
    return re.sub(r"^\(/", "(", pattern)
