"""The tests that a patch may affect, as `impact` finds them in the patched copy."""

from __future__ import annotations

import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from nib_assistant.codebase import Codebase, lines_of, open_codebase
from nib_assistant.debug.patch import Patch
from nib_assistant.execution.scratch import Scratch
from nib_assistant.models.chat import Json
from nib_assistant.runners.planning import looks_like_tests
from nib_indexer import language_of, run_git

_PAGE = 1000
_MAX_IMPORTING_TESTS = 100
_GIT_SECONDS = 600


def affected_files(patch: Patch, scratch: Scratch) -> list[str]:
    """List the files that use what the patch changes. The tests are among them."""
    scratch.reset()
    base = _record_as_commit(scratch.root)
    patch.write_to(scratch.root)
    with (
        tempfile.TemporaryDirectory(prefix="mcp-nib-") as index,
        open_codebase(scratch.root, lsp="off", index=Path(index), max_chars=0) as patched,
    ):
        reached = set(_paths(patched, "impact", {"base": base}))
        changed = (change.path for change in patch.changes if language_of(change.path))
        code = [path for path in changed if lines_of(patched.repository, path)]
        return sorted(reached | _importing_tests(patched, code))


def _importing_tests(codebase: Codebase, paths: Sequence[str]) -> set[str]:
    """Calls through a protocol or a registry escape `impact`, so imports widen the choice."""
    for depth in (2, 1):
        questions = ({"symbol": path, "relation": "importers", "depth": depth} for path in paths)
        importers = (path for each in questions for path in _paths(codebase, "related", each))
        tests = set(filter(looks_like_tests, importers))
        if len(tests) <= _MAX_IMPORTING_TESTS:
            return tests
    return set()


def _record_as_commit(root: Path) -> str:
    """Give the copy a history of its own, in which the user's uncommitted work is the base."""

    def git(*arguments: str) -> str:
        return run_git(root, *arguments, timeout=_GIT_SECONDS).decode().strip()

    git("init", "--quiet", "--template=")
    for setting in (("user.name", "mcp-nib"), ("user.email", "mcp-nib@example.invalid")):
        git("config", *setting)
    git("add", "--all")
    return git("commit-tree", "--no-gpg-sign", "-m", "Before the patch", git("write-tree"))


def _paths(codebase: Codebase, tool: str, arguments: Json) -> Iterator[str]:
    """Yield the path of each hit, from every page."""
    offset: int | None = 0
    while offset is not None:
        page = codebase.provider.answer(tool, {**arguments, "limit": _PAGE, "offset": offset})
        yield from (hit.path for hit in page.hits)
        offset = page.next_offset
