"""The MCP server of a trial: started behind the tap, which tells afterwards how it was used."""

from __future__ import annotations

import shutil
from collections.abc import Sequence
from dataclasses import dataclass

from pydantic import BaseModel

from nib_harness.agents import tap
from nib_harness.agents.clients.client import Server
from nib_harness.jsonl import read_records
from nib_harness.results import Trace
from nib_harness.trials.shell import Shell
from nib_harness.trials.workspace import Workspace
from nib_indexer import NibError

_LOG = "server.jsonl"
_INDEX_SECONDS = 3_600
_ERROR_KEPT = 500


class Reply(BaseModel):
    tool: str | None
    """None if the request was no tool call."""
    chars: int
    failed: bool


@dataclass(frozen=True)
class ServerChoice:
    """Some tool sets of mcp-nib, or else the command of another server."""

    tools: str = ""
    other: Sequence[str] = ()

    def prepare(self, workspace: Workspace, shell: Shell, trace: Trace) -> Server:
        root, scratch = str(workspace.root), workspace.scratch
        tapped = [shell.python, "-I", shutil.copy(tap.__file__, str(scratch)), str(scratch / _LOG)]
        if self.other:
            return Server([*tapped, *(word.replace("{repo}", root) for word in self.other)])
        # A team indexes once, not for each question: that is logged, but not part of the time.
        index = [*shell.mcp_nib, "index", root, f"--out={scratch / 'index'}"]
        built = shell.run(index, workspace.root, _INDEX_SECONDS)
        if built.code != 0:
            raise NibError(f"The copy cannot be indexed: {built.stderr.strip()[-_ERROR_KEPT:]}")
        trace.event("index", seconds=built.seconds)
        manifest = built.stdout.strip()
        serve = [*shell.mcp_nib, "serve", root, f"--tools={self.tools}", f"--manifest={manifest}"]
        return Server([*tapped, *serve], {"MCP_NIB_HOME": str(scratch / "nib")})


def replies_in(workspace: Workspace) -> list[Reply]:
    log = workspace.scratch / _LOG
    return [record.parse(Reply) for record in read_records(log)] if log.exists() else []
