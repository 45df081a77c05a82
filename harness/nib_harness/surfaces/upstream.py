"""An agent's own code, from the user's checkout, in a subprocess that is kept offline."""

from __future__ import annotations

import os
import shutil
import tempfile
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from nib_harness.surfaces.child import JsonLinesChild
from nib_harness.surfaces.native.driver import parameters
from nib_harness.surfaces.surface import Checkout, Reply, Surface
from nib_indexer.base.errors import NibError
from nib_indexer.files.git import head_commit
from nib_providers.core.provider import describe
from nib_providers.core.tool import Tool
from nib_providers.core.toolsets import load_tool_sets

KNOWN_REVISIONS = {
    "locagent": ("a5e28dd", "ef170542"),
    "orcaloca": ("37db289",),
    "cosil": ("05c7e13", "ebcf3e0", "0568e42"),
    "agentless": ("b150f28",),
}
"""The revisions whose behaviour each contract describes."""

BUILD_SECONDS = 3600
CALL_SECONDS = 600
_START = "import sys; sys.path[0] = sys.argv[1]; from native import host; host.main(*sys.argv[2:])"
# No key or proxy setting of the user's reaches code that we did not write.
_INHERITED = ("PATH", "LD_LIBRARY_PATH", "SYSTEMROOT")


class UpstreamSurface(Surface):
    """Checks the agent's signatures against ours, then builds the agent's own index."""

    name = "upstream"

    def __init__(self, root: Path, tools: str, checkout: Checkout) -> None:
        tool_sets = load_tool_sets(tools)
        self.contract = _contract_of([tool_set.name for tool_set in tool_sets])
        self.tools = {tool.name: tool for tool_set in tool_sets for tool in tool_set.tools}
        self.cpu_seconds = 0.0
        """What the agent's code spent on the last call."""
        python = _interpreter(checkout)
        self._scratch = tempfile.TemporaryDirectory(prefix="mcp-nib-upstream-")
        self._child = self._start(python, checkout.folder.resolve())
        try:
            self._check_signatures(checkout)
            self._ask({"build": str(root.resolve())}, BUILD_SECONDS)
        except BaseException:
            self.close()
            raise

    @property
    def pid(self) -> int:
        return self._child.process.pid

    def call(self, tool: str, arguments: Mapping[str, Any]) -> Reply:
        if tool not in self.tools:
            return Reply(f"Unknown tool {tool!r}. Try: {', '.join(self.tools)}.", is_error=True)
        answer = self._ask({"tool": tool, "arguments": dict(arguments)}, CALL_SECONDS)
        self.cpu_seconds = answer["cpu_seconds"]
        return Reply(answer["text"], answer["is_error"])

    def schemas(self) -> list[dict[str, Any]]:
        """Return our schemas, so that a paired run differs in its observations alone."""
        return [describe(tool, "openai") for tool in self.tools.values()]

    def close(self) -> None:
        self._child.close()
        self._scratch.cleanup()

    def _start(self, python: str, folder: Path) -> JsonLinesChild:
        command = [python, "-B", "-c", _START, str(Path(__file__).parent), self.contract]
        scratch = self._scratch.name
        env = {name: os.environ[name] for name in _INHERITED if name in os.environ}
        env |= {"HOME": scratch, "PYTHONHASHSEED": "0", "PYTHONUTF8": "1"}
        label = f"The {self.contract} checkout at {folder}, run by {python},"
        return JsonLinesChild([*command, str(folder)], label, Path(scratch), env)

    def _ask(self, request: dict[str, Any], seconds: float) -> dict[str, Any]:
        self._child.send(request)
        return self._child.receive(time.monotonic() + seconds)

    def _check_signatures(self, checkout: Checkout) -> None:
        native = self._ask({"signatures": True}, CALL_SECONDS)["signatures"]
        differences = [
            f"  {name}({', '.join(_parameters(tool))}) is "
            + (f"{name}({', '.join(native[name])})" if name in native else "missing")
            + " there"
            for name, tool in self.tools.items()
            if native.get(name) != _parameters(tool)
        ]
        if differences:
            known = " or ".join(KNOWN_REVISIONS[self.contract])
            heading = f"The signatures in {checkout.folder} differ from the contract's:"
            raise NibError("\n".join([heading, *differences, f"Check out revision {known}."]))


def revision_of(checkout: Checkout) -> str | None:
    """Return the checkout's commit, or None if the folder is not the root of a git work tree."""
    return head_commit(checkout.folder) if (checkout.folder / ".git").exists() else None


def revision_warning(contract: str, revision: str | None) -> str | None:
    known = KNOWN_REVISIONS[contract]
    if revision is not None and revision.startswith(known):
        return None
    return (
        f"The {contract} checkout is at {revision[:12] if revision else 'an unknown revision'}; "
        f"the contract describes {' or '.join(known)}."
    )


def _contract_of(set_names: list[str]) -> str:
    contract, *others = {name.partition("-")[0] for name in set_names}
    if others or contract not in KNOWN_REVISIONS:
        raise NibError(
            f"No upstream code serves {', '.join(set_names)}. "
            f"The upstream surface runs one of: {', '.join(KNOWN_REVISIONS)}."
        )
    return contract


def _interpreter(checkout: Checkout) -> str:
    if not checkout.folder.is_dir():
        raise NibError(f"{checkout.folder} is not a folder. Name the agent's checkout.")
    python = shutil.which(checkout.python)
    if python is None:
        raise NibError(f"{checkout.python} is not a program. Name the agent's Python interpreter.")
    # Following the link would lead out of a virtual environment.
    return os.path.abspath(python)


def _parameters(tool: Tool) -> list[str]:
    return parameters(tool.function, supplied={"call"})
