"""A view in which imports lead on into what is installed."""

from __future__ import annotations

import re
from collections.abc import Sequence
from posixpath import dirname
from typing import TYPE_CHECKING

from nib_indexer.files.content import read_content
from nib_indexer.languages import family_of
from nib_indexer.model.ids import is_absolute
from nib_indexer.workspace.dependencies.sources import sources_of
from nib_indexer.workspace.roots.view import View

if TYPE_CHECKING:
    from nib_indexer.model.facts import Facts
    from nib_indexer.model.source import SourceFile

# In these languages a file names things of others without saying which file they are in.
_SHARE_A_FOLDER = ("go", "jvm")
_SHARE_A_PACKAGE = ("rust",)
_WORD = re.compile(r"\w+")


class EnteringView(View):
    """No dependency has an index. So a look-up by name scans the files beside those being read."""

    def __init__(self, view: View) -> None:
        first, *others = (mount.snapshot for mount in view.mounts)
        super().__init__(first, others, dependencies=view.dependencies)
        self.handed_down = {}
        self._entered: set[str] = set()
        self._neighbours: dict[str, bytes] = {}

    @classmethod
    def around(cls, view: View) -> EnteringView:
        return view if isinstance(view, cls) else view.cached("entering", lambda: cls(view))

    def installed(self, ecosystem: str, name: str, folder: str) -> Sequence[str]:
        packages = self.dependencies.imported_as(ecosystem, name, self.root / folder)
        return [package.path for package in packages]

    def file(self, path: str) -> SourceFile:
        if is_absolute(path) and (package := self.package_of(path)):
            family = family_of(path)
            place = package.path if family in _SHARE_A_PACKAGE else dirname(path)
            if family in _SHARE_A_FOLDER + _SHARE_A_PACKAGE and place not in self._entered:
                self._neighbours = self._neighbours | {
                    each: read_content(each).raw
                    for each in package.paths_under(place)
                    if family_of(each) == family
                    if family in _SHARE_A_PACKAGE or dirname(each) == place
                }
                self._entered.add(place)
        return super().file(path)

    def files_defining(self, name: str, folder: str | None = None) -> list[str]:
        near = (facts.path for facts in self._holding(name, folder) if facts.symbols_named(name))
        return sorted({*super().files_defining(name, folder), *near})

    def files_with_key(self, key: str) -> list[str]:
        holders = self._holding(key.partition(":")[2])
        near = (facts.path for facts in holders if key in facts.link_keys())
        return sorted({*super().files_with_key(key), *near})

    def _holding(self, text: str, folder: str | None = None) -> list[Facts]:
        neighbours = self._neighbours
        paths = [path for path in neighbours if folder in (None, dirname(path))]
        for word in map(str.encode, _WORD.findall(text)):
            whole = re.compile(rb"%b\b(?<!\w%b)" % (word, word))
            paths = [path for path in paths if whole.search(neighbours[path])]
        return [file.facts for file in sources_of(paths)]
