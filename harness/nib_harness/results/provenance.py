"""Which code made a run, and on what system."""

from __future__ import annotations

import json
import os
import platform
from contextlib import suppress
from functools import cache
from importlib.metadata import distributions
from pathlib import Path
from typing import Any

from nib_harness.jsonl import digest
from nib_indexer import NibError
from nib_indexer.files.git import git_dir, run_git

_HOME = Path(__file__).resolve().parents[2]
"""The folder that holds this package: site-packages, or `harness` in a checkout."""
_CHECKOUT = _HOME.parent if _HOME.name == "harness" else None
_DESCRIBE = ("describe", "--always", "--dirty", "--abbrev=40", "--exclude=*")


@cache
def provenance() -> dict[str, Any]:
    """Nothing here names the user or the machine, so a run can be published as it is."""
    system = {
        "platform": platform.platform(),
        "python": platform.python_version(),
        "cpus": os.cpu_count(),
    }
    return {"commit": _commit(), "source_digest": _source_digest(), "system": system}


def _commit() -> str | None:
    """That of the checkout which is running, or which pip installed from git."""
    if _CHECKOUT and git_dir(_CHECKOUT):
        with suppress(NibError):
            return run_git(_CHECKOUT, *_DESCRIBE).decode().strip()
    origins = (each.read_text("direct_url.json") for each in distributions(name="mcp-nib"))
    git: dict[str, str] = json.loads(next(origins, None) or "{}").get("vcs_info", {})
    return git.get("commit_id")


def _source_digest() -> str:
    """Tells builds apart where no commit is known. It is the same however they are installed."""
    return digest(
        {
            path.relative_to(home).as_posix(): path.read_text(encoding="utf-8")
            for home in (_CHECKOUT.glob("*/") if _CHECKOUT else [_HOME])
            for suffix in ("py", "scm")
            for path in home.glob(f"nib_*/**/*.{suffix}")
        }
    )
