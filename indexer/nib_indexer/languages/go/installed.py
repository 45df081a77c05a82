"""The modules that `go.mod` requires, in `vendor` or in the module cache."""

import os
import re
from collections.abc import Iterator
from itertools import starmap
from pathlib import Path

from nib_indexer.model.dependency import Dependency, Disk, Ecosystem

_DIRECTIVE = re.compile(r"^(require|replace)\s*(?:\(([^)]*)\)|(.*))", re.MULTILINE)
_COMMENT = re.compile(r"//.*")
_SETTINGS_HOMES = (
    ("XDG_CONFIG_HOME", ".config"),
    ("APPDATA", "Library/Application Support"),
)


def _find(disk: Disk, _: Path, manifests: list[Path]) -> Iterator[Dependency]:
    go_path = _setting(disk, "GOPATH") or disk.user_folder("", "go")
    cache = _setting(disk, "GOMODCACHE") or (go_path and go_path / "pkg/mod")
    for manifest in manifests:
        for module, (source, version) in _required(disk.text(manifest)).items():
            vendored = Path(f"{manifest.parent}/vendor/{module}")
            yield Dependency(source, version, vendored, (module,), manifest.parent)
            if cache:
                cached = Path(f"{cache}/{_escaped(source)}@{_escaped(version)}")
                yield Dependency(source, version, cached, (module,), manifest.parent)


def _setting(disk: Disk, name: str) -> Path | None:
    """Return the folder in one of the user's variables, else the one that `go env -w` has kept."""
    if folder := disk.user_folder(name):
        return folder
    for home in filter(None, starmap(disk.user_folder, _SETTINGS_HOMES)):
        for kept in re.findall(rf"^{name}=(.+)", disk.text(home / "go/env"), re.MULTILINE):
            if os.path.isabs(first := kept.strip().partition(os.pathsep)[0]):
                return Path(os.path.realpath(first))
    return None


def _required(text: str) -> dict[str, tuple[str, str]]:
    """Map each module to the module and version that stand in for it. A folder is not one."""
    lines = [
        (verb, line.replace('"', "").split())
        for verb, block, single in _DIRECTIVE.findall(_COMMENT.sub("", text))
        for line in (block or single).splitlines()
    ]
    required = {
        words[0]: (words[0], words[1]) for verb, words in lines if verb == "require" and words[1:]
    }
    for _, words in lines:
        if "=>" not in words or words[0] not in required:
            continue
        arrow = words.index("=>")
        if words[1:arrow] in ([], [required[words[0]][1]]):
            match words[arrow + 1 :]:
                case [source, version]:
                    required[words[0]] = source, version
                case _:
                    del required[words[0]]
    return required


def _escaped(name: str) -> str:
    return re.sub("[A-Z]", lambda letter: f"!{letter[0].lower()}", name)


ECOSYSTEM = Ecosystem(("go.mod",), _find)
