"""Tables of rows as researchers have them: Parquet, CSV, JSON or JSON Lines, gzipped or not."""

from __future__ import annotations

import ast
import csv
import gzip
import io
import json
import re
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pydantic import BeforeValidator

from nib_harness.jsonl import Record, decoded, parse_records, read_bytes
from nib_indexer.base.errors import NibError

_GZIP, _PARQUET = b"\x1f\x8b", b"PAR1"
_DELIMITERS = ",;\t|"
_LONGEST_CELL = 2**30
_QUOTED = re.compile(r"""('(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")(\s+(?=['"]))?""")


def read_dataset(path: Path, key: str = "instance_id", *other_keys: str) -> list[Record]:
    """Read a file by what it holds, whatever its name. A null or an empty cell is no value.

    `key` is a column that every row has. It finds the header of a CSV file, and takes the names
    of a JSON object that holds one row under each name. `other_keys` find a header too.
    """
    raw = _unzipped(path, read_bytes(path))
    if raw.startswith(_PARQUET):
        records = _parquet_rows(path, raw)
    elif (text := decoded(path, raw)).lstrip("\ufeff \t\r\n")[:1] in "[{":
        records = _json_rows(path, text, key)
    else:
        records = _csv_rows(path, text, key, *other_keys)
    return [Record(where, _without_nulls(fields)) for where, fields in records]


def _unpacked(value: object) -> object:
    if not isinstance(value, str) or not value.lstrip().startswith(("[", "{")):
        return value
    try:
        return _without_nulls(json.loads(value))
    except ValueError:
        # NumPy prints no commas, and Python would join its strings into one.
        literal = _QUOTED.sub(lambda found: found[1] + ("," if found[2] else ""), value.strip())
    try:
        return _without_nulls(ast.literal_eval(literal))
    except (SyntaxError, TypeError, ValueError):
        raise ValueError("this text is a list or an object neither in JSON nor in Python") from None


Packed = BeforeValidator(_unpacked)
"""Marks a list or an object that may come as text, as SWE-bench's and all of a CSV file's do."""


def _unzipped(path: Path, raw: bytes) -> bytes:
    try:
        return gzip.decompress(raw) if raw.startswith(_GZIP) else raw
    except (EOFError, OSError, zlib.error) as error:
        raise NibError(f"{path} is a damaged gzip file ({error}). Fetch it again.") from None


def _parquet_rows(path: Path, raw: bytes) -> Iterator[Record]:
    from pyarrow import ArrowException, BufferReader, parquet  # Slow to import.

    try:
        table = parquet.ParquetFile(BufferReader(raw)).read()
    except (ArrowException, OSError) as error:
        raise NibError(f"{path} is a damaged Parquet file ({error}). Fetch it again.") from None
    for number, fields in enumerate(table.to_pylist(maps_as_pydicts="strict"), 1):
        yield Record(f"{path}, row {number}", fields)


def _json_rows(path: Path, text: str, key: str) -> Iterator[Record]:
    records = parse_records(path, text)
    named = records[0].fields if len(records) == 1 else {}
    if not named or not all(isinstance(row, dict) for row in named.values()):
        return iter(records)
    return (Record(f"{path}, {name!r}", {key: name} | row) for name, row in named.items())


def _csv_rows(path: Path, text: str, *keys: str) -> Iterator[Record]:
    csv.field_size_limit(_LONGEST_CELL)
    for delimiter in _DELIMITERS:
        rows = _numbered_rows(path, text, delimiter)
        headers = ([_column(cell) for cell in cells] for _, cells in rows if len(cells) > 1)
        if header := next((names for names in headers if set(keys) & set(names)), None):
            break
    else:
        raise NibError(f"{path} is not JSON, Parquet, or CSV with a column {keys[0]!r}. Check it.")
    for where, cells in rows:
        if any(cell.strip() for cell in cells[len(header) :]):
            raise NibError(f"{where}: more cells than the header has. Check that row's quotes.")
        named = zip(header, cells, strict=False)
        if fields := {name: cell for name, cell in named if cell.strip()}:
            yield Record(where, fields)


def _numbered_rows(path: Path, text: str, delimiter: str) -> Iterator[tuple[str, list[str]]]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    start = 1
    for cells in reader:
        yield f"{path}, line {start}", cells
        start = reader.line_num + 1


def _column(heading: str) -> str:
    return "_".join(heading.lstrip("\ufeff").lower().split())


def _without_nulls(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    return {name: _without_nulls(each) for name, each in value.items() if each is not None}
