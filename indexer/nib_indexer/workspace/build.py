"""Building or updating an index in the foreground."""

import os
import time
from collections.abc import Iterable
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from nib_indexer.base.errors import NibError
from nib_indexer.files.home import real_path, refusal
from nib_indexer.files.rules import Selection
from nib_indexer.store.location import IndexLocation, checked_root
from nib_indexer.store.manifest import NAME, read_manifest
from nib_indexer.workspace.confinement import printable
from nib_indexer.workspace.parsing.pool import shared_pool
from nib_indexer.workspace.update.tracker import Tracker
from nib_indexer.workspace.update.writer import Progress, Writer


@dataclass(frozen=True)
class Summary:
    root: Path
    manifest_path: Path
    selection: Selection
    files: int
    """The number of files in the index."""
    parsed: int
    """The number of files that this run had to take in."""
    skipped: dict[str, str]
    remarks: dict[str, str]
    seconds: float


def build_index(
    repo: str | os.PathLike[str] | None = None,
    out: str | os.PathLike[str] | None = None,
    include: Iterable[str] | None = None,
    exclude: Iterable[str] | None = None,
    progress: Progress | None = None,
) -> Summary:
    """Index a repository, in the cache or in `out`.

    `include` and `exclude` replace the manifest's lists; None keeps a list as it is.
    """
    started = time.monotonic()
    root = checked_root(None if repo is None else Path(repo))
    if reason := refusal(root):
        raise NibError(reason)
    location = IndexLocation.find(root) if out is None else _chosen_location(root, real_path(out))
    with closing(Tracker(location, watch=False)) as tracker:
        kept = tracker.keeper.manifest.selection
        selection = Selection(_globs(include, kept.include), _globs(exclude, kept.exclude))
        if selection != kept:
            tracker.keeper.amend(selection)
        writer = Writer(tracker, tracker.refresh, serving=False, progress=progress)
        try:
            writer.write()
        finally:
            shared_pool().rest()
        ledger = tracker.store.load().ledger
    flagged = [(printable(path), entry) for path, entry in sorted(ledger.flagged.items())]
    return Summary(
        root,
        location.manifest_path,
        selection,
        files=len(ledger.listing.by_key),
        parsed=len(writer.parsed),
        skipped={path: entry.skip for path, entry in flagged if entry.skip},
        remarks={path: entry.remark for path, entry in flagged if entry.remark},
        seconds=time.monotonic() - started,
    )


def _chosen_location(root: Path, out: Path) -> IndexLocation:
    if out == root:
        raise NibError("--out must be a folder of its own, not the repository itself.")
    if out.exists() and not out.is_dir():
        raise NibError(f"{out} is a file. --out takes a folder.")
    found = read_manifest(out / NAME)
    if found and (found.is_newer or not found.is_ours):
        writer = "a newer mcp-nib" if found.is_ours else "another tool"
        raise NibError(f"{out / NAME} was written by {writer}. Choose another folder for --out.")
    return IndexLocation(root, out / NAME)


def _globs(given: Iterable[str] | None, kept: tuple[str, ...]) -> tuple[str, ...]:
    if given is None:
        return kept
    # "./vendor" is what a shell completes, and means the one at the root.
    globs = (glob[1:] if glob.startswith("./") else glob for glob in given)
    return tuple(dict.fromkeys(filter(None, globs)))
