"""Tool sets bound to a workspace: the whole product, short of a transport."""

from __future__ import annotations

import os
import threading
from collections.abc import Callable, Iterable, Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Literal, Self

from nib_indexer import NibError, Repository, View, Workspace
from nib_providers.core.call import DEFAULT_MAX_CHARS, Call, Options, Session
from nib_providers.core.result import Note, Result
from nib_providers.core.tool import Tool, ToolError
from nib_providers.core.toolsets import load_tool_sets
from nib_providers.core.trees import tree_notes

if TYPE_CHECKING:
    from nib_indexer import Layout
    from nib_providers.lsp import Bridge, ServerResolver

SchemaStyle = Literal["openai", "mcp"]

_ADDRESS_ARGUMENTS = ("path", "symbol", "name")


class Provider:
    """Answers tool calls from a repository's index. Safe to call from several threads."""

    default_tools: ClassVar[str | None] = None

    def __init__(
        self,
        served: Workspace | Repository,
        tools: str | Iterable[str] | None = None,
        options: Options | None = None,
    ) -> None:
        self.workspace = served if isinstance(served, Workspace) else Workspace(served)
        self.options = options or Options()
        self.tool_sets = load_tool_sets(self.default_tools if tools is None else tools)
        self.tools = {tool.name: tool for each in self.tool_sets for tool in each.tools}
        self.session = Session()
        self._bridge: Bridge | None = None
        self._bridge_lock = threading.Lock()

    @property
    def repository(self) -> Repository:
        return self.workspace.repository

    @classmethod
    def from_manifest(
        cls,
        path: str | os.PathLike[str],
        *,
        repo: str | os.PathLike[str] | None = None,
        tools: str | Iterable[str] | None = None,
        lsp: Literal["auto", "off"] = "auto",
        max_chars: int | None = None,
        allow_guess: bool = False,
    ) -> Self:
        """Open the index that a manifest describes, for its repository or for checkout `repo`."""
        repository = Repository.open(None if repo is None else Path(repo), Path(path))
        return cls(repository, tools, Options(lsp, max_chars, allow_guess))

    def dispatch(
        self,
        name: str,
        arguments: Mapping[str, Any] | None = None,
        *,
        cancelled: threading.Event | None = None,
    ) -> str:
        """Run one tool and return its text. Raises `ToolError` if it cannot be answered."""
        return str(self.answer(name, arguments, cancelled=cancelled))

    def answer(
        self,
        name: str,
        arguments: Mapping[str, Any] | None = None,
        *,
        cancelled: threading.Event | None = None,
    ) -> Result:
        """Do as `dispatch` does, short of turning the result into text."""
        tool = self._tool(name)
        try:
            checked = tool.validate({} if arguments is None else arguments)
            if tool.takes_repo:
                return self._from_workspace(tool, checked, cancelled)
            return self.workspace.project_repository.read(
                lambda snapshot: self._answer(tool, checked, View(snapshot)), cancelled=cancelled
            )
        except OSError as error:
            raise ToolError(f"Could not look: {error}. Mend that, and ask again.") from error
        except NibError as error:
            if tool.refusal_prefix is not None:
                return Result((f"{tool.refusal_prefix}{error}",))
            raise ToolError(str(error)) from error

    def bindings(self) -> dict[str, Callable[..., str]]:
        """Return each tool as a plain function with its name, signature and description."""
        return {name: self._bind(tool) for name, tool in self.tools.items()}

    def tool_schemas(self, style: SchemaStyle = "openai") -> list[dict[str, Any]]:
        """Describe the tools as OpenAI functions or as MCP tools."""
        return [describe(tool, style) for tool in self.tools.values()]

    def close(self) -> None:
        """Stop the language servers, the watcher and the index workers."""
        if self._bridge is not None:
            self._bridge.close()
        self.workspace.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _tool(self, name: str) -> Tool:
        if name in self.tools:
            return self.tools[name]
        near = get_close_matches(name[:100], self.tools, n=3) or self.tools
        raise ToolError(f"Unknown tool {name[:100]!r}. Try: {', '.join(near)}.")

    def _from_workspace(
        self, tool: Tool, arguments: dict[str, Any], cancelled: threading.Event | None
    ) -> Result:
        addresses = [*map(arguments.get, _ADDRESS_ARGUMENTS), *arguments.get("targets", ())]
        layout = self.workspace.lay_out(arguments.pop("repo"), list(filter(None, addresses)))
        return self.workspace.read(
            layout,
            lambda view: self._answer(tool, arguments, view, layout),
            cancelled=cancelled,
        )

    def _answer(
        self, tool: Tool, arguments: dict[str, Any], view: View, layout: Layout | None = None
    ) -> Result:
        cap = self.options.max_chars
        if cap is None:
            cap = tool.max_chars or DEFAULT_MAX_CHARS
        notes = [Note(view.retold(note)) for note in view.notes]
        call = Call(view, self.options, self.session, _room(cap, notes), self._servers(tool, view))
        try:
            result = tool.function(call, **arguments)
        except NibError as error:
            # "Not found" in a partial index, or in the wrong tree, is not the last word.
            notes += tree_notes(layout, None) if layout else ()
            raise ToolError(str(Result((view.retold(str(error)), *notes)))) from error
        if isinstance(result, str):
            # A contract's client reads from the start, so the notes cannot come first.
            return Result((_cut(result, call.max_chars, tool.when_cut), *notes))
        notes += tree_notes(layout, result) if layout else ()
        if (room := _room(cap, notes)) and len(text := str(result)) > room:
            return Result((*notes, _cut(text, room, tool.when_cut)))
        return Result((*notes, *result.parts))

    def _servers(self, tool: Tool, view: View) -> ServerResolver | None:
        if self.options.lsp == "off" or not tool.asks_servers:
            return None
        from nib_providers.lsp import Bridge, ServerResolver  # A start need not load these.

        with self._bridge_lock:
            self._bridge = self._bridge or Bridge(view.root, project=view.project)
        return ServerResolver(
            self._bridge,
            view,
            is_lookup=tool.asks_servers == "lookup",
            is_patient=self.options.is_patient,
        )

    def _bind(self, tool: Tool) -> Callable[..., str]:
        def bound(*args: Any, **kwargs: Any) -> str:
            positional = tool.signature.bind_partial(*args).arguments
            return self.dispatch(tool.name, positional | kwargs)

        bound.__name__ = bound.__qualname__ = tool.name
        bound.__doc__ = tool.description
        bound.__signature__ = tool.signature  # type: ignore[attr-defined]
        return bound


def describe(tool: Tool, style: SchemaStyle) -> dict[str, Any]:
    """Return a tool's schema in the given style."""
    named = {"name": tool.name, "description": tool.description}
    if style == "mcp":
        return {**named, "inputSchema": tool.input_schema, "annotations": {"readOnlyHint": True}}
    return {"type": "function", "function": {**named, "parameters": tool.input_schema}}


def _room(cap: int, notes: list[Note]) -> int:
    return cap and max(cap - sum(len(f"\n{note}") for note in notes), 1)


def _cut(text: str, room: int, advice: str) -> str:
    """Fit a reply into `room` characters, at a line end where there is one, and say so."""
    if not room or len(text) <= room:
        return text
    note = f"Note: cut from {len(text):,} characters. {advice}, or raise --max-chars."
    kept = text[: max(room - len(note) - 1, 0)]
    whole_lines = kept.rpartition("\n")[0] or kept
    return f"{whole_lines}\n{note}" if whole_lines else note
