"""Draws uses at random, and has a language server turn them into cases."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import partial
from random import Random
from typing import TYPE_CHECKING

from nib_harness.definitions.cases import Case
from nib_indexer.base.errors import NibError
from nib_indexer.languages import language_of
from nib_providers.lsp.verdicts import indexed_path, targets_at

if TYPE_CHECKING:
    from nib_indexer.model.source import SourceFile, Use
    from nib_indexer.workspace.repository import Repository
    from nib_indexer.workspace.snapshot import Snapshot
    from nib_providers.lsp import Answer, Bridge

USES_PER_DRAW = 5
"""Uses are drawn a few to a file, since opening a file is most of a server's work."""
WAIT_SECONDS = 15.0
PATIENCE = 8
"""How many waits in a row a server is given to load the project."""


@dataclass
class Sample:
    cases: list[Case] = field(default_factory=list)
    servers: set[str] = field(default_factory=set)
    unresolved: int = 0
    """Uses for which the server had no definition, or gave the use itself."""


def source_sizes(snapshot: Snapshot, languages: tuple[str, ...]) -> dict[str, int]:
    """Return the size of each file in those languages, or else in the largest family of them."""
    files = {path: found for path in snapshot.paths if (found := language_of(path))}
    sizes = {path: (snapshot.root / path).stat().st_size for path in files}
    if languages:
        return {path: size for path, size in sizes.items() if files[path].name in languages}
    families: Counter[str] = Counter()
    for path, language in files.items():
        families[language.family] += sizes[path] * language.resolves
    largest = max(families, key=families.__getitem__, default=None)
    return {path: size for path, size in sizes.items() if files[path].family == largest}


def draw(
    repository: Repository, languages: tuple[str, ...], count: int, seed: int, calls_only: bool
) -> list[tuple[str, Use]]:
    """Pick files in proportion to their size, then uses in each with equal chance."""
    sizes = repository.read(lambda snapshot: source_sizes(snapshot, languages))
    sizes = {path: size for path, size in sizes.items() if size}
    kinds = ("call",) if calls_only else ("call", "use")
    random = Random(seed)
    left: dict[str, list[Use]] = {}
    drawn: list[tuple[str, Use]] = []
    while sizes and len(drawn) < count:
        [path] = random.choices(list(sizes), list(sizes.values()))
        if path not in left:
            left[path] = [use for use in repository.read(partial(_uses, path)) if use.kind in kinds]
            random.shuffle(left[path])
        taken = min(USES_PER_DRAW, count - len(drawn), len(left[path]))
        drawn += [(path, left[path].pop()) for _ in range(taken)]
        if not left[path]:
            del sizes[path]
    if not drawn:
        raise NibError(f"{repository.root} has no uses to sample. Check REPO and --language.")
    return sorted(drawn, key=lambda each: (each[0], each[1].offset))


def label(repository: Repository, bridge: Bridge, uses: Iterable[tuple[str, Use]]) -> Sample:
    sample = Sample()
    for path, use in uses:
        for _ in range(PATIENCE):
            answer, case = repository.read(partial(_ask, bridge, path, use))
            if not answer.is_late:
                break
        if answer.server is None or answer.is_late:
            raise NibError(f"{' '.join(answer.notes)} See `mcp-nib doctor`, or pass --cases.")
        sample.servers.add(answer.server)
        if case is None:
            sample.unresolved += 1
        else:
            sample.cases.append(case)
    return sample


def column_of(file: SourceFile, use: Use) -> int:
    return use.offset - file.offset_of(use.line) + 1


def _uses(path: str, snapshot: Snapshot) -> list[Use]:
    file = snapshot.file(path)
    return file.uses_in(0, len(file.data))


def _ask(bridge: Bridge, path: str, use: Use, snapshot: Snapshot) -> tuple[Answer, Case | None]:
    file = snapshot.file(path)
    answer = bridge.definition(snapshot, file, use.offset, WAIT_SECONDS)
    places = [(each.path, each.line) for each in targets_at(snapshot, answer.places, file, use)]
    is_outside = any(indexed_path(snapshot, place) is None for place in answer.places)
    if (path, use.line) in places[:1] and _is_itself(file, use, answer):
        return answer, None
    if not places and not is_outside:
        return answer, None
    definition_file, definition_line = places[0] if places else (None, None)
    return answer, Case(
        file=path,
        line=use.line,
        symbol=use.name,
        column=column_of(file, use),
        definition_file=definition_file,
        definition_line=definition_line,
        alternatives=tuple(places[1:]),
    )


def _is_itself(file: SourceFile, use: Use, answer: Answer) -> bool:
    text = file.lines[use.line - 1]
    return answer.places[0].byte_column(text) + 1 == column_of(file, use)
