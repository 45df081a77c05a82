"""One imported SCIP file, kept in SQLite so that a question reads only the rows that it needs."""

from __future__ import annotations

import os
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from nib_indexer.base.errors import NibError

FORMAT = 1

# A join on a column that has no type scans the whole table.
_SCHEMA = """
CREATE TABLE files (id INTEGER PRIMARY KEY, path TEXT UNIQUE, digest TEXT);
CREATE TABLE symbols (id INTEGER PRIMARY KEY, name TEXT UNIQUE);
CREATE TABLE uses (
    file INTEGER, offset INTEGER, symbol INTEGER, PRIMARY KEY (file, offset, symbol)
) WITHOUT ROWID;
CREATE TABLE definitions (
    symbol INTEGER, file INTEGER, offset INTEGER, is_whole_file INTEGER,
    PRIMARY KEY (symbol, file, offset)
) WITHOUT ROWID;
CREATE INDEX definitions_by_place ON definitions (file, offset);
"""


class Definition(NamedTuple):
    path: str
    digest: str
    offset: int
    is_whole_file: bool


class Rows(NamedTuple):
    """What one document says."""

    path: str
    digest: str
    """Of the file that it fitted. It is empty if it fitted none, and then never applies."""
    uses: list[tuple[int, str]]
    definitions: list[tuple[int, str, bool]]


class Store:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._query = connection.execute

    def digests(self) -> dict[str, str]:
        return dict(self._query("SELECT path, digest FROM files"))

    def symbols_at(self, path: str, digest: str, offset: int) -> list[str]:
        """Return those that are used there, or else defined, as by the key of a plain object."""
        place = path, digest, offset
        return self._symbols_in("uses", *place) or self._symbols_in("definitions", *place)

    def _symbols_in(self, table: str, path: str, digest: str, offset: int) -> list[str]:
        rows = self._query(
            f"SELECT name FROM files JOIN {table} ON file = files.id"
            " JOIN symbols ON symbols.id = symbol WHERE path = ? AND digest = ? AND offset = ?",
            (path, digest, offset),
        )
        return [name for (name,) in rows]

    def definitions(self, symbol: str) -> list[Definition]:
        rows = self._query(
            "SELECT path, digest, offset, is_whole_file FROM symbols"
            " JOIN definitions ON symbol = symbols.id JOIN files ON files.id = file WHERE name = ?",
            (symbol,),
        )
        return list(map(Definition._make, rows))

    def defines_any(self, prefix: str) -> bool:
        rows = self._query(
            "SELECT 1 FROM symbols JOIN definitions ON symbol = id WHERE name BETWEEN ? AND ?",
            (prefix, f"{prefix}\U0010ffff"),
        )
        return rows.fetchone() is not None

    def count_uses(self, without: Iterable[str] = ()) -> int:
        """Count the uses that neither stand in one of some files nor lead into one."""
        self._query("CREATE TEMP TABLE IF NOT EXISTS gone (id INTEGER PRIMARY KEY)")
        self._query("DELETE FROM gone")
        for path in without:
            self._query("INSERT INTO gone SELECT id FROM files WHERE path = ?", (path,))
        rows = self._query(
            "SELECT count(*) FROM uses WHERE file NOT IN gone"
            " AND symbol NOT IN (SELECT symbol FROM definitions WHERE file IN gone)"
        )
        return int(rows.fetchone()[0])


@contextmanager
def open_store(path: Path) -> Iterator[Store]:
    """Raises `sqlite3.Error`, now or at any question, if the store is lost or damaged."""
    with closing(sqlite3.connect(f"{path.as_uri()}?mode=ro&immutable=1", uri=True)) as connection:
        yield Store(connection)


def is_sound(path: Path) -> bool:
    try:
        with closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True)) as connection:
            connection.execute("SELECT 1 FROM files")
            return connection.execute("PRAGMA quick_check").fetchall() == [("ok",)]
    except sqlite3.Error:
        return False


def write_store(path: Path, documents: Iterable[Rows]) -> None:
    """Write a store, all or nothing. It is never changed afterwards."""
    draft = path.with_name(f"{path.name}.{os.getpid()}")
    try:
        with closing(sqlite3.connect(draft)) as connection, connection:
            connection.executescript(_SCHEMA)
            _fill(connection, documents)
        draft.replace(path)
    except (OSError, sqlite3.Error) as error:
        raise NibError(f"Cannot write {path}: {error}. Free some space there.") from error
    finally:
        draft.unlink(missing_ok=True)


def _fill(connection: sqlite3.Connection, documents: Iterable[Rows]) -> None:
    files: dict[str, int] = {}
    symbols: dict[str, int] = {}

    def number(symbol: str) -> int:
        return symbols.setdefault(symbol, len(symbols))

    # A file that several projects compile has several documents.
    for path, digest, uses, definitions in documents:
        file = files.setdefault(path, len(files))
        connection.execute(
            "INSERT INTO files VALUES (?, ?, ?)"
            " ON CONFLICT DO UPDATE SET digest = min(digest, excluded.digest)",
            (file, path, digest),
        )
        connection.executemany(
            "INSERT OR IGNORE INTO uses VALUES (?, ?, ?)",
            ((file, offset, number(symbol)) for offset, symbol in uses),
        )
        connection.executemany(
            "INSERT OR IGNORE INTO definitions VALUES (?, ?, ?, ?)",
            ((number(symbol), file, offset, whole) for offset, symbol, whole in definitions),
        )
    connection.executemany("INSERT INTO symbols (name, id) VALUES (?, ?)", symbols.items())
