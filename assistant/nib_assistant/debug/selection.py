"""The tests that a patch may affect, as `impact` finds them in the patched copy."""

from __future__ import annotations

import tempfile
from collections.abc import Iterator
from pathlib import Path

from nib_assistant.codebase import Codebase, open_codebase
from nib_assistant.debug.patch import Patch
from nib_assistant.execution.scratch import Scratch
from nib_assistant.models.chat import Json
from nib_indexer import language_of, run_git

_PAGE = 1000
_IMPORT_DEPTH = 2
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
        hits = list(_hits(patched, "impact", {"base": base}))
        # A change outside any symbol, such as an import, is a hit on its file and has no callers.
        changed = (change.path for change in patch.changes if language_of(change.path))
        for path in [path for path in changed if (path, "file") in hits]:
            question = {"symbol": path, "relation": "importers", "depth": _IMPORT_DEPTH}
            hits += _hits(patched, "related", question)
    return sorted({path for path, _ in hits})


def _record_as_commit(root: Path) -> str:
    """Give the copy a history of its own, in which the user's uncommitted work is the base."""

    def git(*arguments: str) -> str:
        return run_git(root, *arguments, timeout=_GIT_SECONDS).decode().strip()

    git("init", "--quiet", "--template=")
    for setting in (("user.name", "mcp-nib"), ("user.email", "mcp-nib@example.invalid")):
        git("config", *setting)
    git("add", "--all")
    return git("commit-tree", "--no-gpg-sign", "-m", "Before the patch", git("write-tree"))


def _hits(codebase: Codebase, tool: str, arguments: Json) -> Iterator[tuple[str, str]]:
    """Yield the path and kind of each hit, from every page."""
    offset: int | None = 0
    while offset is not None:
        page = codebase.provider.answer(tool, {**arguments, "limit": _PAGE, "offset": offset})
        yield from ((hit.path, hit.kind) for hit in page.hits)
        offset = page.next_offset
