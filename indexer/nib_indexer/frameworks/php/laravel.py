"""Laravel's chains of options, its ways to name an action, and its resources."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from inflection import singularize

from nib_indexer.frameworks.code import LAMBDAS, LISTS, STRINGS, Code
from nib_indexer.frameworks.matches import Match
from nib_indexer.frameworks.reader import Handler, Reader
from nib_indexer.frameworks.row import Route
from nib_indexer.frameworks.strings import texts
from nib_indexer.frameworks.urls import joined
from nib_indexer.model.facts import Symbol

_ACTIONS = (
    ("index", "GET", ""),
    ("create", "GET", "create"),
    ("store", "POST", ""),
    ("show", "GET", "{}"),
    ("edit", "GET", "{}/edit"),
    ("update", "PUT", "{}"),
    ("update", "PATCH", "{}"),
    ("destroy", "DELETE", "{}"),
)
_FORMS = ("create", "edit")


class Laravel(Reader):
    def routes(self, match: Match) -> Iterator[Route]:
        call = match.first("method")
        if not (call and call.text.lower().endswith(("resource", "resources"))):
            yield from super().routes(match)
            return
        table = match.roles["arguments"][0].parts[0].pairs if call.text.endswith("s") else ()
        entries = [{"path": [name], "handler": [controller]} for name, controller in table]
        for roles in entries or [{}]:
            entry = replace(match, roles={**match.roles, **roles})
            yield from self._resource(entry, _FORMS if call.text.startswith("api") else ())

    def own_paths(self, match: Match) -> list[str]:
        prefix = "/".join(self._option(match.code, "prefix"))
        return [joined(prefix, path) for path in super().own_paths(match)]

    def outermost(self, code: Code) -> list[str]:
        """A file of routes is under the group that loads it."""
        name = code.file.path.rpartition("routes/")[2]
        loads = re.compile(rf"(routes/|['\"]/){re.escape(name)}['\"]")
        loading = [
            each
            for each in self.groups
            if each.file.path != code.file.path and loads.search(each.text)
        ]
        innermost = [e for e in loading if not any(e.holds(o) and e != o for o in loading)]
        found = [prefix for group in innermost for prefix in self.prefixes(group)]
        return found or (self._api_prefixes() if name == "api.php" else [""])

    def _api_prefixes(self) -> list[str]:
        calls = (e for path in self.paths for e in self.flow.calls_named(path, "withRouting"))
        given = filter(None, (each.parts[-1].keyword("apiPrefix") for each in calls))
        return [text for each in given for text in texts(self.flow, each)] or ["api"]

    def names(self, match: Match) -> tuple[str, ...]:
        own = self._option(match.code, "name", "as")
        return (self._name_prefix(match) + "".join(own),) if own else ()

    def handler(self, match: Match) -> Handler:
        code = match.first("handler")
        if code is None or code.type in LAMBDAS:
            return code
        if code.type in LISTS and len(parts := code.positional) == 2:
            return self._action(parts[0], parts[1].word)
        if "@" in code.text:
            return self._action(code, code.word.partition("@")[2])
        if code.type in STRINGS:
            groups = (each for each in match.code.ancestors if each in self.groups)
            owners = (owner for each in groups for owner in _options(each, "controller"))
            if owner := next(owners, None):
                return self._action(owner, code.word)
        return self._action(code, "__invoke")

    def _resource(self, match: Match, left_out: tuple[str, ...]) -> Iterator[Route]:
        name, controller = "".join(self.texts(match, "path")[:1]), match.first("handler")
        only, but = self._option(match.code, "only"), self._option(match.code, "except")
        *parents, last = name.split(".")
        path = "/".join([*(f"{each}/{_parameter(each)}" for each in parents), last])
        is_shallow = any(each.callee == "shallow" for each in _chain(match.code))
        base = self._name_prefix(match) + name.rpartition("/")[2]
        for action, method, tail in _ACTIONS:
            if controller and action in (only or [action]) and action not in (*but, *left_out):
                for above in self.above(match):
                    prefix = joined(above, "/".join(self._option(match.code, "prefix")))
                    own = last if is_shallow and "{}" in tail else path
                    pattern = joined(joined(prefix, own), tail.format(_parameter(last)))
                    route = self.route(match, method, pattern, self._action(controller, action))
                    yield route._replace(names=(f"{base}.{action}",))

    def _action(self, controller: Code, name: str) -> Symbol | None:
        written = controller.word.partition("@")[0].removesuffix("::class")
        *space, last = written.replace("\\\\", "\\").split("\\")
        meant = (
            []
            if controller.type in STRINGS
            else self.flow.meaning(controller.parts[0]).symbols
            if controller.parts
            else []
        )
        named = [each for each in self.flow.snapshot.definitions(last) if each.kind == "class"]
        fitting = [
            each for each in named if each.path.endswith("/".join([*space[-1:], f"{last}.php"]))
        ]
        owners = meant[:1] or fitting or named
        return self.flow.method(owners[0], name) or owners[0] if len(owners) == 1 else None

    def _name_prefix(self, match: Match) -> str:
        groups = [each for each in match.code.ancestors if each in self.groups]
        return "".join(e for group in reversed(groups) for e in self._option(group, "name", "as"))

    def _option(self, code: Code, *names: str) -> list[str]:
        return [text for each in _options(code, *names) for text in texts(self.flow, each)]


def _options(code: Code, *names: str) -> Iterator[Code]:
    """Yield what `->name(x)` or `['name' => x]` gives to a call, or to the arguments of one."""
    for call in _chain(code):
        called, arguments = call.field("name"), call.parts[-1]
        if called and called.text in names:
            yield from arguments.positional
        else:
            yield from filter(None, map(arguments.keyword, names))


def _chain(code: Code) -> Iterator[Code]:
    """Yield the calls of `a()->b()->c()`, last first."""
    call: Code | None = next(code.ancestors) if code.type == "arguments" else code
    while call and (outer := next(call.ancestors)).field("object") == call:
        call = outer
    while call and call.field("arguments"):
        yield call
        call = call.field("object")


def _parameter(resource: str) -> str:
    return f"{{{singularize(resource.rpartition('/')[2]).replace('-', '_')}}}"
