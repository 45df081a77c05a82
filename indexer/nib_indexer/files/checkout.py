"""What one git work tree says about its files, beyond their .gitignore files."""

import os
from contextlib import suppress
from pathlib import Path
from unicodedata import normalize

from nib_indexer.base.errors import NibError
from nib_indexer.base.sorted_paths import holds
from nib_indexer.files import git
from nib_indexer.files.content import Sentinel, read_content
from nib_indexer.files.patterns import Patterns


class GitCheckout:
    """The part of the work tree at `top` that lies in `folder`. Git itself may be missing."""

    def __init__(self, top: Path, git_dir: Path, folder: Path) -> None:
        self.top = top
        self.git_dir = git_dir
        self.common_dir = git.common_dir(git_dir)
        self.settings = Sentinel()
        """Guards all that the ignore rules came from."""
        self.index = Sentinel()
        self._folder = folder
        self._offset = len(f"{folder}/")
        self._tracked: list[str] | None = None

        config_home = Path(os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config"))
        user_config = os.environ.get("GIT_CONFIG_GLOBAL") or os.path.expanduser("~/.gitconfig")
        for config in (self.common_dir / "config", config_home / "git/config", user_config):
            self.settings.add(config)
        config_values = _ignore_settings(top)
        self.ignore_case = config_values.get("core.ignorecase", "").lower() in ("true", "yes", "1")
        user_rules = config_values.get("core.excludesfile", config_home / "git/ignore")
        self.excludes = [
            self.guarded_patterns(self.common_dir / "info/exclude"),
            self.guarded_patterns(top / os.path.expanduser(user_rules)),
        ]

    def guarded_patterns(self, path: Path) -> Patterns:
        """Read an ignore file that no watcher covers."""
        self.settings.add(path)
        return read_patterns(Path(os.path.realpath(path)).as_posix(), self.ignore_case)

    def tracks(self, absolute: str) -> bool:
        """Tell whether git tracks this path or anything below it. Git is asked on first need."""
        if self._tracked is None:
            self._tracked = self._list_tracked()
        # On macOS git composes the accents that the disk may keep apart.
        path = absolute[self._offset :]
        return holds(self._tracked, path) or holds(self._tracked, normalize("NFC", path))

    def retrack(self) -> list[str]:
        """Return the absolute paths that have been added to git's index, or removed from it."""
        if self._tracked is None or not self.index.tripped():
            return []
        before, self._tracked = self._tracked, self._list_tracked()
        if before == self._tracked:
            return []
        return [f"{self._folder}/{path}" for path in set(before) ^ set(self._tracked)]

    def _list_tracked(self) -> list[str]:
        self.index.add(self.git_dir / "index")
        with suppress(NibError):
            return sorted(git.tracked_files(self._folder))
        return []


def read_patterns(path: str, ignore_case: bool) -> Patterns:
    text = os.fsdecode(read_content(path).raw).removeprefix("\ufeff")
    lines = (line.removesuffix("\r") for line in text.split("\n"))
    return Patterns(lines, path, ignore_case=ignore_case)


def _ignore_settings(top: Path) -> dict[str, str]:
    try:
        listed = git.run_git(top, "config", "-z", "--get-regexp", r"^core\.(excludesf|ignorec)")
    except NibError:
        return {}
    pairs = (each.partition("\n") for each in os.fsdecode(listed).split("\0"))
    return {name: value for name, _, value in pairs}
