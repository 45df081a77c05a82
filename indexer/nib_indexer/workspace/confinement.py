"""Paths as users type them, turned into paths inside the repository or refused."""

import os
import re
from pathlib import Path

from nib_indexer.base import limits
from nib_indexer.base.errors import NibError
from nib_indexer.files.home import real_path
from nib_indexer.files.rules import Barred, Rules
from nib_indexer.store.ledger import Ledger

_HOME_OR_DRIVE = re.compile(r"~(/|$)|[A-Za-z]:/")


def absolute_path(folder: Path, typed: str) -> Path:
    """Return the real path that was typed in `folder`, with slashes of either kind."""
    return real_path(_spelled(folder, typed))


def relative_path(root: Path, typed: str) -> str:
    """Return the real path relative to `root`, which is "" for the root itself."""
    real = absolute_path(root, typed)
    if real.is_relative_to(root):
        return "/".join(real.relative_to(root).parts)
    raise outside(root, typed)


def outside(folder: Path, typed: str) -> NibError:
    spelled = _spelled(folder, typed)
    how = "leads, by a symbolic link," if spelled.is_relative_to(folder) else "is"
    return NibError(f"{typed[:200]} {how} outside the repository. Give a path inside it.")


def _spelled(folder: Path, typed: str) -> Path:
    if len(typed) > limits.MAX_PATH_CHARS:
        raise NibError(f"A path may have {limits.MAX_PATH_CHARS:,} characters at most.")
    if "\0" in typed or printable(typed) != typed:
        raise NibError(f"{typed[:200]!r} is not a valid path.")
    path = typed.replace("\\", "/")
    spelled = Path(os.path.normpath(folder / path))
    # Merely to look at a share would make Windows log in to the machine that is named.
    is_share = spelled.drive.startswith("\\\\") and spelled.drive.lower() != folder.drive.lower()
    if is_share or (_HOME_OR_DRIVE.match(path) and not os.path.isabs(path)):
        raise NibError(f"{typed[:200]} is outside the repository. Give a path inside it.")
    return spelled


def why_absent(root: Path, rules: Rules, ledger: Ledger, path: str) -> str:
    """Say why a path inside the repository is not an indexed file."""
    shown, above = printable(path[:200]) or ".", path
    while above:
        if (entry := ledger.flagged.get(above)) and entry.skip:
            where = "" if above == path else f" with {printable(above)}"
            return f"{shown} is skipped{where}: {entry.skip}."
        above = above.rpartition("/")[0]
    if not os.path.lexists(root / path):
        return f"{shown} does not exist in the repository."
    if reason := path and rules.why_left_out(path):
        can_opt_in = not isinstance(reason, Barred)
        advice = " To index it, run: mcp-nib index --include GLOB." if can_opt_in else ""
        return f"{shown} is not indexed: {printable(reason)}.{advice}"
    if os.path.isdir(root / path):
        return f"{shown} is a folder, not a file."
    return f"{shown} is not indexed yet. Ask again shortly."


def printable(path: str) -> str:
    """Escape what a line of a reply cannot hold."""
    escaped = path.encode(errors="backslashreplace").decode()
    return escaped.replace("\n", "\\n").replace("\r", "\\r")
