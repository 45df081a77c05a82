"""Knowing how the work tree differs from the store, whatever state either is in."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Collection, Set
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property

from nib_indexer.files.rules import Selection
from nib_indexer.files.survey import Survey
from nib_indexer.store.integrity import DamagedError
from nib_indexer.store.ledger import Changes, Ledger
from nib_indexer.store.location import IndexLocation
from nib_indexer.store.manifest import Views
from nib_indexer.store.schema import store_name
from nib_indexer.store.store import Commit, Store, WriteError
from nib_indexer.workspace.backlog import Backlog, PendingFile
from nib_indexer.workspace.update.keeper import ManifestKeeper
from nib_indexer.workspace.update.plan import make_plan

_generations = itertools.count(1)


@dataclass(frozen=True, eq=False)
class State:
    """The work tree at one moment: a commit of the store, and all that differs from it."""

    commit: Commit
    selection: Selection
    views: Views = field(default_factory=dict)
    folders: frozenset[str] = frozenset()
    backlog: Backlog = field(default_factory=lambda: Backlog({}))
    corrections: Changes = field(default_factory=dict)
    generation: int = field(default_factory=lambda: next(_generations), init=False)

    @property
    def is_stored(self) -> bool:
        return not (self.backlog or self.corrections or self.commit.damage)

    @cached_property
    def ledger(self) -> Ledger:
        """The true entry of each file that is not in the backlog."""
        outdated = self.backlog.files.keys() & self.commit.ledger.entries.keys()
        return self.commit.ledger.changed({**self.corrections, **dict.fromkeys(outdated)})

    @cached_property
    def outdated_keys(self) -> list[int]:
        """Of the files whose documents in the store are not true any more."""
        stored, true = self.commit.ledger.listing, self.ledger.listing
        return [] if stored is true else list(stored.by_key.keys() - true.by_key.keys())

    def without(self, paths: Set[str]) -> State:
        files = {path: file for path, file in self.backlog.files.items() if path not in paths}
        corrections = {**self.corrections, **dict.fromkeys(paths)}
        return replace(self, backlog=Backlog(files), corrections=corrections)


class Tracker:
    """Only one thread may refresh. Others may read `state`, and use the store and the keeper."""

    def __init__(
        self, location: IndexLocation, *, watch: bool, checkpoint: Callable[[], None] = lambda: None
    ) -> None:
        self.location = location
        self.keeper = ManifestKeeper(location)
        self.store = Store(location.folder / store_name())
        self.state = State(Commit.empty("it has not been read yet"), self.keeper.manifest.selection)
        self._watch = watch
        self._checkpoint = checkpoint
        self._selection = self.state.selection
        self.survey = self._new_survey()
        self._seen: set[str] = set()
        self._may_seed = True

    def is_current(self) -> bool:
        """Tell, in microseconds, whether it is certain that `refresh` has nothing to do."""
        state, manifest = self.state, self.keeper.manifest
        return (
            self.survey.is_current()
            and self.store.holds(state.commit)
            and self.keeper.is_current()
            and (manifest.selection, manifest.views) == (state.selection, state.views)
        )

    def refresh(self, distrusted: Collection[str] = ()) -> State:
        """Catch up with every write so far. `distrusted` paths are read whatever their stamp."""
        self._follow_manifest()
        self._seen |= self.survey.refresh() | self.survey.rescan(distrusted)
        old, commit = self.state, self._load()
        rewritten = commit.ledger.differences(old.commit.ledger)
        # Another process may know of a file that is newer than our survey.
        self._seen |= self.survey.rescan(rewritten - self.survey.files.keys())
        suspects = rewritten.union(distrusted, self._unexplained(self._seen))
        on_disk, root = self.survey.files, self.location.root
        plan = make_plan(root, suspects, on_disk, commit.ledger, distrusted)
        files = {path: file for path, file in old.backlog.files.items() if path not in suspects}
        files |= {path: PendingFile(str(root), path, at) for path, at in plan.to_parse.items()}
        corrections = {p: entry for p, entry in old.corrections.items() if p not in suspects}
        corrections |= plan.corrections
        views, folders = self.keeper.manifest.views, self.survey.folders
        before = old.selection, old.views, old.folders, old.backlog.files, old.corrections
        now = self._selection, views, folders, files, corrections
        if commit is not old.commit or now != before:
            self.state = State(commit, self._selection, views, folders, Backlog(files), corrections)
        self._seen.clear()
        return self.state

    def seed(self) -> None:
        """If there is no store, start from that of a relative. The caller holds the lock."""
        for relative in self.location.relatives():
            if self.store.load().damage:
                with suppress(DamagedError, WriteError):
                    self.store.create(seed=relative.parent / store_name())

    def close(self) -> None:
        self.survey.close()

    def _unexplained(self, seen: set[str]) -> set[str]:
        """Leave out the files that are just as they were when found to differ from the store."""
        files, on_disk = self.state.backlog.files, self.survey.files
        pending = {p for p in files.keys() & seen if files[p].is_current(on_disk.get(p))}
        corrections = self.state.corrections.items()
        return seen - pending - {p for p, e in corrections if e and e.stamp == on_disk.get(p)}

    def _follow_manifest(self) -> None:
        """Take up a change of selection."""
        self.keeper.reload()
        if self.keeper.manifest.selection != self._selection:
            self._selection = self.keeper.manifest.selection
            self._seen.update(self.survey.files)
            self.survey.close()
            self.survey = self._new_survey()

    def _new_survey(self) -> Survey:
        rules = self.location.rules(self._selection)
        return Survey(self.location.root, rules, watch=self._watch, checkpoint=self._checkpoint)

    def _load(self) -> Commit:
        if self.store.load().damage and self._may_seed and any(self.location.relatives()):
            with suppress(OSError), self.location.lock().acquire(blocking=False):
                self.seed()
        commit = self.store.load()
        self._may_seed = not commit.damage
        return commit
