"""The repository as OrcaLoca sees it: folders, Python files, and definitions flattened to files."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from nib_providers.agentless.files import python_files, walk_order

if TYPE_CHECKING:
    from nib_indexer import Facts, Snapshot, SourceFile, Symbol

ROOT = "."
SEPARATOR = "::"
EXCLUDED = (
    ".git/",
    "doc/",
    "tests/",
    "testing/",
    "requests/packages",
    "sphinx/templates/latex",
    "django/conf/app_template/",
    "sympy/polys/numberfields/resolvent_lookup.py",
)
"""Prefixes of the paths that OrcaLoca leaves out."""

FUNCTIONS = ("function", "method")
_ASSIGNED = re.compile(rb"[\s)\\]*=(?!=)")


class Node(NamedTuple):
    identity: str
    type: str
    """directory, file, class, method, function or global_variable."""
    path: str
    class_name: str | None = None
    symbol: Symbol | None = None

    @property
    def name(self) -> str:
        return self.symbol.name if self.symbol else self.path.rpartition("/")[2]

    @property
    def parent(self) -> str | None:
        if self.symbol:
            return self.identity.rpartition(SEPARATOR)[0]
        return None if self.path == ROOT else self.path.rpartition("/")[0] or ROOT


@dataclass(frozen=True)
class Nodes:
    """Every lookup reads the facts of the few files that it concerns."""

    snapshot: Snapshot

    def get(self, identity: str | None) -> Node | None:
        """Return the node with exactly this identity. Of several definitions the last counts."""
        if identity is None:
            return None
        path, separator, _ = identity.partition(SEPARATOR)
        if self.is_file(path):
            return self._latest(path).get(identity) if separator else Node(path, "file", path)
        return Node(identity, "directory", identity) if self._is_folder(identity) else None

    def is_file(self, path: str) -> bool:
        return path.endswith(".py") and not path.startswith(EXCLUDED) and path in self.snapshot

    def entries(self, name: str, path: str | None = None) -> list[Node]:
        """Return every definition of a name and every file so named, in one file or in all."""
        if name.endswith(".py"):
            named = self._files(self.snapshot.files_named(name), path)
            return [Node(each, "file", each) for each in named]
        if not (paths := self._files(self.snapshot.files_defining(name), path)):
            return []
        return self.snapshot.cached(
            ("orcaloca entries", name, path),
            lambda: [node for each in paths for node in self.definitions(each, name)],
        )

    def is_ambiguous(self, name: str) -> bool:
        """Whether a name has several entries. Two settle it, where `__init__` has a thousand."""
        if name.endswith(".py"):
            return len(self.entries(name)) > 1
        paths = filter(self.is_file, self.snapshot.files_defining(name))
        entries = (node for path in paths for node in self.definitions(path, name))
        return len(list(islice(entries, 2))) > 1

    def methods(self, class_name: str, name: str) -> list[Node]:
        """Return every definition of a method in the classes of that name."""
        paths = self._files(self.snapshot.files_defining(class_name))
        entries = (node for path in paths for node in self.definitions(path, name))
        return [node for node in entries if node.class_name == class_name]

    def children(self, node: Node) -> list[Node]:
        """Return what a node contains. The first definition of a name fixes its place."""
        if node.type == "directory":
            files, folders = self.contents(node.path)
            return [Node(each, "file", each) for each in files] + [
                Node(each, "directory", each) for each in folders
            ]
        return [each for each in self._latest(node.path).values() if each.parent == node.identity]

    def contents(self, folder: str) -> tuple[list[str], list[str]]:
        """Return the paths of the Python files, and of the folders, directly in a folder."""
        files, folders = self.snapshot.cached(
            "orcaloca folders",
            lambda: (_by_folder(python_files(self.snapshot)), _by_folder(self.snapshot.folders)),
        )
        return files.get(folder, []), sorted(folders.get(folder, ()))

    def definitions(self, path: str, name: str | None = None) -> Iterator[Node]:
        """Yield a file's definitions in source order: all of them, or those of one name."""
        self.snapshot.checkpoint()
        facts = self.snapshot.facts(path)
        for symbol in facts.symbols if name is None else facts.symbols_named(name):
            if node := self._node(symbol, facts):
                yield node

    def lines(self, node: Node) -> tuple[int, int]:
        if node.symbol:
            return node.symbol.line, node.symbol.end_line
        return (1, len(self.snapshot.file(node.path).lines)) if node.type == "file" else (0, 0)

    def span(self, node: Node) -> int:
        first, last = self.lines(node)
        return last - first

    def source(self, node: Node) -> str:
        file = self.snapshot.file(node.path)
        return whole_lines(file, node.symbol) if node.symbol else file.text

    def _node(self, symbol: Symbol, facts: Facts) -> Node | None:
        path = symbol.path
        identity = f"{path}{SEPARATOR}{symbol.name}"
        if symbol.kind == "class":
            return Node(identity, "class", path, None, symbol)
        if symbol.kind in FUNCTIONS:
            if owner := _innermost_class(symbol, facts):
                identity = SEPARATOR.join((path, owner, symbol.name))
            return Node(identity, "method" if owner else "function", path, owner, symbol)
        if symbol.parent < 0 and _is_plain_target(self.snapshot.file(path).data, symbol):
            return Node(identity, "global_variable", path, None, symbol)
        return None

    def _latest(self, path: str) -> dict[str, Node]:
        return self.snapshot.cached(
            ("orcaloca file", path),
            lambda: {node.identity: node for node in self.definitions(path)},
        )

    def _files(self, paths: Iterable[str], only: str | None = None) -> list[str]:
        wanted = (path for path in paths if only in (None, path) and self.is_file(path))
        return sorted(wanted, key=walk_order)

    def _is_folder(self, path: str) -> bool:
        return path == ROOT or (path in self.snapshot.folders and not path.startswith(EXCLUDED))


def _by_folder(paths: Iterable[str]) -> dict[str, list[str]]:
    grouped = defaultdict(list)
    for path in paths:
        if not path.startswith(EXCLUDED):
            grouped[path.rpartition("/")[0] or ROOT].append(path)
    return grouped


def whole_lines(file: SourceFile, symbol: Symbol) -> str:
    """Return a definition's lines without its decorators, and with their line ends."""
    end = file.data.find(b"\n", file.offset_of(symbol.end_line)) + 1
    return file.data[file.offset_of(symbol.line) : end or None].decode()


def _innermost_class(symbol: Symbol, facts: Facts) -> str | None:
    while symbol.parent >= 0:
        symbol = facts.symbol(symbol.parent)
        if symbol.kind == "class":
            return symbol.name
    return None


def _is_plain_target(data: bytes, variable: Symbol) -> bool:
    """Whether the name stands alone before an `=`: not annotated, and not part of a tuple."""
    before = data[variable.start : variable.name_start].rstrip(b" \t\n\\(")
    after = variable.name_start + len(variable.name.encode())
    return before[-1:] in (b"", b"=") and _ASSIGNED.match(data, after) is not None
