"""Agentless's contract: the three texts that it puts in its localization prompts, as tools."""

from __future__ import annotations

from typing import Annotated

from pydantic import Field

from nib_indexer import NibError
from nib_providers.agentless import files, windows
from nib_providers.agentless.listing import FileListing
from nib_providers.agentless.locations import Locator
from nib_providers.agentless.skeleton import Shortening, skeleton
from nib_providers.core.call import Call
from nib_providers.core.provider import Provider
from nib_providers.core.tool import Tool, ToolSet

__all__ = ["AgentlessProvider"]


def show_project_structure(call: Call) -> str:
    """Show the repository's Python files as an indented tree, without tests."""
    return call.snapshot.cached("agentless tree", lambda: files.tree(call.snapshot))


def get_skeleton(
    call: Call,
    file_name: Annotated[str, Field(description="A Python file's path from the repository root")],
    keep_constant: Annotated[bool, Field(description="Keep top-level assignments")] = True,
    compress_assign: Annotated[bool, Field(description="Shorten long assignments")] = False,
    total_lines: Annotated[int, Field(ge=0, description="Longest assignment left whole")] = 30,
    prefix_lines: Annotated[int, Field(ge=0, description="Lines kept at its start")] = 10,
    suffix_lines: Annotated[int, Field(ge=0, description="Lines kept at its end")] = 10,
) -> str:
    """Show a Python file's classes, signatures and assignments, without function bodies."""
    text = "\n".join(_listing(call, file_name).lines)
    shorten = Shortening(total_lines, prefix_lines, suffix_lines) if compress_assign else None
    return skeleton(text, keep_constant=keep_constant, shorten=shorten)


def construct_topn_file_context(
    call: Call,
    file_to_locs: Annotated[
        dict[str, list[str]],
        Field(
            description="Each file's path, with its locations: 'class: C', 'function: f', "
            "'function: C.m', 'variable: NAME' or 'line: 12'"
        ),
    ],
    context_window: Annotated[int, Field(ge=0, description="Lines added on each side")] = 10,
    add_space: Annotated[bool, Field(description="Put a space around each line's text")] = False,
    sticky_scroll: Annotated[
        bool, Field(description="Start each window with its enclosing class and def lines")
    ] = False,
    no_line_number: Annotated[bool, Field(description="Leave out line numbers")] = False,
) -> str:
    """Show numbered source around locations in Python files. Unknown locations are passed over."""
    style = windows.Style(add_space, sticky_scroll, no_line_number)
    sections = []
    for name, locations in file_to_locs.items():
        call.snapshot.checkpoint()
        listing = _listing(call, name)
        spans = windows.widen(Locator(listing).spans(locations), context_window, len(listing.lines))
        if spans:
            body = "\n".join(windows.render(listing.lines, spans, style))
            sections.append(f"### {name}\n{body}\n\n\n")
    return "".join(sections)


def _listing(call: Call, name: str) -> FileListing:
    path = files.find_file(call.snapshot, name)
    if path is None or files.is_hidden(path):
        raise NibError(f"file not found: {name[:200]!r}. {_why_not_found(call, name)}")
    return FileListing.of(call.snapshot, path)


def _why_not_found(call: Call, name: str) -> str:
    path = call.snapshot.relative(name)
    if path not in call.snapshot:
        return call.snapshot.why_absent(path)
    if not path.endswith(".py"):
        return "Only .py files are served; show_project_structure lists them."
    if files.is_hidden(path):
        return "Agentless hides every file or folder whose name starts with 'test'."
    return f"Paths must match exactly: pass {path!r}."


PROJECT_STRUCTURE = Tool(
    show_project_structure, when_cut="Map one folder at a time with the nib set's outline"
)

TOOL_SET = ToolSet(
    name="agentless",
    summary="Agentless's project tree, file skeletons and line windows",
    tools=(
        PROJECT_STRUCTURE,
        Tool(get_skeleton, when_cut="Pass compress_assign=true or keep_constant=false"),
        Tool(construct_topn_file_context, when_cut="Pass fewer or smaller locations"),
    ),
)


class AgentlessProvider(Provider):
    default_tools = "agentless"
