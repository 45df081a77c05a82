"""The packages that Composer has put in `vendor`."""

import json
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from nib_indexer.model.dependency import Dependency, Disk, Ecosystem


def _find(disk: Disk, _: Path, manifests: list[Path]) -> Iterator[Dependency]:
    for vendor in (manifest.parent / "vendor" for manifest in manifests):
        with suppress(ValueError, LookupError, TypeError, AttributeError, RecursionError):
            for package in json.loads(disk.text(vendor / "composer/installed.json"))["packages"]:
                name, autoload = str(package["name"]), package.get("autoload", {})
                prefixes = [*autoload.get("psr-4", ()), *autoload.get("psr-0", ())]
                namespaces = tuple(prefix.strip("\\").replace("\\", ".") for prefix in prefixes)
                yield Dependency(
                    name, str(package["version"]), Path(f"{vendor}/{name}"), namespaces
                )


ECOSYSTEM = Ecosystem(("composer.json",), _find)
