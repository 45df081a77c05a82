"""What NestJS puts before a controller's path: a global prefix, a version and its module's path."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import product

from nib_indexer.frameworks.code import Code
from nib_indexer.frameworks.controllers import Controllers
from nib_indexer.frameworks.matches import Match
from nib_indexer.frameworks.reader import Handler
from nib_indexer.frameworks.strings import texts
from nib_indexer.frameworks.urls import fit, joined
from nib_indexer.model.facts import Symbol


class Nest(Controllers):
    def handler(self, match: Match) -> Handler:
        """A decorator stands beside its method in the tree, not inside it."""
        after = match.code.span[1]
        return next((each for each in match.code.file.symbols if each.name_start >= after), None)

    def serving(self, owner: Symbol) -> list[Symbol]:
        """Other libraries have a `@Get` too."""
        return list(filter(self.class_groups, super().serving(owner)))

    def outermost(self, code: Code) -> list[str]:
        return [""]

    def patterns(self, match: Match) -> list[str]:
        paths = super().patterns(match)
        if match.kind != "route" or not self.controller:
            return paths
        inner = self._joined(self._module_paths.get(self.controller, [""]), paths)
        return [
            joined(joined(prefix, version), path)
            for path, version in product(inner, self._versions(match, self.controller))
            for prefix in self._global_prefixes(match.code, path)
        ]

    def _global_prefixes(self, code: Code, path: str) -> list[str]:
        for call in self._set_up(code, "setGlobalPrefix"):
            excluded = call.parts[-1].keyword("exclude")
            entries = self.flow.items(excluded) if excluded else []
            patterns = (t for e in entries for t in texts(self.flow, e.keyword("path") or e))
            if not any(fit(each, path) for each in patterns if "{?" not in each):
                return texts(self.flow, call.arguments[0])
        return [""]

    def _versions(self, match: Match, controller: Symbol) -> list[str]:
        for call in self._set_up(match.code, "enableVersioning"):
            options, action = call.parts[-1], self.handler(match)
            kind, word = options.keyword("type"), options.keyword("prefix")
            given = [
                *(e.arguments[0] for e in self._marks(action, "Version") if e.arguments),
                *(e.parts[-1].keyword("version") for e in self._marks(controller, "Controller")),
                options.keyword("defaultVersion"),
            ]
            if (version := next(filter(None, given), None)) and (not kind or "URI" in kind.text):
                start = "v" if word is None else "" if word.type == "false" else word.word
                numbers = texts(self.flow, version)
                return ["" if "VERSION_NEUTRAL" in each else start + each for each in numbers]
        return [""]

    @cached_property
    def _module_paths(self) -> dict[Symbol, list[str]]:
        """For each controller, where `RouterModule` puts its module."""
        found = defaultdict(list)
        for call in self._calls("register", "forRoutes"):
            if call.receiver and call.receiver.text == "RouterModule" and call.arguments:
                for module, path in self._tree(call.arguments[0], ""):
                    lists = (
                        e.parts[-1].keyword("controllers") for e in self._marks(module, "Module")
                    )
                    for item in (e for each in lists if each for e in self.flow.items(each)):
                        for controller in self.flow.meaning(item).symbols:
                            found[controller].append(path)
        return found

    def _tree(self, entries: Code, prefix: str, depth: int = 8) -> Iterator[tuple[Symbol, str]]:
        for entry in self.flow.items(entries) if depth else ():
            own, children = entry.keyword("path"), entry.keyword("children")
            path = joined(prefix, texts(self.flow, own)[0]) if own else prefix
            for module in self.flow.meaning(entry.keyword("module") or entry).symbols:
                yield module, path
            if children:
                yield from self._tree(children, path, depth - 1)

    def _marks(self, symbol: Handler, name: str) -> list[Code]:
        if not isinstance(symbol, Symbol):
            return []
        calls = self.flow.calls_named(symbol.path, name)
        return [each for each in calls if symbol.start <= each.span[0] < symbol.name_start]

    def _set_up(self, code: Code, name: str) -> list[Code]:
        """Return the calls that configure the application which some code is in."""
        calls = self._calls(name)
        nearest = self.nearest(code, [each.file.path for each in calls])
        return [each for each in calls if each.file.path == nearest][:1]

    def _calls(self, *names: str) -> list[Code]:
        return [e for pair in product(self.paths, names) for e in self.flow.calls_named(*pair)]
