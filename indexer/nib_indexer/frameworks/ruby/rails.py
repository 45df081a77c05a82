"""Rails' routes are a small program of nested scopes, so they are walked and not matched."""

from __future__ import annotations

import re
from collections.abc import Iterator
from posixpath import dirname
from typing import NamedTuple

from inflection import camelize, pluralize, singularize

from nib_indexer.frameworks.code import Code
from nib_indexer.frameworks.reader import Reader
from nib_indexer.frameworks.row import ANY, METHODS, Route
from nib_indexer.frameworks.strings import texts
from nib_indexer.frameworks.urls import joined, unknown
from nib_indexer.model.facts import Symbol

_ACTIONS = (
    ("index", "GET", False, ""),
    ("create", "POST", False, ""),
    ("new", "GET", False, "new"),
    ("edit", "GET", True, "edit"),
    ("show", "GET", True, ""),
    ("update", "PATCH", True, ""),
    ("update", "PUT", True, ""),
    ("destroy", "DELETE", True, ""),
)
_OPTIONAL_PART = re.compile(r"/\(/?")
_MAX_DEPTH = 20


class _Place(NamedTuple):
    path: str = ""
    name: str = ""
    """What the names of its helpers end in."""

    def within(self, path: str, name: str = "") -> _Place:
        is_optional = path.startswith("(/")
        return _Place(
            self.path + path if is_optional else joined(self.path, path), _named(self.name, name)
        )


class _Scope(NamedTuple):
    here: _Place = _Place()
    shallow_base: _Place = _Place()
    """Where members go if they are shallow: the same, but for the resources around."""
    module: str = ""
    controller: str = ""
    is_shallow: bool = False
    collection: _Place | None = None
    member: _Place | None = None
    is_on_resource: bool = False
    needs_format: bool = False
    depth: int = 0


class _Call:
    def __init__(self, reader: Reader, code: Code) -> None:
        self.code = code
        self._flow = reader.flow
        self._arguments = code.field("arguments")
        self.block = code.field("block")
        given = self._arguments.positional if self._arguments else []
        self.words = [
            text for each in given if not each.is_table for text in texts(self._flow, each)
        ]
        self.pairs = list(self._arguments.pairs) if self._arguments else []

    def all(self, keyword: str) -> list[str] | None:
        value = self._arguments.keyword(keyword) if self._arguments else None
        return None if value is None else [""] if value.type == "nil" else texts(self._flow, value)

    def one(self, keyword: str, default: str = "") -> str:
        return (self.all(keyword) or [default])[0]

    def is_set(self, keyword: str) -> bool:
        value = self._arguments.keyword(keyword) if self._arguments else None
        return value is not None and value.type == "true"


class Rails(Reader):
    def read(self) -> Iterator[Route]:
        self._concerns: dict[str, Code] = {}
        for path in self.paths:
            self._routes_file = path
            root = self.flow.root(path)
            for use in root.file.uses_of("routes"):
                call = next(next(root.at(use.span).ancestors).ancestors, None)
                if call and (block := call.field("block")):
                    is_engine = "Engine" in call.file.span(call.span[0], use.offset)
                    base = _Place(self._engine_path(call) if is_engine else "")
                    with self.flow.attempting(path):
                        yield from self._walk(block, _Scope(base, base))

    def _walk(self, code: Code | None, scope: _Scope) -> Iterator[Route]:
        """Conditions and constraints are entered as if they were not there."""
        if code is None or scope.depth > _MAX_DEPTH:
            return
        for part in code.parts:
            method = (
                part.field("method") if part.type == "call" and not part.field("receiver") else None
            )
            name = method.text if method else ""
            if name.upper() in METHODS or name in ("match", "root", "mount"):
                yield from self._single(name, _Call(self, part), scope)
            elif name in ("resources", "resource"):
                call = _Call(self, part)
                for word in call.words:
                    yield from self._resource(word, name == "resources", call, scope)
            elif name:
                yield from self._nested(
                    name, _Call(self, part), scope._replace(depth=scope.depth + 1)
                )
            else:
                for _ in self._rounds(part):
                    yield from self._walk(part, scope)

    def _rounds(self, code: Code) -> Iterator[None]:
        """Yield once for each word of a list that a block is run with, or else just once."""
        block, words = code.field("block"), code.field("receiver")
        variables = block.field("parameters") if block else None
        if not (block and words and variables and len(variables.parts) == 1):
            yield
            return
        named = code.file.uses_of(variables.parts[0].text)
        uses = [each for use in named if block.holds(each := code.at(use.span))]
        before = self.flow.given
        for word in texts(self.flow, words):
            self.flow.given = before | dict.fromkeys(uses, word)
            yield
        self.flow.given = before

    def _nested(self, name: str, call: _Call, scope: _Scope) -> Iterator[Route]:
        first = "".join(call.words[:1])
        match name:
            case "concern" if call.block:
                self._concerns[first] = call.block
                return
            case "concerns":
                yield from self._with_concerns(call.words, scope)
            case "draw":
                path = f"{dirname(self._routes_file)}/routes/{first}.rb"
                yield from self._walk(
                    self.flow.root(path) if path in self.flow.snapshot else None, scope
                )
            case "member" | "collection":
                scope = _on(name, scope)
            case "shallow":
                scope = scope._replace(is_shallow=True)
            case "controller":
                scope = scope._replace(controller=first)
            case "namespace" | "scope" | "with_options":
                own = first if name == "namespace" else ""
                inner = call.one("path", "/".join(call.words)), call.one("as", own)
                scope = scope._replace(
                    here=scope.here.within(*inner),
                    shallow_base=scope.shallow_base.within(*inner),
                    module=joined(scope.module, call.one("module", own)),
                    controller=call.one("controller", scope.controller),
                    is_shallow=scope.is_shallow or call.is_set("shallow"),
                    needs_format=scope.needs_format or call.is_set("format"),
                )
        yield from self._walk(call.block, scope)

    def _resource(self, name: str, is_plural: bool, call: _Call, scope: _Scope) -> Iterator[Route]:
        path, helper, key = call.one("path", name), call.one("as", name), call.one("param", "id")
        one = singularize(helper) if is_plural else helper
        is_shallow = call.one("shallow", str(scope.is_shallow)).lower().strip("{?}") == "true"
        collection = scope.here.within(
            path, f"{helper}_index" if is_plural and one == helper else helper
        )
        single = (scope.shallow_base if is_shallow and is_plural else scope.here).within(path, one)
        member = single.within(f":{key}") if is_plural else single
        inside = scope._replace(
            here=single.within(f":{one}_{key}") if is_plural else single,
            module=joined(scope.module, call.one("module")),
            controller=call.one("controller", name if is_plural else pluralize(name)),
            is_shallow=is_shallow,
            collection=collection,
            member=member,
            is_on_resource=False,
            needs_format=scope.needs_format or call.is_set("format"),
        )
        yield from self._walk(call.block, inside)
        yield from self._with_concerns(call.all("concerns") or [], inside)
        only, but = call.all("only"), call.all("except") or []
        for action, method, is_member, tail in _ACTIONS:
            is_wanted = (only is None or action in only) and action not in but
            if is_wanted and (is_plural or action != "index"):
                place = member if is_member else collection
                helper = _named(
                    tail, _named(scope.here.name, one) if action == "new" else place.name
                )
                yield self._route(
                    call, method, _Place(joined(place.path, tail), helper), inside, action
                )

    def _with_concerns(self, names: list[str], scope: _Scope) -> Iterator[Route]:
        for name in names:
            yield from self._walk(self._concerns.get(name), scope._replace(depth=scope.depth + 1))

    def _single(self, verb: str, call: _Call, scope: _Scope) -> Iterator[Route]:
        scope = _on(call.one("on"), scope)
        paths, target = call.words, call.one("to")
        if verb == "root":
            paths, target = [""], target or "".join(paths[:1])
        elif verb == "mount":
            at = call.one("at") or "".join(value.word for _, value in call.pairs[:1])
            yield self._route(call, ANY, scope.here.within(joined(at, "*")), scope, "")
            return
        elif not paths and call.pairs:
            paths, target = (
                texts(self.flow, call.pairs[0][0]),
                texts(self.flow, call.pairs[0][1])[0],
            )
        via = call.all("via") or ["all"] if verb == "match" else ["get" if verb == "root" else verb]
        for path in paths:
            plain = path.strip("/").replace("-", "_") if re.fullmatch(r"[\w/-]+", path) else ""
            shorthand = "#".join(plain.rsplit("/", 1)) if not call.all("action") else ""
            controller, _, action = (target or shorthand).rpartition("#")
            name = call.one("as", "root" if verb == "root" else plain.replace("/", "_"))
            parts = (name, scope.here.name) if scope.is_on_resource else (scope.here.name, name)
            is_standard = scope.is_on_resource and any(path == each[0] for each in _ACTIONS)
            tail = call.one("path") or ("" if is_standard and path != "edit" else path)
            place = _Place(scope.here.within(tail).path, _named(*parts) if name else "")
            inner = scope._replace(
                controller=controller or call.one("controller", scope.controller)
            )
            for method in via:
                method = ANY if method == "all" else method.upper()
                yield self._route(call, method, place, inner, action or call.one("action"))

    def _route(self, call: _Call, method: str, place: _Place, scope: _Scope, action: str) -> Route:
        code, handler = call.code, self._action(scope, action)
        path, span = (
            (handler.path, (handler.start, handler.end)) if handler else (code.file.path, code.span)
        )
        names = (place.name,) if place.name else ()
        pattern = _OPTIONAL_PART.sub("(/", "/" + place.path.strip("/"))
        if scope.needs_format or call.is_set("format"):
            pattern += ".:format"
        return Route(method, pattern, path, span, handler, code.file.path, code.span, names)

    def _action(self, scope: _Scope, action: str) -> Symbol | None:
        """An action that only renders its template has no method, so its class stands in."""
        if not (scope.controller and action.isidentifier()):
            return None
        is_absolute = scope.controller.startswith("/")
        name = joined("" if is_absolute else scope.module, scope.controller).strip("/")
        classes = self.flow.snapshot.definitions(camelize(f"{name.rpartition('/')[2]}_controller"))
        file_name = f"controllers/{name}_controller.rb"
        exact = [each for each in classes if each.path.endswith(file_name)]
        owners = exact or [each for each in classes if each.path.endswith(f"/{name}_controller.rb")]
        return self.flow.method(owners[0], action) or owners[0] if owners else None

    def _engine_path(self, draw: Code) -> str:
        engine = draw.text.partition(".")[0]
        mounts = re.compile(rf"""mount[ (]+:*{re.escape(engine)}\s*(?:=>|, at:)\s*["']([^"']*)""")
        found = (mounts.search(self.flow.snapshot.file(path).text) for path in self.paths)
        return next((each[1] for each in found if each), unknown(engine))


def _on(which: str, scope: _Scope) -> _Scope:
    place = {"member": scope.member, "collection": scope.collection}.get(which)
    return scope._replace(here=place, is_on_resource=True) if place else scope


def _named(*parts: str) -> str:
    return "_".join(filter(None, parts))
