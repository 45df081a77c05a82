"""In NestJS a decorator stands beside its method in the tree, not inside it."""

from __future__ import annotations

from nib_indexer.frameworks.matches import Match
from nib_indexer.frameworks.reader import Handler, Reader


class Nest(Reader):
    def handler(self, match: Match) -> Handler:
        after = match.code.span[1]
        return next((each for each in match.code.file.symbols if each.name_start >= after), None)
