"""Whether an edit changes how tests are found or run, as opposed to what they test."""

from __future__ import annotations

import json
import re
import tomllib
from collections.abc import Callable
from configparser import Error as IniError
from configparser import RawConfigParser
from pathlib import PurePosixPath

_WHOLE_FILES = re.compile(
    r"""\.?pytest\.(ini|toml) | tox\.(ini|toml) | noxfile\.py | (site|user)customize\.py | .*\.pth
      | (jest|vitest|karma|playwright)\.(conf|config|setup|workspace)\.\w+ | \.mocharc\.\w+
      | \.rspec | phpunit\.(dist\.)?xml(\.dist)? | nextest\.toml | .*\.runsettings
      | junit-platform\.properties | (pytest|unittest)\.py""",
    re.VERBOSE,
)
_STARTED_BY = {"Makefile": "make", "justfile": "just", "Rakefile": "rake"}


def _setup_cfg(text: str) -> object:
    parser = RawConfigParser()
    parser.read_string(text)
    return {name: dict(parser[name]) for name in parser if re.search("test|tox", name)}


def _pyproject(text: str) -> object:
    fields = tomllib.loads(text)
    tools, plugins = fields.get("tool", {}), fields.get("project", {}).get("entry-points", {})
    return tools.get("pytest"), tools.get("tox"), plugins.get("pytest11")


def _package_json(text: str) -> object:
    fields = json.loads(text or "{}")
    scripts = {name: each for name, each in fields.get("scripts", {}).items() if "test" in name}
    return scripts, *map(fields.get, ("jest", "mocha", "ava", "vitest"))


def _cargo_toml(text: str) -> object:
    fields = tomllib.loads(text)
    library, package = fields.get("lib", {}), fields.get("package", {})
    return fields.get("test"), package.get("autotests"), *map(library.get, ("test", "harness"))


# These files also hold dependencies, which a fix may have to change.
_RUNNER_PARTS: dict[str, Callable[[str], object]] = {
    "setup.cfg": _setup_cfg,
    "pyproject.toml": _pyproject,
    "package.json": _package_json,
    "Cargo.toml": _cargo_toml,
}


def changes_the_runner(path: str, before: bytes, after: bytes, commands: str) -> bool:
    """A script that the test `commands` start is part of the runner too."""
    name = PurePosixPath(path).name
    if (part := _RUNNER_PARTS.get(name)) is None:
        started = {PurePosixPath(word).name for word in re.findall(r"[\w./-]+", commands)}
        return _STARTED_BY.get(name, name) in started or bool(_WHOLE_FILES.fullmatch(name))
    try:
        return part(before.decode()) != part(after.decode())
    except (AttributeError, IniError, ValueError):
        return True  # What cannot be read cannot be cleared.
