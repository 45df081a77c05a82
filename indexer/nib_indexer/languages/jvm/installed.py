"""The source jars, in Maven's and Gradle's caches, of the artifacts that a build declares."""

import os
import re
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from posixpath import dirname
from xml.etree import ElementTree
from zipfile import BadZipFile, ZipFile

from nib_indexer.base.paths import folders_above
from nib_indexer.model.dependency import Dependency, Disk, Ecosystem

MANIFESTS = ("pom.xml", "build.gradle", "build.gradle.kts", "libs.versions.toml")

_COORDINATES = re.compile(r"""["']([\w.-]+:[\w.-]+)(?::([^"':]*))?["':]""")
_ARTIFACT = re.compile(r"(\w[\w.-]*):(\w[\w.-]*)")
_PROPERTY = re.compile(r"\$\{(.+?)\}")

_Declared = Iterator[tuple[str, str]]
"""Each `group:artifact`, with its version if that is written down."""


def declared_artifacts(manifests: Mapping[str, str]) -> dict[str, str]:
    """From the text of each build file, return the version of each `group:artifact`."""
    declared = list(_in_poms([text for path, text in manifests.items() if path.endswith(".xml")]))
    for path, text in manifests.items():
        if path.endswith(".toml"):
            declared += _in_catalog(text)
        elif not path.endswith(".xml"):
            declared += _COORDINATES.findall(text)
    return dict(sorted(declared, key=lambda each: each[1][:1].isdigit()))


def _find(disk: Disk, _: Path, manifests: list[Path]) -> Iterator[Dependency]:
    versions = declared_artifacts({str(each): disk.text(each) for each in manifests})
    for name, version in versions.items():
        jars = _source_jars(disk, name)
        # A parent or a platform that sets the version is not read. One that is alone is safe.
        if not version[:1].isdigit() and len(jars) == 1:
            [version] = jars
        if jar := jars.get(version):
            yield Dependency(name, version, jar, _packages(jar))


def _in_poms(texts: list[str]) -> _Declared:
    poms = []
    for text in texts:
        with suppress(ElementTree.ParseError, ValueError):
            poms.append(ElementTree.fromstring(text))
    properties = {
        each.tag.rpartition("}")[2]: each.text or ""
        for pom in poms
        for each in pom.findall("{*}properties/*")
    }
    for dependency in (each for pom in poms for each in pom.findall(".//{*}dependency")):
        group, artifact, version = (
            _PROPERTY.sub(lambda name: properties.get(name[1], ""), text.strip())
            for tag in ("groupId", "artifactId", "version")
            for text in [dependency.findtext(f"{{*}}{tag}", "")]
        )
        yield f"{group}:{artifact}", version


def _in_catalog(text: str) -> _Declared:
    with suppress(ValueError, LookupError, TypeError, AttributeError):
        catalog = tomllib.loads(text)
        for entry in catalog["libraries"].values():
            if isinstance(entry, str):
                yield from _COORDINATES.findall(f'"{entry}"')
                continue
            version = entry.get("version", "")
            if isinstance(version, dict):
                version = catalog.get("versions", {}).get(version.get("ref"), "")
            yield str(entry.get("module") or f"{entry['group']}:{entry['name']}"), str(version)


def _source_jars(disk: Disk, name: str) -> dict[str, Path]:
    """Map each installed version of an artifact to its sources."""
    if not (coordinates := _ARTIFACT.fullmatch(name)):
        return {}
    group, artifact = coordinates.groups()
    folders: list[tuple[str, Path]] = []
    if maven := disk.user_folder("MAVEN_USER_HOME", ".m2"):
        releases = disk.entries(
            _local_repository(disk, maven).joinpath(*group.split("."), artifact)
        )
        folders += ((release.name, release) for release in releases)
    if gradle := disk.user_folder("GRADLE_USER_HOME", ".gradle"):
        releases = disk.entries(gradle / "caches/modules-2/files-2.1" / group / artifact)
        folders += ((release.name, each) for release in releases for each in disk.entries(release))
    return {
        version: file
        for version, folder in folders
        for file in disk.entries(folder)
        if file.name == f"{artifact}-{version}-sources.jar"
    }


def _local_repository(disk: Disk, maven: Path) -> Path:
    """The user's own settings may move it."""
    with suppress(ElementTree.ParseError, ValueError):
        settings = ElementTree.fromstring(disk.text(maven / "settings.xml"))
        moved = settings.findtext("{*}localRepository", "").strip().replace("${user.home}", "~")
        if os.path.isabs(moved := os.path.expanduser(moved)):
            return Path(os.path.realpath(moved))
    return maven / "repository"


def _packages(jar: Path) -> tuple[str, ...]:
    try:
        with ZipFile(jar) as archive:
            sources = [n for n in archive.namelist() if n.endswith((".java", ".kt", ".scala"))]
    except (OSError, BadZipFile):
        return ()
    folders = {folder for name in sources for folder in folders_above(dirname(name))}
    return tuple(sorted(folder.replace("/", ".") for folder in folders if folder))


ECOSYSTEM = Ecosystem(MANIFESTS, _find)
