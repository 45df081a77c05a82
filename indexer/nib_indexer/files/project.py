"""Which folder is meant when none is named, and which repository is indexed for it."""

import os
import re
from pathlib import Path

from nib_indexer.base.errors import NibError
from nib_indexer.files.git import work_tree_around
from nib_indexer.files.home import real_path, refusal

_PLACEHOLDER = re.compile(r"\$\{[^}]*\}")


def is_placeholder(folder: str | Path) -> bool:
    """Tell whether a client left a variable unexpanded, as in `${workspaceFolder}`."""
    return _PLACEHOLDER.search(str(folder)) is not None and not os.path.exists(folder)


def default_root() -> Path:
    """Return the folder that the client's variable names, else the repository around this one."""
    if (project := os.environ.get("CLAUDE_PROJECT_DIR")) and not is_placeholder(project):
        return real_path(project)
    try:
        return repository_around(real_path(Path.cwd()))
    except OSError:
        raise NibError("The current folder no longer exists. Name a repository.") from None


def repository_around(folder: Path) -> Path:
    """Return the top of the work tree that a folder is part of, or else the folder itself."""
    from nib_indexer.files.rules import is_ignored_by

    top = work_tree_around(folder)
    # A home folder under git holds dotfiles, and is not the project of the folders in it.
    return folder if top is None or refusal(top) or is_ignored_by(top, folder) else top
