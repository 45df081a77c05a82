"""One settings file: read as it is, edited in memory, and replaced in one step."""

from __future__ import annotations

import contextlib
import json
import os
import tempfile
from pathlib import Path
from typing import Any

from nib_indexer import NibError
from nib_server.clients import jsonc, toml
from nib_server.clients.jsonc import Keys

BOM = "\ufeff"


class SettingsFile:
    def __init__(self, path: Path, *, strict_json: bool = False) -> None:
        self.path = path
        self.changes: list[str] = []
        self._syntax = toml if path.suffix == ".toml" else jsonc
        self._on_disk = self._read()
        self.existed = self._on_disk is not None
        try:
            stored = (self._on_disk or b"").decode()
            self._bom = BOM if stored.startswith(BOM) else ""
            self._newline = "\r\n" if 0 < stored.count("\n") == stored.count("\r\n") else "\n"
            self.text = stored.removeprefix(BOM).replace(self._newline, "\n")
            self._value = self._syntax.parse(self.text)
            if strict_json and self.text.strip():
                json.loads(self.text)
        except (ValueError, RecursionError) as error:
            problem = "it is not UTF-8" if isinstance(error, UnicodeError) else error
            raise self._refusal(f"cannot be parsed: {problem}") from None

    @property
    def is_blank(self) -> bool:
        return bool(self._syntax.is_blank(self.text))

    def get(self, keys: Keys) -> Any:
        """Return the value at `keys`, or None if there is none."""
        value = self._value
        for depth, key in enumerate(keys):
            if value is None:
                break
            if not isinstance(value, dict):
                raise self._wrong_type(keys[:depth], "an object")
            value = value.get(key)
        return value

    def depth_of(self, keys: Keys) -> int:
        """How many of `keys`, from the first, lead to a value."""
        return sum(self.get(keys[: end + 1]) is not None for end in range(len(keys)))

    def merge(self, keys: Keys, value: Any) -> None:
        """Set a value. Members that it does not mention stay."""
        current = self.get(keys)
        if isinstance(current, dict) and isinstance(value, dict):
            for key, member in value.items():
                self.merge((*keys, key), member)
        elif current != value:
            self.changes.append(f"+ {_dotted(keys)} = {json.dumps(value, ensure_ascii=False)}")
            depth = self.depth_of(keys[:-1]) + 1
            for key in reversed(keys[depth:]):
                value = {key: value}
            self._edit(self._syntax.put(self.text, keys[:depth], value))

    def items(self, keys: Keys) -> list[Any]:
        """Return the list at `keys`, empty if there is none."""
        found = self.get(keys)
        if not isinstance(found, list | None):
            raise self._wrong_type(keys, "a list")
        return found or []

    def add_item(self, keys: Keys, item: str) -> None:
        if self.get(keys) is None:
            self.merge(keys, [item])
        elif item not in self.items(keys):
            self.changes.append(f"+ {_dotted(keys)}: {json.dumps(item)}")
            self._edit(self._syntax.put(self.text, (*keys, len(self.items(keys))), item))

    def remove_item(self, keys: Keys, item: str) -> None:
        if item in self.items(keys):
            self.changes.append(f"- {_dotted(keys)}: {json.dumps(item)}")
            self._edit(self._syntax.remove(self.text, (*keys, self.items(keys).index(item))))

    def remove(self, keys: Keys) -> None:
        self.changes.append(f"- {_dotted(keys)}")
        self._edit(self._syntax.remove(self.text, keys))

    def prune(self, keys: Keys, keep: int) -> None:
        """Remove the empty containers along `keys`, but for the first `keep`, the root included."""
        for depth in reversed(range(keep, len(keys) + 1)):
            if not self.is_blank and self.get(keys[:depth]) in ({}, []):
                self._edit(self._syntax.remove(self.text, keys[:depth]))

    def save(self) -> None:
        """Replace the file, or the one that it links to, keeping its owner and permissions."""
        if self._read() != self._on_disk:
            raise NibError(f"{self.path} changed just now, so it was left alone. Run this again.")
        target = self.path.resolve()
        target.parent.mkdir(parents=True, exist_ok=True)
        descriptor, draft = tempfile.mkstemp(dir=target.parent, prefix=f".{target.name}.")
        try:
            with open(descriptor, "wb") as stream:
                stream.write((self._bom + self.text.replace("\n", self._newline)).encode())
                stream.flush()
                os.fsync(descriptor)
            if self.existed:
                _copy_access(target, draft)
            os.replace(draft, target)
        finally:
            Path(draft).unlink(missing_ok=True)

    def _wrong_type(self, keys: Keys, expected: str) -> NibError:
        return self._refusal(f"has something other than {expected} at {_dotted(keys) or 'the top'}")

    def _edit(self, text: str) -> None:
        try:
            self._value, self.text = self._syntax.parse(text), text
        except ValueError:
            raise self._refusal("is laid out in a way that cannot be edited safely") from None

    def _read(self) -> bytes | None:
        try:
            return self.path.read_bytes()
        except FileNotFoundError:
            return None
        except OSError as error:
            raise self._refusal(f"cannot be read: {error.strerror}") from None

    def _refusal(self, problem: str) -> NibError:
        return NibError(f"{self.path} {problem}. It was left as it is: mend it and try again.")


def _copy_access(source: Path, draft: str) -> None:
    status = source.stat()
    os.chmod(draft, status.st_mode)
    if hasattr(os, "chown"):
        with contextlib.suppress(PermissionError):
            os.chown(draft, status.st_uid, status.st_gid)


def _dotted(keys: Keys) -> str:
    return ".".join(map(str, keys))
