"""A project for jdtls that links to a repository's sources, and has no build.

Shown the repository itself, jdtls runs Maven or Gradle. With those turned off, it takes each file
for a stray one.
"""

from __future__ import annotations

import re
from pathlib import Path
from posixpath import dirname
from typing import TYPE_CHECKING
from xml.etree.ElementTree import Element, ElementTree, SubElement

if TYPE_CHECKING:
    from nib_indexer import Snapshot

_FOLDER = "2"
_PACKAGE = re.compile(rb"^\s*package\s+([\w.]+)\s*;", re.MULTILINE)


def write_project(snapshot: Snapshot, folder: Path) -> None:
    project, classpath = Element("projectDescription"), Element("classpath")
    SubElement(project, "name").text = "sources"
    SubElement(SubElement(project, "natures"), "nature").text = "org.eclipse.jdt.core.javanature"
    links = SubElement(project, "linkedResources")
    for number, root in enumerate(_source_roots(snapshot)):
        name, link = f"root{number}", SubElement(links, "link")
        uri = (snapshot.root / root).as_uri()
        for tag, text in (("name", name), ("type", _FOLDER), ("locationURI", uri)):
            SubElement(link, tag).text = text
        # With a module declared, it would see only what that module requires.
        SubElement(classpath, "classpathentry", kind="src", path=name, excluding="module-info.java")
    SubElement(
        classpath, "classpathentry", kind="con", path="org.eclipse.jdt.launching.JRE_CONTAINER"
    )
    SubElement(classpath, "classpathentry", kind="output", path="classes")
    ElementTree(project).write(folder / ".project", "utf-8")
    ElementTree(classpath).write(folder / ".classpath", "utf-8")


def _source_roots(snapshot: Snapshot) -> list[str]:
    """Return the folders below which a file's path spells its package."""
    sources = (p for p in snapshot.paths if p.endswith(".java") and not p.endswith("-info.java"))
    roots = set()
    for folder, path in {dirname(path): path for path in sources}.items():
        package = _PACKAGE.search(snapshot.data(path))
        below = f"/{package[1].decode().replace('.', '/')}" if package else ""
        if f"/{folder}".endswith(below):
            roots.add(f"/{folder}".removesuffix(below).lstrip("/"))
    return sorted(roots)
