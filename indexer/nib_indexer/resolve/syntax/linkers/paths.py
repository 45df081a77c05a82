"""Small sums on repository paths."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import takewhile
from posixpath import dirname, join, normpath, splitext
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from nib_indexer.workspace.snapshot import Snapshot

T = TypeVar("T")


def folders_above(folder: str) -> Iterator[str]:
    """Yield a folder and those that hold it, ending with the root, which is ""."""
    while folder:
        yield folder
        folder = dirname(folder)
    yield ""


def joined(*parts: str) -> str:
    path = normpath(join(*parts)).lstrip("/")
    return "" if path == "." else path


def has_stem(path: str, stem: str) -> bool:
    """Whether a file, less its suffix, ends in `stem`. A folder's index stands for the folder."""
    own = splitext(path)[0].removesuffix("/__init__").removesuffix("/index")
    return f"/{own}".endswith(f"/{stem}")


def shared_folders(one: str, other: str) -> int:
    pairs = zip(one.split("/")[:-1], other.split("/")[:-1], strict=False)
    return sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], pairs))


def nearest(choices: Sequence[T], origin: str, path_of: Callable[[T], str]) -> T:
    """Return the first of the choices that share the most folders with `origin`."""
    return max(choices, key=lambda each: shared_folders(path_of(each), f"{origin}/"))


def text_at(snapshot: Snapshot, path: str) -> str:
    """Return the text of a settings file; none, if there is no such file."""
    return snapshot.data(path).decode(errors="replace") if path in snapshot else ""
