"""A page's namespace comes from its folder, and its `using`s also from the files above it."""

from __future__ import annotations

from posixpath import dirname, join, splitext

from nib_indexer.base.paths import folders_above
from nib_indexer.languages.csharp.modules import CSharpModules
from nib_indexer.languages.csharp.projects import Using
from nib_indexer.model.source import SourceFile
from nib_indexer.model.verdict import Doubt
from nib_indexer.resolve.syntax.meaning import UNKNOWN, Meaning
from nib_indexer.resolve.syntax.memo import memoised

_IMPORTS = {".razor": "_Imports.razor", ".cshtml": "_ViewImports.cshtml"}
_DYNAMIC = ("Model", "ViewBag")
"""Every page inherits them, and they may hold anything."""


class RazorModules(CSharpModules):
    def governs(self, path: str) -> bool:
        language = self.index.language_of(path)
        return language is not None and language.family == self.family

    def ambient(self, file: SourceFile, name: str, offset: int) -> Meaning:
        """A build may name namespaces otherwise, so no name of ours is proven to be a library's."""
        if name in _DYNAMIC:
            return UNKNOWN.doubted(Doubt.UNBOUND_NAME, name)
        found = super().ambient(file, name, offset)
        is_tag = file.data.endswith(b"<", 0, offset) and file.facts.is_called(offset + len(name))
        if is_tag and len((tag := self.component(file, name)).symbols) == 1:
            behind = (e for e in found.symbols if e.path == f"{tag.symbols[0].path}.cs")
            return Meaning((*tag.definitions, *behind))
        is_ours = found.is_external and any(map(self.governs, self.index.files_defining(name)))
        return UNKNOWN.doubted(Doubt.UNBOUND_NAME, name) if is_ours else found

    def namespace_at(self, file: SourceFile, offset: int) -> str:
        return self._namespace(file)

    def shared_usings(self, file: SourceFile) -> tuple[Using, ...]:
        imports = (each for page in self._imported(file) for each in page.imports)
        return *super().shared_usings(file), *(Using(e.module, e.alias) for e in imports)

    @memoised("")
    def _namespace(self, file: SourceFile) -> str:
        folder = self.projects.of(file.path) or ""
        root = self.projects.root_namespace(folder)
        for page in (file, *self._imported(file)):
            if written := page.facts.expression_at((0, len(page.data)), "namespace"):
                folder, root = dirname(page.path), page.span(*written.operands[0])
                break
        below = dirname(file.path).removeprefix(folder).split("/")
        return ".".join(filter(None, (root, *below)))

    @memoised(())
    def _imported(self, file: SourceFile) -> tuple[SourceFile, ...]:
        """Nearest first."""
        name = _IMPORTS.get(splitext(file.path)[1].lower(), "")
        paths = (join(folder, name) for folder in folders_above(dirname(file.path)))
        return tuple(self.engine.file(each) for each in paths if each in self.index)
