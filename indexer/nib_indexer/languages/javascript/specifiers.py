"""From a JavaScript import specifier to a file: relative paths, tsconfig `paths`, workspaces."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property, partial
from posixpath import dirname, splitext
from typing import Any, NamedTuple

from nib_indexer.base.jsonc import jsonc_object
from nib_indexer.base.paths import folders_above, joined
from nib_indexer.model.index import Index

_SUFFIXES = (".ts", ".tsx", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs", ".d.ts")
_DECLARATIONS = (".d.ts", ".d.mts", ".d.cts")
_CONFIGS = ("tsconfig.json", "tsconfig.app.json", "tsconfig.base.json", "jsconfig.json")
_BUILD_FOLDER = re.compile(r"^(\./)?(dist|build|lib|out)/((esm?|cjs|types|src)/)?")
_MAX_EXTENDS = 8
_DEPENDENCY_LISTS = ("dependencies", "devDependencies", "peerDependencies", "optionalDependencies")
_LOCAL_VERSIONS = ("file:", "link:", "portal:", "workspace:")
_RUNTIME_SCHEMES = ("node:", "bun:", "npm:", "jsr:", "http:", "https:")
_NODE_MODULES = frozenset(
    re.findall(
        r"\w+",
        """assert async_hooks buffer child_process cluster console crypto dgram diagnostics_channel
        dns events fs http http2 https inspector module net os path perf_hooks process punycode
        querystring readline repl stream string_decoder timers tls tty url util v8 vm
        worker_threads zlib""",
    )
)


class _Config(NamedTuple):
    base_url: str | None = None
    paths: dict[str, Any] | None = None
    paths_folder: str = ""


class NodePaths:
    """Reads a repository's settings files as data, once for each snapshot."""

    def __init__(self, index: Index) -> None:
        self._index = index

    @classmethod
    def of(cls, index: Index) -> NodePaths:
        return index.cached("node paths", lambda: cls(index))

    def find(self, folder: str, written: str) -> str | None:
        return next(filter(None, map(self._file_at, self._candidates(folder, written))), None)

    def installed(self, folder: str, written: str) -> str | None:
        """Find a specifier in a dependency: its declarations if it has any, for their types."""
        package = _package(written)
        homes = (
            () if package in _NODE_MODULES else self._index.installed("javascript", package, folder)
        )
        entries = (e for home in homes for e in self._entries(home, f".{written[len(package) :]}"))
        files = list(filter(None, map(self._file_at, entries)))
        return min(files, key=lambda path: not path.endswith(_DECLARATIONS), default=None)

    def is_external(self, folder: str, written: str) -> bool:
        """Whether a specifier that leads to no file is of the runtime or a declared dependency."""
        package = _package(written)
        if written.startswith(_RUNTIME_SCHEMES) or package in _NODE_MODULES:
            return True
        manifests = (self._json(joined(each, "package.json")) for each in folders_above(folder))
        lists = (each.get(title) for each in manifests for title in _DEPENDENCY_LISTS)
        versions = (
            each.get(package) or each.get(f"@types/{package}")
            for each in lists
            if isinstance(each, dict)
        )
        version = next(filter(None, versions), None)
        is_ours = package in self._packages or str(version).startswith(_LOCAL_VERSIONS)
        return version is not None and not is_ours

    @cached_property
    def nicknames(self) -> set[str]:
        """The last words of specifiers that stand for a file of some other name."""
        names = [*self._packages]
        for basename in _CONFIGS:
            for path in self._index.files_named(basename):
                names += self._config(path).paths or ()
        return {name.rpartition("/")[2] for name in names}

    def _candidates(self, folder: str, written: str) -> Iterator[str]:
        if written.startswith("."):
            yield joined(folder, written)
            yield from self._entries(joined(folder, written), ".")
            return
        for above in folders_above(folder):
            for basename in _CONFIGS:
                if (path := joined(above, basename)) in self._index:
                    yield from self._mapped(self._config(path), written)
            if written.startswith("#"):
                imports = self._json(joined(above, "package.json")).get("imports")
                yield from _with_sources(above, _substituted(imports, written))
        if (home := self._packages.get(_package(written))) is not None:
            yield from self._entries(home, "." + written.removeprefix(_package(written)))

    def _mapped(self, config: _Config, written: str) -> Iterator[str]:
        base = config.paths_folder if config.base_url is None else config.base_url
        yield from (joined(base, target) for target in _substituted(config.paths, written))
        if config.base_url is not None:
            yield joined(config.base_url, written)

    def _entries(self, home: str, subpath: str) -> Iterator[str]:
        manifest = self._json(joined(home, "package.json"))
        exports = manifest.get("exports")
        if not (isinstance(exports, dict) and any(key.startswith(".") for key in exports)):
            exports = {".": exports}
        targets = list(_substituted(exports, subpath))
        if subpath == ".":
            targets += _strings(
                [manifest.get(key) for key in ("source", "module", "main", "types")]
            )
        yield from _with_sources(home, iter(targets))
        if manifest:
            yield from (joined(home, "src", subpath), joined(home, subpath))

    def _file_at(self, path: str) -> str | None:
        stem, suffix = splitext(path.removesuffix(".d.ts"))
        if "/node_modules/" in path:
            base = stem if suffix in _SUFFIXES else path
            for each in (base + ending for ending in (*_DECLARATIONS, "/index.d.ts")):
                if each in self._index:
                    return each
        if suffix in _SUFFIXES and path in self._index:
            return path
        # TypeScript imports its own files under the names that they get when compiled.
        stems = (stem + (suffix if suffix not in _SUFFIXES else ""), joined(path, "index"))
        guesses = (each + ending for each in stems for ending in _SUFFIXES)
        found = next((guess for guess in guesses if guess in self._index), None)
        return found or (path if path in self._index else None)

    def _config(self, path: str, depth: int = 0) -> _Config:
        settings, folder, config = self._json(path), dirname(path), _Config()
        for parent in _strings(settings.get("extends")) if depth < _MAX_EXTENDS else ():
            home = folder if parent.startswith(".") else self._packages.get(_package(parent))
            inner = (
                parent if parent.startswith(".") else "." + parent.removeprefix(_package(parent))
            )
            if home is not None:
                target = joined(home, inner).removesuffix(".json") + ".json"
                inherited = self._config(target, depth + 1)
                config = config if inherited == _Config() else inherited
        options = settings.get("compilerOptions")
        options = options if isinstance(options, dict) else {}
        if isinstance(options.get("baseUrl"), str):
            config = config._replace(base_url=joined(folder, options["baseUrl"]))
        if isinstance(options.get("paths"), dict):
            config = config._replace(paths=options["paths"], paths_folder=folder)
        return config

    @cached_property
    def _packages(self) -> dict[str, str]:
        """The folder of each package in the repository; of two with one name, the shallower."""
        manifests = sorted(self._index.files_named("package.json"), key=lambda p: -p.count("/"))
        names = ((self._json(path).get("name"), dirname(path)) for path in manifests)
        return {name: folder for name, folder in names if isinstance(name, str) and name}

    def _json(self, path: str) -> dict[str, Any]:
        if path not in self._index:
            return {}
        text = partial(self._index.data, path)
        return self._index.cached(
            ("json", path), lambda: jsonc_object(text().decode(errors="replace"))
        )


def _package(written: str) -> str:
    return "/".join(written.split("/")[: 2 if written.startswith("@") else 1])


def _substituted(patterns: Any, written: str) -> Iterator[str]:
    """Apply a map of patterns with at most one `*`, the most specific first."""
    if not isinstance(patterns, dict):
        return
    for pattern in sorted(patterns, key=lambda each: -len(each.partition("*")[0])):
        prefix, star, suffix = pattern.partition("*")
        if written == pattern or (star and written.startswith(prefix) and written.endswith(suffix)):
            middle = written[len(prefix) : len(written) - len(suffix)]
            yield from (target.replace("*", middle) for target in _strings(patterns[pattern]))


def _with_sources(home: str, targets: Iterator[str]) -> Iterator[str]:
    """A package points at its build output; what a reader wants is the source of that."""
    for target in targets:
        yield joined(home, _BUILD_FOLDER.sub("src/", target))
        yield joined(home, target)


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _strings(each)
