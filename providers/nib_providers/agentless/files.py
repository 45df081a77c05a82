"""The repository as Agentless and CoSIL see it: Python files under their exact paths."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from nib_indexer import Snapshot

_INDENT = "    "
_TEST = "test"


def python_files(snapshot: Snapshot) -> list[str]:
    return [path for path in snapshot.paths if path.endswith(".py")]


def find_file(snapshot: Snapshot, name: str) -> str | None:
    """Return the path of the Python file so named. Nothing is normalised, so nothing escapes."""
    if not name.endswith(".py"):
        return None
    if name in snapshot:
        return name
    # Upstream knows a root file only as `<checkout folder>/<name>`.
    folder, _, base = name.rpartition("/")
    return base if folder == snapshot.root.name and base in snapshot else None


def is_hidden(path: str) -> bool:
    """Agentless's rule for tests, which takes `testing.py` and leaves `conftest.py`."""
    return path.startswith(_TEST) or f"/{_TEST}" in path


def walk_order(path: str) -> tuple[list[str], str]:
    """A sort key under which a folder's files come before its sub-folders."""
    *folders, name = path.split("/")
    return folders, name


def tree(snapshot: Snapshot) -> str:
    """Draw the Python files, less the tests. A folder that held only tests stays, empty."""
    root = _Folder()
    for path in python_files(snapshot):
        root.add(path)
    return "\n".join(root.lines(indent=""))


class _Folder:
    def __init__(self) -> None:
        self._files: list[str] = []
        self._folders: defaultdict[str, _Folder] = defaultdict(_Folder)

    def add(self, path: str) -> None:
        if path.startswith(_TEST):
            return
        name, _, rest = path.partition("/")
        if rest:
            self._folders[name].add(rest)
        else:
            self._files.append(name)

    def lines(self, indent: str) -> Iterator[str]:
        yield from (indent + name for name in self._files)
        for name, folder in sorted(self._folders.items()):
            # Upstream takes any name with a dot for a file, and shows it if `.py` is in it.
            if "." not in name or ".py" in name:
                yield indent + (name if "." in name else f"{name}/")
                yield from folder.lines(indent + _INDENT)
