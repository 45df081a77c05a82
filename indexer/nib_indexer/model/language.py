"""What a row of the language table says."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Semantics:
    """How names work in a language whose uses are resolved, not only matched."""

    linker: str
    """The module of `nib_indexer.resolve.linkers` that maps imports to files."""
    bare_members: Literal["never", "in_body", "always"] = "never"
    """Where a type's members can be named without a receiver."""
    hoists: bool = False
    """Whether a local covers its whole scope, or only what follows it."""
    redeclares: bool = False
    """Whether declaring a local again in one scope only assigns to it."""
    methods_apart: bool = False
    """Whether a method and a field may share a name, to be told apart by the call."""
    overloads: bool = False
    """Whether functions of one name are told apart by their arguments."""
    is_dynamic: bool = False
    """Whether a variable may hold values of any type over its life."""
    retypings: tuple[str, ...] = ()
    """Code after which a variable, `{}`, may have another type than the one that it began with."""
    self_names: tuple[str, ...] = ("this",)
    class_names: tuple[str, ...] = ()
    """Names for the enclosing type itself."""
    super_names: tuple[str, ...] = ()
    constructors: tuple[str, ...] = ()
    wrapper_types: tuple[str, ...] = ()
    """Generic types that behave like their first argument."""
    wrapper_methods: tuple[str, ...] = ()
    """The methods that those types have themselves."""
    collection_types: tuple[str, ...] = ()
    """Generic types whose items are their last argument."""
    mapping_types: tuple[str, ...] = ()
    """Those of them over whose first argument a loop runs."""
    item_methods: tuple[str, ...] = ()
    """Methods of those types that return an item."""
    view_methods: tuple[str, ...] = ()
    """Methods of those types that return the same items."""
    visiting_methods: tuple[str, ...] = ()
    """Methods of those types that hand each item to a callback."""
    memberless_bases: tuple[str, ...] = ()
    """Bases from outside that add nothing a caller would name."""


@dataclass(frozen=True)
class Language:
    name: str
    suffixes: tuple[str, ...]
    grammar: str = ""
    """Its name in tree-sitter-language-pack, if that differs."""
    queries: tuple[str, ...] = ()
    """Its files in `queries/`, without `.scm`, if not the one of its name."""
    family: str = ""
    """Languages of one family can use each other's symbols."""
    comment: str = "//"
    has_docstrings: bool = False
    wrappers: tuple[str, ...] = ()
    """Node types that belong to the one definition inside them, such as `export`."""
    has_macros: bool = False
    """Whether sound code often fails to parse, so that errors are no sign of damage."""
    noise: bytes = b""
    """A pattern for text within one line that misleads the parser, and is hidden from it."""
    keywords: frozenset[bytes] = frozenset()
    """If given, any other word outside of `@prose` is a name, and the query needs no `@use`."""
    semantics: Semantics | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "grammar", self.grammar or self.name)
        object.__setattr__(self, "queries", self.queries or (self.name,))
        object.__setattr__(self, "family", self.family or self.name)

    @property
    def resolves(self) -> bool:
        return self.semantics is not None
