"""The routes of the applications in a repository, by URL and by handler."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from pkgutil import resolve_name
from typing import TYPE_CHECKING, NamedTuple

from nib_indexer.base.paths import is_test_path, is_vendored, source_first
from nib_indexer.frameworks import FRAMEWORKS
from nib_indexer.frameworks.row import ANY, METHODS, ROUTE, Framework, Route
from nib_indexer.frameworks.urls import Fit, fit, is_whole, unknown
from nib_indexer.languages import BY_NAME
from nib_indexer.model.facts import TYPE_KINDS, Symbol
from nib_indexer.ranking.index.roles import is_prose

if TYPE_CHECKING:
    from nib_indexer.model.skeleton import Span
    from nib_indexer.resolve.syntax import SyntaxResolver
    from nib_indexer.workspace.snapshot import Snapshot

_REQUEST = re.compile(
    rf"(?:(?P<method>(?i:{'|'.join((*METHODS, ANY))}))\s+)?"
    r"(?:(?:https?://[^/\s]+|localhost(?::\d+)?)(?=/|$)|(?=/))(?P<url>\S*)"
)
_MAX_LOST_SEGMENTS = 3
_UNKNOWN = re.compile(r"\{\?[^}]*\}")
_QUERY_STRING = re.compile(r"(?<!\{)(\?(?![}/]|$)|#(?!\{)).*")


class Request(NamedTuple):
    """A URL or a pattern. The method is `ANY` if it is not given."""

    method: str
    url: str

    @classmethod
    def read(cls, text: str) -> Request | None:
        found = _REQUEST.fullmatch(text.strip().removesuffix(" HTTP/1.1"))
        if found is None:
            return None
        return cls((found["method"] or ANY).upper(), _QUERY_STRING.sub("", found["url"]) or "/")

    def allows(self, route: Route) -> bool:
        return ANY in (self.method, route.method) or self.method == route.method


class _Reading(NamedTuple):
    routes: Sequence[Route] = ()
    unread: Collection[str] = ()


class Routes:
    def __init__(self, snapshot: Snapshot, syntax: SyntaxResolver, with_tests: bool = True) -> None:
        self._snapshot = snapshot
        self._syntax = syntax
        self._with_tests = with_tests

    @property
    def outside_tests(self) -> Routes:
        """A library's tests may register far more routes than it does, and all take reading."""
        return Routes(self._snapshot, self._syntax, with_tests=False)

    def all(self) -> list[Route]:
        """Those of tests and examples come last."""
        return self._of_all(FRAMEWORKS)

    def unread(self) -> list[str]:
        """Return the files of which some routes could not be read."""
        return sorted({path for each in FRAMEWORKS for path in self._reading(each).unread})

    def _near(self, path: str) -> list[Route]:
        """Return the routes in the language of a file, which spares reading the others."""
        return self._of_all(self._frameworks_of(path))

    def _frameworks_of(self, path: str) -> tuple[Framework, ...]:
        language = self._snapshot.language_of(path)
        fitting = (each for each in FRAMEWORKS if language and language.name in each.languages)
        return tuple(filter(self._is_used, fitting))

    def _of_all(self, frameworks: tuple[Framework, ...]) -> list[Route]:
        key = Routes, frameworks, self._with_tests
        return self._snapshot.cached(key, lambda: self._merged(frameworks))

    def _merged(self, frameworks: tuple[Framework, ...]) -> list[Route]:
        readings: dict[tuple[str, Span], dict[Framework, list[Route]]] = defaultdict(dict)
        for framework in frameworks:
            for route in self._reading(framework).routes:
                registration = route.registered_in, route.registered_at
                readings[registration].setdefault(framework, []).append(route)
        # Frameworks that look alike both read a registration, and only one knows its router.
        best = (min(each.values(), key=_least_unknown) for each in readings.values())
        unique = {(e.name, e.path, e.span): e for routes in best for e in _distinct(routes)}
        return sorted(unique.values(), key=lambda each: source_first(each.registered_in))

    def serving(self, request: Request) -> list[tuple[Route, Fit]]:
        """Return the routes that a request fits, best first."""
        fits = (
            (route, fit(route.pattern, request.url, _hint(route)))
            for route in self.all()
            if request.allows(route)
        )
        found = [
            (route, how)
            for route, how in fits
            if how is not None
            and (
                how.literals
                or route.pattern == request.url
                or is_whole(route.pattern + request.url)
            )
        ]
        return sorted(found, key=lambda each: _rank(request, *each))

    def ending_like(self, request: Request) -> list[tuple[Route, Fit]]:
        """Return the routes that a request would fit behind some prefix."""
        return self.serving(request._replace(url=f"/{unknown()}{request.url}"))

    def without_prefix(self, request: Request) -> list[tuple[Route, Fit]]:
        """Return the routes that a request would fit without its start, which a proxy may add."""
        segments = request.url.strip("/").split("/")
        for count in range(1, min(len(segments), _MAX_LOST_SEGMENTS + 1)):
            rest = request._replace(url="/" + "/".join(segments[count:]))
            if found := [each for each in self.serving(rest) if each[1].literals]:
                return found
        return []

    def of(self, symbol: Symbol) -> list[Route]:
        """Return the routes that a symbol handles, also as the `get` or `post` of a class."""
        if symbol.kind == ROUTE:
            span = symbol.start, symbol.end
            return [each for each in self.all() if (each.path, each.span) == (symbol.path, span)]
        owner = self._snapshot.facts(symbol.path).parent_of(symbol)
        method = symbol.name.upper()
        view = owner if method in METHODS else None
        routes = self if self._may_serve_tests(view or symbol) else self.outside_tests
        names = [symbol.name, *([owner.name] if owner else [])]
        return [
            route if route.handler == symbol else route._replace(method=method)
            for route in routes._concerning(symbol.path, names)
            if route.handler == symbol or (view and route.handler == view and route.method == ANY)
        ]

    def handler_of(self, route: Route) -> Symbol:
        """A handler that has no name gets a symbol of kind `route`, in no file's facts."""
        if route.handler:
            return route.handler
        file, (start, end) = self._snapshot.file(route.path), route.span
        first, last = file.line_of(start), file.line_of(max(start, end - 1))
        place = first, first, last, -1, False, False, start, start, start, start, end
        return Symbol(route.path, -1, route.name, route.name, ROUTE, *place)

    def within(self, path: str) -> list[Route]:
        """Return the routes whose handler, or else whose registration, is in a file."""
        symbols = self._snapshot.facts(path).symbols
        names = [
            each.name for each in symbols if each.parent < 0 or each.kind in ("method", *TYPE_KINDS)
        ]
        return self._in_file(path, names)

    def unnamed_in(self, path: str) -> list[Route]:
        """Return the routes of a file whose handlers have no name."""
        return [each for each in self._in_file(path, []) if not each.handler and each.path == path]

    def _in_file(self, path: str, names: list[str]) -> list[Route]:
        near = (self if is_test_path(path) else self.outside_tests)._concerning(path, names)
        return [each for each in near if path in (each.path, each.registered_in)]

    def registrations(self, path: str) -> list[Span]:
        return [each.registered_at for each in self._near(path) if each.registered_in == path]

    def _concerning(self, path: str, names: list[str]) -> list[Route]:
        """A cheap test comes first, which spares most questions the reading of routes."""
        may_handle = any(self._may_handle(each, path, names) for each in self._frameworks_of(path))
        return self._near(path) if may_handle else []

    def _may_serve_tests(self, symbol: Symbol) -> bool:
        """Whether it is a test's own, or a function or class that a test with routes hands on."""
        if is_test_path(symbol.path):
            return True
        if symbol.kind != "function" and not symbol.is_type:
            return False
        files = {path for each in self._frameworks_of(symbol.path) for path in self._files(each)}
        holders = files.intersection(self._snapshot.files_with_word(symbol.name)) if files else ()
        tests = map(self._snapshot.file, sorted(filter(is_test_path, holders)))
        return any(use.kind == "use" for file in tests for use in file.uses_of(symbol.name))

    def _may_handle(self, framework: Framework, path: str, names: list[str]) -> bool:
        if framework.handlers and re.search(framework.handlers, path):
            return True
        files = set(self._files(framework))
        mentions = map(self._snapshot.files_with_word, names if files else ())
        return path in files or not all(map(files.isdisjoint, mentions))

    def _reading(self, framework: Framework) -> _Reading:
        if not self._is_used(framework):
            return _Reading()
        files = self._files(framework)

        def read() -> _Reading:
            if framework.words and not files:
                return _Reading()
            from nib_indexer.frameworks.flow import Flow  # Only now are parsers loaded.

            flow = Flow(self._snapshot, self._syntax)
            reader = resolve_name(framework.reader)(framework, flow, files)
            return _Reading(list(reader.read()), flow.unread)

        return self._snapshot.cached((framework, "routes", *files), read)

    def _is_used(self, framework: Framework) -> bool:
        """Prose and other languages do not count: "express" is an ordinary word."""
        family = BY_NAME[framework.languages[0]].family

        def counts(path: str) -> bool:
            return self._snapshot.family_of(path) in (family, "") and not is_prose(path)

        def check() -> bool:
            holders = map(self._snapshot.files_with_word, framework.packages)
            return any(counts(e) and not is_vendored(e) for paths in holders for e in paths)

        return self._snapshot.cached((framework, "is used"), check)

    def _files(self, framework: Framework) -> list[str]:
        snapshot = self._snapshot

        def find() -> list[str]:
            paths = sorted({e for word in framework.words for e in snapshot.files_with_word(word)})
            return [
                path
                for path in paths
                if not is_vendored(path) and (self._with_tests or not is_test_path(path))
                if (language := snapshot.language_of(path)) and language.name in framework.languages
                if re.search(framework.sign, snapshot.data(path))
            ]

        return snapshot.cached((framework, "files", self._with_tests), find)


def _least_unknown(routes: list[Route]) -> tuple[int, int]:
    return min((e.pattern.count("{?"), -len(_UNKNOWN.sub("", e.pattern))) for e in routes)


def _distinct(routes: list[Route]) -> list[Route]:
    """A prefix that a deployment may add to a route that is listed anyway makes no other route."""
    whole = {each.pattern for each in routes if is_whole(each.pattern)}
    known = (_UNKNOWN.sub("", each.pattern).replace("//", "/") for each in routes)
    return [
        e for e, rest in zip(routes, known, strict=True) if e.pattern in whole or rest not in whole
    ]


def _hint(route: Route) -> str:
    return "" if is_whole(route.pattern) else route.path


def _rank(request: Request, route: Route, how: Fit) -> tuple[object, ...]:
    return (
        route.pattern != request.url,
        source_first(route.registered_in),
        -how.score,
        route.pattern.endswith("/") != request.url.endswith("/"),
        route.method == ANY,
    )
