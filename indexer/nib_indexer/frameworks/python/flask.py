"""Flask's views that are classes, and the names by which `url_for` knows a view."""

from __future__ import annotations

from collections.abc import Iterator

from nib_indexer.frameworks.matches import Match
from nib_indexer.frameworks.reader import Reader
from nib_indexer.frameworks.row import Route


class Flask(Reader):
    def routes(self, match: Match) -> Iterator[Route]:
        members = self.by_method(self.handler(match))
        if not members:
            yield from super().routes(match)
        elif self.is_registration(match):
            allowed = self.methods(match) if match.first("method") else members
            for pattern in self.patterns(match):
                for method in (each for each in members if each in allowed):
                    yield self.route(match, method, pattern, members[method])

    def names(self, match: Match) -> tuple[str, ...]:
        return tuple(each.text for each in match.roles.get("handler", ()) if not each.parts)
