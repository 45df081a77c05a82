"""Code in any language that may send a request to a route: its URL fits, or it names the route.

Text is searched, not syntax, since URLs stand as well in templates, markup and test scripts.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from posixpath import splitext
from typing import TYPE_CHECKING

from nib_indexer.analysis.routes import Request, Routes
from nib_indexer.analysis.steps import Step
from nib_indexer.frameworks.row import ANY, METHODS, Route
from nib_indexer.frameworks.urls import fit, literal_words, unknown
from nib_indexer.model.verdict import Doubt, Reason

if TYPE_CHECKING:
    from nib_indexer.model.source import SourceFile
    from nib_indexer.workspace.snapshot import Snapshot

_NOT_CLIENTS = (
    ".md",
    ".mdx",
    ".rst",
    ".txt",
    ".json",
    ".lock",
    ".yml",
    ".yaml",
    ".po",
    ".svg",
    ".map",
)
_FORMATS = (".html", ".json", ".xml", ".rss", ".atom", ".csv", ".js", ".txt")
_LONGEST_LINE = 1000
_NEARBY_BYTES = 120
_VERBS = "|".join(METHODS[:5])
_OPERAND = r"[\w$.]+(?:\([^()]*\))?(?:\[[^\]]*\])?"
_STRING = re.compile(r"""(["'`])((?:[$#]?\{[^{}]*\}|(?!\1)[^\s{])*)\1""")
_SUM_INSIDE = re.compile(rf"""["']\s*(?:\+|\.\s)\s*{_OPERAND}\s*[+.]\s*["']""")
_SUM_AT_END = re.compile(rf"""(?<=/)(["'])\s*[+.]\s*{_OPERAND}""")
_LEADING_VARIABLE = re.compile(r"^(?:[$#]?\{+[^{}]*\}+|\$\w+|%[sv])(?=/)")
_USUAL_BASE = re.compile(r"(?:/\{\?\})?(/api)(?=/)")
_VERB_BEFORE = re.compile(rf"(?<![a-z])({_VERBS})(?:\w*(?:<.*>)?\(|[\"']?,)?\s*[fr$@]?$", re.I)
_BROWSES = re.compile(r"\b(?:visit|goto)[( ]\s*[fr$@]?$")
_VERB_AFTER = re.compile(rf"[^;)]*?\bmethod[\"']?\s*[:=]\s*[\"']({_VERBS})", re.I)
_START_OF_AN_ARGUMENT = re.compile(r"""(?:[fr$@]?["'`][^\s"'`]*|[\w$.]*)\Z""")
_BY_NAME = (
    r"""(?:reverse\w*\(|url_for\(|route\(|redirect\(|\burl )\s*["'](?:[\w.:-]*[:.])?{0}["']"""
    r"|\b{0}_(?:path|url)\b"
)


class Clients:
    def __init__(self, snapshot: Snapshot, routes: Routes) -> None:
        self._snapshot = snapshot
        self._routes = routes
        self._best: dict[Request, set[tuple[str, str]]] = {}

    def of(self, route: Route) -> list[Step]:
        reason = Reason(Doubt.URL, route.name)
        steps = []
        for file, offset in (*self._by_url(route), *self._by_name(route)):
            node = file.enclosing(offset) or file.path
            steps.append(Step(node, reason, "call", offset, file.line_of(offset)))
        return steps

    def _by_url(self, route: Route) -> Iterator[tuple[SourceFile, int]]:
        words = literal_words(route.pattern)
        spelled = re.search(re.escape(words[-1]), route.pattern, re.I) if words else None
        last = spelled[0] if spelled else ""
        for file, offset in (
            self._lines_with(last, f"[/\"'`]{re.escape(last)}\\b") if last else self._roots(route)
        ):
            if self._is_registration(file, offset):
                continue
            requests = map(self._without_format, map(self._as_served, _requests(file, offset)))
            if any(self._leads_to(each, route) for each in requests):
                yield file, offset

    def _roots(self, route: Route) -> Iterator[tuple[SourceFile, int]]:
        """A bare slash is a URL only as the argument of a request."""
        if route.pattern == "/":
            yield from self._lines_with("get", r"""\bget[( ]["']/["']""")

    def _by_name(self, route: Route) -> Iterator[tuple[SourceFile, int]]:
        for name in route.names:
            pattern = _BY_NAME.format(re.escape(name))
            for word in (
                max(re.findall(r"\w+", name), key=len, default=""),
                f"{name}_path",
                f"{name}_url",
            ):
                for file, offset in self._lines_with(word, pattern):
                    before = file.span(max(offset - _NEARBY_BYTES, 0), offset)
                    if Request(_method(before, ""), "").allows(route):
                        yield file, offset

    def _lines_with(self, word: str, pattern: str) -> Iterator[tuple[SourceFile, int]]:
        search = re.compile(f"(?:{pattern}).*".encode())
        for path in self._snapshot.files_with_word(word) if re.fullmatch(r"\w+", word) else ():
            self._snapshot.checkpoint()
            if not path.endswith(_NOT_CLIENTS):
                for found in search.finditer(self._snapshot.data(path)):
                    yield self._snapshot.file(path), found.start()

    def _is_registration(self, file: SourceFile, offset: int) -> bool:
        line = file.line_of(offset)
        return file.is_import(offset) or any(
            start <= offset < end and line - file.line_of(start) <= 1
            for start, end in self._routes.registrations(file.path)
        )

    def _without_format(self, request: Request) -> Request:
        """`/newest.json` asks `/newest` for a format, unless some route spells that out."""
        url, suffix = splitext(request.url)
        if suffix in _FORMATS and not any(
            suffix in route.pattern for route, _ in self._routes.serving(request)
        ):
            return request._replace(url=url)
        return request

    def _as_served(self, request: Request) -> Request:
        """A proxy or a setting often adds `/api`, which the routes then lack."""
        base = _USUAL_BASE.match(request.url)
        if base is None or any(base[1] in each.pattern for each in self._routes.all()):
            return request
        return request._replace(url=request.url[base.end() :])

    def _leads_to(self, request: Request, route: Route) -> bool:
        """A URL counts only for the routes that it fits best. A client may add a base to it."""
        behind_a_base = f"/{unknown()}{request.url}"
        if not request.allows(route) or fit(route.pattern, behind_a_base, route.path) is None:
            return False
        if request not in self._best:
            found = [
                each
                for each in self._routes.serving(request)
                if each[1].literals or request.url == "/"
            ]
            if not found and request.method != ANY:
                found = self._routes.ending_like(request)
            self._best[request] = {(e.pattern, e.path) for e, how in found if how >= found[0][1]}
        return (route.pattern, route.path) in self._best[request]


def _requests(file: SourceFile, offset: int) -> Iterator[Request]:
    """Yield the URLs on a line, with a parameter for each part that is computed."""
    line = file.line_around(offset)
    if len(line) > _LONGEST_LINE or line.lstrip().startswith(("#", "//", "*", '"""')):
        return
    start = file.data.rfind(b"\n", 0, offset) + 1
    end = start + len(line.encode())
    above, below = (
        file.span(max(start - _NEARBY_BYTES, 0), start),
        file.span(end, end + _NEARBY_BYTES),
    )
    line = _SUM_AT_END.sub(r"{x}\1", _SUM_INSIDE.sub("{x}", line))
    line = re.sub(r"\{\{.*?\}\}|<%=.*?%>", "{x}", line)
    for string in _STRING.finditer(line):
        before = above + line[: string.start()]
        method = _method(before, line[string.end() :] + below)
        url = _LEADING_VARIABLE.sub(f"/{unknown()}", string[2])
        if url.startswith("/") and before.rstrip().endswith("+"):
            url = f"/{unknown()}{url}"
        elif method != ANY and "/" in url and url[0].isalpha() and "://" not in url:
            url = f"/{url}"
        if request := Request.read(url):
            yield request._replace(method=method)


def method_at(file: SourceFile, offset: int) -> str:
    """Return the HTTP method of the request whose first argument holds a byte, or else `ANY`."""
    before = file.span(max(offset - _NEARBY_BYTES, 0), offset)
    return _method(_START_OF_AN_ARGUMENT.sub("", before), "")


def _method(before: str, after: str) -> str:
    found = _VERB_BEFORE.search(before) or _VERB_AFTER.match(after)
    return found[1].upper() if found else "GET" if _BROWSES.search(before) else ANY
