"""`explore`: where to look, for a name, a phrase, a traceback or a whole issue."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import zip_longest
from typing import TYPE_CHECKING, Annotated, NamedTuple

from pydantic import Field

from nib_indexer import NibError, Policy, symbols_among
from nib_providers.core.call import Call
from nib_providers.core.result import Hit, Result
from nib_providers.core.tool import Tool
from nib_providers.nib import routes
from nib_providers.nib.arguments import Limit, PathArgument
from nib_providers.nib.hits import file_hit, step_hit, symbol_hit
from nib_providers.nib.path_filter import EVERYWHERE, read_filter
from nib_providers.nib.reply import Reply, counted, quoted, size

if TYPE_CHECKING:
    from nib_indexer import Ranking, Snapshot, Step, Symbol

_SOURCE_LINES = (40, 25, 15)
"""How much source the first, second and third symbol come with."""
_STEP_LINES = 20
_CUT_NOTE_CHARS = 200


class _Entry(NamedTuple):
    """A symbol's hit, and the lines to show under it."""

    hit: Hit
    lines: Sequence[range] = ()


def explore(
    call: Call,
    query: Annotated[str, Field(description="A question, name, traceback or whole issue text")],
    limit: Limit = 10,
    path: PathArgument = None,
    policy: Policy = "auto",
) -> Result:
    """Start here when you do not know where to look. Ranks the files, then the functions, most
    likely to matter, with the source of the best. Paste an issue or a traceback whole. "How does
    X work?" or "how does X reach Y?" gets the call path."""
    from nib_indexer import MAX_CHARS, rank_roots

    if not query.strip():
        raise NibError("The query is empty. Give a question, a name, a traceback or an issue.")
    snapshot, reply = call.snapshot, Reply(call)
    within = read_filter(snapshot, path)
    if routes.show_those_in(call.analysis, reply, query, within.covers):
        return reply.result()
    under = None if within is EVERYWHERE else list(filter(within.covers, snapshot.paths))
    ranking = rank_roots(snapshot, query, limit, policy, under)
    within.explain(reply)
    for note in ranking.notes:
        reply.footnote(note)
    if len(query) > MAX_CHARS:
        reply.footnote(f"only the first and last {MAX_CHARS // 2:,} characters were read.")
    if not (ranking.files or ranking.symbols):
        reply.note(
            f"nothing matches the words of {quoted(query)}. Very common words are ignored; "
            "search_text finds exact text."
        )
        return reply.result()
    steps = _call_path(snapshot, reply, query, ranking, limit, under) if policy != "bm25" else []
    _show(snapshot, reply, _files(ranking, steps, limit), _entries(snapshot, ranking, steps, limit))
    return reply.result()


def _call_path(
    snapshot: Snapshot,
    reply: Reply,
    query: str,
    ranking: Ranking,
    limit: int,
    under: list[str] | None,
) -> Sequence[Step]:
    from nib_indexer import trace

    steps, unconnected = trace(snapshot, query, ranking, under)
    if unconnected:
        reply.footnote(
            f"a short search found no call path between {' and '.join(map(quoted, unconnected))}. "
            "related with `to` searches further; neither follows callbacks or events."
        )
    if len(steps) > limit:
        reply.footnote(f"the symbols start a call path of {len(steps)}; raise limit for the rest.")
    elif steps:
        reply.footnote(f"the first {counted(len(steps), 'symbol')} are a call path, in order.")
    return steps


def _files(ranking: Ranking, steps: Sequence[Step], limit: int) -> list[str]:
    """The files of a path take the places of the weakest others."""
    best, passed = ranking.best_files(limit), [step.path for step in steps]
    kept = list(dict.fromkeys(passed + best))[:limit]
    return [path for path in dict.fromkeys(best + passed) if path in kept]


def _entries(
    snapshot: Snapshot, ranking: Ranking, steps: Sequence[Step], limit: int
) -> list[_Entry]:
    """The steps of a path all have source, round their calls. Without a path, the best three do."""
    from nib_indexer import highlights

    def lines(symbol: Symbol, budget: int, pinned: Sequence[int] = ()) -> list[range]:
        return highlights(snapshot.file(symbol.path), symbol, ranking.terms, budget, pinned)

    passed = symbols_among(step.node for step in steps)
    calls = ([step.call_line] if step.call_line else [] for step in steps[1:])
    entries = [
        _Entry(step_hit(snapshot, step), lines(symbol, _STEP_LINES, pinned or ()))
        for step, symbol, pinned in zip_longest(steps, passed, calls)
    ]
    budgets = _SOURCE_LINES[-1:] if steps else _SOURCE_LINES
    for position, symbol in enumerate(ranking.best_symbols(limit)):
        if symbol not in passed:
            has_source = position < len(budgets) and symbol in (ranking.exact or [symbol])
            shown = lines(symbol, budgets[position]) if has_source else []
            entries.append(_Entry(symbol_hit(snapshot.file(symbol.path), symbol), shown))
    return entries[:limit]


def _show(snapshot: Snapshot, reply: Reply, paths: list[str], entries: list[_Entry]) -> None:
    """Hits come before source: files may take half of the room, and source what symbols leave."""
    with reply.holding_back(min(_chars(entries), reply.room // 2)):
        files_shown = reply.hits(paths, lambda path: file_hit(snapshot, path))
    symbols_shown = 0
    for hit, lines in entries:
        if not reply.hit(hit):
            break
        symbols_shown += 1
        with reply.holding_back(_chars(entries[symbols_shown:]) + _CUT_NOTE_CHARS):
            if lines and reply.room > 0:
                reply.parts(snapshot.file(hit.path), hit.start, hit.end, lines)
    if files_shown < len(paths) or symbols_shown < len(entries):
        reply.note(
            f"cut to {files_shown} of {len(paths)} files and {symbols_shown} of {len(entries)} "
            "symbols; narrow with path, or raise --max-chars."
        )


def _chars(entries: list[_Entry]) -> int:
    return sum(size(entry.hit) for entry in entries)


EXPLORE = Tool(explore, when_cut="Lower limit or narrow with path")
