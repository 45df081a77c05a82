"""The user's settings file. A repository never has a say in it."""

import os
from pathlib import Path
from typing import Any

from nib_indexer.base.errors import NibError
from nib_indexer.files.decoding import decode


def settings_path() -> Path:
    home = Path(os.environ.get("XDG_CONFIG_HOME", ""))
    # A relative folder would be looked up from the current one, which is often the repository.
    return (home if home.is_absolute() else Path.home() / ".config") / "mcp-nib" / "config.toml"


def read_settings(table: str = "") -> dict[str, Any]:
    """Parse the file, unless it lacks `table`: a slip elsewhere in it is for others to report."""
    path = settings_path()
    try:
        text = decode(path.read_bytes(), path.name).decode()
        if table not in text:
            return {}
        import tomllib

        return tomllib.loads(text)
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except (OSError, ValueError, NibError) as error:
        raise bad_settings(str(error)) from error


def bad_settings(problem: str) -> NibError:
    return NibError(f"Cannot use {settings_path()}: {problem}. Mend or remove that file.")
