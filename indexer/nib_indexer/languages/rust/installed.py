"""The crates that `Cargo.lock` pins, in `vendor` or in Cargo's registry."""

import re
import tomllib
from collections.abc import Iterator
from pathlib import Path

from nib_indexer.languages.rust.modules import declared_dependencies, setting
from nib_indexer.model.dependency import Dependency, Disk, Ecosystem

# Cargo writes this file, always in this order. A crate without a source is the project's own.
_PINNED = re.compile(r'^name = "([\w-]+)"\s+version = "([\w.+-]+)"\s+source = "', re.MULTILINE)
# Cargo rewrites the manifest of a crate that is published.
_LIBRARY_NAME = re.compile(r'^\[lib\]\n(?:[^\[\n].*\n)*?name = "(\w+)"', re.MULTILINE)
_SERIES = re.compile(r"(?:0\.)*\d+")
"""The start of a version that all versions compatible with it share."""


def _find(disk: Disk, root: Path, manifests: list[Path]) -> Iterator[Dependency]:
    home = disk.user_folder("CARGO_HOME", ".cargo")
    registries = disk.entries(home / "registry/src") if home else []
    renamed = {key: alias for each in manifests for key, alias in _renamed(disk.text(each))}
    # A library often ignores its lock file, so it is sought beside each manifest.
    for project in dict.fromkeys([root, *(manifest.parent for manifest in manifests)]):
        lock = disk.text(project / "Cargo.lock")
        own = "".join(each for each in lock.split("[[package]]") if "source = " not in each)
        for name, version in _PINNED.findall(lock):
            # Where several versions are pinned, an entry that depends on one names it.
            is_direct = f'"{name} {version}"' in own or f'"{name}",' in own
            alias = renamed.get((name, _series(version)))
            owner = project if is_direct and not alias else None
            folders = [store / f"{name}-{version}" for store in (project / "vendor", *registries)]
            if f'version = "{version}"' in disk.text(project / "vendor" / name / "Cargo.toml"):
                folders.insert(0, project / "vendor" / name)
            for folder in folders:
                library = _LIBRARY_NAME.findall(disk.text(folder / "Cargo.toml"))
                names = dict.fromkeys(filter(None, [name.replace("-", "_"), *library, alias]))
                yield Dependency(name, version, folder, tuple(names), owner)


def _renamed(manifest: str) -> Iterator[tuple[tuple[str, str], str]]:
    """Yield the name and series of each crate that is known by another name, with that name."""
    try:
        declared = declared_dependencies(tomllib.loads(manifest))
    except tomllib.TOMLDecodeError:
        return
    for alias, entry in declared:
        if package := setting(entry, "package"):
            yield (package, _series(setting(entry, "version"))), alias


def _series(version: str) -> str:
    return found[0] if (found := _SERIES.search(version)) else ""


ECOSYSTEM = Ecosystem(("Cargo.toml",), _find)
