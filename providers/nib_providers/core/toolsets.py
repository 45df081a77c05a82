"""The tool sets by name. Each is imported only when it is published."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from importlib import import_module

from nib_indexer import NibError
from nib_providers.core.tool import ToolSet

_MODULES = {
    "nib": "nib_providers.nib",
    "locagent": "nib_providers.locagent",
    "orcaloca": "nib_providers.orcaloca",
    "cosil": "nib_providers.cosil",
    "agentless": "nib_providers.agentless",
    "reponavigator": "nib_providers.reponavigator",
    "cosil-context": "nib_providers.cosil.context",
    "orcaloca-hooks": "nib_providers.orcaloca.hooks",
}
SET_NAMES = tuple(_MODULES)
CONTRACTS = ("locagent", "orcaloca", "cosil", "agentless", "reponavigator")


def load_tool_sets(names: str | Iterable[str] | None = None) -> tuple[ToolSet, ...]:
    """Return the named sets (a list, or one string with commas), or else the default ones."""
    if names is None:
        return tuple(_without_exit(_load(name)) for name in ("nib", *CONTRACTS))
    listed = names.split(",") if isinstance(names, str) else names
    return tuple(_load(name) for name in dict.fromkeys(name.strip() for name in listed))


def _load(name: str) -> ToolSet:
    if name not in _MODULES:
        raise NibError(f"Unknown tool set {name!r}. Choose from: {', '.join(SET_NAMES)}.")
    tool_set: ToolSet = import_module(_MODULES[name]).TOOL_SET
    return tool_set


def _without_exit(tool_set: ToolSet) -> ToolSet:
    """CoSIL's `exit` steers that agent's loop, and would only mislead any other."""
    return replace(tool_set, tools=tuple(tool for tool in tool_set.tools if tool.name != "exit"))
