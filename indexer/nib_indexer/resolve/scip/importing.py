"""Takes SCIP files into an index, each tied to the bytes of the files that it fitted."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path, PurePosixPath
from posixpath import join, normpath
from typing import TYPE_CHECKING
from urllib.parse import unquote

from nib_indexer.base.errors import NibError
from nib_indexer.resolve.scip.fitting import Placed, fit
from nib_indexer.resolve.scip.store import Rows, is_sound, write_store
from nib_indexer.resolve.scip.symbols import made_unique
from nib_indexer.resolve.scip.view import STORES, VIEW, Source, as_view, sources_in
from nib_indexer.resolve.scip.wire import Document, ScipFile, occurrences_in, read_scip

if TYPE_CHECKING:
    from nib_indexer.workspace.repository import Repository
    from nib_indexer.workspace.snapshot import Snapshot


def refresh_scip(repository: Repository) -> None:
    """Import the kept files that were made again. Of one that is gone, the store stays."""
    kept = repository.read(lambda snapshot: sources_in(snapshot.views))
    import_scip(
        repository, [read_scip(path) if (path := Path(s.path)).exists() else s for s in kept]
    )


def import_scip(repository: Repository, wanted: Sequence[ScipFile | Source]) -> None:
    """Make these the repository's SCIP files. If one is refused, nothing changes."""
    location = repository.location
    sources = {each.digest: Source(str(each.path), each.digest, each.tool) for each in wanted}
    stores = {digest: location.folder / source.store_name for digest, source in sources.items()}
    # To import a file a second time would tie its verdicts to the edits made since the first.
    new = [s for s in wanted if isinstance(s, ScipFile) and not is_sound(stores[s.digest])]
    for file in new:
        repository.read(partial(refuse_if_foreign, file))
    for file in new:
        repository.read(partial(store_scip, file, stores[file.digest]))
    repository.set_view(VIEW, as_view(list(sources.values())))
    for unused in set(location.folder.glob(STORES)) - set(stores.values()):
        unused.unlink(missing_ok=True)


def refuse_if_foreign(file: ScipFile, snapshot: Snapshot) -> None:
    documents = [(path, each) for path, each in _by_path(file, snapshot) if path in snapshot]
    if not documents:
        raise NibError(
            f"{file.path} is of another repository: none of its files, such as "
            f"{file.documents[0].relative_path[:200]!r}, is indexed in {snapshot.root}. "
            "Run the indexer there."
        )
    fitted = (fit(each, snapshot.data(path), file.names) or () for path, each in documents)
    if not any(at.occurrence.end for placed in fitted for at in placed):
        raise NibError(
            f"{file.path} is of another repository or commit: it fits none of the files that it "
            f"names, such as {documents[0][0]}. Run the indexer again in {snapshot.root}."
        )


def store_scip(file: ScipFile, store: Path, snapshot: Snapshot) -> None:
    write_store(store, (_rows(snapshot, file, *each) for each in _by_path(file, snapshot)))


def _rows(snapshot: Snapshot, file: ScipFile, path: str, document: Document) -> Rows:
    """One that does not fit is kept too, so that what it defines is not taken for external."""
    placed = fit(document, snapshot.data(path), file.names) if path in snapshot else None
    rows = Rows(path, "" if placed is None else snapshot.digest(path), [], [])
    if placed is None:
        placed = [Placed(*each) for each in enumerate(occurrences_in(document))]
    for offset, occurrence, _ in placed:
        symbol = made_unique(occurrence.symbol, path)
        if occurrence.is_definition:
            rows.definitions.append((offset, symbol, occurrence.start == occurrence.end))
        else:
            rows.uses.append((offset, symbol))
    return rows


def _by_path(file: ScipFile, snapshot: Snapshot) -> Iterator[tuple[str, Document]]:
    """The indexer may have run in a folder of the repository, and on another machine."""
    written = [document.relative_path.replace("\\", "/") for document in file.documents]
    ran_in = PurePosixPath(unquote(file.project_root).replace("\\", "/")).parts
    folders = ["/".join(ran_in[start:]) for start in range(len(ran_in) + 1)]
    if file.path.parent.is_relative_to(snapshot.root):
        folders.append(file.path.parent.relative_to(snapshot.root).as_posix())
    layouts = ([normpath(join(folder, path)) for path in written] for folder in folders)
    paths = max(layouts, key=lambda layout: sum(path in snapshot for path in layout))
    return zip(paths, file.documents, strict=True)
