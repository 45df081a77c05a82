"""What was there before `install`, so that `uninstall` takes back no more than was added.

Of a settings file, which may include secrets, it holds only the values that `install` replaced.
"""

from __future__ import annotations

import hashlib
import json
import os
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from nib_indexer import NibError, nib_home

FORMAT = 2


@dataclass
class Receipt:
    created: list[str] = field(default_factory=list)
    """The files and folders that `install` made."""
    found: dict[str, int] = field(default_factory=dict)
    """For each setting, how many of the containers that lead to it were there, the root first."""
    had: list[str] = field(default_factory=list)
    """The rules that were there already."""
    replaced: list[tuple[list[str], Any]] | None = None
    """If the entry was there already: the keys to each value that was set in it, and the value
    before, if any. Format 1 lacks this.
    """


def load(settings: Path) -> Receipt | None:
    """Return the receipt of the registration in a settings file, unless it is lost."""
    path = path_for(settings)
    try:
        stored = json.loads(path.read_bytes())
        if stored.pop("format") > FORMAT:
            raise NibError(f"{path} was written by a newer mcp-nib. Upgrade, or use that one.")
        return Receipt(**stored)
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        return None


def save(settings: Path, receipt: Receipt) -> None:
    path = path_for(settings)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps({"format": FORMAT, **asdict(receipt)}), encoding="utf-8")


def discard(settings: Path) -> None:
    path_for(settings).unlink(missing_ok=True)


def path_for(settings: Path) -> Path:
    name = hashlib.sha256(os.fsencode(settings)).hexdigest()[:16]
    return nib_home() / "receipts" / f"{name}.json"
