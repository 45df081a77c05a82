"""How an index stands, and why a file is not in it. Nothing here builds or writes one."""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from nib_indexer.base.errors import NibError
from nib_indexer.files.home import index_folders
from nib_indexer.files.survey import Survey
from nib_indexer.languages import language_of
from nib_indexer.store.ledger import Ledger, LedgerEntry
from nib_indexer.store.location import IndexLocation
from nib_indexer.store.manifest import NAME, Manifest, read_manifest
from nib_indexer.store.schema import store_name
from nib_indexer.store.store import Store
from nib_indexer.workspace import confinement
from nib_indexer.workspace.confinement import printable
from nib_indexer.workspace.repository import Repository
from nib_indexer.workspace.update.plan import make_plan


@dataclass(frozen=True)
class CachedIndex:
    folder: Path
    root: Path | None
    """None if its manifest is lost."""
    size: int


def status(repository: Repository) -> dict[str, Any]:
    """Describe the index as plain data.

    `state` is `absent`, `building`, `stale` (the next call updates it), `ready`, `unusable`
    (damaged or of another version; the next call rebuilds it) or `refused` (see `problem`).
    """
    location = repository.location
    manifest = location.read() or Manifest(location.root)
    state, ledger = _stored(location)
    pending, problem = 0, None
    try:
        pending = _count_pending(repository, manifest, ledger)
    except NibError as error:
        state, problem = "refused", str(error)
    if state != "refused" and repository.is_building:
        state = "building"
    elif state == "ready" and pending:
        state = "stale"
    paths = ledger.listing.by_key.values()
    languages = Counter(_language_name(path, ledger.entries[path]) or "text" for path in paths)
    flagged = [(printable(path), entry) for path, entry in sorted(ledger.flagged.items())]
    return {
        **manifest.as_json(),
        "manifest": str(location.manifest_path),
        "state": state,
        "problem": problem,
        "files": len(paths),
        "pending": pending,
        "languages": dict(sorted(languages.items(), key=lambda pair: (-pair[1], pair[0]))),
        "skipped": {path: entry.skip for path, entry in flagged if entry.skip},
        "remarks": {path: entry.remark for path, entry in flagged if entry.remark},
        "bytes": _size_of(location.folder),
    }


def explain(repository: Repository, typed: str) -> str:
    """Say in a sentence whether a path is indexed and, if it is not, why."""
    location = repository.location
    if repository.refusal is not None:
        return repository.refusal
    _, ledger = _stored(location)
    path = typed.removeprefix("./")
    if path not in ledger.entries:
        path = confinement.relative_path(location.root, typed)
    rules = location.rules((location.read() or Manifest(location.root)).selection)
    entry = ledger.entries.get(path)
    if (
        entry is None
        or entry.skip
        or not (location.root / path).exists()
        or rules.why_left_out(path)
    ):
        return confinement.why_absent(location.root, rules, ledger, path)
    remark = f", but it {entry.remark}" if entry.remark else ""
    return f"{path} is indexed as {_language_name(path, entry) or 'plain text'}{remark}."


def _language_name(path: str, entry: LedgerEntry) -> str:
    language = language_of(path)
    return entry.language or (language.name if language else "")


def cached_indexes() -> list[CachedIndex]:
    """List the indexes in the cache folder."""
    found = [(folder, read_manifest(folder / NAME)) for folder in index_folders()]
    return [CachedIndex(folder, m.root if m else None, _size_of(folder)) for folder, m in found]


def _stored(location: IndexLocation) -> tuple[str, Ledger]:
    commit = Store(location.folder / store_name()).load()
    if not commit.damage:
        return "ready", commit.ledger
    return "unusable" if any(location.folder.glob("store-*")) else "absent", commit.ledger


def _count_pending(repository: Repository, manifest: Manifest, ledger: Ledger) -> int:
    if repository.refusal is not None:
        raise NibError(repository.refusal)
    location = repository.location
    survey = Survey(location.root, location.rules(manifest.selection), watch=False)
    suspects = survey.refresh() | ledger.entries.keys()
    to_parse, corrections = make_plan(location.root, suspects, survey.files, ledger)
    return len(to_parse) + sum(entry is None or not entry.digest for entry in corrections.values())


def _size_of(folder: Path) -> int:
    size = 0
    for path in folder.rglob("*"):
        with suppress(OSError):
            size += path.lstat().st_size
    return size
