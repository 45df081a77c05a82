"""SIGKILL at random moments: does the next start recover unaided, with right answers?"""

from __future__ import annotations

import shutil
import subprocess
import time
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

import psutil

from nib_harness.stress.arena import EXCLUDED, Arena, Tally
from nib_indexer.workspace.build import build_index
from nib_indexer.workspace.repository import Repository
from nib_indexer.workspace.snapshot import Snapshot

_CHANGED_FILES = 30
_FROM_NOTHING_EVERY = 25
_ORPHAN_SECONDS = 5.0
_ASKED_SHARE = 1 / 3
_LONGEST_PAUSE_SECONDS = 0.5


def kill_and_recover(arena: Arena, kills: int) -> Tally:
    """Kill `index` or a server as it takes in edits, or now and then as it builds from nothing."""
    tally = Tally(figures={"killed_before_the_commit": 0, "calls_before_a_kill": 0})
    python = [path for path in arena.sources if path.endswith(".py")] or arena.sources
    paths = arena.rng.sample(python, min(_CHANGED_FILES, len(python)))
    originals = {path: (arena.root / path).read_bytes() for path in paths}

    def mark(name: str) -> None:
        for path, data in originals.items():
            (arena.root / path).write_bytes(data + f"\n# {name}\n".encode())

    mark("nib_stress_timing")
    usual_seconds = _time_of(arena, arena.index_command)
    for number in range(1, kills + 1):
        mark(name := f"nib_stress_kill_{number}")
        is_from_nothing = number % _FROM_NOTHING_EVERY == 0
        for store in arena.manifest.parent.glob("store-*") if is_from_nothing else ():
            shutil.rmtree(store)
        delay = usual_seconds * arena.rng.uniform(0.2, 10 if is_from_nothing else 1.1)
        if arena.rng.random() < _ASKED_SHARE:
            faults = _ask_until_killed(arena, tally, name, paths, delay)
        else:
            command = arena.rng.choice([arena.index_command, arena.serve_command])
            faults = _kill_after(arena, command, delay)
        tally.figures["killed_before_the_commit"] += _recover(arena)
        faults += _check_answers(arena, name, sorted(paths))
        tally.tries += 1
        tally.faults += [f"kill {number}, after {delay:.2f} s: {fault}" for fault in faults]
    fresh = build_index(arena.root, arena.scratch / "fresh", exclude=[EXCLUDED]).manifest_path
    if _fingerprint(fresh) != _fingerprint(arena.manifest):
        tally.faults.append("after the last kill, the index differs from a fresh build")
    for path, data in originals.items():
        (arena.root / path).write_bytes(data)
    return tally


def _time_of(arena: Arena, command: list[str]) -> float:
    started = time.monotonic()
    subprocess.run(command, env=arena.environment, capture_output=True, check=True)
    return time.monotonic() - started


def _kill_after(arena: Arena, command: list[str], delay: float) -> list[str]:
    pipe, nowhere = subprocess.PIPE, subprocess.DEVNULL
    with subprocess.Popen(
        command, env=arena.environment, stdin=pipe, stdout=nowhere, stderr=nowhere
    ) as process:
        time.sleep(delay)
        return _kill(process)


def _ask_until_killed(
    arena: Arena, tally: Tally, name: str, marked: list[str], delay: float
) -> list[str]:
    """Ask a server about the edits for as long as it lives, which is for one call at least."""
    deadline, faults = time.monotonic() + delay, []
    with arena.serve() as client:
        while True:
            path = arena.rng.choice(marked)
            reply = tally.ask(client, "search_text", {"pattern": name, "path": path})
            if reply.is_error or f"{path}:" not in reply.text:
                faults.append(f"stale before the kill: {reply.text[:200]!r}")
            tally.figures["calls_before_a_kill"] += 1
            if time.monotonic() > deadline:
                return faults + _kill(client.process)
            time.sleep(arena.rng.uniform(0, _LONGEST_PAUSE_SECONDS))


def _kill(process: subprocess.Popen[bytes]) -> list[str]:
    """Kill a process, and name the children that go on running."""
    children = psutil.Process(process.pid).children(recursive=True)
    process.kill()
    deadline = time.monotonic() + _ORPHAN_SECONDS
    while (children := list(filter(_is_running, children))) and time.monotonic() < deadline:
        time.sleep(0.01)
    return [f"process {child.pid} outlived it" for child in children]


def _is_running(process: psutil.Process) -> bool:
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


def _recover(arena: Arena) -> bool:
    """Start again with no help, and tell whether the victim had left work undone."""
    return build_index(arena.root, arena.manifest.parent).parsed > 0


def _check_answers(arena: Arena, name: str, marked: list[str]) -> list[str]:
    def check(snapshot: Snapshot) -> list[str]:
        faults = list(snapshot.notes)
        if snapshot.files_with_word(name) != marked:
            faults.append("an edit is missing, or is there twice")
        if EXCLUDED in snapshot:
            faults.append("the selection is lost")
        if not all(path in snapshot for path in arena.sources):
            faults.append("a file is missing")
        return faults

    with Repository.open(manifest=arena.manifest) as repository:
        return repository.read(check)


def _fingerprint(manifest: Path) -> str:
    """Digest every file's path, content and facts as an index has them."""

    def digest(snapshot: Snapshot) -> str:
        whole = sha256(repr((snapshot.skipped, snapshot.defined_names())).encode())
        for path in snapshot.paths:
            whole.update(f"{path} {snapshot.digest(path)}".encode() + snapshot.facts(path).pack())
        return whole.hexdigest()

    with Repository.open(manifest=manifest) as repository:
        return repository.read(digest)
