"""Language servers as a `Resolver`, with the time that one call can spare for them."""

from __future__ import annotations

import math
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from nib_indexer import Grade, NibError, Verdict, View, current_call
from nib_providers.lsp.bridge import Bridge, NoServerError, language_name
from nib_providers.lsp.dependencies import MAX_LINES, Dependency, is_dependency, read_definition
from nib_providers.lsp.verdicts import indexed_path, verdict_on

if TYPE_CHECKING:
    from nib_indexer import Snapshot, SourceFile, Use
    from nib_providers.lsp.backlog import Backlog
    from nib_providers.lsp.batch import Answer
    from nib_providers.lsp.positions import Place

WAIT_SECONDS = 5.0
"""For all of one call's questions together."""
START_SECONDS = 0.5
"""A list waits this long for a server to start, once: a quick one then settles the first reply."""
PATIENT_SECONDS = 90.0

_NOT_READABLE = "It is defined in a file that is neither indexed nor an installed dependency."
_NOT_INDEXED = "The language server {} found it in a file that may be a copy of indexed code."


class ServerResolver:
    """Made for one call, while the servers behind the bridge live on."""

    def __init__(
        self, bridge: Bridge, snapshot: Snapshot, *, is_lookup: bool, is_patient: bool = False
    ) -> None:
        """A look-up is about one name, and waits for a server to start; a list does not.

        A patient call cannot be made again. It waits in either case, and past its deadline.
        """
        self._is_lookup = is_lookup
        self._bridge = bridge
        self._snapshot = View.of(snapshot)
        self._is_patient = is_patient
        self._seconds_left = PATIENT_SECONDS if is_patient else WAIT_SECONDS
        self._notes: dict[str, None] = {}
        self._backlogs: dict[tuple[Path, str], Backlog | None] = {}
        self._open: dict[tuple[str, int], str] = {}
        self._external: dict[tuple[str, int], list[Place]] = {}

    @property
    def notes(self) -> tuple[str, ...]:
        """What kept the servers from answering, so far."""
        return tuple(self._notes)

    @property
    def open_note(self) -> str | None:
        """How many guesses a server has yet to settle."""
        if not self._open:
            return None
        count, names = len(self._open), " and ".join(sorted(set(self._open.values())))
        advice = "did not answer in time." if self._is_patient else "is at work. Ask again shortly."
        guesses = "1 guess is" if count == 1 else f"{count} guesses are"
        return f"{guesses} still open: the language server {names} {advice}"

    def resolve(
        self, file: SourceFile, uses: Sequence[Use], deadline: float
    ) -> list[Verdict | None]:
        mount = None if self._snapshot.package_of(file.path) else self._snapshot.mount_of(file.path)
        if not (mount and (backlog := self._backlog(mount.snapshot.root, language_name(file)))):
            return [None] * len(uses)
        # Each root has servers of its own, which know its files by their paths in it.
        own = mount.snapshot.file(mount.path(file.path))
        offsets = [use.offset for use in uses]
        with self._waiting(deadline) as wait:
            if self._is_lookup:
                answers = backlog.ask_now(mount.snapshot, own, offsets, wait)
            else:
                wait = wait if self._is_patient else min(wait, _worth_waiting(backlog))
                answers = backlog.ask_soon(mount.snapshot, own, offsets, wait)
        for use in uses:
            if use.offset not in answers:
                self._open[file.path, use.line] = backlog.team.name
        return [self._verdict(file, use, answers.get(use.offset)) for use in uses]

    def dependency(self, file: SourceFile, use: Use) -> Dependency | None:
        """Read the definition of a use that was found external. If it cannot, a note says why."""
        places, root = self._external.get((file.path, use.offset), []), self._snapshot.root
        for path, line, *_ in places:
            if path and is_dependency(path, root):
                try:
                    dependency, is_cut = read_definition(path, line)
                except NibError as error:
                    self._note(str(error))
                    return None
                if is_cut:
                    self._note(f"The definition was cut; at most {MAX_LINES} lines are shown.")
                return dependency
        if places:
            self._note(_NOT_READABLE)
        return None

    def _backlog(self, root: Path, language: str) -> Backlog | None:
        if (root, language) not in self._backlogs:
            self._backlogs[root, language] = None
            try:
                self._backlogs[root, language] = self._bridge.for_root(root).backlog(language)
            except NibError as error:
                if self._is_lookup or not isinstance(error, NoServerError):
                    self._note(str(error))
        return self._backlogs[root, language]

    def _verdict(self, file: SourceFile, use: Use, answer: Answer | None) -> Verdict | None:
        if answer is None:
            return Verdict(Grade.GUESS, is_pending=True)
        self._note(*answer.notes)
        verdict = verdict_on(self._snapshot, file, use, answer)
        outside = [each for each in answer.places if indexed_path(self._snapshot, each) is None]
        if verdict and verdict.grade is Grade.EXTERNAL:
            self._external[file.path, use.offset] = outside
        elif self._is_lookup and answer.server and not verdict:
            found_none = f"The language server {answer.server} found no definition."
            self._note(_NOT_INDEXED.format(answer.server) if outside else found_none)
        return verdict

    def _note(self, *notes: str) -> None:
        self._notes |= dict.fromkeys(notes)

    @contextmanager
    def _waiting(self, deadline: float) -> Iterator[float]:
        """Give the seconds that may be spent, and charge for those that were."""
        began = time.monotonic()
        left = self._seconds_left if self._is_patient else min(self._seconds_left, deadline - began)
        yield max(left, 0)
        spent = time.monotonic() - began
        self._seconds_left -= spent
        if self._is_patient and (call := current_call.get()):
            call.started += spent


def _worth_waiting(backlog: Backlog) -> float:
    if backlog.team.is_warm:
        return math.inf
    return START_SECONDS - (time.monotonic() - backlog.opened if backlog.opened else 0)
