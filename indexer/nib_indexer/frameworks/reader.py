"""From the matches of a framework's query to whole routes.

A pattern captures one of these:

- `@route`, a registration, with a `@path`, a `@method`, a `@handler` and maybe a `@name`.
- `@group`, an expression that makes a router or a block that holds routes, with its `@path`.
- `@mount`, which puts what is `@mounted` under a `@path`.
- `@base`, whose `@path` comes before all routes of the application nearest to it.

Each belongs to the router that it is `@on`, or else to the group around it. In place of a capture,
`(#set! path "0 prefix")` takes the first of these from `@arguments`: a position, a keyword, the
`<text>` or the `<code>` among them. Other settings:

- `default_method`: for a route that names none; otherwise it takes any.
- `needs_mount`: unless it is mounted, what comes before it is not known.
- `needs_group`: it counts only right inside a group.
- `is_certain`: nothing but a router has such a method.
- `replaces`: the path of this mount stands in for that of the group.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import product, takewhile

from nib_indexer.base.paths import is_test_path
from nib_indexer.frameworks.code import LAMBDAS, LISTS, SUMS, Code
from nib_indexer.frameworks.flow import Flow, runs
from nib_indexer.frameworks.matches import Match, matches
from nib_indexer.frameworks.row import ANY, METHODS, Framework, Route
from nib_indexer.frameworks.strings import texts
from nib_indexer.frameworks.urls import joined, unknown
from nib_indexer.model.facts import TYPE_KINDS, VARIABLE_KINDS, Symbol
from nib_indexer.resolve.syntax.values import Local

Handler = Symbol | Code | None

_METHOD = re.compile(
    rf"(?:^|[^a-z]|map|http|method)({'|'.join(METHODS)})(?:mapping|async)?\W*$", re.I
)
_MAX_PREFIXES = 32
_MAX_ORIGINS = 5000


class Reader:
    def __init__(self, framework: Framework, flow: Flow, paths: Sequence[str]) -> None:
        self.framework = framework
        self.flow = flow
        self.paths = paths
        self.bases: list[Match] = []
        self.registrations: list[Match] = []
        self.groups: dict[Code, list[Match]] = defaultdict(list)
        self.mounts: dict[Code, list[Match]] = defaultdict(list)
        self._calls_in: dict[Code, list[Code]] = defaultdict(list)
        self._entered: set[Code] = set()
        self._cycles = 0
        self._known_prefixes: dict[tuple[Code, Hashable], list[str]] = {}

    def read(self) -> Iterator[Route]:
        query, flow = self.framework.query, self.flow
        assert query
        found: list[Match] = []
        for path in self.paths:
            with flow.attempting(path):
                found += matches(flow, query, flow.root(path))
        self.bases = [each for each in found if each.kind == "base"]
        self.registrations = [each for each in found if each.kind == "route"]
        for group in (each for each in found if each.kind == "group"):
            self.groups[group.code].append(group)
        for mount in (each for each in found if each.kind == "mount"):
            flow.snapshot.checkpoint()
            with flow.attempting(mount.code.file.path), flow.assuming(mount.calls):
                self._add_mount(mount)
        routes: list[Route] = []
        for registration in self.registrations:
            flow.snapshot.checkpoint()
            with flow.attempting(registration.code.file.path), flow.assuming(registration.calls):
                routes += self.routes(registration)
        return iter(routes)

    def _add_mount(self, mount: Match) -> None:
        routers, is_in_test = list(self.mounted(mount)), is_test_path(mount.code.file.path)
        self._calls_in[mount.code] += (each for each in routers if each.call)
        for router in routers:
            if not is_in_test or is_test_path(router.file.path):
                self.mounts[router].append(mount)

    # What a framework may do in its own way

    def routes(self, match: Match) -> Iterator[Route]:
        if not self.is_registration(match):
            return
        handler = self.handler(match)
        for method, pattern in product(self.methods(match), self.patterns(match)):
            yield self.route(match, method, pattern, handler)

    def is_registration(self, match: Match) -> bool:
        """Much else has a method `get`, so a router that is not known must be used like one."""
        if "needs_group" in match.settings:
            around = takewhile(lambda each: each.type not in LAMBDAS, match.code.ancestors)
            return any(each in self.groups for each in around)
        on = match.first("on")
        if (
            on is None
            or "is_certain" in match.settings
            or any(map(self.is_router, self.origins(on)))
        ):
            return True
        return self.looks_like_a_route(match)

    def looks_like_a_route(self, match: Match) -> bool:
        has_path = any(each[:1] in "/" for each in self.own_paths(match))
        return has_path and bool(match.first("path")) and runs(self.handler(match))

    def methods(self, match: Match) -> list[str]:
        words = [
            word
            for code in match.roles.get("method", ())
            for word in (
                [code.text]
                if _METHOD.search(code.text) and code.type not in LISTS
                else texts(self.flow, code)
            )
        ]
        found = [verb[1].upper() if (verb := _METHOD.search(each)) else ANY for each in words]
        return list(dict.fromkeys(found)) or [match.settings.get("default_method") or ANY]

    def handler(self, match: Match) -> Handler:
        code = match.first("handler")
        found = self.flow.handler(code) if code else None
        if isinstance(found, Code):  # A helper's closure stands for the function that it wraps.
            passed = (self.flow.handler(e) for call in match.calls[::-1] for e in call.arguments)
            return next((e for e in passed if isinstance(e, Symbol) and runs(e)), found)
        return found

    def names(self, match: Match) -> tuple[str, ...]:
        return tuple(self.texts(match, "name"))

    def mounted(self, mount: Match) -> Iterable[Code]:
        codes = mount.roles.get("mounted", ())
        found = dict.fromkeys(e for code in codes for e in self.origins(code, through_calls=True))
        if any(each in self.groups for each in found):
            return found
        # An object that is mounted stands for the routers that its own class makes.
        made = [e for each in found for e in self._made_by.get(self.flow.type_of(each), ())]
        hosts = [e for on in mount.roles.get("on", ()) for e in self.origins(on)] if made else []
        return [*found, *(made if set(made).isdisjoint(hosts) else ())]

    def own_paths(self, match: Match) -> list[str]:
        return self.texts(match, "path") or [""]

    def join(self, prefix: str, path: str) -> str:
        return joined(prefix, path)

    def outermost(self, code: Code) -> list[str]:
        """Return what comes before all routes of the application that some code is in."""
        nearest = self.nearest(code, [each.code.file.path for each in self.bases])
        bases = (each for each in self.bases if each.code.file.path == nearest)
        return [path for each in bases for path in self.own_paths(each)] or [""]

    def is_wrapper(self, call: Code) -> bool:
        """Whether to mount a call is to mount its arguments."""
        return True

    # Putting paths together

    def patterns(self, match: Match) -> list[str]:
        with self.flow.assuming(match.calls) as is_possible:
            return self._joined(self.above(match), self.own_paths(match)) if is_possible else []

    def route(self, match: Match, method: str, pattern: str, handler: Handler) -> Route:
        code = (match.code, *match.calls)[-1]
        pattern = "/" + pattern.lstrip("/")
        if not self.framework.keeps_trailing_slash:
            pattern = pattern.rstrip("/") or "/"
        registration = code.file.path, code.span, self.names(match)
        if isinstance(handler, Symbol):
            span = handler.start, handler.end
            return Route(method, pattern, handler.path, span, handler, *registration)
        place = handler or code
        return Route(method, pattern, place.file.path, place.span, None, *registration)

    def by_method(self, owner: Handler) -> dict[str, Symbol]:
        """Return the members of a class that are named after methods of HTTP."""
        if not (isinstance(owner, Symbol) and owner.kind in TYPE_KINDS):
            return {}
        return {each: found for each in METHODS if (found := self.flow.method(owner, each.lower()))}

    def nearest(self, code: Code, paths: Iterable[str]) -> str | None:
        """Of some files, return the one in the same project: all above its `src` is shared."""
        here = code.file.path
        near = (
            e for e in paths if here.startswith(e.rpartition("src/")[0]) and not is_test_path(e)
        )
        return max(near, key=lambda each: each.rfind("src/"), default=None)

    def texts(self, match: Match, role: str) -> list[str]:
        return [text for code in match.roles.get(role, ()) for text in texts(self.flow, code)]

    @cached_property
    def _made_by(self) -> dict[Symbol | None, list[Code]]:
        found: dict[Symbol | None, list[Code]] = defaultdict(list)
        for router, groups in self.groups.items():
            member = router.file.enclosing(router.span[0])
            is_new = router.call and not groups[0].first("on")
            if is_new and member and (owner := self.flow.syntax.owner(member)):
                found[owner].append(router)
        return found

    def is_router(self, code: Code) -> bool:
        is_known = code in self.groups or code in self.mounts
        return is_known or self.flow.function_around(code) in self.mounts

    def origins(self, code: Code, through_calls: bool = False) -> list[Code]:
        """Follow a router back to where it is made. A list stands for its items."""
        seen: set[Code] = set()
        found, pending = [], [code]
        while pending and len(seen) < _MAX_ORIGINS:
            if (each := pending.pop().bare) not in seen:
                seen.add(each)
                earlier = [] if each in self.groups else self._earlier(each, through_calls)
                pending += reversed(earlier)
                if not earlier or (through_calls and each.call):
                    found.append(each)
        return found

    def _earlier(self, code: Code, through_calls: bool) -> list[Code]:
        flow = self.flow
        if code.type in LISTS or code.type in SUMS:
            return code.parts
        if found := flow.results(code) or flow.sources(code):
            is_only_declared = all(e.name == e.span and not flow.sources(e) for e in found)
            if through_calls and is_only_declared and code.receiver and not code.call:
                return [*found, code.receiver]  # The field of an interface.
            # Middleware returns a closure around the router that it was given.
            is_middleware = through_calls and any(e.call or e.type in LAMBDAS for e in found)
            return [*found, *code.arguments] if is_middleware and self._wraps(code) else found
        classes = map(flow.name_of, flow.meaning(code).symbols if code.call else ())
        if subclasses := [each for each in classes if each in self.groups]:
            return subclasses
        receiver, call = code.receiver, code.call
        # A method that is not ours returns its router, so that calls can be chained.
        if receiver and (receiver.call or receiver in self.groups or self._is_variable(receiver)):
            return [receiver]
        return call[1] if call and through_calls and self.is_wrapper(code) else []

    def _wraps(self, call: Code) -> bool:
        """Whether a function of ours makes no router, and so can only pass one on."""
        return not any(each in self.groups for each in self.origins(call))

    def _is_variable(self, code: Code) -> bool:
        return any(
            isinstance(each, Local) or (isinstance(each, Symbol) and each.kind in VARIABLE_KINDS)
            for each in self.flow.meaning(code).definitions
        )

    def above(self, match: Match) -> list[str]:
        """Return the prefixes of the router or the group that a match belongs to."""
        if on := match.first("on"):
            routers = self.origins(on)
            known = [each for each in routers if self.is_router(each)]
            found = [prefix for each in known for prefix in self.prefixes(each)]
            return found or [unknown(on.text)]
        if match.kind != "group" and match.code in self.mounts:
            return self.prefixes(match.code)
        if "needs_mount" in match.settings:
            return [unknown()]
        around = self.group_around(match)
        return self.prefixes(around) if around else self.outermost(match.code)

    def group_around(self, match: Match) -> Code | None:
        """Return the nearest block with a prefix."""
        around = (e for e in match.code.ancestors if e in self.groups and e != match.code)
        return next((each for each in around if not each.call), None)

    def prefixes(self, router: Code) -> list[str]:
        if (key := (router, self.assumptions)) in self._known_prefixes:
            return self._known_prefixes[key]
        if router in self._entered:
            self._cycles += 1
            return []
        self._entered.add(router)
        cycles = self._cycles
        try:
            found = list(dict.fromkeys(self._prefixes(router)))[:_MAX_PREFIXES]
        finally:
            self._entered.remove(router)
        if cycles == self._cycles:
            self._known_prefixes[key] = found
        return found

    @property
    def assumptions(self) -> Hashable:
        return self.flow.assumptions

    def _possible(self, mounts: list[Match]) -> list[Match]:
        """What a helper makes is mounted where that one call of it is."""
        is_ruled_out = self.flow.is_ruled_out
        return [e for e in mounts if not any(map(is_ruled_out, self._calls_in[e.code]))] or mounts

    def _prefixes(self, router: Code) -> Iterator[str]:
        function = self.flow.function_around(router)
        mounts = self.mounts.get(router) or (self.mounts.get(function, []) if function else [])
        mounts = self._possible(mounts)
        if router not in self.groups:
            yield from (pattern for mount in mounts for pattern in self.patterns(mount))
        for group in self.groups.get(router, ()):
            if group.first("on") or not mounts:
                yield from self.patterns(group)
                continue
            for mount in mounts:
                is_replaced = "replaces" in mount.settings and mount.first("path")
                with self.flow.assuming(group.calls) as is_possible:
                    own = [""] if is_replaced else self.own_paths(group)
                    found = self._joined(self.patterns(mount), own) if is_possible else []
                yield from found

    def _joined(self, prefixes: Iterable[str], paths: Iterable[str]) -> list[str]:
        return list(dict.fromkeys(self.join(*each) for each in product(prefixes, paths)))
