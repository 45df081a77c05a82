"""The steps by which `search_code_snippets` turns a term or some line numbers into results."""

from __future__ import annotations

import re
from collections.abc import Container, Iterator
from dataclasses import dataclass
from posixpath import basename, splitext

from nib_providers.locagent import keywords
from nib_providers.locagent.entities import CONSTRUCTOR, Entities, Entity
from nib_providers.locagent.results import Finding, Mode, exact_match

MAX_PREVIEWS = 3
CONTEXT_LINES = 20
MAX_RANKED_CHARS = 2000
"""Fuzzy matching cannot be interrupted, and its time grows with the length of the term."""
BY_IDENTITY = "Retrieved entity using keyword search (bm25)."
_BY_CODE = "Retrieved code content using keyword search (bm25)."

# Upstream takes `Class` for a prefix even without a space, and then cuts one letter more.
_KIND_PREFIX = re.compile(r"class |Class.?|[Ff]unction |[Mm]ethod |def ", re.DOTALL)


@dataclass(frozen=True)
class Search:
    entities: Entities
    files: Container[str]
    """The files that the caller's pattern selects."""

    def term(self, term: str) -> tuple[list[Finding], bool]:
        """Return a term's results, and whether they settle it without a ranked search."""
        if entity := self.entities.visible(term):
            return [exact_match(entity)], True
        if entity := self.entities.visible(term.removesuffix(f".{CONSTRUCTOR}")):
            return [exact_match(entity, Mode.PREVIEW)], True
        results, is_settled = self._by_name(term)
        if not is_settled:
            results += self._by_identity(term[:MAX_RANKED_CHARS])
            results += self._by_code(term[:MAX_RANKED_CHARS], results)
        return results, is_settled

    def lines(self, file: Entity, numbers: list[int], label: str) -> list[Finding]:
        """Return the symbol that holds each line, or else a window around it."""
        source = f"Retrieved code context including {label}."
        holders = {number: self._holder(file, number) for number in numbers}
        found = [Finding(each, Mode.PREVIEW, source) for each in holders.values() if each]
        loose = (number for number, holder in holders.items() if holder is None)
        windows: list[tuple[int, int]] = []
        for first, last in sorted(self._window(file, number, number) for number in loose):
            if windows and first <= windows[-1][1]:
                first, reached = windows.pop()
                last = max(last, reached)
            windows.append((first, last))
        return found + [Finding(file, Mode.SNIPPET, source, window) for window in windows]

    def _holder(self, owner: Entity, line: int) -> Entity | None:
        """Return the top-level symbol around a line or, in a class, the member around it."""
        for child in self.entities.children(owner):
            first, last = self.entities.lines(child)
            if first <= line <= last:
                looks_inside = owner.type == "file" and child.type == "class"
                return (self._holder(child, line) if looks_inside else None) or child
        return None

    def _window(self, file: Entity, first: int, last: int) -> tuple[int, int]:
        _, end = self.entities.lines(file)
        return max(first - CONTEXT_LINES, 1), min(last + CONTEXT_LINES, end)

    def _by_name(self, term: str) -> tuple[list[Finding], bool]:
        name, is_loose = term, False
        named = self._named(term)
        matches = [each for each in named if each.path in self.files] or named
        if not matches and "." in term:
            before, _, name = term.rpartition(".")
            named = self._named(name := name.strip())
            matches = self._qualified_by("".join(before.split()[-1:]), named)
            matches, is_loose = matches or named, not matches
        groups: dict[str, list[Entity]] = {}
        for entity in matches:
            groups.setdefault(entity.type, []).append(entity)
        source = f"Match found for entity name `{name}`."
        results = [
            Finding(entity, Mode.FOLD if len(group) > MAX_PREVIEWS else Mode.PREVIEW, source)
            for group in groups.values()
            for entity in group
        ]
        return results, not is_loose and any(result.mode is Mode.FOLD for result in results)

    def _qualified_by(self, prefix: str, named: list[Entity]) -> list[Entity]:
        """Keep what has every part of the prefix in its identity, or lies in a file it spells."""
        parts = set(prefix.lower().split(".")) if prefix else set()
        qualified = [each for each in named if each.path in self.files and parts <= _segments(each)]
        return qualified or [each for each in named if not prefix or each.path in prefix]

    def _named(self, term: str) -> list[Entity]:
        if prefix := _KIND_PREFIX.match(term):
            term = term[prefix.end() :].strip()
        return self._spelled({term}) or self._spelled(self._spellings(term.lower()))

    def _spellings(self, lowered: str) -> set[str]:
        files = (key for path in self.entities.scope.visible for key in _file_keys(path))
        names = (*self.entities.snapshot.defined_names(), *files)
        return {name for name in names if name.lower() == lowered}

    def _spelled(self, names: set[str]) -> list[Entity]:
        """Return the files and symbols that have one of these names, in walk order."""
        entities, scope = self.entities, self.entities.scope
        files = [entities[path] for path in scope.visible if not names.isdisjoint(_file_keys(path))]
        symbols = [each for name in sorted(names) for each in entities.symbols_named(name)]
        if len(names) > 1:
            symbols.sort(key=entities.lines)
        return sorted(files + symbols, key=lambda each: scope.files[each.path])

    def _by_identity(self, term: str) -> Iterator[Finding]:
        ranked = keywords.best_identities(self.entities, term, 10)
        ranked = [each for each in ranked if each.path in self.files] or ranked
        previews = 0
        for entity in ranked[:5] or keywords.nearest_identities(self.entities, term, 3):
            if entity.symbol is None:
                yield Finding(entity, Mode.FOLD, BY_IDENTITY)
            elif (previews := previews + 1) <= MAX_PREVIEWS:
                yield Finding(entity, Mode.PREVIEW, BY_IDENTITY)

    def _by_code(self, term: str, earlier: list[Finding]) -> list[Finding]:
        best = keywords.best_code(self.entities, term)
        if best is None or best.path not in self.files:
            return []
        if isinstance(best, keywords.Passage):
            file = self.entities[best.path]
            return [
                Finding(file, Mode.SNIPPET, _BY_CODE, self._window(file, best.first, best.last))
            ]
        # A preview hides those inside it, and a ranked guess should not hide a match by name.
        if any(result.entity.id.startswith(f"{best.id}.") for result in earlier):
            return []
        return [Finding(best, Mode.PREVIEW, _BY_CODE)]


def _file_keys(path: str) -> tuple[str, str]:
    name = basename(path)
    return name, splitext(name)[0]


def _segments(entity: Entity) -> set[str]:
    """Return the parts of an identity before its last, in lower case and without `.py`."""
    return set(re.split(r"[./:]", entity.id.lower().replace(".py", ""))[:-1])
