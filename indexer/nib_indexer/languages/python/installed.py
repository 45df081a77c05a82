"""Packages in a project's virtual environments."""

import os
import re
from base64 import urlsafe_b64encode
from collections.abc import Iterator
from hashlib import sha256
from pathlib import Path

from nib_indexer.model.dependency import Dependency, Disk, Ecosystem

_RECORDED_MODULE = re.compile(r"^([\w/]+\.pyi?),", re.MULTILINE)
_METADATA_FOLDER = re.compile(r"([^-]+)-([^-]+).*\.(?:dist|egg)-info")
_MODULE = re.compile(r"(?!__)(\w+)(?:\.pyi?)?")
_POETRY_CACHES = (".cache/pypoetry", "Library/Caches/pypoetry", "AppData/Local/pypoetry/Cache")


def _find(disk: Disk, root: Path, manifests: list[Path]) -> Iterator[Dependency]:
    projects = list(dict.fromkeys([root, *(manifest.parent for manifest in manifests)]))
    inside = (each for project in projects for each in disk.entries(project))
    environments = [
        *(folder for folder in inside if os.path.isfile(folder / "pyvenv.cfg")),
        *(each for project in projects for each in _managed_environments(disk, project)),
        *map(disk.user_folder, ("VIRTUAL_ENV", "UV_PROJECT_ENVIRONMENT", "CONDA_PREFIX")),
    ]
    for environment in dict.fromkeys(filter(None, environments)):
        for library in (environment / "Lib", *disk.entries(environment / "lib")):
            for package in _packages(disk, library / "site-packages"):
                yield package._replace(owner=environment.parent)


def _managed_environments(disk: Disk, project: Path) -> Iterator[Path]:
    """Poetry and Pipenv keep theirs elsewhere, each under a digest of the project's path."""
    stores = [
        *(disk.user_folder("POETRY_CACHE_DIR", cache) for cache in _POETRY_CACHES),
        disk.user_folder("XDG_DATA_HOME", ".local/share"),
    ]
    folders = [store / "virtualenvs" for store in stores if store]
    folders += filter(None, [disk.user_folder("WORKON_HOME", ".virtualenvs")])
    marks = [
        "-" + urlsafe_b64encode(sha256(os.fsencode(path)).digest()).decode()[:8]
        for path in (os.path.normcase(project), project / "Pipfile")
    ]
    for folder in folders:
        yield from (each for each in disk.entries(folder) if any(m in each.name for m in marks))


def _packages(disk: Disk, site: Path) -> Iterator[Dependency]:
    entries, claimed, versions = disk.entries(site), set(), {}
    for entry in entries:
        if metadata := _METADATA_FOLDER.fullmatch(entry.name):
            name, version = metadata.groups()
            versions[name.lower()] = version
            for part in _importable_parts(_RECORDED_MODULE.findall(disk.text(entry / "RECORD"))):
                claimed.add(part.partition("/")[0])
                module = part.partition(".")[0].replace("/", ".")
                yield Dependency(name, version, Path(f"{site}/{part}"), (module,))
    for entry in entries:
        if entry.name not in claimed and (bare := _MODULE.fullmatch(entry.name)):
            yield Dependency(bare[1], versions.get(bare[1].lower(), ""), entry, (bare[1],))


def _importable_parts(files: list[str]) -> list[str]:
    """The outermost packages and lone modules. Others may share a namespace such as `google`."""
    packages = {file.rpartition("/")[0] for file in files if "/__init__.py" in file}

    def outermost(file: str) -> str:
        folders = (file[: slash.start()] for slash in re.finditer("/", file))
        return next((folder for folder in folders if folder in packages), file)

    return sorted(set(map(outermost, files)))


ECOSYSTEM = Ecosystem(("pyproject.toml", "setup.py", "requirements.txt", "Pipfile"), _find)
