"""The names under which Nuxt provides components and functions with no import."""

from __future__ import annotations

import re
from collections import defaultdict
from posixpath import dirname, join

from nib_indexer.model.facts import Symbol
from nib_indexer.model.index import Index

_SETTINGS = ("nuxt.config.ts", "nuxt.config.js", "nuxt.config.mjs")
_SOURCE_FOLDERS = ("", "app", "src")
_PROVIDING = ("composables", "utils")
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+\d*|\d+")


class NuxtApp:
    def __init__(self, index: Index, root: str) -> None:
        self._index = index
        self._folders = [join(root, each) for each in _SOURCE_FOLDERS]
        self.names: dict[str, list[str]] = {}
        """By the path of a component."""
        self._paths: dict[str, list[str]] = defaultdict(list)
        for folder in (join(each, "components") for each in self._folders):
            for path in index.paths_under(folder):
                language = index.language_of(path)
                if own := language and language.component_of(path):
                    plain = dict.fromkeys((own, _prefixed(dirname(path)[len(folder) :], own)))
                    self.names[path] = [*plain, *(f"Lazy{each}" for each in plain)]
                    for name in self.names[path]:
                        self._paths[name].append(path)

    @classmethod
    def around(cls, index: Index, path: str) -> NuxtApp | None:
        roots = (dirname(each) for name in _SETTINGS for each in index.files_named(name))
        above = (each for each in roots if path.startswith(f"{each}/" if each else ""))
        if (root := max(above, key=len, default=None)) is None:
            return None
        return index.cached(("nuxt", root), lambda: cls(index, root))

    def provided(self, name: str) -> list[Symbol]:
        """Settings say whether its folders go before a component's name, so either may be used."""
        if paths := self._paths.get(name):
            return [self._index.facts(each).symbol(0) for each in paths]
        homes = {join(folder, each) for folder in self._folders for each in _PROVIDING}
        return [
            each
            for each in self._index.definitions(name)
            if dirname(each.path) in homes and each.parent < 0 and "exported" in each.modifiers
        ]


def _prefixed(folders: str, name: str) -> str:
    """`base/form` and `FormInput` give `BaseFormInput`."""
    prefix = [each[0].upper() + each[1:] for each in _WORD.findall(folders)]
    words = _WORD.findall(name)
    kept = next(n for n in range(len(prefix) + 1) if prefix[n:] == words[: len(prefix) - n])
    return "".join(prefix[:kept]) + name
