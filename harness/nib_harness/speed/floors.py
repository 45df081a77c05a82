"""What the same machine takes for the least that any such server must do."""

from __future__ import annotations

import shutil
import subprocess
import sys
import time
from pathlib import Path
from typing import TYPE_CHECKING

from nib_harness.speed.figures import Arm, milliseconds_since
from nib_harness.speed.resources import resident_mb
from nib_harness.speed.workload import Query
from nib_harness.surfaces.stdio import StdioClient
from nib_indexer.extract.grammar import load_grammar
from nib_indexer.languages import Language, language_of

if TYPE_CHECKING:
    from nib_indexer.workspace.snapshot import Snapshot

_EMPTY_SERVER = "nib_harness.speed.empty_server"
_EMPTY_CALLS = 200


def main_sources(snapshot: Snapshot) -> list[tuple[Language, bytes]]:
    """The texts of the programming language that has the most bytes in the repository."""
    families: dict[str, list[tuple[Language, bytes]]] = {}
    for path in snapshot.paths:
        if (language := language_of(path)) and not path.endswith(".md"):
            families.setdefault(language.family, []).append((language, snapshot.data(path)))
    return max(families.values(), key=lambda texts: sum(len(data) for _, data in texts))


def time_parsing(floors: Arm, texts: list[tuple[Language, bytes]], rounds: int) -> None:
    work = [(load_grammar(language).parser, data) for language, data in texts]
    for _ in range(rounds):
        with floors.samples["parse"].timing():
            for parser, data in work:
                parser.parse(data)


def time_empty_server(floors: Arm, env: dict[str, str]) -> None:
    """One start, then calls."""
    started = time.perf_counter()
    with StdioClient([sys.executable, "-P", "-m", _EMPTY_SERVER], env=env) as client:
        client.call("nothing")
        floors.samples["start"].first.append(milliseconds_since(started))
        for _ in range(_EMPTY_CALLS):
            with floors.samples["call"].timing():
                client.call("nothing")
        floors.samples["resident"].first.append(resident_mb(client.pid))


def time_ripgrep(floors: Arm, root: Path, queries: list[Query]) -> None:
    if not (program := shutil.which("rg")):
        floors.samples["rg"].failures.append("rg is not on PATH")
        return
    for query in queries:
        command = [program, "--no-config", "-nF", "--", str(query.values["text"]), "."]
        with floors.samples["rg"].timing():
            subprocess.run(command, cwd=root, capture_output=True, check=False)
