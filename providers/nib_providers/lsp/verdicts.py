"""Reads the places that a server gave as a verdict."""

from __future__ import annotations

from pathlib import PurePath
from typing import TYPE_CHECKING

from nib_indexer import C_FAMILY, Grade, Target, Verdict, View, proven, target_at
from nib_providers.lsp.dependencies import is_dependency

if TYPE_CHECKING:
    from nib_indexer import Snapshot, SourceFile, Use
    from nib_providers.lsp.batch import Answer
    from nib_providers.lsp.positions import Place


def verdict_on(snapshot: Snapshot, file: SourceFile, use: Use, answer: Answer) -> Verdict | None:
    if answer.server is None:
        return None
    if targets := targets_at(snapshot, answer.places, file, use):
        return proven(snapshot, targets, answer.server)
    outside = [each for each in answer.places if indexed_path(snapshot, each) is None]
    if outside and not any(_may_be_a_copy(snapshot, place, use) for place in outside):
        return Verdict(Grade.EXTERNAL, source=answer.server)
    return None


def indexed_path(snapshot: Snapshot, place: Place) -> str | None:
    view = View.of(snapshot)
    name = place.path and view.name_of(place.path)
    return name if name and view.mount_of(name) and name in view else None


def targets_at(
    snapshot: Snapshot, places: tuple[Place, ...], file: SourceFile, use: Use
) -> tuple[Target, ...]:
    """Say what the index holds at each of a server's places, leaving out what is not indexed."""
    paths = ((indexed_path(snapshot, place), place) for place in places)
    found = filter(None, (_target_at(snapshot.file(path), place) for path, place in paths if path))
    if file.language and file.language.name in C_FAMILY:
        # C has no import aliases. In code that does not compile, clangd gives whatever is near.
        return tuple(each for each in found if each.name == use.name or each.kind == "file")
    return tuple(dict.fromkeys(found))


def _target_at(file: SourceFile, place: Place) -> Target | None:
    offset = file.offset_of(place.line) + place.byte_column(file.excerpt(place.line, place.line))
    return target_at(file, offset, is_whole_file=place.is_whole_file)


def _may_be_a_copy(snapshot: Snapshot, place: Place, use: Use) -> bool:
    """Our own code is also found as build output, or installed. That is not external."""
    path, ours = place.path, snapshot.files_defining(use.name)
    if path is None or not ours:
        return False
    if path.is_relative_to(snapshot.root) and not is_dependency(path, snapshot.root):
        return True
    return _module_of(path) in map(_module_of, map(PurePath, ours))


def _module_of(path: PurePath) -> tuple[str, str]:
    return path.parent.name, path.name.partition(".")[0]
