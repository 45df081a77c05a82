"""One settings file, in JSON or TOML, edited so that its comments and layout stay."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

from nib_indexer import NibError
from nib_server.clients import jsonc, toml
from nib_server.clients.jsonc import Keys
from nib_server.clients.text_file import TextFile


class SettingsFile(TextFile):
    def __init__(self, path: Path, *, strict_json: bool = False) -> None:
        super().__init__(path)
        self._syntax = toml if path.suffix == ".toml" else jsonc
        try:
            self._value = self._syntax.parse(self.text)
            if strict_json and self.text.strip():
                json.loads(self.text)
        except (ValueError, RecursionError) as error:
            raise self.refusal(f"cannot be parsed: {error}") from None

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

    def _wrong_type(self, keys: Keys, expected: str) -> NibError:
        return self.refusal(f"has something other than {expected} at {_dotted(keys) or 'the top'}")

    def _edit(self, text: str) -> None:
        try:
            self._value, self.text = self._syntax.parse(text), text
        except ValueError:
            raise self.refusal("is laid out in a way that cannot be edited safely") from None


def _dotted(keys: Keys) -> str:
    return ".".join(map(str, keys))
