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

_SUFFIXES = (".ts", ".tsx", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs", ".d.ts", ".vue")
_DECLARATIONS = (".d.ts", ".d.mts", ".d.cts")
_CONFIGS = ("tsconfig.json", "tsconfig.app.json", "tsconfig.base.json", "jsconfig.json")
_BUILD_FOLDER = re.compile(r"^(\./)?(dist|build|lib|out)/((esm?|cjs|types|src)/)?")
_MAX_EXTENDS = 8
_DEPENDENCY_LISTS = ("dependencies", "devDependencies", "peerDependencies", "optionalDependencies")
_FIXTURES = re.compile(r"(^|/)_*(tests?|fixtures?|mocks?|testdata|e2e)_*/")
_CONFIG_FOLDER = "${configDir}"
_CONVENTIONS = (
    ("svelte", ("$lib",), ("src/lib",)),
    ("nuxt", ("~", "@"), ("app", "")),
    ("nuxt", ("~~", "@@"), ("",)),
)
_CONDITIONS = ("types", "import", "module", "node", "require", "default")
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

    def find(self, folder: str, written: str, *, is_typed: bool) -> str | None:
        found = (self._file_at(each, is_typed) for each in self._candidates(folder, written))
        return next(filter(None, found), None)

    def installed(self, folder: str, written: str) -> str | None:
        """Find a specifier in a dependency: its declarations if it has any, for their types."""
        package = _package(written)
        homes = (
            () if package in _NODE_MODULES else self._index.installed("javascript", package, folder)
        )
        entries = (e for home in homes for e in self._entries(home, f".{written[len(package) :]}"))
        files = list(filter(None, (self._file_at(each, is_typed=True) for each in entries)))
        return min(files, key=lambda path: not path.endswith(_DECLARATIONS), default=None)

    def is_external(self, folder: str, written: str) -> bool:
        """Whether a specifier that leads to no file is of the runtime or a declared dependency."""
        package = _package(written)
        if written.startswith(_RUNTIME_SCHEMES) or package in _NODE_MODULES:
            return True
        _, version = self._declaration(package, folder)
        is_ours = self._home_of(package, folder) is not None or version.startswith("workspace:")
        return bool(version) and not is_ours

    @cached_property
    def nicknames(self) -> set[str]:
        """The last words of specifiers that stand for a file of some other name."""
        names = [*self._packages]
        names += [alias for _, aliases, _ in _CONVENTIONS for alias in aliases]
        for folder in {dirname(p) for each in _CONFIGS for p in self._index.files_named(each)}:
            names += [
                name for p in self._configs_in(folder) for name in self._config(p).paths or ()
            ]
        return {name.rpartition("/")[2] for name in names}

    def _candidates(self, folder: str, written: str) -> Iterator[str]:
        if written.startswith("."):
            is_folder = written.endswith(("/", "."))
            yield joined(folder, written, "index" * is_folder)
            yield from self._entries(joined(folder, written), ".")
            return
        for above in folders_above(folder):
            for path in self._configs_in(above):
                yield from self._mapped(self._config(path), written, above)
            yield from self._by_convention(above, written)
            if written.startswith("#"):
                imports = self._json(joined(above, "package.json")).get("imports")
                yield from _with_sources(above, _substituted(imports, written))
        if (home := self._home_of(_package(written), folder)) is not None:
            yield from self._entries(home, "." + written.removeprefix(_package(written)))

    def _configs_in(self, folder: str) -> list[str]:
        """Return a folder's tsconfig files, with those that they name as `references`."""
        paths = [path for each in _CONFIGS if (path := joined(folder, each)) in self._index]
        named = (each for path in paths for each in _strings(self._json(path).get("references")))
        return paths + [joined(folder, each) for each in named if each.endswith(".json")]

    def _by_convention(self, folder: str, written: str) -> Iterator[str]:
        """Some frameworks write their aliases into a tsconfig that is not committed."""
        alias, _, rest = written.partition("/")
        for stem, aliases, homes in _CONVENTIONS:
            settings = (joined(folder, f"{stem}.config.{suffix}") for suffix in ("js", "ts", "mjs"))
            if alias in aliases and any(each in self._index for each in settings):
                yield from (joined(folder, home, rest) for home in homes)

    def _home_of(self, package: str, asker: str) -> str | None:
        """Return the folder of a package of the repository, unless the asker downloads its own."""
        folder, version = self._declaration(package, asker)
        if version.startswith(("file:", "link:", "portal:")):
            return joined(folder, version.partition(":")[2])
        home = self._packages.get(package)
        return None if home is None or (version and _FIXTURES.search(f"{home}/")) else home

    def _declaration(self, package: str, asker: str) -> tuple[str, str]:
        """Return the nearest folder that depends on a package, and the version that it asks for."""
        for folder in folders_above(asker):
            manifest = self._json(joined(folder, "package.json"))
            for listed in (e for e in map(manifest.get, _DEPENDENCY_LISTS) if isinstance(e, dict)):
                for name in (package, f"@types/{package}"):
                    if name in listed:
                        return folder, str(listed[name]) or "*"
        return "", ""

    def _mapped(self, config: _Config, written: str, home: str) -> Iterator[str]:
        base = config.paths_folder if config.base_url is None else config.base_url
        for target in _substituted(config.paths, written):
            relative = target.removeprefix(_CONFIG_FOLDER)
            yield joined(base, target) if relative == target else joined(home, f".{relative}")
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

    def _file_at(self, path: str, is_typed: bool) -> str | None:
        stem, suffix = splitext(path.removesuffix(".d.ts"))
        if "/node_modules/" in path:
            base = stem if suffix in _SUFFIXES else path
            for each in (base + ending for ending in (*_DECLARATIONS, "/index.d.ts")):
                if each in self._index:
                    return each
        if suffix in _SUFFIXES and path in self._index and not is_typed:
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
            yield from (target.replace("*", middle) for target in _targets(patterns[pattern]))


def _with_sources(home: str, targets: Iterator[str]) -> Iterator[str]:
    """A package points at its build output; what a reader wants is the source of that."""
    for target in targets:
        yield joined(home, _BUILD_FOLDER.sub("src/", target))
        yield joined(home, target)


def _targets(value: Any) -> Iterator[str]:
    """The conditions that tsc knows come before those of other tools."""
    if not isinstance(value, dict):
        return _strings(value)
    conditions = sorted(value, key=lambda each: each not in _CONDITIONS)
    return (target for each in conditions for target in _targets(value[each]))


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _strings(each)
