"""The repositories that one server answers for."""

from __future__ import annotations

import os
import threading
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Self, TypeVar

from nib_indexer.base.caches import Lru
from nib_indexer.base.errors import NibError
from nib_indexer.files.home import real_path, refusal
from nib_indexer.files.project import is_placeholder, repository_around
from nib_indexer.files.rules import Rules, Selection
from nib_indexer.store.location import checked_root
from nib_indexer.workspace.dependencies import Dependencies
from nib_indexer.workspace.repository import Repository
from nib_indexer.workspace.roots.layout import Layout, Project, lay_out, work_trees_of
from nib_indexer.workspace.roots.view import NotIncludedError, View
from nib_indexer.workspace.snapshot import Snapshot

T = TypeVar("T")

_IDLE_SECONDS = 600
_KEPT_VIEWS = 4


class Workspace:
    """Safe to use from several threads. It closes the repositories that it is given."""

    def __init__(self, first: Repository, *others: Repository, is_named: bool = True) -> None:
        """Unless the user named them, the repositories give way to a client's roots."""
        self._lock = threading.RLock()
        self._open = {each.root: each for each in (*others, first)}
        self._last_used: dict[Path, float] = {}
        self._views: Lru[View] = Lru(_KEPT_VIEWS)
        self._is_named = is_named
        self._is_started = False
        roots = [each.root for each in (first, *others)]
        self._default = _apart(Project(root, root) if is_named else _around(root) for root in roots)
        self._served = self._default
        self._named = self._choices = [Project(root, root) for root in roots[1:]]
        self.offered: Sequence[Path] = []
        """The roots as the client gave them."""

    @classmethod
    def open(cls, repos: Sequence[Path] = (), manifest: Path | None = None) -> Self:
        """`manifest` is that of the first repository."""
        named = [repo for repo in repos if not is_placeholder(repo)]
        first = Repository.open(named[0] if named else None, manifest)
        others = [Repository.open(repo) for repo in named[1:]]
        for other in others:
            if other.refusal:
                raise NibError(other.refusal)
        return cls(first, *others, is_named=bool(named or manifest))

    @property
    def repository(self) -> Repository:
        """The first root."""
        return self._repository(self._served[0].root)

    @property
    def project_repository(self) -> Repository:
        """The first project's folder alone, without the rest of its work tree."""
        return self._repository(self._served[0].folder)

    @property
    def roots(self) -> list[Path]:
        return [project.root for project in self._served]

    def start(self) -> None:
        """Begin to index what is served, and whatever comes to be."""
        self._is_started = True
        for root in self.roots:
            self._repository(root).start()

    def offer(self, roots: Sequence[Path]) -> None:
        """Take note of the folders that the client has open. The first is its project."""
        with self._lock:
            self.offered = roots
            folders = [folder for folder in map(real_path, roots) if _can_serve(folder)]
            offered = [*map(_around, folders[:1]), *(Project(each, each) for each in folders[1:])]
            self._served = self._default if self._is_named or not offered else _apart(offered)
            self._choices = [*self._named, *offered]
            if self._is_started:
                self.start()
            self._close_idle()

    def lay_out(self, repo: str | None = None, addresses: Sequence[str] = ()) -> Layout:
        with self._lock:
            served, choices = self._served, self._choices
        apart = [project for project in choices if project not in served]
        return lay_out(served, apart, repo, addresses)

    def read(
        self,
        layout: Layout,
        question: Callable[[View], T],
        *,
        cancelled: threading.Event | None = None,
    ) -> T:
        """Answer `question` from a view that shows every write made before this call."""
        included: tuple[str, ...] = ()

        def answer(snapshots: Sequence[Snapshot]) -> T:
            return question(self._view(layout, snapshots, included))

        while True:
            others = filter(os.path.isdir, (*layout.others, *map(Path, included)))
            repositories = list(map(self._repository, (layout.project.root, *others)))
            try:
                return Repository.read_together(repositories, answer, cancelled)
            except NotIncludedError as missing:
                included += (missing.place,)

    def close(self) -> None:
        with self._lock:
            self._is_started = False
            for repository in self._open.values():
                repository.close()
            self._views = Lru(_KEPT_VIEWS)

    def _view(
        self, layout: Layout, snapshots: Sequence[Snapshot], included: tuple[str, ...]
    ) -> View:
        """A view remembers what it has worked out, so it is kept for as long as it is true."""
        key = layout, included, tuple(each.root for each in snapshots)
        view = self._views.get(key)
        is_same = view and [mount.snapshot for mount in view.mounts] == list(snapshots)
        if view is None or not is_same or not view.dependencies.is_current():
            first, *others = snapshots
            # A new work tree seldom has anything installed, and then uses what its origin has.
            homes = [(root, first) for root in dict.fromkeys([first.root, layout.served.root])]
            homes += ((each.root, each) for each in others if each.root in layout.others)
            view = View(
                first,
                others,
                project=layout.project.folder,
                shows_absolute=layout.shows_absolute,
                dependencies=Dependencies(homes),
                included=included,
            )
            self._views.put(key, view)
        return view

    def _repository(self, root: Path) -> Repository:
        with self._lock:
            self._last_used[root] = time.monotonic()
            if root not in self._open:
                self._close_idle()
                self._open[root] = Repository.open(root)
                if self._is_started:
                    self._open[root].start()
            return self._open[root]

    def _close_idle(self) -> None:
        """Work trees come and go, and each that is open holds threads and watches."""
        kept = {root for project in (*self._default, *self._served) for root in project}
        for root in self._open.keys() - kept:
            if time.monotonic() - self._last_used.get(root, 0) > _IDLE_SECONDS:
                self._open.pop(root).close()


def _around(folder: Path) -> Project:
    """A client's folder may be one package of many, which its imports and users lie beside."""
    return Project(folder, repository_around(folder) if _can_serve(folder) else folder)


def _can_serve(folder: Path) -> bool:
    try:
        return refusal(checked_root(folder)) is None
    except NibError:
        return False


def _apart(projects: Iterable[Project]) -> list[Project]:
    """Have no file served twice: as part of two folders, or in two work trees."""
    kept: list[Project] = []
    for project in projects:
        taken = [*kept, *(tree.project for each in kept for tree in work_trees_of(each))]
        if any(_holds(each.root, project.root) for each in taken):
            continue
        if kept and _holds(project.root, kept[0].root):
            first = kept[0]._replace(root=project.root)
            kept = [first, *(each for each in kept[1:] if not _holds(project.root, each.root))]
        else:
            kept = [*(each for each in kept if not _holds(project.root, each.root)), project]
    return kept


def _holds(outer: Path, inner: Path) -> bool:
    if outer == inner or not inner.is_relative_to(outer):
        return outer == inner
    # A work tree is refused only on entering it, so ask about something inside.
    inside = f"{inner.relative_to(outer).as_posix()}/any"
    return not Rules(outer, Selection(), ()).why_left_out(inside)
