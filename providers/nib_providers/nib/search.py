"""`search_text`: every matching line, under the symbol that encloses it."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from nib_indexer import language_of, source_first
from nib_providers.core.call import Call
from nib_providers.core.result import Result
from nib_providers.nib import caveats
from nib_providers.nib.arguments import DEFAULT_LIMIT, Limit, Offset, PathArgument
from nib_providers.nib.hits import line_hit
from nib_providers.nib.path_filter import read_filter
from nib_providers.nib.patterns import Literal, Pattern, Regex
from nib_providers.nib.reply import Reply, quoted

if TYPE_CHECKING:
    from nib_indexer import Snapshot

# Past this many, counting on tells an agent nothing and only takes memory.
_MAX_MATCHES = 200_000


def search_text(
    call: Call,
    pattern: Annotated[
        str, Field(min_length=1, max_length=5000, description="Case-sensitive; regex (?i) is not")
    ],
    regex: bool = False,
    path: PathArgument = None,
    limit: Limit = DEFAULT_LIMIT,
    offset: Offset = 0,
) -> Result:
    """Search all text files for a string or regex. Like grep, but each line comes with its
    enclosing function or class, source comes before tests and docs, and output is paged.
    """
    snapshot, reply = call.snapshot, Reply(call)
    within = read_filter(snapshot, path)
    compiled = Regex(pattern, snapshot.checkpoint) if regex else Literal(pattern)
    paths = sorted(filter(within.covers, _candidates(snapshot, compiled)), key=_code_first)
    found, stopped_at = _scan(snapshot, compiled, paths)
    within.explain(reply)
    caveats.note_skipped(reply, snapshot, within.covers, code_only=False)
    if stopped_at is not None:
        cause = "too many matches" if len(found) >= _MAX_MATCHES else "out of time"
        reply.headnote(
            f"partial answer: {cause} after {stopped_at} of {len(paths)} files. "
            "Narrow the pattern or the path."
        )
    elif not found:
        reply.note(f"no line matches {quoted(pattern)}.{'' if regex else _advice(pattern)}")
    reply.page(
        found, lambda each: line_hit(snapshot.file(each[0]), each[1], "match"), limit, offset
    )
    return reply.result()


def _candidates(snapshot: Snapshot, pattern: Pattern) -> Iterable[str]:
    if pattern.literals is None:
        return snapshot.paths
    holders = (snapshot.files_containing(text, pattern.folds_case) for text in pattern.literals)
    return {path for paths in holders for path in paths}


def _code_first(path: str) -> tuple[bool, int, str]:
    return language_of(path) is None or path.endswith(".md"), source_first(path), path


def _scan(
    snapshot: Snapshot, pattern: Pattern, paths: list[str]
) -> tuple[list[tuple[str, int]], int | None]:
    """Return each match as (path, byte) and, if it stopped early, after how many files."""
    found: list[tuple[str, int]] = []
    for finished, path in enumerate(paths):
        if snapshot.out_of_time or len(found) >= _MAX_MATCHES:
            return found, finished
        snapshot.checkpoint()
        try:
            found.extend((path, offset) for offset in pattern.matches(snapshot.data(path)))
        except (TimeoutError, MemoryError):
            return found, finished
    return found, None


def _advice(literal: str) -> str:
    looks_like_regex = any(mark in literal for mark in ("|", "\\", ".*", ".+", "^", "[", "(?"))
    return " It was taken as plain text; pass regex=true for a regex." if looks_like_regex else ""
