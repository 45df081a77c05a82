"""Django's modules of patterns and its regular expressions, and the REST framework's view sets."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from itertools import product
from typing import NamedTuple

from nib_indexer.frameworks.code import STRINGS, Code
from nib_indexer.frameworks.matches import Match
from nib_indexer.frameworks.reader import Handler, Reader
from nib_indexer.frameworks.row import ANY, Route
from nib_indexer.frameworks.strings import texts
from nib_indexer.model.facts import Symbol

_GROUP = re.compile(r"\((?:\?P<(\w+)>|(?!\?))((?:\\.|[^()]|\((?:[^()]|\([^()]*\))*\))*)\)")


class _Action(NamedTuple):
    name: str
    method: str
    is_detail: bool
    mixin: str = ""
    path: str = ""


_STANDARD_ACTIONS = (
    _Action("list", "GET", False, "ListModelMixin ReadOnlyModelViewSet"),
    _Action("create", "POST", False, "CreateModelMixin"),
    _Action("retrieve", "GET", True, "RetrieveModelMixin ReadOnlyModelViewSet"),
    _Action("update", "PUT", True, "UpdateModelMixin"),
    _Action("partial_update", "PATCH", True, "UpdateModelMixin"),
    _Action("destroy", "DELETE", True, "DestroyModelMixin"),
)


class Django(Reader):
    def routes(self, match: Match) -> Iterator[Route]:
        view = match.first("handler")
        if view is None or not match.first("path"):
            return
        if match.first("on"):
            yield from self._view_set(match)
        elif not self._is_included(match, view):
            handler = self.handler(match)
            for pattern in self.patterns(match):
                for method, target in (self._mapped(view, handler) or {ANY: handler}).items():
                    yield self.route(match, method, pattern, target)

    def mounted(self, mount: Match) -> Iterable[Code]:
        """A string or a module stands for its `urlpatterns`."""
        for origin in super().mounted(mount):
            if origin.type in STRINGS:
                paths = list(map(self.flow.syntax.module_path, texts(self.flow, origin)))
            elif origin.type == "module":
                paths = [origin.file.path]
            else:
                yield origin
                continue
            for patterns in (
                e for path in paths if path for e in self.flow.member(path, "urlpatterns")
            ):
                yield from self.origins(patterns, through_calls=True)

    def is_wrapper(self, call: Code) -> bool:
        return call.callee not in ("path", "re_path", "url", "static", "as_view")

    def own_paths(self, match: Match) -> list[str]:
        paths = super().own_paths(match)
        return paths if match.code.callee == "path" else list(map(_plain, paths))

    def join(self, prefix: str, path: str) -> str:
        return prefix + path

    def _is_included(self, match: Match, view: Code) -> bool:
        """Whether it only leads to patterns that are read by themselves."""
        if view.callee == "as_view":
            return False
        inner = self.mounted(Match("mount", match.code, {"mounted": [view]}, {}))
        return any(e in self.groups or e.callee in ("path", "re_path", "url") for e in inner)

    def route(self, match: Match, method: str, pattern: str, handler: Handler) -> Route:
        view = match.first("handler")
        if view and (view.callee == "include" or view.text.endswith(".urls")):
            pattern, handler = f"{pattern}*", None  # The patterns of a library.
        return super().route(match, method, pattern, handler)

    def _mapped(self, view: Code, owner: Handler) -> dict[str, Handler]:
        """Read `as_view({"get": "list"})`."""
        tables = view.arguments[:1]
        return {
            key.word.upper(): self.flow.method(owner, value.word) or owner
            for table in tables
            if table.is_table and isinstance(owner, Symbol)
            for key, value in table.pairs
        }

    def _view_set(self, match: Match) -> Iterator[Route]:
        on, owner = match.first("on"), self.handler(match)
        routers = [each for each in self.origins(on) if each in self.groups] if on else []
        if not routers:
            return
        if not isinstance(owner, Symbol):
            yield from (self.route(match, ANY, f"{each}/*", None) for each in self.patterns(match))
            return
        slashes = routers[0].parts[-1].keyword("trailing_slash")
        end = "" if slashes and slashes.text == "False" else "/"
        key = self._setting(owner, "lookup_url_kwarg") or self._setting(owner, "lookup_field")
        for prefix, action in product(self.patterns(match), self._actions(owner)):
            parts = prefix.rstrip("/"), f"<{key or 'pk'}>" * action.is_detail, action.path
            pattern = "/".join(filter(None, parts)) + end
            handler = self.flow.method(owner, action.name) or owner
            route = self.route(match, action.method, pattern, handler)
            suffix = (
                action.name.replace("_", "-")
                if action.path
                else "detail"
                if action.is_detail
                else "list"
            )
            yield route._replace(names=tuple(f"{each}-{suffix}" for each in route.names))

    def _actions(self, owner: Symbol) -> Iterator[_Action]:
        foreign = {each.rpartition(".")[2] for each in self.flow.syntax.foreign_bases(owner)}
        for action in _STANDARD_ACTIONS:
            is_inherited = foreign & {"ModelViewSet", *action.mixin.split()}
            if is_inherited or self.flow.method(owner, action.name):
                yield action
        for each in self.flow.lineage(owner):
            root = self.flow.root(each.path)
            for member in root.file.children(each):
                for span in root.file.facts.decorators.between(member.start, member.name_start):
                    if (call := root.at(span).parts[0]).callee == "action":
                        yield from self._extra_actions(member.name, call.parts[-1])

    def _extra_actions(self, name: str, arguments: Code) -> Iterator[_Action]:
        def given(keyword: str, default: str) -> list[str]:
            code = arguments.keyword(keyword)
            return texts(self.flow, code) if code else [default]

        detail = arguments.keyword("detail")
        for method, path in product(given("methods", "get"), given("url_path", name)):
            is_detail = detail is not None and detail.text == "True"
            yield _Action(name, method.upper(), is_detail, path=_plain(path))

    def _setting(self, owner: Symbol, name: str) -> str:
        field = self.flow.method(owner, name)
        return "".join(each.word for each in self.flow.values(field)[:1]) if field else ""


def _plain(regex: str) -> str:
    """Spell a regular expression as `path` would."""

    def parameter(group: re.Match[str]) -> str:
        return f"<{'path:' * (group[2] in ('.*', '.+'))}{group[1] or 'arg'}>"

    named = _GROUP.sub(parameter, regex.removeprefix("^").removesuffix("$").removesuffix(r"\Z"))
    optional = re.sub(r"\(\?:([^()]*)\)\?", r"(\1)", named).replace("/?", "/").replace(".*", "*")
    return re.sub(r"\\(\W)", r"\1", optional)
