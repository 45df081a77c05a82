"""Routes in replies: which ones a name or a question means, and what to say if none does."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from nib_indexer import FRAMEWORKS, Request, is_whole
from nib_providers.nib.hits import route_hit
from nib_providers.nib.reply import Reply, counted, quoted, some

if TYPE_CHECKING:
    from nib_indexer import Analysis, Covers, Route, Routes

_URL_IN_PROSE = re.compile(r"""(?<![^\s`'"(])(?:[A-Z]{3,7} +)?(?:https?://|/)[^\s`'",]*""")
_PREFIXES = "A proxy, a setting or the client may add a prefix."
_MAX_URLS = 5
_MAX_SHOWN = 5
_SOURCE_LINES = 60
# A question with no more words than this beside its URL is about nothing else.
_FEW_WORDS = 8


def list_routes(
    analysis: Analysis, reply: Reply, name: str, covers: Covers, limit: int, offset: int
) -> None:
    request = Request.read(name)
    found = _fitting(analysis, reply, request) if request else _spelled_like(analysis, name)
    shown = [each for each in found if covers(each.path) or covers(each.registered_in)]
    if not shown:
        reply.note(
            f"{counted(len(found), 'route')}, but none under that path."
            if found
            else why_none(analysis, name)
        )
    if unread := analysis.routes.unread():
        reply.headnote(f"partial answer: not all routes of {some(unread, 3)} could be read.")
    _note_unknown_parts(reply, shown[offset:][:limit])
    reply.page(shown, lambda route: route_hit(analysis.snapshot, route), limit, offset)


def serving(analysis: Analysis, request: Request) -> list[Route]:
    return [route for route, _ in analysis.routes.serving(request)]


def _fitting(analysis: Analysis, reply: Reply, request: Request) -> list[Route]:
    """A route of nothing but parameters fits much, so it does not end the search."""
    fits = analysis.routes.serving(request)
    found = [route for route, _ in fits]
    if any(how.literals or route.pattern == request.url for route, how in fits):
        return found
    if near := [each for each in _nearly(analysis.routes, request) if each not in found]:
        start = f"after the first {len(found)}, routes only" if found else "no route fits it; these"
        reply.headnote(f"{start} end like {quoted(request.url)}. {_PREFIXES}")
    return found + near


def _nearly(routes: Routes, request: Request) -> list[Route]:
    if any(how.literals for _, how in routes.serving(request._replace(method="ANY"))):
        return []  # The path is there, and only the method is wrong.
    fits = routes.ending_like(request) or routes.without_prefix(request)
    return [route for route, _ in fits]


def why_none(analysis: Analysis, name: str) -> str:
    every = analysis.routes.all()
    if not every:
        known = ", ".join(dict.fromkeys(each.name for each in FRAMEWORKS))
        return f"no routes were found. These frameworks are read: {known}. Try search_text."
    request = Request.read(name)
    if request and (others := serving(analysis, request._replace(method="ANY"))):
        return f"no route takes {request.method} there, only {some([e.name for e in others])}."
    return (
        f"none of {counted(len(every), 'route')} fits {quoted(name)}. Those that a library adds, "
        'or that are made at run time, are not known. name="*" with kind="route" lists all.'
    )


def show_those_in(analysis: Analysis, reply: Reply, question: str, covers: Covers) -> bool:
    """Show the handlers of the URLs in a question. Tell whether that answers it."""
    found: list[Route] = []
    is_all = len(_URL_IN_PROSE.sub("", question).split()) <= _FEW_WORDS
    routes = analysis.routes if is_all else analysis.routes.outside_tests
    for written in _URL_IN_PROSE.findall(question)[:_MAX_URLS]:
        request = Request.read(written.rstrip(".?!:;)"))
        fits = routes.serving(request) if request else []
        fits = [(route, how) for route, how in fits if covers(route.path)]
        if request and (request.method != "ANY" or any(how.literals for _, how in fits)):
            found += [route for route, how in fits if how >= fits[0][1]]
        if request and request.method != "ANY" and not fits:
            near = [each for each in _nearly(routes, request) if covers(each.path)][:2]
            found += near
            if near:
                reply.headnote(
                    f"no route fits it; these end like {quoted(request.url)}. {_PREFIXES}"
                )
    found = list(dict.fromkeys(found))
    shown = found[: _MAX_SHOWN if is_all else 2]
    for route in shown:
        hit = route_hit(analysis.snapshot, route)
        if reply.hit(hit) and is_all:
            reply.excerpt(analysis.snapshot.file(hit.path), hit.start, hit.end, _SOURCE_LINES)
    if len(shown) < len(found):
        reply.footnote(f"{len(shown)} of {len(found)} routes shown; find_symbol lists all.")
    _note_unknown_parts(reply, shown)
    return is_all and bool(found)


def _spelled_like(analysis: Analysis, name: str) -> list[Route]:
    """Match a part of a route's name or of its handler's. `*` stands for anything."""
    pieces = name.lower().split("*")

    def has_pieces(text: str) -> bool:
        rest = text.lower()
        for piece in pieces:
            if piece not in rest:
                return False
            rest = rest.partition(piece)[2] if piece else rest
        return True

    return [
        route
        for route in analysis.routes.all()
        if has_pieces(route.name) or (route.handler and has_pieces(route.handler.qualified))
    ]


def _note_unknown_parts(reply: Reply, routes: list[Route]) -> None:
    if not all(is_whole(each.pattern) for each in routes):
        reply.footnote("{?...} is a part of the path that the code alone does not tell.")
