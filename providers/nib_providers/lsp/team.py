"""The installed servers of one language: the best is asked, and the next if it fails."""

from __future__ import annotations

import time
from collections.abc import Sequence
from typing import TYPE_CHECKING

from nib_providers.lsp.batch import Answer, Batch
from nib_providers.lsp.documents import relevant_digests
from nib_providers.lsp.servers import ServerError

if TYPE_CHECKING:
    from nib_indexer import Snapshot, SourceFile
    from nib_providers.lsp.supervisor import Supervisor


class Team:
    def __init__(self, supervisors: Sequence[Supervisor]) -> None:
        self._supervisors = supervisors
        self._current = supervisors[0]

    @property
    def name(self) -> str:
        """That of the server which was asked last."""
        return self._current.server.name

    @property
    def is_warm(self) -> bool:
        return self._current.is_warm

    def sees_no_change(self, before: Snapshot, after: Snapshot) -> bool:
        server = self._current.server
        return relevant_digests(server, before) == relevant_digests(server, after)

    def ask(
        self, snapshot: Snapshot, file: SourceFile, offsets: Sequence[int], wait: float
    ) -> dict[int, Answer]:
        """Ask where the names at some byte offsets are defined, for at most `wait` seconds."""
        deadline = time.monotonic() + wait
        answers: dict[int, Answer] = {}
        failures = []
        for supervisor in self._supervisors:
            if not (remaining := [offset for offset in offsets if offset not in answers]):
                break
            self._current, name, batch = supervisor, supervisor.server.name, Batch(file, remaining)
            try:
                supervisor.ask(snapshot, batch, deadline)
            except ServerError as error:
                failures.append(f"The language server {name} {error}.")
            except TimeoutError:
                answers |= {offset: _late(supervisor, batch, offset, wait) for offset in batch.open}
            answers |= {offset: Answer(name, places) for offset, places in batch.found.items()}
        return dict.fromkeys(offsets, Answer(notes=tuple(failures))) | answers


def _late(supervisor: Supervisor, batch: Batch, offset: int, wait: float) -> Answer:
    name, draft = supervisor.server.name, batch.drafts.get(offset)
    state = "is still loading" if draft or supervisor.is_busy else f"took over {wait:.2g} s"
    note = f"The language server {name} {state}, so this may be partial."
    if draft:
        return Answer(name, draft, (note,), is_late=True)
    return Answer(notes=(f"{note} Ask again.",), is_late=True)
