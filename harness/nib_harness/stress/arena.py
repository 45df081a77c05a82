"""A scratch copy of a repository with an index of its own, and what every trial reports."""

from __future__ import annotations

import os
import random
import shutil
import sys
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from nib_harness.speed.workload import draw_workload
from nib_harness.surfaces.stdio import StdioClient
from nib_harness.surfaces.surface import Reply
from nib_indexer.base.errors import NibError
from nib_indexer.files.rules import Selection
from nib_indexer.files.survey import Survey
from nib_indexer.languages import language_of
from nib_indexer.store.manifest import NAME, read_manifest
from nib_indexer.workspace.build import build_index
from nib_indexer.workspace.repository import Repository

MCP_NIB = (sys.executable, "-P", "-m", "nib_server")
CALL_LIMIT_SECONDS = 25.0
EXCLUDED = "nib_stress_excluded.py"
"""A file that the selection leaves out, and must still leave out after any crash."""

_QUERIES = 200
_CRASH_MARK = "hit a bug in mcp-nib"


@dataclass
class Tally:
    """What one trial did, and each time that a promise was broken."""

    tries: int = 0
    faults: list[str] = field(default_factory=list)
    figures: dict[str, float] = field(default_factory=dict)

    def ask(self, client: StdioClient, tool: str, arguments: dict[str, Any]) -> Reply:
        """Make a call, which must neither take too long nor meet an unforeseen error."""
        started = time.monotonic()
        reply = client.call(tool, arguments)
        seconds = time.monotonic() - started
        self.figures["slowest_call_s"] = max(self.figures.get("slowest_call_s", 0), seconds)
        if seconds > CALL_LIMIT_SECONDS:
            self.faults.append(f"{tool} took {seconds:.0f} s on {ascii(arguments)[:200]}")
        if reply.is_error and _CRASH_MARK in reply.text:
            self.faults.append(f"{tool} crashed on {ascii(arguments)[:200]}: {reply.text[:200]}")
        return reply


class Arena:
    def __init__(self, repo: Path, scratch: Path, seed: int) -> None:
        self.root = root = _copy(repo, scratch / "repo")
        self.rng = random.Random(seed)
        self.scratch = scratch
        (root / EXCLUDED).write_text("def nib_stress_excluded(): ...\n", encoding="utf-8")
        self.manifest = build_index(root, scratch / "index", exclude=[EXCLUDED]).manifest_path
        with Repository.open(manifest=self.manifest) as repository:
            work = repository.read(lambda each: draw_workload(each, _QUERIES, seed, None, []))
            paths = repository.read(lambda each: each.paths)
        self.queries = work.queries
        self.sources = [path for path in paths if language_of(path)]

    @property
    def environment(self) -> dict[str, str]:
        return {**os.environ, "MCP_NIB_HOME": str(self.scratch / "home")}

    @property
    def serve_command(self) -> list[str]:
        return [*MCP_NIB, "serve", "--manifest", str(self.manifest), "--lsp", "off"]

    @property
    def index_command(self) -> list[str]:
        return [*MCP_NIB, "index", str(self.root), "--out", str(self.manifest.parent)]

    def serve(self, **environment: str) -> StdioClient:
        return StdioClient(self.serve_command, env=self.environment | environment)

    def serve_from_nothing(self) -> StdioClient:
        """Start a server that has an index of its own to build."""
        shutil.rmtree(self.environment["MCP_NIB_HOME"], ignore_errors=True)
        command = [*MCP_NIB, "serve", str(self.root), "--lsp", "off"]
        return StdioClient(command, env=self.environment)

    @property
    def is_building(self) -> bool:
        """Whether the last server that started from nothing has yet to finish."""
        manifests = map(read_manifest, Path(self.environment["MCP_NIB_HOME"]).rglob(NAME))
        return not any(each and each.views["symbols"]["status"] == "ready" for each in manifests)


def _copy(repo: Path, target: Path) -> Path:
    """Copy the regular files of a repository's file set."""
    original = Repository.open(repo)
    if original.refusal is not None:
        raise NibError(original.refusal)
    target.mkdir()
    for path in Survey(original.root, original.location.rules(Selection()), watch=False).refresh():
        source = original.root / path
        if source.is_file() and not source.is_symlink() and os.access(source, os.R_OK):
            (target / path).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, target / path)
    return target
