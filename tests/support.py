"""Plain helpers for tests."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from textwrap import dedent

import pytest

FIXTURES = Path(__file__).parent.parent / "fixtures"
MCP_NIB = (sys.executable, "-m", "nib_server")

needs_unix = pytest.mark.skipif(sys.platform == "win32", reason="needs what only Unix has")


def split_files(text):
    """Split one string into files; each starts with a line `#- path`."""
    _, *parts = re.split(r"^#- (.+)\n", dedent(text), flags=re.MULTILINE)
    return dict(zip(parts[::2], parts[1::2], strict=True))


def write_files(root, files):
    """Write a mapping of paths to text or bytes, or a string for `split_files`; return `root`."""
    for path, content in (split_files(files) if isinstance(files, str) else files).items():
        target = root / path
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(content.encode() if isinstance(content, str) else content)
    return root


def git(root, *arguments):
    """Run git with none of the user's settings, and return its output."""
    if shutil.which("git") is None:
        pytest.skip("needs git")
    identity = ["-c", "user.name=tests", "-c", "user.email=tests@example.invalid"]
    return subprocess.run(
        ["git", *identity, "-c", "init.defaultBranch=main", *arguments],
        cwd=root,
        env=os.environ | {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"},
        check=True,
        capture_output=True,
        text=True,
    ).stdout


def commit_all(root, message="Commit"):
    """Commit everything in `root`, which becomes a git repository if it is none yet."""
    if not (root / ".git").exists():
        git(root, "init", "-q")
    git(root, "add", "-A")
    git(root, "commit", "-q", "--allow-empty", "-m", message)
    return git(root, "rev-parse", "HEAD").strip()


def as_home(folder):
    """Return the variables that make a folder the user's home, on any system."""
    return dict.fromkeys(["HOME", "USERPROFILE"], str(folder))
