"""The tests to run, as `related` and `impact` list them."""

from __future__ import annotations

import shlex
from collections import Counter
from collections.abc import Collection, Sequence
from functools import partial
from posixpath import basename
from typing import TYPE_CHECKING

from nib_indexer import Case, name_of
from nib_providers.core.result import Hit
from nib_providers.nib.hits import doubted, file_hit
from nib_providers.nib.reply import Reply, counted, some

if TYPE_CHECKING:
    from nib_indexer import Analysis, Command, Found, Node, Selection, Snapshot, Step, View

_MAX_COMMAND_CHARS, _LEAST_COMMAND_CHARS = 1500, 300
_FILES_IN_A_COUNT = 12
_CHARS_OF_A_COUNT = 30
_LEAST_CHARS_OF_A_NAME = 10
_FEW = 2


def steps_to(selection: Selection) -> list[Step]:
    return [each.step._replace(node=each.case.path) for each in selection.tests]


def list_tests(
    reply: Reply, analysis: Analysis, tests: Sequence[Found], limit: int, offset: int
) -> None:
    """Add a page of tests, count the later ones by file, and end with what runs them all."""
    room = min(max(reply.room // 3, _LEAST_COMMAND_CHARS), _MAX_COMMAND_CHARS)
    what, line = _how_to_run(analysis, [each.case for each in tests], room)
    if line:
        reply.last_word(f"run {what} with: {line}")
    as_hit = partial(_test_hit, analysis.snapshot)
    page = tests[offset : offset + limit]
    is_whole = offset + reply.fitting(page, as_hit) >= len(tests)
    files = min(len({each.case.path for each in tests[offset:]}), _FILES_IN_A_COUNT)
    with reply.holding_back(0 if is_whole else files * _CHARS_OF_A_COUNT):
        shown = reply.fitting(page, as_hit)
        reply.page(tests, as_hit, limit, offset)
    if rest := Counter(each.case.path for each in tests[offset + shown :]):
        counts = [f"{_short(analysis.snapshot, path)} {count}" for path, count in rest.items()]
        reply.note(f"the others, by file: {some(counts, _FILES_IN_A_COUNT)}.")


def note_ends(
    reply: Reply, selection: Selection, subject: Collection[Node] = (), depth: int = 0
) -> None:
    """Say where more tests may lie. With no test at all, other notes speak of the subject."""
    ends = [each for each in selection.ends if selection.tests or each not in subject]
    if names := list(dict.fromkeys(map(name_of, ends))):
        reply.footnote(
            f"the walk ended at {some(names, 3)}, which a framework may call; "
            "tests that get there only so may be missing."
        )
    if names := list(dict.fromkeys(map(name_of, selection.unfollowed))):
        advice = "a greater depth goes on" if depth else "related goes on from there"
        reply.footnote(f"less likely tests may lie behind {some(names, 2)}; {advice}.")


def _test_hit(snapshot: Snapshot, found: Found) -> Hit:
    (path, symbol, heir), step = found.case, found.step
    if symbol is None:
        hit = file_hit(snapshot, path)
    elif heir:
        hit = Hit(path, heir.line, heir.line, symbol.kind, found.case.name)
        hit = hit._replace(remarks=(f"inherited from {symbol.path}:{symbol.line}",))
    else:
        hit = Hit(path, symbol.start_line, symbol.end_line, symbol.kind, symbol.qualified)
    if step.via:
        depth = f"depth {step.depth}, " if step.depth > 1 else ""
        hit = hit._replace(remarks=(*hit.remarks, f"{depth}via {name_of(step.via)}"))
    elif step.remark:
        hit = hit._replace(remarks=(*hit.remarks, step.remark))
    return doubted(hit, step.reason)


def _short(snapshot: Snapshot, path: str) -> str:
    """The end of a path is an address too, where it is the only one."""
    name = basename(path)
    return name if len(snapshot.files_named(name)) == 1 else path


def _how_to_run(analysis: Analysis, cases: list[Case], room: int) -> tuple[str, str]:
    """Name the tests if there is room, else their files, else as many of the files as fit."""

    def line(chosen: list[Case]) -> str:
        commands = analysis.suites.commands(chosen)
        return " && ".join(_for_a_shell(analysis.snapshot, each) for each in commands)

    counts = Counter(each.path for each in cases)
    files = list(map(Case, counts))
    mixed = list(dict.fromkeys(e if counts[e.path] <= _FEW else Case(e.path) for e in cases))
    for what, chosen in (
        ("them", cases),
        ("them and their neighbours", mixed),
        ("their files", files),
    ):
        if len(chosen) * _LEAST_CHARS_OF_A_NAME <= room and len(text := line(chosen)) <= room:
            return what, text
    count = 1
    while count < len(files) and len(line(files[: count + 1])) <= room:
        count += 1
    return f"the likeliest {count} of {counted(len(files), 'file')}", line(files[:count])


def _for_a_shell(view: View, command: Command) -> str:
    line = shlex.join(command.words)
    if not (folder := view.shown(f"{command.folder}/" if command.folder else "").rstrip("/")):
        return line
    return f"(cd {shlex.quote(f'./{folder}' if folder[0] in '-+' else folder)} && {line})"
