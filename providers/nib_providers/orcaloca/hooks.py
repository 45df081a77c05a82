"""What OrcaLoca's worker asks of its search manager beside the tools. Each reply is JSON."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterable

from nib_indexer import NibError
from nib_providers.core.call import Call
from nib_providers.core.tool import Tool, ToolSet
from nib_providers.orcaloca.distance import distance
from nib_providers.orcaloca.history import History
from nib_providers.orcaloca.nodes import SEPARATOR, Node, Nodes
from nib_providers.orcaloca.tools import MAX_CLASS_SPAN, confine


def reset_history(call: Call) -> str:
    """Forget the history and the queries seen, to start a new run."""
    call.session.get(History).clear()
    return _json(None)


def get_frame_from_history(call: Call, action: str, input: str | None) -> str:
    """Return the first history row of a tool and its search input, or null."""
    return _json(call.session.get(History).find(action, input))


def get_query_from_history(call: Call, action: str, input: str | None) -> str:
    """Return the `search_query` of the first history row of a tool and its input, or null."""
    row = call.session.get(History).find(action, input)
    return _json(row and row["search_query"])


def check_and_add_query(call: Call, query: str | None) -> str:
    """Say whether a node was checked before in this run, and remember it."""
    seen = call.session.get(History).seen_queries
    was_seen = query in seen
    if node := Nodes(call.snapshot).get(query):
        seen.add(node.identity)
    return _json(was_seen)


def get_node_existence(call: Call, query: str | None) -> str:
    """Say whether an identity, such as `pkg/a.py::C::m`, names a node."""
    return _json(Nodes(call.snapshot).get(query) is not None)


def get_distance_between_queries(call: Call, query1: str | None, query2: str | None) -> str:
    """Count the edges on the shorter directed path between two nodes: 999999 if there is none."""
    if query1 is None or query2 is None:
        return _json(-1)
    nodes = Nodes(call.snapshot)
    return _json(distance(nodes, _require(nodes, query1), _require(nodes, query2)))


def get_exact_loc(call: Call, query: str | None) -> str:
    """Return a node's type, file and lines, or null."""
    nodes = Nodes(call.snapshot)
    if (node := nodes.get(query)) is None:
        return _json(None)
    first, last = nodes.lines(node)
    place = {"file_name": node.path, "node_name": node.identity}
    return _json({"type": node.type, "loc": {**place, "start_line": first, "end_line": last}})


def get_class_methods(call: Call, class_node_name: str) -> str:
    """Return two parallel lists: the identities of a class's methods, and their source."""
    nodes = Nodes(call.snapshot)
    children = nodes.children(_require(nodes, class_node_name))
    return _with_sources(nodes, (each for each in children if each.type == "method"))


def get_file_functions(call: Call, file_node_name: str) -> str:
    """Return two parallel lists: a file's functions and short classes, and their source."""
    nodes = Nodes(call.snapshot)
    short = (
        each
        for each in nodes.children(_require(nodes, file_node_name))
        if each.type == "function" or (each.type == "class" and nodes.span(each) <= MAX_CLASS_SPAN)
    )
    return _with_sources(nodes, short)


def get_disambiguous_classes(call: Call, class_name: str) -> str:
    """List the file of each definition of an ambiguous name."""
    return _json([node.path for node in _ambiguous(Nodes(call.snapshot), class_name)])


def get_disambiguous_files(call: Call, file_name: str) -> str:
    """List the path of each file with an ambiguous base name."""
    confine(call, file_name)
    return _json([node.path for node in _ambiguous(Nodes(call.snapshot), file_name)])


def get_disambiguous_methods(
    call: Call, method_name: str, class_name: str | None = None, file_path: str | None = None
) -> str:
    """Return two parallel lists: the definitions of an ambiguous name, and their source."""
    confine(call, file_path)
    nodes = Nodes(call.snapshot)
    if class_name is not None and file_path is not None:
        identities = [SEPARATOR.join((file_path, class_name, method_name))]
    else:
        entries = nodes.entries(method_name, file_path) if nodes.is_ambiguous(method_name) else []
        identities = [
            node.identity
            for node in entries
            if node.symbol and class_name in (None, node.class_name)
        ]
    return _with_sources(nodes, filter(None, map(nodes.get, identities)))


def _require(nodes: Nodes, identity: str) -> Node:
    if (node := nodes.get(identity)) is None:
        raise NibError(f"{identity[:200]!r} is not a node. Check it with get_node_existence first.")
    return node


def _ambiguous(nodes: Nodes, name: str) -> list[Node]:
    return nodes.entries(name) if nodes.is_ambiguous(name) else []


def _with_sources(nodes: Nodes, chosen: Iterable[Node]) -> str:
    listed = list(chosen)
    return _json([[node.identity for node in listed], [nodes.source(node) for node in listed]])


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


_HOOKS = (
    reset_history,
    get_frame_from_history,
    get_query_from_history,
    check_and_add_query,
    get_node_existence,
    get_distance_between_queries,
    get_exact_loc,
    get_class_methods,
    get_file_functions,
    get_disambiguous_classes,
    get_disambiguous_files,
    get_disambiguous_methods,
)

TOOL_SET = ToolSet(
    name="orcaloca-hooks",
    summary="The history and graph lookups that OrcaLoca's policy makes beside its tools",
    # A program reads these replies, and JSON that is cut would be of no use to it.
    tools=tuple(Tool(hook, max_chars=sys.maxsize) for hook in _HOOKS),
)
