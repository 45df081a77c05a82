"""Mappings that a class inherits, the context path, and interfaces that only describe a client."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from nib_indexer.frameworks.code import Code
from nib_indexer.frameworks.matches import Match
from nib_indexer.frameworks.reader import Reader
from nib_indexer.frameworks.row import Route
from nib_indexer.frameworks.urls import joined, unknown
from nib_indexer.languages import is_test_path
from nib_indexer.model.facts import Symbol

_CLIENTS = {"FeignClient", "RegisterRestClient"}
_SETTINGS = ("application.properties", "application.yml", "application.yaml")
_CONTEXT_PATH = re.compile(
    rb"^[ \t]*(?:(?:server\.)?(?:servlet\.)?context-path"
    rb"|spring\.webflux\.base-path|quarkus\.http\.root-path)"
    rb"""[ \t]*[=:][ \t]*["']?([^\s"']+)""",
    re.MULTILINE,
)
_PROPERTY = re.compile(r"\\?\$\{([^{}:]*)(?::([^{}]*))?\}")


class Annotations(Reader):
    def routes(self, match: Match) -> Iterator[Route]:
        declared = self.handler(match)
        file = match.code.file
        owner = file.facts.parent_of(declared) if isinstance(declared, Symbol) else None
        if not (owner and isinstance(declared, Symbol)) or _CLIENTS & set(file.decorators(owner)):
            return
        for subtype, handler in self._served_by(owner, declared):
            prefix = self.class_group(subtype) if subtype != owner else None
            # A subclass's own prefix stands in for that of the class which has the method.
            is_moved = self.group_around(match) in (None, self.class_group(owner))
            own = (
                replace(match, roles={**match.roles, "on": [prefix]})
                if is_moved and prefix
                else match
            )
            for method in self.methods(match):
                for pattern in self.patterns(own):
                    yield self.route(match, method, pattern, handler)

    def own_paths(self, match: Match) -> list[str]:
        return list(map(_with_defaults, super().own_paths(match)))

    def outermost(self, code: Code) -> list[str]:
        context = self._context_paths.get(self.nearest(code, self._context_paths) or "", "")
        return [joined(context, each) for each in super().outermost(code)]

    def _served_by(self, owner: Symbol, declared: Symbol) -> list[tuple[Symbol, Symbol]]:
        """Return each class that serves a mapping, with the method that runs there."""
        if (
            owner.kind != "interface"
            and "abstract" not in self.flow.snapshot.file(owner.path).signature(owner).split()
        ):
            return [(owner, declared)]
        syntax = self.flow.syntax
        replaced = {syntax.owner(each.symbol): each.symbol for each in syntax.overrides(declared)}
        subtypes = (e.symbol for e in syntax.subtypes(owner) if not is_test_path(e.symbol.path))
        return [(each, replaced.get(each, declared)) for each in subtypes] or [(owner, declared)]

    @cached_property
    def _context_paths(self) -> dict[str, str]:
        snapshot = self.flow.snapshot
        paths = (path for name in _SETTINGS for path in snapshot.files_named(name))
        found = ((path, _CONTEXT_PATH.search(snapshot.data(path))) for path in paths)
        return {path: _with_defaults(each[1].decode()) for path, each in found if each}


def _with_defaults(path: str) -> str:
    return _PROPERTY.sub(lambda found: unknown(found[1]) if found[2] is None else found[2], path)
