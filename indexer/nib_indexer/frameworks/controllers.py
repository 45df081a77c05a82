"""Routes that are marked on the methods of a class, which its subclasses inherit."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from functools import cached_property
from itertools import product

from nib_indexer.base.paths import is_test_path
from nib_indexer.frameworks.code import Code
from nib_indexer.frameworks.matches import Match
from nib_indexer.frameworks.reader import Handler, Reader
from nib_indexer.frameworks.row import Route
from nib_indexer.model.facts import Symbol


class Controllers(Reader):
    controller: Symbol | None = None
    """The class whose routes are being read. It may only inherit the method at hand."""

    def routes(self, match: Match) -> Iterator[Route]:
        declared = None if match.first("on") else self.handler(match)
        owner = self.owner(declared)
        if not (owner and isinstance(declared, Symbol)):
            yield from super().routes(match)
            return
        for controller in self.serving(owner) if self.is_registration(match) else ():
            handler = self._running(controller, owner, declared)
            if handler == declared or handler not in self._marked:
                with self.reading(controller):
                    pairs = product(self.methods(match), self.patterns(match))
                    found = [self.route(match, *each, handler) for each in pairs]
                yield from found

    @contextmanager
    def reading(self, controller: Symbol | None) -> Iterator[None]:
        before, self.controller = self.controller, controller
        try:
            yield
        finally:
            self.controller = before

    @property
    def assumptions(self) -> Hashable:
        return super().assumptions, self.controller

    def group_around(self, match: Match) -> Code | None:
        """A class's prefix stands in for those of its bases."""
        around, prefixes = super().group_around(match), self.class_groups(self.controller)
        is_of_class = match.code not in prefixes and (around is None or around in prefixes)
        return prefixes[0] if prefixes and is_of_class else around

    def class_groups(self, owner: Symbol | None) -> list[Code]:
        """Return the prefixes that a class has or inherits, nearest first."""
        return list(filter(None, map(self._class_group, self.flow.lineage(owner) if owner else ())))

    def serving(self, owner: Symbol) -> list[Symbol]:
        """Return the classes that serve what one declares."""
        if self._class_group(owner) and not self._is_abstract(owner):
            return [owner]
        family, bases = [owner], set[Symbol]()
        for each in family:
            below = [e for e in self.flow.subtypes(each) if not is_test_path(e.path)]
            bases.update([each] if below else [])
            family += [one for one in below if one not in family]
        concrete = [each for each in family if not self._is_abstract(each)]
        return [e for e in concrete if e not in bases or self._is_controller(e)] or [owner]

    def owner(self, member: Handler) -> Symbol | None:
        is_method = isinstance(member, Symbol) and member.kind == "method"
        return self.flow.syntax.owner(member) if is_method and isinstance(member, Symbol) else None

    def _running(self, controller: Symbol, owner: Symbol, declared: Symbol) -> Symbol:
        if controller == owner:
            return declared
        overrides = {self.owner(e.symbol): e.symbol for e in self.flow.syntax.overrides(declared)}
        return next(
            (overrides[e] for e in self.flow.lineage(controller) if e in overrides), declared
        )

    @cached_property
    def _marked(self) -> set[Handler]:
        """An override that has marks of its own inherits none."""
        return set(map(self.handler, filter(self.is_registration, self.registrations)))

    def _class_group(self, owner: Symbol) -> Code | None:
        declaration = next(self.flow.name_of(owner).ancestors)
        return next((e for e in (declaration, declaration.field("body")) if e in self.groups), None)

    def _is_abstract(self, owner: Symbol) -> bool:
        signature = self.flow.snapshot.file(owner.path).signature(owner)
        return owner.kind == "interface" or "abstract" in signature.split()

    def _is_controller(self, owner: Symbol) -> bool:
        marks = self.flow.snapshot.file(owner.path).decorators(owner)
        return bool(self.class_groups(owner)) or any("Controller" in each for each in marks)
