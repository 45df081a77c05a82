"""Asking git, in a way that no repository's settings can turn into a command."""

import io
import os
import subprocess
from collections.abc import Sequence
from pathlib import Path

from nib_indexer.base import limits
from nib_indexer.base.errors import NibError
from nib_indexer.base.processes import Tether, find_on_path

_SETTINGS = {
    # Git distrusts another user's repository because its settings could run commands. Here they
    # cannot, and containers and unpacked archives often belong to another user.
    "safe.directory": "*",
    "core.fsmonitor": "",
    "core.hooksPath": os.devnull,
    "diff.autoRefreshIndex": "false",
    "diff.submodule": "short",
    "log.showSignature": "false",
}
_EMPTY = "MCP_NIB_EMPTY"
_ENVIRONMENT = {
    _EMPTY: "",
    "GIT_ALLOW_PROTOCOL": "",
    "GIT_LITERAL_PATHSPECS": "1",
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_TERMINAL_PROMPT": "0",
    "LC_ALL": "C",
}
# The rest, such as the GIT_DIR that a hook inherits, would point git at another repository.
_INHERITED = ("GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM", "GIT_CONFIG_NOSYSTEM")
_NEVER_READ_THE_WORK_TREE = ("cat-file", "config", "ls-tree", "merge-base", "rev-list", "rev-parse")
_SHOW_DIFFS = ("diff", "diff-files", "diff-index", "diff-tree", "log", "show")


def run_git(root: Path, *arguments: str, timeout: float | None = limits.GIT_SECONDS) -> bytes:
    """Return the output of a git command, with no hook, filter, driver or fetch run.

    Put `--end-of-options` before any revision that a user gave.
    """
    command, *rest = arguments
    settings = dict(_SETTINGS)
    if command not in _NEVER_READ_THE_WORK_TREE:
        settings |= _filters_switched_off(root)
    if command in _SHOW_DIFFS:
        # Looking inside a submodule would run git there, with filters that we have not seen.
        rest = ["--no-ext-diff", "--no-textconv", "--ignore-submodules=all", *rest]
    return _run(root, [command, *rest], settings, timeout)


def tracked_files(root: Path) -> list[str]:
    """List the paths in git's index that lie under `root`, relative to it."""
    return os.fsdecode(_run(root, ["ls-files", "-z"], _SETTINGS)).split("\0")[:-1]


def read_blobs(root: Path, names: Sequence[str]) -> list[bytes | None]:
    """Return each blob, or None if it is too large to index or a partial clone lacks it."""
    listed = _run(root, ["cat-file", "--batch-check"], _SETTINGS, lines=names).splitlines()
    sizes = {each[0].decode(): int(each[2]) for each in map(bytes.split, listed) if len(each) == 3}
    wanted = [name for name, size in sizes.items() if size <= limits.MAX_FILE_BYTES]
    output = io.BytesIO(_run(root, ["cat-file", "--batch"], _SETTINGS, lines=wanted))
    blobs = {}
    for name in wanted:
        output.readline()
        blobs[name] = output.read(sizes[name] + 1)[:-1]
    return list(map(blobs.get, names))


def head_commit(root: Path) -> str | None:
    """Return the commit that is checked out, or None if there is none or git cannot say."""
    try:
        return run_git(root, "rev-parse", "--verify", "HEAD").decode().strip()
    except NibError:
        return None


def work_tree_around(folder: Path) -> Path | None:
    """Return the top of the innermost work tree that holds `folder`."""
    return next((each for each in (folder, *folder.parents) if git_dir(each)), None)


def git_dir(top: Path) -> Path | None:
    """Return the git folder of the work tree whose top is `top`, if it is one."""
    found = top / ".git"
    if pointer := first_line(found).removeprefix("gitdir: "):
        found = Path(os.path.realpath(top / pointer))
    return found if os.path.lexists(found / "HEAD") else None


def common_dir(own_dir: Path) -> Path:
    """Return the git folder that all work trees of one repository share."""
    return Path(os.path.realpath(own_dir / first_line(own_dir / "commondir")))


def first_line(path: Path) -> str:
    if not os.path.isfile(path):
        return ""
    try:
        with path.open("rb") as file:
            return os.fsdecode(file.readline(limits.MAX_PATH_CHARS)).strip().replace("\0", "")
    except OSError:
        return ""


def _filters_switched_off(root: Path) -> dict[str, str]:
    """Git has no switch for all content filters, so each one that is set up is emptied."""
    names = os.fsdecode(_run(root, ["config", "--list", "--name-only", "-z"], _SETTINGS))
    return {name: "" for name in names.split("\0") if name.startswith("filter.")}


def _run(
    root: Path,
    arguments: list[str],
    settings: dict[str, str],
    timeout: float | None = limits.GIT_SECONDS,
    lines: Sequence[str] = (),
) -> bytes:
    try:
        with Tether() as tether:
            done = subprocess.run(
                [_program(), "--no-pager", *_as_options(settings), *arguments],
                cwd=root,
                env=_environment(),
                input="".join(f"{line}\n" for line in lines).encode(),
                capture_output=True,
                timeout=timeout,
                process_group=tether.group,
                check=False,
            )
    except subprocess.TimeoutExpired:
        raise NibError(f"git {arguments[0]} took over {timeout:g} s.") from None
    except (OSError, ValueError) as error:
        raise NibError(f"Could not run git {arguments[0]}: {error}.") from None
    if done.returncode:
        cause = done.stderr.decode(errors="replace").strip().partition("\n")[0][:300]
        raise NibError(f"git {arguments[0]} failed: {cause or f'exit code {done.returncode}'}")
    return done.stdout


def _program() -> str:
    if program := find_on_path("git"):
        return program
    raise NibError("git is not installed. Install it, or put it on PATH.")


def _as_options(settings: dict[str, str]) -> list[str]:
    """Git before 2.31 ignores settings in GIT_CONFIG_COUNT without a word. It obeys `-c`.

    That would misread a filter with "=" in its name. Those get an option at which old git stops.
    """
    options = []
    for key, value in settings.items():
        options += [f"--config-env={key}={_EMPTY}"] if "=" in key else ["-c", f"{key}={value}"]
    return options


def _environment() -> dict[str, str]:
    inherited = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("GIT_") or name in _INHERITED
    }
    return inherited | _ENVIRONMENT
