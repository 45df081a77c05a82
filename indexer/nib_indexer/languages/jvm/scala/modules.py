"""Scala's imports, which may start from any name in scope, and its nested packages."""

from __future__ import annotations

from nib_indexer.languages.jvm.modules import JvmModules
from nib_indexer.model.facts import Import
from nib_indexer.model.source import SourceFile
from nib_indexer.resolve.syntax.meaning import UNKNOWN, Meaning, Role, unplaced
from nib_indexer.resolve.syntax.memo import memoised


class ScalaModules(JvmModules):
    @memoised(UNKNOWN)
    def module(self, file: SourceFile, each: Import) -> Meaning:
        first, *rest = each.module.split(".")
        found = self.engine.look_up(file, first, each.module_start, Role.ANY) if first else UNKNOWN
        if not found or found.is_external:
            return self.at_path(file, each.module.removeprefix("_root_"))
        for name in rest:
            found = self.engine.member(self.engine.value_of_meaning(found), name, file, Role.ANY)
        return found or unplaced(each.module)

    def ambient(self, file: SourceFile, name: str, offset: int) -> Meaning:
        """After `package a` and `package b`, both are open."""
        for start, end, package in reversed(file.facts.namespaces):
            if start <= offset < end:
                if found := self.visible_in(package, name, file):
                    return found
                if self.is_namespace(f"{package}.{name}"):
                    return self.at_path(file, f"{package}.{name}")
        return UNKNOWN if file.is_import(offset) else super().ambient(file, name, offset)
