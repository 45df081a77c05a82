"""The symbols of a folder that the rest of the repository leans on most.

Resolving every use of every symbol would take minutes. So the word index says how many files hold
each name, and a sample of those files says what share of them mean a given symbol.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from heapq import nlargest
from typing import TYPE_CHECKING

from nib_indexer import TYPE_KINDS, Consult, language_of, source_first

if TYPE_CHECKING:
    from nib_indexer import Analysis, Snapshot, SourceFile, Symbol

_SHOWN = 20
_MAX_NAMES = 100
_MAX_FILES = 1500
_TOO_MANY_TO_LIST = 2500
_SAMPLE = 8
_KINDS = TYPE_KINDS | {"function", "macro", "constant", "variable"}


def most_used(analysis: Analysis, folder: str) -> list[Symbol]:
    if not analysis.snapshot.can_rank():
        return []
    return analysis.snapshot.cached(("most used", folder), lambda: _rank(analysis, folder))


def _rank(analysis: Analysis, folder: str) -> list[Symbol]:
    snapshot = analysis.snapshot
    candidates = set(_outer_symbols(snapshot, folder))
    names = sorted({symbol.name for symbol in candidates})
    holders = {name: snapshot.count_files_with_word(name) for name in names}
    users: Counter[Symbol] = Counter()
    for name in nlargest(_MAX_NAMES, holders, key=holders.__getitem__):
        if len(users) >= _SHOWN and holders[name] <= users.most_common(_SHOWN)[-1][1]:
            break
        snapshot.checkpoint()
        sample, stride = _sample(snapshot, name, holders[name])
        for path in sample:
            if (symbol := _meant(analysis, snapshot.file(path), name)) and symbol in candidates:
                # That a file uses its own `logger` says nothing of the files that it stands for.
                users[symbol] += 1 if symbol.path == path else stride
    return [symbol for symbol, _ in users.most_common(_SHOWN)]


def _sample(snapshot: Snapshot, name: str, holders: int) -> tuple[list[str], int]:
    """Return some of the code that holds a name, and how many files each stands for."""
    if holders > _TOO_MANY_TO_LIST:
        paths = snapshot.sample_files_with_word(name, _SAMPLE)
        return [path for path in paths if language_of(path)], holders // _SAMPLE
    paths = [path for path in snapshot.files_with_word(name) if language_of(path)]
    stride = len(paths) // _SAMPLE or 1
    return paths[stride // 2 :: stride], stride


def _outer_symbols(snapshot: Snapshot, folder: str) -> Iterator[Symbol]:
    code = [path for path in snapshot.paths_under(folder) if language_of(path)]
    source = [path for path in code if not source_first(path)] or code
    # In a huge folder, the files near its top are the likeliest to be its interface.
    for path in sorted(source, key=lambda path: path.count("/"))[:_MAX_FILES]:
        snapshot.checkpoint()
        symbols = snapshot.facts(path).symbols
        for symbol in symbols:
            is_outer = symbol.parent < 0 or symbols[symbol.parent].kind == "module"
            if is_outer and symbol.kind in _KINDS:
                yield symbol


def _meant(analysis: Analysis, file: SourceFile, name: str) -> Symbol | None:
    """What the file's first use of a name stands for."""
    use = next((use for use in file.uses_of(name) if use.kind != "definition"), None)
    if use is None or file.language is None:
        return None
    if file.language.resolves:  # Guesses do not count there, and are dear to rank.
        (verdict,) = analysis.verdicts(file, [use], Consult.NEVER)
    else:
        verdict = analysis.definitions.of(file, use, Consult.NEVER)
    counts = verdict.is_proven or not file.language.resolves
    return verdict.targets[0].symbol if verdict.targets and counts else None
