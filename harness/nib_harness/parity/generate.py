"""Seeded calls drawn from a repository: hits, misses and ambiguous names for every tool."""

from __future__ import annotations

import random
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from posixpath import basename, dirname
from typing import TYPE_CHECKING, Any, TypeVar

from nib_harness.parity.probes import Probe
from nib_indexer.base.errors import NibError
from nib_indexer.ranking.index.roles import is_code
from nib_providers.locagent.edges import EDGE_TYPES
from nib_providers.locagent.scope import is_hidden, is_python

if TYPE_CHECKING:
    from nib_indexer.model.facts import Symbol
    from nib_indexer.workspace.snapshot import Snapshot

T = TypeVar("T")
Calls = Iterator[tuple[str, dict[str, Any]]]

UNKNOWN_NAME = "no_such_name"
UNKNOWN_FILE = "no_such_folder/no_such_file.py"
_MOST_FILES = 300


class Pool:
    """Draws files and symbols, mostly from the source that every contract shows."""

    def __init__(self, snapshot: Snapshot, paths: list[str], seed: str, count: int) -> None:
        self.snapshot, self.count, self.random = snapshot, count, random.Random(seed)
        source = [path for path in paths if not is_hidden(path)] or paths
        tests = sorted(set(paths) - set(source))
        self.paths = self.draw(source, _MOST_FILES) + self.draw(tests, 1)
        self._symbols = [each for path in self.paths for each in snapshot.facts(path).symbols]

    def draw(self, items: Sequence[T], count: int | None = None) -> list[T]:
        return self.random.sample(items, min(len(items), count or self.count))

    def files(self) -> list[str]:
        return [*self.draw(self.paths), UNKNOWN_FILE]

    def symbols(self, *kinds: str) -> list[Symbol]:
        """Return some symbols of each kind, and some whose names several definitions share."""
        uses = Counter(each.name for each in self._symbols)
        groups = [[each for each in self._symbols if each.kind == kind] for kind in kinds]
        groups.append([each for group in groups for each in group if uses[each.name] > 1])
        return [each for group in groups for each in self.draw(group, -(-self.count // 2))]

    def line_in(self, symbol: Symbol) -> int:
        return self.random.randint(symbol.line, symbol.end_line)


def generate(snapshot: Snapshot, contract: str, seed: int, count: int) -> list[Probe]:
    """Return about `count` calls of each kind. The same repository and seed give the same calls."""
    is_readable = is_code if contract in ("locagent", "reponavigator") else is_python
    paths = [path for path in snapshot.paths if is_readable(path)]
    if not any(map(is_code, snapshot.paths)):
        raise NibError(f"{snapshot.root} has no source files to draw calls from.")
    calls = _CALLS[contract](Pool(snapshot, paths, f"{contract} {seed}", count))
    return [Probe(contract=contract, tool=tool, arguments=arguments) for tool, arguments in calls]


def _locagent(pool: Pool) -> Calls:
    symbols = pool.symbols("class", "function", "method", "variable")
    identities = [f"{each.path}:{each.qualified}" for each in symbols]
    folders = ["/", *sorted({dirname(path) for path in pool.draw(pool.paths)} - {""})]
    for name in (*identities, *pool.files(), *folders, UNKNOWN_NAME):
        yield "get_entity_contents", {"entity_names": [name]}
    for symbol in pool.draw(symbols):
        spellings = (symbol.name, symbol.qualified, symbol.name.lower(), basename(symbol.path))
        yield "search_code_snippets", {"search_terms": pool.draw(spellings, 1)}
        within = {"file_path_or_pattern": symbol.path}
        yield "search_code_snippets", {"search_terms": [symbol.name], **within}
        yield "search_code_snippets", {"line_nums": [pool.line_in(symbol), 1], **within}
        yield "search_code_snippets", {"search_terms": pool.draw(identities, 2)}
    yield "search_code_snippets", {"search_terms": [UNKNOWN_NAME], "file_path_or_pattern": "*.no"}
    for start in (*identities, *pool.files(), *folders):
        walk = {
            "direction": pool.random.choice(["downstream", "upstream", "both"]),
            "traversal_depth": pool.random.choice([1, 1, 2]),
            "dependency_type_filter": pool.random.choice([None, pool.draw(EDGE_TYPES, 2)]),
        }
        yield "explore_tree_structure", {"start_entities": [start], **walk}


def _orcaloca(pool: Pool) -> Calls:
    for path in pool.files():
        name, folder = basename(path), dirname(path)
        yield "search_file_contents", {"file_name": name}
        yield "get_frame_from_history", {"action": "search_file_contents", "input": name}
        yield "search_file_contents", {"file_name": name, "directory_path": folder}
        yield "search_file_tree", {"name": folder or None, "max_depth": pool.random.randint(0, 2)}
        yield "get_disambiguous_files", {"file_name": name}
        yield "get_file_functions", {"file_node_name": path}
    symbols = pool.symbols("class", "function", "method", "variable")
    for symbol in symbols:
        yield from _orcaloca_symbol(pool, symbol)
    yield "search_class", {"class_name": UNKNOWN_NAME}
    yield "search_callable", {"query_name": UNKNOWN_NAME}
    yield "search_method_in_class", {"class_name": UNKNOWN_NAME, "method_name": UNKNOWN_NAME}
    for symbol in symbols:
        near = [each for each in symbols if each.path == symbol.path]
        other = pool.random.choice([".", symbol.path, *map(_node, near + pool.draw(symbols, 2))])
        yield "get_distance_between_queries", {"query1": _node(symbol), "query2": other}


def _orcaloca_symbol(pool: Pool, symbol: Symbol) -> Calls:
    name, node = symbol.name, _node(symbol)
    within = pool.random.choice([{}, {"file_path": symbol.path}])
    searched = {"action": "search_callable", "input": f"{symbol.path}::{name}" if within else name}
    yield "search_callable", {"query_name": name, **within}
    yield "get_frame_from_history", searched
    yield "get_query_from_history", searched
    yield "get_exact_loc", {"query": node}
    yield "get_node_existence", {"query": node}
    yield from [("check_and_add_query", {"query": node})] * 2
    if symbol.kind == "class":
        yield "search_class", {"class_name": name, **within}
        yield "get_class_methods", {"class_node_name": node}
        yield "get_disambiguous_classes", {"class_name": name}
        return
    if symbol.kind == "method":
        method = {"class_name": _owner(symbol), "method_name": name}
        yield "search_method_in_class", method | within
    yield "get_disambiguous_methods", {"method_name": name, **within}
    code = pool.snapshot.file(symbol.path).lines[pool.line_in(symbol) - 1]
    yield "search_source_code", {"file_path": symbol.path, "source_code": code}


def _cosil(pool: Pool) -> Calls:
    for symbol in pool.symbols("class", "function", "method"):
        file = {"file_name": symbol.path}
        if symbol.kind == "class":
            yield "get_code_of_class", {**file, "class_name": symbol.name}
            yield "get_functions_of_class", {"class_name": symbol.name}
            continue
        yield "get_code_of_file_function", {**file, "func_name": symbol.name}
        method = {"class_name": _owner(symbol), "func_name": symbol.name}
        yield "get_code_of_class_function", file | method
    for path in pool.files():
        yield "get_code_of_class", {"file_name": path, "class_name": UNKNOWN_NAME}
        for tool in ("get_imports_of_file", "get_classes_of_file", "get_functions_of_file"):
            yield tool, {"file_name": path}
    yield from ((tool, {}) for tool in ("get_all_of_files", "show_project_structure", "exit"))


def _agentless(pool: Pool) -> Calls:
    yield "show_project_structure", {}
    for path in pool.files():
        yield "get_skeleton", {"file_name": path}
        option = pool.random.choice([{"keep_constant": False}, {"compress_assign": True}])
        yield "get_skeleton", {"file_name": path, **option}
    for symbol in pool.symbols("class", "function", "method", "variable"):
        label = "function" if symbol.kind == "method" else symbol.kind
        locations = [
            f"{label}: {symbol.qualified}",
            f"{label}: {symbol.name}",
            f"line: {pool.line_in(symbol)}",
            f"function: {UNKNOWN_NAME}",
        ]
        styles = dict.fromkeys(pool.draw(["add_space", "sticky_scroll", "no_line_number"], 1), True)
        options = pool.random.choice([{}, {"context_window": pool.random.randint(0, 20), **styles}])
        asked = {"file_to_locs": {symbol.path: pool.draw(locations, 2)}}
        yield "construct_topn_file_context", asked | options


def _reponavigator(pool: Pool) -> Calls:
    for symbol in pool.symbols("class", "function", "method"):
        calls = pool.snapshot.file(symbol.path).calls_in(symbol.start, symbol.end)
        for name in (symbol.name, *(use.name for use in pool.draw(calls, 2))):
            index = pool.random.choice([0, 0, 1])
            yield "jump", {"file_path": symbol.path, "symbol": name, "index": index}
    for path in pool.files()[-2:]:
        yield "jump", {"file_path": path, "symbol": UNKNOWN_NAME}


def _owner(symbol: Symbol) -> str:
    return ([UNKNOWN_NAME, *symbol.qualified.split(".")])[-2]


def _node(symbol: Symbol) -> str:
    owner = [_owner(symbol)] if symbol.kind == "method" else []
    return "::".join([symbol.path, *owner, symbol.name])


_CALLS: dict[str, Callable[[Pool], Calls]] = {
    "locagent": _locagent,
    "orcaloca": _orcaloca,
    "cosil": _cosil,
    "agentless": _agentless,
    "reponavigator": _reponavigator,
}
