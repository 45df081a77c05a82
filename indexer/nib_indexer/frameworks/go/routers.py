"""Methods inside a pattern or after a registration, and where echo wants its handler."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from nib_indexer.frameworks.matches import Match
from nib_indexer.frameworks.reader import Handler, Reader
from nib_indexer.frameworks.row import METHODS, Route


class Routers(Reader):
    def routes(self, match: Match) -> Iterator[Route]:
        if any(each in self.groups for each in self.origins(match.roles["handler"][0], True)):
            return  # Another router, whose own routes are read.
        for call in list(match.code.ancestors)[1:4:2]:  # gorilla's `.Methods("GET")`
            if call.callee == "Methods":
                match = replace(match, roles={**match.roles, "method": call.arguments})
        yield from super().routes(match)

    def methods(self, match: Match) -> list[str]:
        written = [each.partition(" ")[0] for each in self.texts(match, "path")]
        return [each for each in written if each in METHODS] or super().methods(match)

    def own_paths(self, match: Match) -> list[str]:
        return [each.rpartition(" ")[2] for each in super().own_paths(match)]

    def handler(self, match: Match) -> Handler:
        """In echo, middleware comes after the handler."""
        if any("labstack/echo" in each.module for each in match.code.file.imports):
            arguments = match.code.arguments
            after_path = (b for a, b in pairwise(arguments) if a == match.first("path"))
            return next(map(self.flow.handler, after_path), None)
        return super().handler(match)
