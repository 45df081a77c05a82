"""Small sums on repository paths."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import takewhile
from posixpath import dirname, join, normpath
from typing import TypeVar

T = TypeVar("T")

_TEST_PATH = re.compile(
    r"""(^|/)(tests|testing|testdata|__tests__|specs?|[^/]+\.Tests?)/
      | ^test/ | /src/test/ | ^src/test/ | ^(packages|crates|apps|libs)/[^/]+/test/
      | (^|/)(test_[^/]*|tests?\.\w+|conftest\.py)$
      | ([_.-](tests?|test-d|spec|unittest)|[a-z0-9](Tests?|Spec))\.\w+$""",
    re.VERBOSE,
)
_VENDORED = re.compile(r"(^|/)(node_modules|third_?party|_?vendor(ed)?)/")
# Some names count only at the top: deeper down, `com/example` and `api/docs` are ordinary packages.
_SIDE_FOLDER = re.compile(
    rf"""^(bench|demos?|docs?|example|samples|tutorials)/
      | (^|/)(benches|benchmarks|_?examples)/ | {_VENDORED.pattern}""",
    re.VERBOSE,
)


def inside_root(path: str) -> str:
    """Of a `FileId`, return the part that says something about its file. Folders above do not."""
    return getattr(path, "path", path)


def root_of(path: str) -> str:
    """Return the root of a `FileId`, and nothing for a file of the first root."""
    return getattr(path, "root", "")


def is_test_path(path: str) -> bool:
    """Go by convention. A nested `test/` alone is not enough: `django/test/` is product code."""
    return _TEST_PATH.search(inside_root(path)) is not None


def is_vendored(path: str) -> bool:
    return _VENDORED.search(inside_root(path)) is not None


def is_side_path(path: str) -> bool:
    """Whether a file is among examples, benchmarks, documentation or vendored code."""
    return _SIDE_FOLDER.search(inside_root(path)) is not None


def source_first(path: str) -> int:
    """Sort the product's own source before tests, and those before examples and the like."""
    return 2 if is_side_path(path) else int(is_test_path(path))


def folders_above(folder: str) -> Iterator[str]:
    """Yield a folder and those that hold it, up to the root."""
    yield folder
    while folder != (above := dirname(folder)):
        yield (folder := above)


def joined(*parts: str) -> str:
    path = normpath(join(*parts))
    return "" if path == "." else path


def shared_folders(one: str, other: str) -> int:
    pairs = zip(one.split("/")[:-1], other.split("/")[:-1], strict=False)
    return sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], pairs))


def nearest(choices: Sequence[T], origin: str, path_of: Callable[[T], str]) -> T:
    """Return the first of the choices that share the most folders with `origin`."""
    return max(choices, key=lambda each: shared_folders(path_of(each), f"{origin}/"))
