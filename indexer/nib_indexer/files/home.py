"""Where indexes live, and which folders are too broad to have one."""

import os
import re
from hashlib import sha256
from pathlib import Path

from nib_indexer.files.spelling import as_on_disk

_INDEX_NAME = re.compile(r"[\w.-]*-[0-9a-f]{16}")


def nib_home() -> Path:
    """Return the folder for all that mcp-nib stores."""
    if chosen := os.environ.get("MCP_NIB_HOME"):
        return real_path(chosen)
    import platformdirs

    return real_path(platformdirs.user_cache_dir("mcp-nib"))


def refusal(root: Path) -> str | None:
    """Say why a folder is too broad to index, if it is."""
    if root != root.parent and not real_path("~").is_relative_to(root):
        return None
    what = "your home folder" if root == real_path("~") else "a system folder"
    return (
        f"{root} is {what}, not a project, so it is not indexed. "
        "Start mcp-nib in a project's folder, or name one: mcp-nib serve REPO."
    )


def index_folder(root: Path, borrowed: Path | None = None) -> Path:
    """Return the cache folder for a work tree, or for its private copy of a `borrowed` index."""
    key = sha256(os.fsencode(f"{root}\0{borrowed or ''}")).hexdigest()[:16]
    name = re.sub(r"[^\w.-]", "_", root.name, flags=re.ASCII)[:40]
    return nib_home() / "indexes" / f"{name}-{key}"


def dependency_cache() -> Path:
    """Return the folder for what is kept of installed packages, for all projects."""
    return nib_home() / "dependencies"


def index_folders() -> list[Path]:
    """List the folders that `index_folder` has named."""
    return sorted(
        folder
        for folder in nib_home().glob("indexes/*")
        if _INDEX_NAME.fullmatch(folder.name) and folder.is_dir() and not folder.is_symlink()
    )


def real_path(path: str | os.PathLike[str]) -> Path:
    """Return the one name of a file: with no link in it, and spelled as on disk."""
    return as_on_disk(Path(os.path.realpath(os.path.expanduser(path))))
