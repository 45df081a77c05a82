"""The parts of resolution, put together."""

from __future__ import annotations

from nib_indexer.model.facts import TYPE_KINDS, Symbol
from nib_indexer.model.ids import SymbolId
from nib_indexer.model.skeleton import ScopeKind
from nib_indexer.resolve.syntax.calls import Calls
from nib_indexer.resolve.syntax.context import Context
from nib_indexer.resolve.syntax.expressions import Expressions
from nib_indexer.resolve.syntax.flow import Flow
from nib_indexer.resolve.syntax.functions import Functions
from nib_indexer.resolve.syntax.generics import Generics
from nib_indexer.resolve.syntax.inheritance import Inheritance
from nib_indexer.resolve.syntax.members import Members
from nib_indexer.resolve.syntax.names import Names
from nib_indexer.resolve.syntax.scopes import Scopes
from nib_indexer.resolve.syntax.types import Types

_SUFFIXES = dict.fromkeys(TYPE_KINDS, "#") | {
    "function": "().",
    "method": "().",
    "module": "/",
    "macro": "!",
}


class Engine(
    Scopes,
    Names,
    Members,
    Inheritance,
    Types,
    Expressions,
    Flow,
    Context,
    Functions,
    Calls,
    Generics,
):
    def identity(self, symbol: Symbol) -> SymbolId:
        file = self.file(symbol.path)
        rules = self.rules(file)
        suffix = _SUFFIXES.get(symbol.kind, ".")
        is_assignable = suffix == "()." and rules.is_dynamic and not rules.methods_apart
        if "accessor" in symbol.modifiers or is_assignable:
            suffix = "."  # A variable may be set to a function, and a getter stands for a field.
        is_overloaded = rules.overloads == "best" and suffix == "()."
        overload = ",".join(self.shape(symbol, None)) if is_overloaded else ""
        if symbol.kind == "type":
            overload = symbol.kind  # A typedef may bear the name of a struct.
        if "static" in symbol.modifiers and rules.bare_members == "never":
            suffix = f" static{suffix}"  # There, an instance may have a member of the same name.
        package = self.modules(file).package_of(symbol)
        if (home := self.home_of(symbol)) is not None:
            package = f"{symbol.path}@{home}"
        return SymbolId(package, symbol.qualified + suffix, overload)

    def home_of(self, symbol: Symbol) -> int | None:
        """Return the number of the unnamed scope in which a symbol is bound, if it is in one."""
        facts = self.file(symbol.path).facts
        number = facts.bindings[symbol.number].scope
        while number > 0:
            scope = facts.scopes[number]
            if scope.symbol < 0 and scope.kind not in (ScopeKind.GENERIC, ScopeKind.TYPE):
                return number
            number = scope.parent
        return None

    def family_of(self, path: str) -> str:
        language = self.index.language_of(path)
        return language.family if language else ""
