"""One file under several names: macOS and Windows fold letter case, and macOS accents too."""

import os
import re
import sys
from contextlib import suppress
from pathlib import Path
from unicodedata import normalize
from urllib.parse import unquote_to_bytes, urlsplit


def folded(name: str) -> str:
    """Return what all spellings of a name have in common."""
    return normalize("NFC", name).casefold()


def as_on_disk(path: Path) -> Path:
    """Spell an absolute path as its folders list it. What does not exist stays as it is."""
    spelled = Path(path.anchor)
    for name in path.parts[1:]:
        spelled /= _listed_name(spelled, name)
    return spelled


def path_of_uri(uri: str) -> Path | None:
    """Return the file that a `file:` URI names. Clients write a drive as `/C:` or as `/c%3A`."""
    parts = urlsplit(uri)
    path = os.fsdecode(unquote_to_bytes(parts.path))
    if parts.scheme != "file" or "\0" in path:
        return None
    if parts.netloc not in ("", "localhost"):
        return Path(f"//{parts.netloc}{path}") if sys.platform == "win32" else None
    return Path(re.sub("^/(?=[A-Za-z]:)", "", path) if sys.platform == "win32" else path)


def _listed_name(folder: Path, name: str) -> str:
    # Listing is slow, and needless where the file system tells this name from its variants.
    if name.isascii() and not os.path.lexists(folder / name.swapcase()):
        return name
    with suppress(OSError, ValueError):
        if name not in (names := os.listdir(folder)) and os.path.lexists(folder / name):
            return next((each for each in names if folded(each) == folded(name)), name)
    return name
