"""`references`: who uses a symbol, and what became of every other line that holds its name."""

from __future__ import annotations

from collections import Counter
from functools import cache, partial
from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from nib_indexer import Standing, best_of_each, name_of, symbols_among
from nib_providers.core.call import Call
from nib_providers.core.result import Result, shorten
from nib_providers.nib import caveats, third_party, unseen
from nib_providers.nib.arguments import DEFAULT_LIMIT, Address, Limit, Offset, PathArgument
from nib_providers.nib.hits import step_hit
from nib_providers.nib.path_filter import EVERYWHERE, PathFilter, read_filter
from nib_providers.nib.reply import Reply, counted
from nib_providers.nib.subject import subject_of

if TYPE_CHECKING:
    from nib_indexer import Analysis, Findings, Node, Step, Usage

_SHORTEST_HIT = 30
# For one line, and for several.
_STANDINGS = {
    Standing.SOMETHING_ELSE: ("means something else", "mean something else"),
    Standing.DEFINITION: ("defines it", "define it"),
    Standing.NAMESAKE: ("defines a namesake", "define namesakes"),
    Standing.TEXT: ("is a comment, string or other text", "are comments, strings or other text"),
    Standing.OTHER_LANGUAGE: ("is code in another language", "are code in other languages"),
    Standing.NOT_COVERED: ("is outside that path", "are outside that path"),
    Standing.UNCHECKED: ("is not yet checked", "are not yet checked"),
}


def references(
    call: Call,
    symbol: Address,
    limit: Limit = DEFAULT_LIMIT,
    offset: Offset = 0,
    path: PathArgument = None,
    text: Annotated[bool, Field(description="Also list comments, strings and other text")] = False,
) -> Result:
    """List the uses of a symbol, each with its enclosing function. Unlike grep, follows import
    aliases and leaves out namesakes. Proven uses come first; a [guess] says why it is one. The
    last note accounts for every other line that grep -w would show.
    """
    analysis, reply = call.analysis, Reply(call)
    within = read_filter(call.snapshot, path)
    if found := third_party.search(analysis, reply, symbol):
        within.explain(reply)
        steps = _of_a_library(analysis, reply, symbol, found, within, text)
        caveats.note_servers(reply, call)
        reply.page(steps, partial(step_hit, call.snapshot), limit, offset)
        return reply.result()
    if not (nodes := subject_of(analysis, reply, symbol)):
        return reply.result()
    analysis = analysis.about(nodes)
    within.explain(reply)
    if symbols := symbols_among(nodes):
        end = offset + min(limit, reply.room // _SHORTEST_HIT)
        usage = analysis.references.page(symbols, within.covers, offset, end)
        steps = _uses(analysis, reply, usage, within, text)
    else:
        steps = _importers(analysis, reply, nodes, within)
    caveats.note_servers(reply, call)
    caveats.note_steps(reply, call.snapshot, nodes, steps, slice(offset, offset + limit))
    if symbols:
        reply.footnote(_account(symbols[0].name, analysis.accounts.tally(usage, steps)))
    hit_of = cache(partial(step_hit, call.snapshot))
    # A long search lists its lines round by round, so a page may span two rounds.
    page = slice(offset, offset + reply.fitting(steps[offset : offset + limit], hit_of))
    steps[page] = sorted(steps[page], key=lambda step: not step.is_proven)
    reply.page(steps, hit_of, page.stop - offset, offset)
    return reply.result()


def _uses(
    analysis: Analysis, reply: Reply, usage: Usage, within: PathFilter, with_text: bool
) -> list[Step]:
    symbols, lines = list(usage.symbols), usage.lines
    uses = [step for step in usage.steps if step.kind != "import"]
    if usage.unchecked:
        _note_unchecked(reply, usage, analysis.references.was_cut)
    elif not lines:
        _note_none(reply, symbols[0], within)
    if unseen.may_look_dead(symbols[0], uses):
        unseen.note_exposures(reply, analysis, symbols)
    if not uses:
        unseen.note_taken_for_external(reply, usage)
    caveats.note_unparsed_users(reply, analysis.snapshot, symbols[0])
    if usage.unchecked:  # Text comes after all the code.
        return lines
    if with_text:
        return [*lines, *analysis.accounts.mentions(symbols, within.covers)]
    return lines if uses else lines + unseen.mentions(analysis, symbols, within.covers)


def _of_a_library(
    analysis: Analysis,
    reply: Reply,
    name: str,
    found: Findings,
    within: PathFilter,
    with_text: bool,
) -> list[Step]:
    usage = found.as_usage(name, within.covers)
    steps = [step for step in found.steps if within.covers(step.path)]
    if not steps:
        _note_none(reply, name, within)
    if with_text:
        lines = *steps, *analysis.accounts.mentions_beside(usage)
        steps = best_of_each(lines, lambda step: (step.path, step.line))
    caveats.note_guesses(reply, steps)
    reply.footnote(_account(usage.symbols[0].name, analysis.accounts.tally(usage, steps)))
    return steps


def _note_unchecked(reply: Reply, usage: Usage, is_out_of_time: bool) -> None:
    files = counted(len(usage.unchecked), "file")
    if is_out_of_time:
        advice = "Ask again to go on, or narrow with path."
        reply.headnote(f"partial answer: out of time with {files} to check. {advice}")
    else:
        reply.headnote(f"partial answer: the likeliest files come first; later pages add {files}.")


def _importers(
    analysis: Analysis, reply: Reply, files: list[Node], within: PathFilter
) -> list[Step]:
    walk = analysis.walk()
    steps = [
        at for at in walk.reach(files, analysis.follow("importers"), 1) if within.covers(at.path)
    ]
    caveats.note_limits(reply, walk)
    if not steps:
        _note_none(reply, files[0], within)
        reply.footnote("only imports count as uses of a file; search_text finds its name.")
    return steps


def _note_none(reply: Reply, node: Node, within: PathFilter) -> None:
    where = "" if within is EVERYWHERE else " under that path"
    reply.note(f"no uses of {name_of(node)} in the indexed code{where}.")


def _account(name: str, tally: Counter[Standing]) -> str:
    parts = [f"{n} {words[n > 1]}" for each, words in _STANDINGS.items() if (n := tally[each])]
    total = f'"{shorten(name)}" is on {counted(tally.total(), "other line")}'
    return f"{total}: {', '.join(parts)}." if parts else f"{total}."
