"""What a row of the language table says."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True, eq=False)
class Language:
    """Classes are named as `module:Class`, so that none is imported before its first use."""

    name: str
    suffixes: tuple[str, ...]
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

    def __post_init__(self) -> None:
        object.__setattr__(self, "grammar", self.grammar or self.name)
        object.__setattr__(self, "family", self.family or self.name)

    @property
    def resolves(self) -> bool:
        return bool(self.modules)


def queries_beside(module_file: str, *names: str) -> tuple[Path, ...]:
    return tuple(Path(module_file).with_name(f"{name}.scm") for name in names)
