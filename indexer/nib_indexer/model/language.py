"""What a row of the language table says."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from nib_indexer.base.paths import is_test_path

Claim = tuple[str, bytes]
"""A suffix, and a pattern that the text of such a file has if it is in a language."""

_COMPONENT_FILE = re.compile(r"(?:^|/)([A-Z]\w*|[a-z]\w*(?:-\w+)+)\.[^/]+$")


@dataclass(frozen=True, eq=False)
class Language:
    """Classes are named as `module:Class`, so that none is imported before its first use."""

    name: str
    suffixes: tuple[str, ...]
    """Or whole names, such as `Rakefile`."""
    queries: tuple[Path, ...]
    """Where two patterns match one name, the earlier wins."""
    grammar: str = ""
    """Its name in tree-sitter-language-pack, if that differs."""
    family: str = ""
    """Languages of one family can use each other's symbols."""
    comment: str = "//"
    has_docstrings: bool = False
    wrappers: tuple[str, ...] = ()
    """Node types that belong to the one definition inside them, such as `export`."""
    has_macros: bool = False
    """Whether sound code often fails to parse, so that errors are no sign of damage."""
    keywords: tuple[bytes, ...] = ()
    """If given, any other word outside of `@prose` is a name, and the query needs no `@use`."""
    gatherer: str = ""
    """A `Gatherer` that reads what a query cannot say."""
    modules: str = ""
    """Its `ModuleSystem`. With that and `types`, uses are resolved and not only matched by name."""
    types: str = ""
    """Its `TypeRules`."""
    claims: tuple[Claim, ...] = ()
    layout: str = ""
    """If only regions of a file are code, the function that gives its `Layout`."""
    is_component: bool = False
    """Whether a file is itself a symbol, which bears the file's name."""
    test_queries: tuple[Path, ...] = ()
    """These find the tests that are calls. Only files of tests pay for them."""
    test_signs: tuple[bytes, ...] = ()
    """Text that gives away a file of tests whose path does not."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "grammar", self.grammar or self.name)
        object.__setattr__(self, "family", self.family or self.name)

    @property
    def resolves(self) -> bool:
        return bool(self.modules)

    def inside(self, name: str, suffixes: tuple[str, ...], layout: str, **rest: Any) -> Language:
        """Return the row for files of another sort that hold code in this language."""
        return replace(self, name=name, suffixes=suffixes, layout=layout, **{"claims": (), **rest})

    def may_hold_tests(self, path: str, data: bytes) -> bool:
        return is_test_path(path) or any(sign in data for sign in self.test_signs)

    def component_of(self, path: str) -> str:
        """Return the name of the component that a file is. An `index` or a `+page` has none."""
        found = _COMPONENT_FILE.search(path) if self.is_component else None
        return pascal_case(found[1]) if found else ""


def pascal_case(hyphenated: str) -> str:
    return "".join(word[:1].upper() + word[1:] for word in hyphenated.split("-"))


def shebang(programs: str) -> Claim:
    """Claim the scripts with no suffix that one of some programs runs."""
    return "", rb"\A#!.*?[/ ](?:%s)[\d.]*(?:\s|\Z)" % programs.encode()


def queries_beside(module_file: str, *names: str) -> tuple[Path, ...]:
    return tuple(Path(module_file).with_name(f"{name}.scm") for name in names)
