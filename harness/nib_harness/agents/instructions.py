"""The instruction files that a client may read unasked. They steer it, so a run records them."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable
from pathlib import Path, PurePosixPath

from nib_harness.cases.sources import Source

_NAMES = ("AGENTS.md", "AGENTS.override.md", "CLAUDE.md", "CLAUDE.local.md", "GEMINI.md")
_IN_HOME = (
    ".claude/CLAUDE.md",
    ".codex/AGENTS.md",
    ".config/opencode/AGENTS.md",
    ".gemini/GEMINI.md",
)


def instruction_digests(sources: Iterable[Source]) -> dict[str, list[str]]:
    """Return, by path, the SHA-256 of each version that the tasks' code or the user's home has."""
    files = [
        (path, source.read(path))
        for source in set(sources)
        for path in source.paths()
        if PurePosixPath(path).name in _NAMES or ".claude/rules/" in path
    ]
    own = (path for path in _IN_HOME if (Path.home() / path).is_file())
    files += [(f"~/{path}", (Path.home() / path).read_bytes()) for path in own]
    digests: dict[str, set[str]] = {}
    for path, content in files:
        digests.setdefault(path, set()).add(hashlib.sha256(content or b"").hexdigest())
    return {path: sorted(digests[path]) for path in sorted(digests)}
