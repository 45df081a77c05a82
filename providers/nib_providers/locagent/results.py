"""What a search found, and the text in which LocAgent shows it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import IntEnum
from itertools import groupby

from nib_providers.agentless.skeleton import skeleton
from nib_providers.locagent.entities import Entities, Entity
from nib_providers.locagent.scope import is_python

MAX_PREVIEW_SPAN = 100


class Mode(IntEnum):
    """How much of a result is shown, from most to least."""

    COMPLETE = 0
    SNIPPET = 1
    PREVIEW = 2
    FOLD = 3


@dataclass(frozen=True)
class Finding:
    entity: Entity
    mode: Mode
    source: str
    """How it was found."""
    lines: tuple[int, int] = (0, 0)
    """The range of a snippet."""


@dataclass
class Findings:
    """The results of several queries. An entity appears once, under all that found it."""

    entities: Entities
    _labels: list[str] = field(default_factory=list)
    _snippets: list[tuple[Finding, tuple[int, ...]]] = field(default_factory=list)
    _found: dict[str, tuple[Finding, tuple[int, ...]]] = field(default_factory=dict)

    def add(self, label: str, results: list[Finding]) -> None:
        query = len(self._labels)
        self._labels.append(label)
        for result in results:
            if result.mode is Mode.SNIPPET:
                self._snippets.append((result, (query,)))
                continue
            earlier, queries = self._found.get(result.entity.id, (result, ()))
            richer = min(earlier, result, key=lambda each: each.mode)
            self._found[result.entity.id] = richer, tuple(dict.fromkeys((*queries, query)))

    def text(self) -> str:
        groups: dict[tuple[int, ...], list[Finding]] = {}
        for result, queries in (*self._snippets, *self._found.values()):
            groups.setdefault(queries, []).append(result)
        return "".join(self._group(key, groups[key]) for key in sorted(groups, key=min))

    def _group(self, queries: tuple[int, ...], results: list[Finding]) -> str:
        terms = ", ".join(f'"{self._labels[query]}"' for query in queries)
        by_mode = {mode: [each for each in results if each.mode is mode] for mode in Mode}
        previews = self._outermost(by_mode[Mode.PREVIEW])
        shown = (*by_mode[Mode.COMPLETE], *by_mode[Mode.SNIPPET], *previews)
        body = "".join(f"{render(self.entities, result)}\n" for result in shown)
        return f"{heading(f'term {terms}')}{body}{_folded(by_mode[Mode.FOLD])}\n\n"

    def _outermost(self, previews: list[Finding]) -> Iterator[Finding]:
        """Yield the long previews, then file by file the short ones that no other encloses."""
        short: dict[str, list[tuple[int, int, Finding]]] = {}
        for result in previews:
            first, last = self.entities.lines(result.entity)
            if last - first >= MAX_PREVIEW_SPAN:
                yield result
            else:
                short.setdefault(result.entity.path, []).append((first, last, result))
        for in_file in short.values():
            reached = -1
            for _, last, result in sorted(in_file, key=lambda each: (each[0], -each[1])):
                if last > reached:
                    reached = last
                    yield result


def heading(subject: str) -> str:
    return f"##Searching for {subject}...\n### Search Result:\n"


def exact_match(entity: Entity, mode: Mode = Mode.COMPLETE) -> Finding:
    return Finding(entity, mode, f"Exact match found for entity name `{entity.id}`.")


def render(entities: Entities, result: Finding) -> str:
    entity, source = result.entity, f"Source: {result.source}\n"
    code = entities.code(entity)
    first, last = entities.lines(entity)
    if result.mode is Mode.SNIPPET:
        start, end = result.lines
        fenced = _fenced(_numbered(code, 1)[start - 1 : end])
        return f"Found code snippet in file `{entity.path}`.\n{source}{fenced}"
    is_long = entity.type != "function" and last - first > MAX_PREVIEW_SPAN
    if result.mode is Mode.PREVIEW and is_long:
        structure = _skeleton(code) if is_python(entity.path) else _signatures(entities, entity)
        return (
            f"{_found(entity)}{source}"
            f"Just show the structure of this {entity.type} due to response length limitations:\n"
            f"{_fenced([structure])}"
            f"Hint: Search `{entity.id}` to get the full content if needed.\n"
        )
    return f"{_found(entity)}{source}{_fenced(_numbered(code, first)) if code else ''}"


def _skeleton(code: str) -> str:
    """Agentless's skeleton, but upstream loses a blank line after each `...`, and a final `...`."""
    text = skeleton(code).replace("\n...\n\n", "\n...\n")
    return text.removesuffix("...") if text.endswith("\n...") else text


def _signatures(entities: Entities, entity: Entity) -> str:
    """The skeleton for languages that upstream does not read: one line for each member."""
    file = entities.snapshot.file(entity.path)

    def outline(owner: Entity, depth: int) -> Iterator[str]:
        if owner.symbol:
            yield "    " * depth + file.signature(owner.symbol)
        if owner.type != "function":
            for child in entities.children(owner):
                yield from outline(child, depth + (owner.symbol is not None))

    return "\n".join(outline(entity, 0))


def _folded(results: list[Finding]) -> str:
    if not results:
        return ""
    runs = (
        "".join(_found(result.entity) for result in run) + f"Source: {source}\n"
        for source, run in groupby(results, key=lambda result: result.source)
    )
    hint = (
        "Use more detailed query to get the full content of some if needed."
        if len(results) > 1
        else f"Search `{results[0].entity.id}` for the full content if needed."
    )
    return "\n".join(runs) + f"Hint: {hint}\n\n"


def _found(entity: Entity) -> str:
    return f"Found {entity.type} `{entity.id}`.\n"


def _numbered(code: str, first: int) -> list[str]:
    lines = code.split("\n")
    width = len(str(first + len(lines) - 1))
    return [f"{number:>{width}} | {line}" for number, line in enumerate(lines, first)]


def _fenced(lines: list[str]) -> str:
    return "\n".join(["```", *(lines or [""]), "```\n"])
