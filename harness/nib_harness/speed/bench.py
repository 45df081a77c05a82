"""A whole run: the floors, mcp-nib, mcp-nib at a larger size, and the peers, one at a time."""

from __future__ import annotations

import shutil
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from nib_harness.speed import floors
from nib_harness.speed.figures import Arm
from nib_harness.speed.mapping import OURS, Server, load_server
from nib_harness.speed.trial import Trial, scratch_environment
from nib_harness.speed.workload import Workload, draw_workload
from nib_indexer.base.errors import NibError
from nib_indexer.workspace.build import build_index
from nib_indexer.workspace.repository import Repository

_STARTS_PER_ROUND = 3


@dataclass(frozen=True)
class Settings:
    queries: int
    rounds: int
    seed: int
    scale: int
    edit: str | None
    common: str | None
    issues: list[str]


@dataclass(frozen=True)
class Outcome:
    floors: Arm
    ours: Arm
    scaled: Arm | None
    peers: list[Arm]
    files: int

    @property
    def arms(self) -> list[Arm]:
        return [self.floors, self.ours, *filter(None, [self.scaled]), *self.peers]


def run_benchmark(
    repo: Path, peers: Sequence[Server], settings: Settings, say: Callable[[str], None]
) -> Outcome:
    """Every server gets a copy of the files that mcp-nib indexes; `repo` is only read."""
    with tempfile.TemporaryDirectory(prefix="mcp-nib-speed-") as scratch:
        say("Drawing the queries and timing the parse floor")
        bench = _Bench(repo, Path(scratch).resolve(), settings, say)
        ours = load_server(OURS)
        measured = bench.measure(ours, OURS, settings.rounds, with_floors=True)
        scaled = None
        if settings.scale > 1:
            scaled = bench.measure(ours, f"{OURS} x{settings.scale}", 1, copies=settings.scale)
        others = [bench.measure(peer, peer.name, 1) for peer in peers]
        return Outcome(bench.floors, measured, scaled, others, len(bench.paths))


class _Bench:
    def __init__(
        self, repo: Path, scratch: Path, settings: Settings, say: Callable[[str], None]
    ) -> None:
        self.floors = Arm("floors")
        self._scratch = scratch
        self._say = say
        manifest = build_index(repo, out=scratch / "survey").manifest_path
        with Repository.open(repo, manifest) as repository:
            self._repo = repository.root
            self.paths = repository.read(lambda snapshot: list(snapshot.paths))
            self._work = repository.read(
                lambda snapshot: draw_workload(
                    snapshot,
                    settings.queries,
                    settings.seed,
                    settings.edit,
                    settings.issues,
                    settings.common,
                )
            )
            texts = repository.read(floors.main_sources)
        floors.time_parsing(self.floors, texts, settings.rounds)

    def measure(
        self, server: Server, name: str, rounds: int, copies: int = 1, with_floors: bool = False
    ) -> Arm:
        arm = Arm(name)
        # A peer's start can take ten seconds, against which its noise is nothing.
        starts = rounds * _STARTS_PER_ROUND if server.name == OURS else rounds
        with self._checkout(copies) as (root, home, work):
            trial = Trial(server, arm, root, home, work)
            try:
                self._say(f"{name}: indexing")
                for number in range(rounds):
                    trial.start_cold(number)
                    trial.index(number)
                self._say(f"{name}: starting and calling")
                for number in range(starts):
                    # In turns, so that a busy spell of the machine falls on both.
                    if with_floors:
                        floors.time_empty_server(self.floors, scratch_environment(home))
                    trial.start(with_common=number % _STARTS_PER_ROUND == 0)
                trial.converse(with_repeats=with_floors)
            except NibError as error:
                arm.error = str(error)
            if with_floors:
                floors.time_ripgrep(self.floors, root, work.queries["search_text"])
        return arm

    @contextmanager
    def _checkout(self, copies: int) -> Iterator[tuple[Path, Path, Workload]]:
        with tempfile.TemporaryDirectory(dir=self._scratch) as folder:
            root = Path(folder, "repo")
            targets = [root] if copies == 1 else [root / f"copy{n}" for n in range(copies)]
            for target in targets:
                for path in self.paths:
                    (target / path).parent.mkdir(parents=True, exist_ok=True)
                    shutil.copy2(self._repo / path, target / path)
            work = self._work if copies == 1 else self._work.under(targets[0].name)
            yield root, Path(folder, "home"), work
