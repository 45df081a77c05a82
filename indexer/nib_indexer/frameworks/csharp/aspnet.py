"""ASP.NET's tokens in templates, its inherited prefixes and its conventional routes."""

from __future__ import annotations

import re
from collections.abc import Iterator

from nib_indexer.frameworks.code import Code
from nib_indexer.frameworks.matches import Match
from nib_indexer.frameworks.reader import Handler, Reader
from nib_indexer.frameworks.row import Route
from nib_indexer.frameworks.urls import joined
from nib_indexer.model.facts import Symbol

_DEFAULT_TEMPLATE = "{controller=Home}/{action=Index}/{id?}"
_TOKEN = re.compile(r"\[(controller|action|area)\]|\{(controller|action|area)\b[^{}]*\}", re.I)
_NOT_BY_CONVENTION = re.compile(r"Http[A-Z]|NonAction")
_ROOTED = "~"


class AspNet(Reader):
    def is_registration(self, match: Match) -> bool:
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
        return super().patterns(match)

    def own_paths(self, match: Match) -> list[str]:
        """In an attribute, a leading slash leaves the controller's prefix out."""
        paths = super().own_paths(match)
        return paths if match.first("on") else [re.sub(r"^~?/", _ROOTED, each) for each in paths]

    def join(self, prefix: str, path: str) -> str:
        return path.removeprefix(_ROOTED) if path.startswith(_ROOTED) else joined(prefix, path)

    def outermost(self, code: Code) -> list[str]:
        return [""]

    def route(self, match: Match, method: str, pattern: str, handler: Handler) -> Route:
        if isinstance(handler, Symbol) and not match.first("on"):
            values = {
                "controller": handler.qualified.split(".")[-2].removesuffix("Controller"),
                "action": handler.name.removesuffix("Async"),
                "area": self._area(match),
            }
            pattern = _filled(pattern, values)
        return super().route(match, method, pattern, handler)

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
    return pattern
