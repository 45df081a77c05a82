"""`references` and `related`: who uses a symbol, and how it is tied to others."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import Field

from nib_indexer import NibError
from nib_providers.core.call import Call
from nib_providers.nib import caveats
from nib_providers.nib.arguments import DEFAULT_LIMIT, Address, Limit, Offset
from nib_providers.nib.links import Follow, Links, Step
from nib_providers.nib.omissions import OMISSIONS
from nib_providers.nib.reply import Reply, counted, quoted
from nib_providers.nib.subject import is_type, members_of, name_of, path_of, subject_of
from nib_providers.nib.walk import Walk

if TYPE_CHECKING:
    from nib_indexer import Snapshot
    from nib_providers.nib.subject import Node

Relation = Literal[
    "callers", "callees", "bases", "subclasses", "overrides", "imports", "importers", "tests"
]

MAX_DEPTH = 20
TEST_DEPTH = 3
_ROUTE_DEPTH = 8
_BETWEEN_FILES = ("imports", "importers")
_OF_MEMBERS_TOO = ("callees", "overrides")
_OF_TYPES = ("bases", "subclasses")
_NEVER_TYPES = ("function", "method", "field", "macro", "heading")


def references(
    call: Call, symbol: Address, limit: Limit = DEFAULT_LIMIT, offset: Offset = 0
) -> str:
    """List the uses of a symbol, each with its enclosing function. Unlike grep, follows import
    aliases and leaves out comments, strings and namesakes. Proven uses come first; those marked
    [guess] rest on the name alone.
    """
    snapshot, reply = call.snapshot, Reply(call.max_chars)
    if nodes := subject_of(snapshot, reply, symbol):
        links = Links(snapshot, nodes)
        walk = Walk(links)
        steps = walk.reach(nodes, links.references, depth=1)
        walk.note_limits(reply)
        _note_unparsed_users(reply, snapshot, nodes[0])
        if not steps:
            reply.note(f"no uses of {name_of(nodes[0])} in the indexed code.")
        _list(reply, snapshot, nodes, steps, limit, offset)
    return str(reply)


def related(
    call: Call,
    symbol: Address,
    relation: Relation,
    depth: Annotated[int, Field(ge=1, le=MAX_DEPTH)] = 1,
    to: Annotated[str | None, Field(description="An address: show a route to it")] = None,
    limit: Limit = DEFAULT_LIMIT,
    offset: Offset = 0,
) -> str:
    """Follow the call graph, class hierarchy or imports from a symbol or file, to any depth, or
    find the tests that reach it. With `to`, shows how one leads to the other. One call replaces
    rounds of grep and reading.
    """
    snapshot, reply = call.snapshot, Reply(call.max_chars)
    nodes = _ends(snapshot, reply, symbol, relation)
    goals = _ends(snapshot, reply, to, relation) if to and nodes else []
    if not nodes or (to and not goals):
        return str(reply)
    if relation == "callees":
        # A type leads to its constructor, which is among its members here and is not its callee.
        nodes = [node for node in nodes if not is_type(node)] or nodes
    walk = Walk(Links(snapshot, nodes))
    if goals:
        _show_route(reply, walk, relation, nodes, goals, max(depth, _ROUTE_DEPTH))
        return str(reply)
    steps = _reach(reply, walk, relation, nodes, depth)
    walk.note_limits(reply)
    if not steps:
        reply.note(f"no {relation} of {quoted(symbol)} in the indexed code.")
    elif relation == "subclasses" and depth == 1:
        reply.footnote(f"these are the direct ones; depth={MAX_DEPTH} gives the whole hierarchy.")
    if relation in ("callers", "tests"):
        _note_unparsed_users(reply, snapshot, nodes[0])
    if relation in OMISSIONS and (omitted := OMISSIONS[relation](walk.links, nodes)):
        reply.footnote(omitted)
    _list(reply, snapshot, nodes, steps, limit, offset)
    return str(reply)


def _ends(snapshot: Snapshot, reply: Reply, written: str, relation: Relation) -> list[Node]:
    """The nodes of an address, as the kind of thing that the relation ties together."""
    nodes = subject_of(snapshot, reply, written)
    if relation in _BETWEEN_FILES:
        if nodes and not isinstance(nodes[0], str):
            reply.footnote(f"imports tie files together, so this is about {path_of(nodes[0])}.")
        return list(dict.fromkeys(map(path_of, nodes)))
    if nodes and isinstance(nodes[0], str):
        symbols = [each for node in nodes for each in snapshot.facts(path_of(node)).symbols]
        if not symbols:
            raise NibError(f"{quoted(written)} defines no symbol. Try imports or importers.")
        return list(symbols)
    kinds = [node.kind for node in nodes if not isinstance(node, str)]
    if relation in _OF_MEMBERS_TOO and any(map(is_type, nodes)):
        return [*nodes, *(each for node in nodes for each in members_of(snapshot, node))]
    if relation in _OF_TYPES and kinds and all(kind in _NEVER_TYPES for kind in kinds):
        reply.footnote(f"{quoted(written)} is a {kinds[0]}, not a type. Try overrides or callers.")
    return nodes


def _follow(links: Links, relation: Relation) -> Follow:
    follow: Follow = links.users if relation == "tests" else getattr(links, relation)
    return follow


def _reach(
    reply: Reply, walk: Walk, relation: Relation, nodes: list[Node], depth: int
) -> list[Step]:
    if relation != "tests":
        # One step gives all overrides; a second would lead down again, to the siblings.
        levels = 1 if relation == "overrides" else depth
        return walk.reach(nodes, _follow(walk.links, relation), levels)
    tests = walk.tests(nodes, depth)
    if not tests and depth < TEST_DEPTH:
        reply.footnote(f"no test is within depth={depth}, so the search went on to {TEST_DEPTH}.")
        return walk.tests(nodes, TEST_DEPTH)
    return tests


def _show_route(
    reply: Reply, walk: Walk, relation: Relation, nodes: list[Node], goals: list[Node], depth: int
) -> None:
    snapshot = walk.links.snapshot
    if route := walk.route(nodes, goals, _follow(walk.links, relation), depth):
        reply.footnote(f"a route of {counted(len(route) - 1, 'step')} along {relation}.")
        if reply.hits(route, lambda step: step.hit(snapshot)) < len(route):
            reply.note("the route is cut; raise --max-chars.")
    else:
        ends = f"from {name_of(nodes[0])} to {name_of(goals[0])}"
        reply.note(f"no route {ends} was found along {relation} within {depth} steps.")
        walk.note_limits(reply)
        caveats.note_skipped_code(reply, snapshot, map(path_of, nodes))


def _note_unparsed_users(reply: Reply, snapshot: Snapshot, node: Node) -> None:
    if not isinstance(node, str):
        caveats.note_unparsed_users(reply, snapshot, node)


def _list(
    reply: Reply, snapshot: Snapshot, nodes: list[Node], steps: list[Step], limit: int, offset: int
) -> None:
    if guesses := sum(not step.certain for step in steps):
        reply.footnote(f"{len(steps) - guesses} proven, {counted(guesses, 'guess')}.")
    shown = [path_of(step.node) for step in steps[offset : offset + limit]]
    caveats.note_unresolved_language(reply, path_of(nodes[0]))
    caveats.note_flaws(reply, snapshot, [path_of(nodes[0]), *shown])
    name = None if isinstance(nodes[0], str) else nodes[0].name
    caveats.note_skipped_code(reply, snapshot, map(path_of, nodes), name)
    reply.page(steps, lambda step: step.hit(snapshot), limit, offset)
