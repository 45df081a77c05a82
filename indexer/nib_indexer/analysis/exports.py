"""What a name such as `zod.string` means to the code that imports the package."""

from __future__ import annotations

import re
from collections.abc import Sequence
from posixpath import basename
from typing import TYPE_CHECKING

from nib_indexer.base.paths import shared_folders
from nib_indexer.languages import language_of
from nib_indexer.resolve.syntax import SyntaxResolver
from nib_indexer.workspace.roots.entering import EnteringView

if TYPE_CHECKING:
    from nib_indexer.model.facts import Symbol
    from nib_indexer.workspace.dependencies import Mention
    from nib_indexer.workspace.dependencies.package import Package
    from nib_indexer.workspace.roots.view import View

_SUBPATH_AND_NAMES = re.compile(r"((?:/[\w-]+)*)((?:\.[\w$]+)+)")


def exported(view: View, mention: Mention) -> list[Symbol]:
    """A package may ship one function in many builds. Return the one that an import gets.

    If that is only declared, its code comes with it.
    """
    written = _SUBPATH_AND_NAMES.fullmatch(mention.rest)
    languages = filter(None, map(language_of, mention.package.paths))
    language = next((each for each in languages if each.family == mention.ecosystem), None)
    if not (written and language):
        return []
    syntax = SyntaxResolver(EnteringView.around(view))
    found = syntax.exported(language.modules, mention.name + written[1], written[2].split(".")[1:])
    if found and all(each.is_declaration for each in found):
        packages = view.dependencies.imported_as(mention.ecosystem, mention.name, view.project)
        return [*_code_of(found[0], packages), *found]
    return found


def _code_of(declared: Symbol, packages: Sequence[Package]) -> list[Symbol]:
    """Look in the files that are named like the declaration's, and failing that in all."""

    def bodies(stem: str | None) -> list[Symbol]:
        namesakes = (s for package in packages for s in package.definitions(declared.name, stem))
        return [s for s in namesakes if s.qualified == declared.qualified and not s.is_declaration]

    def nearness(body: Symbol) -> tuple[int, int]:
        return shared_folders(body.path, declared.path), -len(body.path)

    twins = bodies(basename(declared.path).partition(".")[0])
    return [max(twins, key=nearness)] if twins else bodies(None)
