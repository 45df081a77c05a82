"""The calls of a parity run, and the files in which recorded ones are kept."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import BaseModel, model_validator

from nib_harness.jsonl import read_records
from nib_harness.surfaces import Reply
from nib_indexer.base.errors import NibError
from nib_providers.core.toolsets import load_tool_sets

TOOL_SETS = {
    "locagent": "locagent",
    "orcaloca": "orcaloca,orcaloca-hooks",
    "cosil": "cosil,cosil-context",
    "agentless": "agentless",
    "reponavigator": "reponavigator",
}
"""What each contract's policy uses."""


class Expectation(BaseModel):
    """What any faithful answer has, whatever its exact text."""

    entities: list[str] = []
    files: list[str] = []
    contains: list[str] = []
    miss: bool | None = None


class Probe(BaseModel):
    """One call. A recorded one also says what the agent's own code answered."""

    contract: str
    tool: str
    arguments: dict[str, Any] = {}
    repo: str | None = None
    native_text: str | None = None
    raised: str | None = None
    expect: Expectation | None = None
    tag: Literal["exact", "heuristic", "quirk", "context"] = "exact"
    history: dict[str, Any] | None = None

    @model_validator(mode="after")
    def _check_tool(self) -> Self:
        if self.contract not in TOOL_SETS:
            raise ValueError(f"the contract must be one of {', '.join(TOOL_SETS)}")
        tool_sets = load_tool_sets(TOOL_SETS[self.contract])
        names = [tool.name for tool_set in tool_sets for tool in tool_set.tools]
        if self.tool not in names:
            raise ValueError(f"{self.contract} has no tool {self.tool!r}, only {', '.join(names)}")
        return self

    @property
    def recorded(self) -> Reply | None:
        if self.native_text is None:
            return None
        return Reply(self.native_text, is_error=self.raised is not None)


def read_probes(paths: Iterable[Path]) -> list[Probe]:
    """Read calls from files, or from all the `.jsonl` files of a folder."""
    probes = []
    for path in paths:
        files = sorted(path.glob("*.jsonl")) if path.is_dir() else [path]
        found = [record.parse(Probe) for file in files for record in read_records(file)]
        if not found:
            raise NibError(f"{path} holds no calls. Each line needs `contract` and `tool`.")
        probes += found
    return probes
