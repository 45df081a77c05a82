"""The crates that `Cargo.lock` pins, in `vendor` or in Cargo's registry."""

import re
from collections.abc import Iterator
from pathlib import Path

from nib_indexer.model.dependency import Dependency, Disk, Ecosystem

# Cargo writes this file, always in this order. A crate without a source is the project's own.
_PINNED = re.compile(r'^name = "([\w-]+)"\s+version = "([\w.+-]+)"\s+source = "', re.MULTILINE)


def _find(disk: Disk, root: Path, manifests: list[Path]) -> Iterator[Dependency]:
    home = disk.user_folder("CARGO_HOME", ".cargo")
    registries = disk.entries(home / "registry/src") if home else []
    # A library often ignores its lock file, so it is sought beside each manifest.
    for project in dict.fromkeys([root, *(manifest.parent for manifest in manifests)]):
        lock = disk.text(project / "Cargo.lock")
        own = "".join(each for each in lock.split("[[package]]") if "source = " not in each)
        for name, version in _PINNED.findall(lock):
            # Where several versions are pinned, an entry that depends on one names it.
            owner = project if f'"{name} {version}"' in own or f'"{name}",' in own else None
            folders = [store / f"{name}-{version}" for store in (project / "vendor", *registries)]
            if f'version = "{version}"' in disk.text(project / "vendor" / name / "Cargo.toml"):
                folders.insert(0, project / "vendor" / name)
            for folder in folders:
                yield Dependency(name, version, folder, (name.replace("-", "_"),), owner)


ECOSYSTEM = Ecosystem(("Cargo.toml",), _find)
