"""Files of JSON records, as people and their editors save them."""

from __future__ import annotations

import hashlib
import json
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from pydantic import BaseModel, ValidationError

from nib_assistant.validation import describe_invalid
from nib_indexer.base.errors import NibError

Model = TypeVar("Model", bound=BaseModel)

_BETWEEN_RECORDS = re.compile(r"[\s,\ufeff\x1a]*")
_LINE_END = re.compile(r"\r\n?")


class Record(NamedTuple):
    """One JSON object, and the file and line where it starts."""

    where: str
    fields: dict[str, Any]

    def error(self, problem: str) -> NibError:
        return NibError(f"{self.where}: {problem}")

    def parse(self, model: type[Model]) -> Model:
        """Check the fields against a model; the error names the line and each bad field."""
        try:
            return model.model_validate(self.fields)
        except ValidationError as error:
            raise self.error(f"{describe_invalid(error)}. Mend or remove that row.") from None


def read_records(path: Path) -> list[Record]:
    """Read JSON Lines or one JSON array, with any line ends, BOM, indentation or blank lines."""
    return parse_records(path, decoded(path, read_bytes(path)))


def parse_records(path: Path, text: str) -> list[Record]:
    return list(_records(path, _LINE_END.sub("\n", text)))


def write_records(path: Path, records: Iterable[Any]) -> None:
    """Write JSON Lines, all or nothing."""
    write_text(path, "".join(json.dumps(record) + "\n" for record in records))


def write_text(path: Path, text: str) -> None:
    """Replace a file in one step, so that a crash leaves either the old one or the new."""
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft.write_text(text, encoding="utf-8", errors="backslashreplace", newline="")
        draft.replace(path)
    except OSError as error:
        if draft.exists():
            draft.unlink()
        raise NibError(f"Cannot write {path}: {error.strerror}. Choose another path.") from None


def digest(value: object) -> str:
    """Return the SHA-256 of a JSON value, however it was laid out."""
    return hashlib.sha256(json.dumps(value, sort_keys=True, default=str).encode()).hexdigest()


def read_bytes(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise NibError(f"Cannot read {path}: {error.strerror}.") from None


def decoded(path: Path, raw: bytes) -> str:
    try:
        return raw.decode(json.detect_encoding(raw))
    except UnicodeDecodeError as error:
        line = raw.count(b"\n", 0, error.start) + 1
        raise NibError(f"{path}, line {line}: not UTF-8. Save the file as UTF-8.") from None


def _records(path: Path, text: str) -> Iterator[Record]:
    decoder = json.JSONDecoder()
    position, end = _skip(text, 0), len(text.rstrip())
    if text.startswith("[", position) and text.endswith("]", 0, end):
        position, end = _skip(text, position + 1), end - 1
    line, counted = 1, 0
    while position < end:
        line, counted = line + text.count("\n", counted, position), position
        where = f"{path}, line {line}"
        try:
            value, position = decoder.raw_decode(text, position)
        except (ValueError, RecursionError) as error:
            raise NibError(f"{where}: not valid JSON ({error}). Mend or remove that row.") from None
        if not isinstance(value, dict):
            raise NibError(f"{where}: expected a JSON object. Mend or remove that row.")
        yield Record(where, value)
        position = _skip(text, position)


def _skip(text: str, position: int) -> int:
    gap = _BETWEEN_RECORDS.match(text, position)
    return gap.end() if gap else position
