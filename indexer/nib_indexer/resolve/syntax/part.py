"""What the parts of the engine share: the files at hand, and the rules of their languages."""

from __future__ import annotations

from pkgutil import resolve_name

from nib_indexer.model.index import Index
from nib_indexer.model.language import Language
from nib_indexer.model.skeleton import Span
from nib_indexer.model.source import SourceFile
from nib_indexer.resolve.syntax.library import Library
from nib_indexer.resolve.syntax.meaning import Role
from nib_indexer.resolve.syntax.memo import Memo
from nib_indexer.resolve.syntax.modules import ModuleSystem
from nib_indexer.resolve.syntax.queries import Queries
from nib_indexer.resolve.syntax.rules import TypeRules

_MAX_HELD_FILES = 200


class Part(Queries):
    def __init__(self, index: Index) -> None:
        self.index = index
        self.memo = Memo()
        self._files: dict[str, SourceFile] = {}
        self._systems = {"": ModuleSystem(self, "")}
        self._rules = {"": TypeRules(self)}

    def file(self, path: str) -> SourceFile:
        if path not in self._files:
            self._files[path] = self.index.file(path)
        return self._files[path]

    def modules(self, file: SourceFile) -> ModuleSystem:
        return self.module_system(file.language.modules if file.language else "")

    def module_system(self, name: str) -> ModuleSystem:
        if name not in self._systems:
            self._systems[name] = resolve_name(name)(self, name)
        return self._systems[name]

    def rules(self, file: SourceFile) -> TypeRules:
        return self.rules_of(file.language)

    def rules_of(self, language: Language | None) -> TypeRules:
        name = language.types if language else ""
        if name not in self._rules:
            self._rules[name] = resolve_name(name)(self)
        return self._rules[name]

    def role_of(self, file: SourceFile, name: Span) -> Role:
        if file.facts.type_names.has(name[0]):
            return Role.TYPE
        role = Role.CALLEE if file.facts.call_of(name[1]) else Role.ANY
        return self.rules(file).role_of(file, name, role)

    def library(self, asker: SourceFile) -> Library:
        return self.rules(asker).library

    def forget(self) -> None:
        """Let go of all files and answers. Only between questions."""
        self._files.clear()
        self.memo.answers.clear()

    def make_room(self) -> None:
        """Keep a pass over many files from holding them all."""
        if len(self._files) > _MAX_HELD_FILES:
            self.forget()
