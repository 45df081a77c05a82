"""Packages in `node_modules`, as npm, Yarn, pnpm and Bun lay them out."""

import json
import os
from collections.abc import Iterator
from pathlib import Path

from nib_indexer.model.dependency import Dependency, Disk, Ecosystem

# The real folders are here, and links to them stand where Node looks.
_STORES = (".pnpm", ".bun", ".store")


def _find(disk: Disk, root: Path, manifests: list[Path]) -> Iterator[Dependency]:
    projects = dict.fromkeys([root, *(manifest.parent for manifest in manifests)])
    folders = [project / "node_modules" for project in projects]
    owners = dict(zip(folders, projects, strict=True))
    linked: dict[Path, Path] = {}
    for folder in folders:  # It grows, so that the outermost come first.
        for entry in disk.entries(folder):
            if entry.name in _STORES:
                folders += (each / "node_modules" for each in disk.entries(entry))
            elif not entry.name.startswith("."):
                for package in disk.entries(entry) if entry.name.startswith("@") else [entry]:
                    name = package.relative_to(folder).as_posix()
                    if folder in owners:
                        linked.setdefault(Path(os.path.realpath(package)), owners[folder])
                    version, owner = _version(disk, package), linked.get(package)
                    yield Dependency(name, version, package, _provided(name), owner)
                    if (package / "node_modules").is_dir():
                        folders.append(package / "node_modules")


def _locate(folder: Path, name: str) -> Iterator[Path]:
    for each in (name, f"@types/{name.removeprefix('@').replace('/', '__')}"):
        for above in (folder, *folder.parents):
            if os.path.isdir(package := above / "node_modules" / each):
                yield Path(os.path.realpath(package))
                break


def _provided(name: str) -> tuple[str, ...]:
    """`@types/a__b` describes `@a/b`."""
    if (described := name.removeprefix("@types/")) == name:
        return (name,)
    return name, f"@{described.replace('__', '/')}" if "__" in described else described


def _version(disk: Disk, package: Path) -> str:
    try:
        return str(json.loads(disk.text(package / "package.json"))["version"])
    except (ValueError, LookupError, TypeError, RecursionError):
        return ""


ECOSYSTEM = Ecosystem(("package.json",), _find, _locate)
