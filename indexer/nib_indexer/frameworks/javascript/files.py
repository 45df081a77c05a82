"""Routes that are files: Next.js, SvelteKit and Nuxt."""

from __future__ import annotations

import re
from collections.abc import Iterator
from posixpath import dirname
from typing import NamedTuple

from nib_indexer.base.paths import is_test_path
from nib_indexer.frameworks.reader import Reader
from nib_indexer.frameworks.row import ANY, METHODS, Route
from nib_indexer.frameworks.strings import texts
from nib_indexer.frameworks.urls import joined
from nib_indexer.model.facts import Symbol
from nib_indexer.model.source import SourceFile

_SCRIPT = r"\.[mc]?[jt]sx?"
_EXPORTS = ""


class _Convention(NamedTuple):
    package: str
    files: str
    """A pattern for paths from the package's folder, with the groups `url` and maybe `method`."""
    method: str
    """Or `_EXPORTS`, where each export that is named after a method serves it."""
    export: str = "default"


_CONVENTIONS = (
    _Convention("next", rf"(src/)?app(?P<url>(/[^_/][^/]*)*)/route{_SCRIPT}", _EXPORTS),
    _Convention("next", rf"(src/)?app(?P<url>(/[^_/][^/]*)*)/page({_SCRIPT}|\.mdx)", "GET"),
    _Convention("next", rf"(src/)?pages(?P<url>/api/.*?){_SCRIPT}", ANY),
    _Convention("next", rf"(src/)?pages(?P<url>/(?!api/|_).*?)({_SCRIPT}|\.mdx)", "GET"),
    _Convention("@sveltejs/kit", rf"src/routes(?P<url>.*)/\+server{_SCRIPT}", _EXPORTS),
    _Convention("@sveltejs/kit", r"src/routes(?P<url>.*)/\+page(@.*)?\.svelte", "GET"),
    _Convention(
        "@sveltejs/kit", rf"src/routes(?P<url>.*)/\+page(\.server)?{_SCRIPT}", "GET", "load"
    ),
    _Convention(
        "@sveltejs/kit", rf"src/routes(?P<url>.*)/\+page\.server{_SCRIPT}", "POST", "actions"
    ),
    _Convention(
        "nuxt",
        rf"server(/routes|(?=/api/))(?P<url>/.*?)(\.(?P<method>(?i:{'|'.join(METHODS)})))?{_SCRIPT}",
        ANY,
    ),
    _Convention("nuxt", r"(app/|src/)?pages(?P<url>/.*)\.vue", "GET"),
)
_NOT_IN_THE_URL = re.compile(r"/(\([^/]*\)|@[^/]*)(?=/|$)|/index$")
_NUXT_2_PARAMETER = re.compile(r"(?<=/)_(\w+)")


class FileRoutes(Reader):
    def read(self) -> Iterator[Route]:
        snapshot = self.flow.snapshot
        for manifest in snapshot.files_named("package.json"):
            folder, data = dirname(manifest), snapshot.data(manifest)
            used = [
                each for each in _CONVENTIONS if re.search(f'"{each.package}"\\s*:'.encode(), data)
            ]
            base = self._base_path(folder) if used else ""
            for path in snapshot.paths_under(folder) if used else ():
                inner = path.removeprefix(f"{folder}/") if folder else path
                for convention in used:
                    found = re.fullmatch(convention.files, inner)
                    if found and not is_test_path(inner.rpartition("/")[2]):
                        yield from self._routes(snapshot.file(path), convention, found, base)

    def _routes(
        self, file: SourceFile, convention: _Convention, found: re.Match[str], base: str
    ) -> Iterator[Route]:
        url = _NOT_IN_THE_URL.sub("", found["url"])
        if convention.package == "nuxt":
            url = _NUXT_2_PARAMETER.sub(r":\1", url)
        if convention.method == _EXPORTS:
            exports = {method: method for method in METHODS if file.uses_of(method)}
        else:
            method = found.groupdict().get("method") or convention.method
            exports = {method.upper(): convention.export}
        for method, export in exports.items():
            if export != "default" and not self._is_exported(file, export):
                continue
            handler = self._exported(file, export)
            span = (handler.start, handler.end) if handler else (0, len(file.data))
            path, pattern = (
                handler.path if handler else file.path,
                "/" + joined(base, url).lstrip("/"),
            )
            yield Route(method, pattern, path, span, handler, file.path, (0, 0))

    def _is_exported(self, file: SourceFile, name: str) -> bool:
        is_passed_on = any(name in (each.name, each.alias) for each in file.imports)
        return is_passed_on or bool(file.facts.bindings_of(name))

    def _exported(self, file: SourceFile, name: str) -> Symbol | None:
        found = self.flow.queries.bound_in(file, 0, name).symbols if file.facts.is_parsed else []
        return next(iter(found), None)

    def _base_path(self, folder: str) -> str:
        snapshot = self.flow.snapshot
        configs = (f"{folder}/next.config.{each}".lstrip("/") for each in ("js", "mjs", "ts"))
        for path in (each for each in configs if each in snapshot):
            for use in snapshot.file(path).uses_of("basePath"):
                if label := snapshot.facts(path).labels.find(use.offset):
                    value = self.flow.root(path).at((label.value_start, label.value_end))
                    return min(texts(self.flow, value), key=len, default="")
        return ""
