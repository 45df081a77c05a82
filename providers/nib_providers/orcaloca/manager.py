"""A stand-in for OrcaLoca's `SearchManager`, under the names that its `SearchWorker` calls."""

from __future__ import annotations

import json
from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

from nib_providers.core.provider import Provider
from nib_providers.orcaloca.history import Row

Sources = tuple[list[str], list[str]]
"""Identities, and the source of each."""


class Loc(NamedTuple):
    file_name: str
    node_name: str
    start_line: int
    end_line: int


class LocInfo(NamedTuple):
    loc: Loc
    type: str


class SearchManager:
    """The tools and hooks of one agent run. It shares its provider's index, but not its history."""

    def __init__(self, provider: Provider) -> None:
        self.repo_path = str(provider.repository.root)
        searches = Provider(provider.repository, "orcaloca", provider.options)
        uncut = replace(provider.options, max_chars=0)
        self._hooks = Provider(provider.repository, "orcaloca-hooks", uncut)
        self._hooks.session = searches.session
        self._tools = searches.bindings()
        self.search_file_contents = self._tools["search_file_contents"]
        self.search_source_code = self._tools["search_source_code"]
        self.search_class = self._tools["search_class"]
        self.search_method_in_class = self._tools["search_method_in_class"]
        self.search_callable = self._tools["search_callable"]
        self.search_file_tree = self._tools["search_file_tree"]

    def get_search_functions(self) -> list[Callable[..., str]]:
        return list(self._tools.values())

    def get_frame_from_history(self, action: str, input: str | None) -> Row | None:
        row: Row | None = self._ask("get_frame_from_history", action=action, input=input)
        return row

    def get_query_from_history(self, action: str, input: str | None) -> str | None:
        query: str | None = self._ask("get_query_from_history", action=action, input=input)
        return query

    def check_and_add_query(self, query: str | None) -> bool:
        return bool(self._ask("check_and_add_query", query=query))

    def get_node_existence(self, query: str | None) -> bool:
        return bool(self._ask("get_node_existence", query=query))

    def get_distance_between_queries(self, query1: str | None, query2: str | None) -> int:
        return int(self._ask("get_distance_between_queries", query1=query1, query2=query2))

    def _get_exact_loc(self, query: str | None) -> LocInfo | None:
        found = self._ask("get_exact_loc", query=query)
        return LocInfo(Loc(**found["loc"]), found["type"]) if found else None

    def _get_class_methods(self, class_node_name: str) -> Sources:
        return tuple(self._ask("get_class_methods", class_node_name=class_node_name))

    def _get_file_functions(self, file_node_name: str) -> Sources:
        return tuple(self._ask("get_file_functions", file_node_name=file_node_name))

    def _get_disambiguous_classes(self, class_name: str) -> list[str]:
        return list(self._ask("get_disambiguous_classes", class_name=class_name))

    def _get_disambiguous_files(self, file_name: str) -> list[str]:
        return list(self._ask("get_disambiguous_files", file_name=file_name))

    def _get_disambiguous_methods(
        self, method_name: str, class_name: str | None = None, file_path: str | None = None
    ) -> Sources:
        filters = {"class_name": class_name, "file_path": file_path}
        return tuple(self._ask("get_disambiguous_methods", method_name=method_name, **filters))

    def _ask(self, hook: str, **arguments: str | None) -> Any:
        """The JSON is a reply's first line. Notes on the index may follow it."""
        return json.loads(self._hooks.dispatch(hook, arguments).partition("\n")[0])
