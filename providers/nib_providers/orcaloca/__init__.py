"""OrcaLoca's contract: six searches by exact name, and a search manager for its own worker."""

from __future__ import annotations

import os
from pathlib import Path

from nib_indexer import NibError
from nib_providers.core.provider import Provider
from nib_providers.core.tool import Tool, ToolSet
from nib_providers.orcaloca import tools
from nib_providers.orcaloca.manager import SearchManager

__all__ = ["OrcaLocaProvider"]

_BY_LINES = "Read it by line range with the nib set's read_code"

TOOL_SET = ToolSet(
    name="orcaloca",
    summary="OrcaLoca's searches for a file, a class, a method or any definition",
    tools=(
        Tool(tools.search_file_contents, when_cut="Pass directory_path, or use search_callable"),
        Tool(tools.search_source_code, when_cut=_BY_LINES),
        Tool(tools.search_class, when_cut="Pass file_path, or use search_method_in_class"),
        Tool(tools.search_method_in_class, when_cut=_BY_LINES),
        Tool(tools.search_callable, when_cut="Pass file_path, or use search_method_in_class"),
        Tool(tools.search_file_tree, when_cut="Pass a folder as name, or a lower max_depth"),
    ),
)


class OrcaLocaProvider(Provider):
    default_tools = "orcaloca"

    def make_search_manager(self, repo_path: str | os.PathLike[str]) -> SearchManager:
        """Stand in for the class `Orcar.search.SearchManager`: each call starts a new history."""
        root = self.repository.root
        if Path(repo_path).resolve() != root.resolve():
            raise NibError(
                f"This index is of {root}, not of {repo_path}. "
                f"Run `mcp-nib index {repo_path}` and open the manifest that it prints."
            )
        return SearchManager(self)
