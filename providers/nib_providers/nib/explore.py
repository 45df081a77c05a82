"""`explore`: where to look, for a name, a phrase, a traceback or a whole issue."""

from __future__ import annotations

from itertools import islice
from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from nib_indexer import NibError, Policy
from nib_providers.core.call import Call
from nib_providers.core.result import Hit, Result
from nib_providers.core.tool import Tool
from nib_providers.nib.arguments import Limit, PathArgument
from nib_providers.nib.hits import file_hit, symbol_hit
from nib_providers.nib.path_filter import EVERYWHERE, read_filter
from nib_providers.nib.reply import Reply, quoted, size

if TYPE_CHECKING:
    from nib_indexer import Snapshot, Symbol

_SOURCE_LINES = (40, 25, 15)
"""How much source the first, second and third symbol come with."""
_CUT_NOTE_CHARS = 200


def explore(
    call: Call,
    query: Annotated[str, Field(description="A question, name, traceback or whole issue text")],
    limit: Limit = 10,
    path: PathArgument = None,
    policy: Policy = "auto",
) -> Result:
    """Start here when you do not know where to look. Ranks the files, then the functions, most
    likely to matter, with the source of the best. Paste an issue or a traceback whole."""
    from nib_indexer import MAX_CHARS, rank

    if not query.strip():
        raise NibError("The query is empty. Give a question, a name, a traceback or an issue.")
    snapshot, reply = call.snapshot, Reply(call.max_chars)
    within = read_filter(snapshot, path)
    under = None if within is EVERYWHERE else list(filter(within.covers, snapshot.paths))
    ranking = rank(snapshot, query, limit, policy, under)
    within.explain(reply)
    for note in ranking.notes:
        reply.footnote(note)
    if len(query) > MAX_CHARS:
        reply.footnote(f"only the first and last {MAX_CHARS // 2:,} characters were read.")
    if ranking.files or ranking.symbols:
        _show(snapshot, reply, list(islice(ranking.files, limit)), ranking.best_symbols(limit))
    else:
        reply.note(
            f"nothing matches the words of {quoted(query)}. Very common words are ignored; "
            "search_text finds exact text."
        )
    return reply.result()


def _show(snapshot: Snapshot, reply: Reply, paths: list[str], symbols: list[Symbol]) -> None:
    """Hits come before source: files may take half of the room, and source what symbols leave."""
    hits = [symbol_hit(snapshot.file(symbol.path), symbol) for symbol in symbols]
    held_back = min(_chars(hits), reply.room // 2)
    reply.room -= held_back
    files_shown = reply.hits(paths, lambda path: file_hit(snapshot, path))
    reply.room += held_back
    symbols_shown = 0
    for position, hit in enumerate(hits):
        if not reply.hit(hit):
            break
        symbols_shown += 1
        if position < len(_SOURCE_LINES):
            held_back = _chars(hits[position + 1 :]) + _CUT_NOTE_CHARS
            if reply.room > held_back:
                reply.room -= held_back
                reply.excerpt(snapshot.file(hit.path), hit.start, hit.end, _SOURCE_LINES[position])
                reply.room += held_back
    if files_shown < len(paths) or symbols_shown < len(hits):
        reply.note(
            f"cut to {files_shown} of {len(paths)} files and {symbols_shown} of {len(hits)} "
            "symbols; narrow with path, or raise --max-chars."
        )


def _chars(hits: list[Hit]) -> int:
    return sum(map(size, hits))


EXPLORE = Tool(explore, when_cut="Lower limit or narrow with path")
