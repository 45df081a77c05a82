"""Telling a server's `app.get(path, handler)` from a client's `api.get(path, options)`."""

from __future__ import annotations

import re

from nib_indexer.frameworks.code import Code
from nib_indexer.frameworks.matches import Match
from nib_indexer.frameworks.reader import Reader

_NAMED_LIKE_A_ROUTER = re.compile(r"(app|router|routes?|server|fastify|instance)$", re.IGNORECASE)


class Express(Reader):
    def looks_like_a_route(self, match: Match) -> bool:
        on = match.roles["on"][0]
        while on.call and on.receiver:
            on = on.receiver
        has_path = any(each.startswith("/") for each in self.own_paths(match))
        return has_path and bool(_NAMED_LIKE_A_ROUTER.search(on.text) and self.handler(match))

    def is_wrapper(self, call: Code) -> bool:
        """Koa's `mount` has a path of its own."""
        return call.callee != "mount" or len(call.arguments) == 1
