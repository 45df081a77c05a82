"""`related`: how a symbol or a file is tied to others."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from nib_indexer import (
    NibError,
    Relation,
    Step,
    is_type,
    name_of,
    path_of,
    symbols_among,
)
from nib_providers.core.call import Call
from nib_providers.core.result import Result
from nib_providers.nib import address, caveats, third_party, unseen
from nib_providers.nib.arguments import DEFAULT_LIMIT, Address, Limit, Offset, PathArgument
from nib_providers.nib.hits import step_hit
from nib_providers.nib.omissions import omissions
from nib_providers.nib.path_filter import read_filter
from nib_providers.nib.reply import Reply, counted, quoted, size
from nib_providers.nib.subject import subject_of
from nib_providers.nib.tests import list_tests, note_ends, steps_to
from nib_providers.nib.third_party import OUTSIDE

if TYPE_CHECKING:
    from nib_indexer import Analysis, Node, Snapshot, Walk

MAX_DEPTH = 20
_ROUTE_DEPTH = 8
_ALONG_CALLS = ("callees", "callers", "tests")
_BETWEEN_FILES = ("imports", "importers")
_INWARD = ("callers", "subclasses", "overrides", "importers")
_OF_MEMBERS_TOO = ("callees", "overrides")
_OF_METHODS = ("callers", "callees", "overrides")
_OF_TYPES = ("bases", "subclasses")
_NEVER_TYPES = ("function", "method", "field", "macro", "heading")


def related(
    call: Call,
    symbol: Address,
    relation: Relation,
    depth: Annotated[int, Field(ge=1, le=MAX_DEPTH)] = 1,
    to: Annotated[str | None, Field(description="An address: show a route to it")] = None,
    limit: Limit = DEFAULT_LIMIT,
    offset: Offset = 0,
    path: PathArgument = None,
) -> Result:
    """Follow the call graph, class hierarchy or imports from a symbol or file, to any depth, or
    find the tests that reach it. With `to`, shows how one leads to the other. One call replaces
    rounds of grep and reading.
    """
    analysis, reply = call.analysis, Reply(call)
    within = read_filter(call.snapshot, path)
    is_inward = relation in _INWARD and not to
    if is_inward and (outside := third_party.search(analysis, reply, symbol, relation)):
        within.explain(reply)
        steps = _from_outside(reply, analysis, relation, outside.steps, depth)
        if not (steps := [step for step in steps if within.covers(step.path)]):
            where = " under that path" if path else ""
            reply.note(f"no {relation} of {quoted(symbol)} in the indexed code{where}.")
        caveats.note_servers(reply, call)
        caveats.note_guesses(reply, steps)
        reply.page(steps, lambda step: step_hit(call.snapshot, step), limit, offset)
        return reply.result()
    nodes = _ends(analysis, reply, symbol, relation)
    leaves = to and relation == "callees" and third_party.search(analysis, reply, to, "callers")
    goals = _goals(analysis, reply, to, relation) if to and nodes and not leaves else []
    if not nodes or (to and not (goals or leaves)):
        return reply.result()
    analysis = analysis.about([*nodes, *goals])
    if relation == "callees":
        # A type leads to its constructor, which is among its members here and is not its callee.
        nodes = [node for node in nodes if not is_type(node)] or nodes
    if to:
        if path:
            reply.footnote("a route is shown whole, so path was not applied.")
        _show_route(reply, analysis, relation, nodes, goals, to, max(depth, _ROUTE_DEPTH))
        caveats.note_servers(reply, call)
        return reply.result()
    within.explain(reply)
    walk = analysis.walk()
    tests = analysis.tests(walk, nodes, depth, within.covers) if relation == "tests" else None
    found = steps_to(tests) if tests else _reach(analysis, walk, relation, nodes, depth)
    caveats.note_limits(reply, walk)
    steps = [step for step in found if within.covers(step.path)]
    if not found:
        where = "the part that was searched" if walk.is_partial else "the indexed code"
        reply.note(f"no {relation} of {quoted(symbol)} in {where}.")
        steps = unseen.instead_of_none(
            reply, analysis, relation, symbols_among(nodes), within.covers
        )
    elif len(steps) < len(found):
        reply.footnote(f"{len(steps) or 'none'} of {len(found)} under that path.")
    _qualify(reply, analysis, relation, nodes, found, depth)
    caveats.note_servers(reply, call)
    caveats.note_steps(reply, call.snapshot, nodes, steps, slice(offset, offset + limit))
    if tests:
        note_ends(reply, tests, nodes, depth)
    if tests and found:
        listed = [each for each in tests.tests if within.covers(each.case.path)]
        list_tests(reply, analysis, listed, limit, offset)
    else:
        reply.page(steps, lambda step: step_hit(call.snapshot, step), limit, offset)
    return reply.result()


def _ends(analysis: Analysis, reply: Reply, written: str, relation: Relation) -> list[Node]:
    """The nodes of an address, as the kind of thing that the relation ties together."""
    nodes = subject_of(
        analysis,
        reply,
        written,
        of_methods=relation in _OF_METHODS,
        of_handlers=relation in _ALONG_CALLS,
    )
    symbols = symbols_among(nodes)
    if relation in _BETWEEN_FILES:
        if symbols:
            reply.footnote(f"imports tie files together, so this is about {symbols[0].path}.")
        return list(dict.fromkeys(map(path_of, nodes)))
    if nodes and not symbols:
        facts = (analysis.snapshot.facts(path_of(node)) for node in nodes)
        if not (symbols := [symbol for each in facts for symbol in each.symbols]):
            raise NibError(f"{quoted(written)} defines no symbol. Try imports or importers.")
        return list(symbols)
    if relation in _OF_MEMBERS_TOO and any(map(is_type, nodes)):
        return [*nodes, *(each for owner in symbols for each in analysis.hierarchy.members(owner))]
    if relation in _OF_TYPES and symbols and all(each.kind in _NEVER_TYPES for each in symbols):
        kind = symbols[0].kind
        reply.footnote(f"{quoted(written)} is a {kind}, not a type. Try overrides or callers.")
    return nodes


def _goals(analysis: Analysis, reply: Reply, to: str, relation: Relation) -> list[Node]:
    """A call of `save` is sought whichever class it is in, so there namesakes are no obstacle."""
    place = address.resolve(analysis, to) if relation == "callees" else None
    if isinstance(place, address.Ambiguous):
        count = counted(len(place.candidates), "thing")
        reply.footnote(f"{quoted(to)} names {count}, and the nearest was sought.")
        return list(place.candidates)
    return _ends(analysis, reply, to, relation)


def _reach(
    analysis: Analysis, walk: Walk, relation: Relation, nodes: list[Node], depth: int
) -> list[Step]:
    # One step gives all overrides; a second would lead down again, to the siblings.
    levels = 1 if relation == "overrides" else depth
    steps = walk.reach(nodes, analysis.follow(relation, nodes), levels)
    if relation == "callees":
        steps += analysis.calls.leaving(nodes, [step for step in steps if step.depth < depth])
        steps.sort(key=lambda step: not step.is_proven)
    return steps


def _from_outside(
    reply: Reply, analysis: Analysis, relation: Relation, first: list[Step], depth: int
) -> list[Step]:
    """Go on from the first steps, which lead from a library's name into the repository."""
    walk, follow = analysis.walk(), analysis.follow(relation)
    levels = 1 if relation == "overrides" else depth
    steps = walk.reach([OUTSIDE], lambda at: first if at == OUTSIDE else follow(at), levels)
    caveats.note_limits(reply, walk)
    _note_only_direct(reply, relation, steps, depth)
    return steps


def _note_only_direct(reply: Reply, relation: Relation, found: list[Step], depth: int) -> None:
    if found and relation == "subclasses" and depth == 1:
        reply.footnote(f"these are the direct ones; depth={MAX_DEPTH} gives the whole hierarchy.")


def _qualify(
    reply: Reply,
    analysis: Analysis,
    relation: Relation,
    nodes: list[Node],
    found: list[Step],
    depth: int,
) -> None:
    """Note what a list of this relation leaves out."""
    symbols = symbols_among(nodes)
    _note_only_direct(reply, relation, found, depth)
    is_one_symbol = len({each.qualified for each in symbols}) == 1
    if (
        found
        and relation == "callers"
        and is_one_symbol
        and unseen.may_look_dead(symbols[0], found)
    ):
        unseen.note_exposures(reply, analysis, symbols)
    if relation in ("callers", "tests"):
        caveats.note_unparsed_users(reply, analysis.snapshot, symbols[0])
    for omitted in omissions(analysis, relation, nodes):
        reply.footnote(omitted)


def _show_steps(reply: Reply, snapshot: Snapshot, route: list[Step], relation: Relation) -> None:
    """Under each caller stands its call, in whatever room the hits leave."""
    from nib_indexer import around

    hits = [step_hit(snapshot, step) for step in route]
    calls = [step.call_line if relation in _ALONG_CALLS else 0 for step in route]
    if relation == "callees":  # Here the call that leads to a step is in the step before.
        calls = [*calls[1:], 0]
    for position, (hit, line) in enumerate(zip(hits, calls, strict=True), 1):
        if not reply.hit(hit):
            reply.note("the route is cut; raise --max-chars.")
            return
        if line:
            with reply.holding_back(sum(map(size, hits[position:]))):
                reply.lines(snapshot.file(hit.path), around(line, range(hit.start, hit.end + 1)))


def _show_route(
    reply: Reply,
    analysis: Analysis,
    relation: Relation,
    nodes: list[Node],
    goals: list[Node],
    to: str,
    depth: int,
) -> None:
    """With no goals, `to` is a library's. A bare name may be that beside being ours."""
    snapshot, walk = analysis.snapshot, analysis.walk()
    route = walk.route(nodes, goals, analysis.follow(relation, nodes), depth) if goals else []
    if relation == "callees" and not route and (not goals or to.rstrip("!?").isidentifier()):
        route = third_party.way_out(analysis, walk, nodes, to, depth)
    if route:
        reply.footnote(f"a route of {counted(len(route) - 1, 'step')} along {relation}.")
        _show_steps(reply, snapshot, route, relation)
    else:
        names = set(map(name_of, goals))
        ends = f"from {name_of(nodes[0])} to {names.pop() if len(names) == 1 else to}"
        reply.note(f"no route {ends} was found along {relation} within {depth} steps.")
        caveats.note_limits(reply, walk)
        caveats.note_skipped_code(reply, snapshot, map(path_of, nodes))
