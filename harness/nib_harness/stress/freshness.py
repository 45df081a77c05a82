"""Write, then ask at once: is the answer ever stale?"""

from __future__ import annotations

import os
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from nib_harness.stress.arena import Arena, Tally
from nib_harness.surfaces.stdio import StdioClient
from nib_indexer.files.watcher import SWITCH

_SHARE = 5
_ROUNDS_PER_BUILD = 50
_EDITED_FILES = 25


def write_then_ask(arena: Arena, rounds: int) -> Tally:
    """One round in five is served with the watcher switched off, and one in a first build."""
    tally, writer = Tally(figures={"rounds_during_a_build": 0}), _Writer(arena)
    share = rounds // _SHARE
    for watching, count in (("on", rounds - 2 * share), ("off", share)):
        with arena.serve(**{SWITCH: watching}) as client:
            for _ in range(count):
                _play_round(arena, client, writer, tally)
    for done in range(0, share, _ROUNDS_PER_BUILD):
        with arena.serve_from_nothing() as client:
            for _ in range(min(share - done, _ROUNDS_PER_BUILD)):
                _play_round(arena, client, writer, tally)
                tally.figures["rounds_during_a_build"] += arena.is_building
    writer.clear()
    return tally


def _play_round(arena: Arena, client: StdioClient, writer: _Writer, tally: Tally) -> None:
    tally.tries += 1
    before = writer.name, writer.path
    kind = writer.write(f"nib_stress_{tally.tries:07}")
    # Only the first call after a write is at risk, so each question gets that place.
    questions = list(_questions(writer, *before))
    for tool, arguments, text, is_expected in arena.rng.sample(questions, 3):
        reply = tally.ask(client, tool, arguments)
        if (text in reply.text and not reply.is_error) != is_expected:
            tally.faults.append(f"stale after {kind}: {tool} said {reply.text[:200]!r}")
            return


def _questions(
    writer: _Writer, old_name: str, old_path: str
) -> Iterator[tuple[str, dict[str, Any], str, bool]]:
    """Yield calls, each with a text and whether a fresh reply has it."""
    name, path = writer.name, writer.path
    yield "find_symbol", {"name": name}, f"{path}:{writer.line}", True
    yield "search_text", {"pattern": f"{name[2:]}("}, f"{path}:{writer.line}", True
    yield "read_code", {"targets": [f"{path}::{name}"]}, f"def {name}()", True
    yield "get_code_of_file_function", {"file_name": path, "func_name": name}, "def ", True
    if old_path and (old_name, old_path) != (name, path):
        yield "search_text", {"pattern": f"def {old_name}("}, f"{old_path}:", False


class _Writer:
    """Moves one uniquely named function about the repository, by each means in turn."""

    def __init__(self, arena: Arena) -> None:
        self._root, self._rng = arena.root, arena.rng
        python = [path for path in arena.sources if path.endswith(".py") and "test" not in path]
        chosen = self._rng.sample(python, min(_EDITED_FILES, len(python)))
        self._originals = {path: (arena.root / path).read_bytes() for path in chosen}
        self.name, self.path, self.line = "", "", 0

    def write(self, name: str) -> str:
        """Make one random change, and return what sort it was."""
        changes = [self._create, *([self._edit, self._edit] if self._originals else [])]
        if self.path:
            changes += [self._edit_unseen_by_stat, self._save_by_rename]
        if self.path and self.path not in self._originals:
            changes += [self._rename_file, self._rename_folder]
        change = self._rng.choice(changes)
        change(name)
        return change.__name__.strip("_").replace("_", " ")

    def clear(self) -> None:
        if self.path in self._originals:
            self._file.write_bytes(self._originals[self.path])
        elif self.path:
            shutil.rmtree(self._file.parent.parent)

    @property
    def _file(self) -> Path:
        return self._root / self.path

    def _create(self, name: str) -> None:
        self.clear()
        self.path = f"{name}/inner/module.py"
        self._file.parent.mkdir(parents=True)
        self._put(name, b"")

    def _edit(self, name: str) -> None:
        self.clear()
        self.path = self._rng.choice(list(self._originals))
        self._put(name, self._originals[self.path] + b"\n")

    def _put(self, name: str, before: bytes) -> None:
        self.name, self.line = name, before.count(b"\n") + 1
        self._file.write_bytes(before + f"def {name}(): ...\n".encode())

    def _renamed(self, name: str) -> bytes:
        old, self.name = self.name, name
        return self._file.read_bytes().replace(old.encode(), name.encode())

    def _edit_unseen_by_stat(self, name: str) -> None:
        """The file keeps its size and its modification time."""
        status = self._file.stat()
        self._file.write_bytes(self._renamed(name))
        os.utime(self._file, ns=(status.st_atime_ns, status.st_mtime_ns))

    def _save_by_rename(self, name: str) -> None:
        draft = self._file.with_suffix(".draft")
        draft.write_bytes(self._renamed(name))
        draft.replace(self._file)

    def _rename_file(self, name: str) -> None:
        self.path = self._file.rename(self._file.with_stem(name)).relative_to(self._root).as_posix()

    def _rename_folder(self, name: str) -> None:
        top, _, rest = self.path.partition("/")
        (self._root / top).rename(self._root / name)
        self.path = f"{name}/{rest}"
