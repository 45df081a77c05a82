"""Which files LocAgent's tools see, and which of those they hide."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from nib_indexer import is_code, is_test_path, language_of
from nib_providers.agentless.files import walk_order

if TYPE_CHECKING:
    from nib_indexer import Snapshot

ROOT = "/"

_TEST_WORD = re.compile(r"(?:^|[ _/])test")
_PYTHON_PROJECT_FILES = ("pyproject.toml", "setup.py", "setup.cfg")
_LEAST_PYTHON_SHARE = 0.25


def is_test(name: str) -> bool:
    """LocAgent's rule, which it applies to search terms too."""
    return _TEST_WORD.search(name.partition(":")[0].lower()) is not None


def is_python(path: str) -> bool:
    return path.endswith(".py")


def is_hidden(path: str) -> bool:
    """Other languages have conventions, such as `cart.spec.ts`, that LocAgent's rule misses."""
    return is_test(path) or (family_of(path) not in (None, "python") and is_test_path(path))


def folder_of(path: str) -> str:
    return path.rpartition("/")[0] or ROOT


@dataclass
class GraphFiles:
    """The Python files of a Python repository, as upstream; in any other, all source files."""

    files: dict[str, int]
    """Each file's place in a walk of the tree."""
    is_python_only: bool

    @staticmethod
    def of(snapshot: Snapshot) -> GraphFiles:
        return snapshot.cached("locagent scope", lambda: _survey(snapshot))

    @cached_property
    def visible(self) -> list[str]:
        return [path for path in self.files if not is_hidden(path)]

    @cached_property
    def folders(self) -> dict[str, list[str]]:
        """Each folder with source below it, in walk order, with its files and then its folders."""
        children: dict[str, list[str]] = {ROOT: []}

        def add(path: str) -> None:
            if (folder := folder_of(path)) not in children:
                add(folder)
                children[folder] = []
            children[folder].append(path)

        for path in self.files:
            add(path)
        return children

    def visible_among(self, paths: Iterable[str]) -> list[str]:
        kept = {path for path in paths if path in self.files and not is_hidden(path)}
        return sorted(kept, key=self.files.__getitem__)


def _survey(snapshot: Snapshot) -> GraphFiles:
    source = [path for path in snapshot.paths if family_of(path) and ".git" not in folder_of(path)]
    python_only = _is_python_repository(snapshot, source)
    kept = filter(is_python, source) if python_only else source
    return GraphFiles({path: n for n, path in enumerate(sorted(kept, key=walk_order))}, python_only)


def _is_python_repository(snapshot: Snapshot, source: list[str]) -> bool:
    """Python leads, or the root is a Python project whose assets or extensions outnumber it."""
    counts = Counter(family_of(path) for path in source if not is_hidden(path))
    if counts["python"] == max(counts.values(), default=0):
        return True
    is_packaged = any(name in snapshot for name in _PYTHON_PROJECT_FILES)
    return is_packaged and counts["python"] >= _LEAST_PYTHON_SHARE * counts.total()


def family_of(path: str) -> str | None:
    language = language_of(path)
    return language.family if language and is_code(path) else None
