"""The parts of name resolution, wired together for one call on one snapshot."""

from __future__ import annotations

from functools import lru_cache
from importlib import import_module
from typing import TYPE_CHECKING

from nib_indexer.languages import Semantics, language_of
from nib_indexer.model.facts import BindingKind, Import, Member
from nib_indexer.model.source import SourceFile
from nib_indexer.resolve.syntax.members import Members
from nib_indexer.resolve.syntax.memo import Memo, memoised
from nib_indexer.resolve.syntax.model import UNKNOWN, Instance, Local, Meaning, Role
from nib_indexer.resolve.syntax.scopes import Scopes
from nib_indexer.resolve.syntax.values import Values

if TYPE_CHECKING:
    from nib_indexer.resolve.syntax.linkers import Linker
    from nib_indexer.workspace.snapshot import Snapshot

_BY_NAME_ONLY = Semantics(linker="")
_MAX_HELD_FILES = 150


class Resolver:
    """With `lenient`, likely answers count as proven; that is how the best guess is found."""

    def __init__(self, snapshot: Snapshot, *, lenient: bool = False) -> None:
        self.snapshot = snapshot
        self.lenient = lenient
        self.memo = Memo()
        self.scopes = Scopes(self)
        self.members = Members(self)
        self.values = Values(self)
        self._files: dict[str, SourceFile] = {}
        self._linkers: dict[str, Linker] = {}

    def file(self, path: str) -> SourceFile:
        if path not in self._files:
            self._files[path] = self.snapshot.file(path)
        return self._files[path]

    def forget(self) -> None:
        """Let go of all files and answers. Only between questions."""
        self._files.clear()
        self.memo.clear()

    def make_room(self) -> None:
        """Keep a pass over many files from holding them all."""
        if len(self._files) > _MAX_HELD_FILES:
            self.forget()

    @staticmethod
    @lru_cache(maxsize=1024)
    def semantics(path: str) -> Semantics:
        language = language_of(path)
        return (language and language.semantics) or _BY_NAME_ONLY

    def linker(self, path: str) -> Linker:
        return self.linker_named(self.semantics(path).linker)

    def linker_named(self, name: str) -> Linker:
        if name not in self._linkers:
            module = import_module(f"nib_indexer.resolve.syntax.linkers.{name}".rstrip("."))
            self._linkers[name] = module.LINKER(self)
        return self._linkers[name]

    @memoised(UNKNOWN)
    def meaning(self, file: SourceFile, start: int, end: int) -> Meaning:
        """Return what the name at this span of a file stands for."""
        if not self.semantics(file.path).linker:
            return UNKNOWN
        name = file.span(start, end)
        member = file.facts.members.find(start)
        own = self._introduced_at(file, name, start, end)
        # The `a` of `{a: 1}` or `{a} = b` brings in a name, and may also be a use of a field.
        if own and not (member and isinstance(own.definitions[0], Local)):
            return own
        role = Role.CALLEE if file.facts.callee_ends.has(end) else Role.ANY
        if file.facts.type_names.has(start):
            role = Role.TYPE
        if member is None:
            found = self.scopes.look_up(file, name, start, role)
            if not found and role == Role.TYPE and file.facts.callee_ends.has(end):
                # Go's `Map[int](x)` parses as a conversion to a type.
                found = self.scopes.look_up(file, name, start, Role.CALLEE)
        elif member.is_label:
            found = self.linker(file.path).label(file, name, start)
        else:
            found = self._member(file, member, name)
        if len(found.definitions) < 2:
            return found or (own.doubted() if own else found)
        return self.linker(file.path).refine(self.scopes.fit(file, found, role), file, start, end)

    def _member(self, file: SourceFile, member: Member, name: str) -> Meaning:
        receiver = self.values.of_span(file, member.receiver_start, member.receiver_end)
        found = self.members.of(receiver, name, file)
        if not isinstance(receiver, Instance):
            return found
        accessor = file.data[member.receiver_end : member.start]
        is_unsure = self.linker(file.path).may_intercept(receiver, name, accessor, file.path)
        return found.doubted() if is_unsure else found

    def _introduced_at(self, file: SourceFile, name: str, start: int, end: int) -> Meaning:
        """Return the meaning of a name at the very place that defines or imports it."""
        facts = file.facts
        for number in facts.bindings_at(start):
            binding = facts.bindings[number]
            if number < facts.symbol_count:
                if file.is_definition(start):
                    return self.linker(file.path).with_counterparts(facts.symbol(number))
            elif binding.kind == BindingKind.LOCAL and self.semantics(file.path).redeclares:
                return self.scopes.look_up(file, name, end, Role.ANY)
            elif binding.kind not in (BindingKind.ATTRIBUTE, BindingKind.OUTER, BindingKind.EXPORT):
                return Meaning((Local(file.path, number, name),))
        if file.is_import(start) and (found := file.import_at(start)):
            return self._within_import(file, found, start, end)
        return UNKNOWN

    def _within_import(self, file: SourceFile, each: Import, start: int, end: int) -> Meaning:
        linker = self.linker(file.path)
        if each.name and start in (each.offset, each.alias_offset):
            return linker.imported(file, each)
        in_path = each.module_start <= start < each.module_end
        return linker.module_up_to(file, each, end) if in_path else linker.module(file, each)
