"""Keeping the syntax resolver's verdicts from one call to the next, and across edits.

The resolver reads the files through a `Journal`, which notes each answer that it gets, failed
look-ups too. A verdict rests on all that was noted before it was reached: the resolver shares work
between questions, so no less can be vouched for. When the files change, the journal is read again
up to its first answer that no longer holds, and the verdicts from before that point are kept.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence, Set
from contextlib import suppress
from itertools import islice
from typing import TYPE_CHECKING, Any, TypeVar

from nib_indexer.base.caches import Lru, Memos
from nib_indexer.resolve.syntax import SyntaxResolver
from nib_indexer.workspace.call import StillIndexingError

if TYPE_CHECKING:
    from nib_indexer.model.facts import Facts, Symbol
    from nib_indexer.model.language import Language
    from nib_indexer.model.source import SourceFile, Use
    from nib_indexer.model.verdict import Verdict
    from nib_indexer.workspace.snapshot import Snapshot

T = TypeVar("T")

Question = tuple[Any, ...]
"""The name of a method of `Snapshot`, then its arguments."""

_MAX_VERDICTS = 8000
_MAX_REPLAYED = 10_000
_MEMOS = 4096


class CachingResolver(SyntaxResolver):
    def __init__(self, snapshot: Snapshot) -> None:
        self._cache = snapshot.cached(_Cache, lambda: _Cache(snapshot))
        super().__init__(self._cache.journal)

    def resolve(self, file: SourceFile, uses: Sequence[Use], deadline: float) -> list[Verdict]:
        journal, key = self._cache.journal, (file.path, *uses)
        if not uses or file.path not in journal or journal.file(file.path).data != file.data:
            return super().resolve(file, uses, deadline)
        if (known := self._cache.verdicts.get(key)) is None:
            verdicts = super().resolve(file, uses, deadline)
            known = verdicts, len(journal.answers)
            if not journal.out_of_time:
                self._cache.verdicts.put(key, known, len(key))
        return list(known[0])


class _Cache:
    """The verdicts of one snapshot, each batch with the length that the journal then had."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.journal = Journal(snapshot)
        self.verdicts: Lru[tuple[list[Verdict], int]] = Lru(_MAX_VERDICTS)
        if snapshot.notes:  # It is partial.
            return
        if earlier := snapshot.handed_down.get(_Cache):
            answers, verdicts = earlier
            sound = self.journal.replay(answers)
            self.verdicts = verdicts.filtered(lambda known: known[1] <= sound)
        snapshot.handed_down[_Cache] = self.journal.answers, self.verdicts


class Journal:
    """An `Index` that remembers what it has been asked, in order."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.answers: dict[Question, int] = {}
        """The hash of each."""
        self._snapshot = snapshot
        self._memos = Memos(_MEMOS)

    def replay(self, answers: dict[Question, int]) -> int:
        """Ask an earlier journal's questions until one has another answer. Count those before."""
        with suppress(StillIndexingError):
            for question, answer in islice(answers.copy().items(), _MAX_REPLAYED):
                if _digest(self._answer(*question)) != answer:
                    break
                self.answers[question] = answer
        return len(self.answers)

    def __contains__(self, path: str) -> bool:
        return bool(self._ask("__contains__", path))

    @property
    def paths(self) -> Sequence[str]:
        return self._paths("paths")

    @property
    def folders(self) -> Set[str]:
        folders: Set[str] = self._ask("folders")
        return folders

    def paths_under(self, folder: str) -> Sequence[str]:
        return self._paths("paths_under", folder)

    def language_of(self, path: str) -> Language | None:
        language: Language | None = self._ask("language_of", path)
        return language

    def file(self, path: str) -> SourceFile:
        self._note_version(path)
        return self._snapshot.file(path)

    def data(self, path: str) -> bytes:
        self._note_version(path)
        return self._snapshot.data(path)

    def facts(self, path: str) -> Facts:
        self._note_version(path)
        return self._snapshot.facts(path)

    def definitions(self, name: str) -> Sequence[Symbol]:
        paths = self.files_defining(name)
        return [symbol for path in paths for symbol in self.facts(path).symbols_named(name)]

    def files_defining(self, name: str, folder: str | None = None) -> Sequence[str]:
        return self._paths("files_defining", name, folder)

    def files_with_key(self, key: str) -> Sequence[str]:
        return self._paths("files_with_key", key)

    def files_named(self, basename: str) -> Sequence[str]:
        return self._paths("files_named", basename)

    def installed(self, ecosystem: str, name: str, folder: str) -> Sequence[str]:
        return self._paths("installed", ecosystem, name, folder)

    def cached(self, key: Hashable, make: Callable[[], T]) -> T:
        """Apart from the snapshot's own memos, whose making this journal has not seen."""
        return self._memos.remember(key, make)

    @property
    def out_of_time(self) -> bool:
        return self._snapshot.out_of_time

    def checkpoint(self) -> None:
        self._snapshot.checkpoint()

    def _note_version(self, path: str) -> None:
        if ("version", path) not in self.answers:
            self._ask("version", path)

    def _paths(self, *question: Any) -> Sequence[str]:
        paths: Sequence[str] = self._ask(*question)
        return paths

    def _ask(self, *question: Any) -> Any:
        answer = self._answer(*question)
        if question not in self.answers:
            self.answers[question] = _digest(answer)
        return answer

    def _answer(self, method: str, *arguments: Any) -> Any:
        if method in ("folders", "paths"):
            return getattr(self._snapshot, method)
        if method == "version" and arguments[0] not in self._snapshot:
            return None
        return getattr(self._snapshot, method)(*arguments)


def _digest(answer: object) -> int:
    if isinstance(answer, list):
        return hash(tuple(answer))
    return hash(frozenset(answer) if isinstance(answer, Set) else answer)
