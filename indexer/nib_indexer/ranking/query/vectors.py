"""The optional view of an index that holds a vector for each symbol, replaced file by file."""

from __future__ import annotations

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import msgpack

from nib_indexer.base.errors import NibError
from nib_indexer.languages import extractor_version
from nib_indexer.ranking.index import passages
from nib_indexer.ranking.index.roles import Role, is_code, role_of
from nib_indexer.workspace.repository import Repository

if TYPE_CHECKING:
    from nib_indexer.model.facts import Symbol
    from nib_indexer.model.source import SourceFile
    from nib_indexer.ranking.query.models import Model
    from nib_indexer.workspace.snapshot import Snapshot

VIEW = "vectors"
FORMAT = 1
DEFAULT_ENCODER = "Xenova/all-MiniLM-L6-v2"
DEFAULT_RERANKER = "cross-encoder/ms-marco-MiniLM-L6-v2"
PASSAGE_TOKENS = 128

_PASSAGE_BYTES = 800
_EXTRA = ("huggingface_hub", "numpy", "onnxruntime", "tokenizers")
_INSTALL = "Install the extra from mcp-nib's folder with `pip install '.[semantic]'`"


class View(NamedTuple):
    """The manifest's entry. Each model is a Hugging Face name or an absolute folder."""

    encoder: str
    reranker: str | None = None
    format: int = FORMAT


class Row(NamedTuple):
    path: str
    numbers: list[int]
    vectors: bytes
    """Half-precision floats, a vector for each number."""


def view_of(snapshot: Snapshot) -> View:
    """Return the view's settings, or raise an error that says how to build it."""
    if VIEW not in snapshot.views:
        first = "" if has_extra() else f"{_INSTALL}. "
        raise NibError(
            f"This index has no vectors. {first}Build them with `mcp-nib index --semantic`, "
            "or use the policy `auto`."
        )
    settings = snapshot.views[VIEW]
    if settings.get("format") != FORMAT:
        raise NibError("This index's vectors are from another version. Upgrade mcp-nib.")
    return View(settings["encoder"], settings.get("reranker"))


def has_extra() -> bool:
    return all(map(find_spec, _EXTRA))


def open_model(source: str, download: bool = False) -> Model:
    if not has_extra():
        raise NibError(f"Vectors need the `semantic` extra. {_INSTALL}.")
    from nib_indexer.ranking.query.models import load_model

    return load_model(source, download)


def build_vectors(
    repository: Repository,
    encoder: str | None = None,
    reranker: str | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> None:
    """Add the view or bring it up to date. A model that is not named stays as it was."""
    kept = repository.read(lambda s: view_of(s) if VIEW in s.views else View(DEFAULT_ENCODER))
    view = View(_source(encoder) or kept.encoder, _source(reranker) or kept.reranker)
    # Try the models first, so that the manifest never names one that does not work.
    open_model(view.encoder, download=True).embed(["probe"], PASSAGE_TOKENS)
    if view.reranker:
        open_model(view.reranker, download=True).relevance("probe", ["probe"], PASSAGE_TOKENS)
    repository.set_view(VIEW, view._asdict())
    # One read may take only so long, and each goes on where the last one stopped.
    while repository.read(lambda snapshot: catch_up(snapshot, view, progress)):
        pass


def catch_up(
    snapshot: Snapshot, view: View, progress: Callable[[int, int], None] | None = None
) -> int:
    """Embed the files that changed, while there is time. Return how many are left."""
    wanted = _stamps(snapshot, view)
    with _database(snapshot) as database:
        stored = dict(database.execute("SELECT path, stamp FROM vectors"))
        if not snapshot.notes:  # A partial snapshot lacks files that still exist.
            gone = [(path,) for path in stored.keys() - wanted.keys()]
            database.executemany("DELETE FROM vectors WHERE path = ?", gone)
        stale = [path for path in wanted if stored.get(path) != wanted[path]]
        for done, path in enumerate(stale):
            if snapshot.out_of_time:
                return len(stale) - done
            snapshot.checkpoint()
            row = (path, wanted[path], *_embed(snapshot.file(path), view))
            database.execute("REPLACE INTO vectors VALUES (?, ?, ?, ?)", row)
            if progress:
                progress(done + 1 + len(wanted) - len(stale), len(wanted))
    return 0


def current_rows(snapshot: Snapshot, view: View) -> list[Row]:
    wanted = _stamps(snapshot, view)
    with _database(snapshot) as database:
        rows = database.execute("SELECT * FROM vectors ORDER BY path")
        return [
            Row(path, msgpack.unpackb(numbers), vectors)
            for path, stamp, numbers, vectors in rows
            if wanted.get(path) == stamp
        ]


def described(symbol: Symbol, own_text: bytes) -> str:
    """Return what a model reads of a symbol: where it is, then how it starts."""
    text = " ".join(own_text[: 4 * _PASSAGE_BYTES].decode(errors="ignore").split())
    return f"{symbol.path} {symbol.qualified}: {text[:_PASSAGE_BYTES]}".replace("_", " ")


def _embed(file: SourceFile, view: View) -> tuple[bytes, bytes]:
    texts = {each.number: described(each, text) for each, text in passages.own_texts(file)}
    if not texts:
        return msgpack.packb([]), b""
    vectors = open_model(view.encoder).embed(list(texts.values()), PASSAGE_TOKENS)
    return msgpack.packb(list(texts)), vectors.astype("<f2").tobytes()


def _stamps(snapshot: Snapshot, view: View) -> dict[str, str]:
    """Map each file to all that its vectors depend on. Source comes first, as it matters most."""
    recipe = f"{view.encoder} {extractor_version()} {passages.VERSION}"
    paths = sorted(filter(is_code, snapshot.paths), key=lambda p: role_of(p) is not Role.SOURCE)
    return {path: f"{snapshot.digest(path)} {recipe}" for path in paths}


def _source(named: str | None) -> str | None:
    folder = Path(named or "").expanduser()
    return str(folder.resolve()) if named and folder.is_dir() else named


@contextmanager
def _database(snapshot: Snapshot) -> Iterator[sqlite3.Connection]:
    """Each statement commits at once, so no writer holds the lock while a model runs."""
    path = snapshot.folder / f"vectors-{FORMAT}.sqlite"
    try:
        with closing(sqlite3.connect(path, isolation_level=None)) as database:
            database.execute(
                "CREATE TABLE IF NOT EXISTS vectors (path PRIMARY KEY, stamp, numbers, vectors)"
            )
            yield database
    except sqlite3.Error as error:
        raise NibError(
            f"Cannot use the vectors in {path}: {error}. "
            "Delete that file and run `mcp-nib index --semantic`."
        ) from error
