"""What an agent is asked, in the same words on every arm, and how its answer is read."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator

from nib_harness.cases.gold import FUNCTION_KINDS, TYPE_KINDS, parse
from nib_harness.cases.rows import LabelledRow
from nib_harness.cases.sources import Source
from nib_harness.cases.tasks import Entry
from nib_harness.jsonl import digest
from nib_harness.localize.localizer import Location, Prediction
from nib_harness.scoring import normal_path
from nib_harness.scoring.ranked import distinct
from nib_harness.trials.workspace import Workspace

LOCATE = """\
Find the code in this repository that has to change for the task below. Do not change anything.

<task>
{issue}
</task>

End your reply with one fenced block that lists up to 10 places in up to 5 files, the most likely \
first, one on each line. Leave out tests and documentation. Write a place as `path::Class.method`, \
`path::function` or, outside any function, `path`, with paths relative to the repository.
"""
FIX = """\
Change the code in this repository to carry out the task below.

<task>
{issue}
</task>

Tests that you cannot see will judge the result. You may run the existing tests, but do not edit \
or add any.
"""
NEW_NAMES = "The tests use these names, which the code does not have yet: {names}.\n"
NAVIGATE = """\
{issue} Do not change anything.

A use is a line of code that refers to this very definition. Leave out the definition itself, \
comments, strings, and other things of the same name. Uses in tests count.

End your reply with one fenced block that lists each use as `path:line`, one on each line, with \
paths relative to the repository.
"""
USE_THE_SERVER = """\
Find your way in the code with the tools of the MCP server `nib`. Call one of them first, and do \
not search in any other way.
"""
_TEMPLATES = {"locate": LOCATE, "fix": FIX, "navigate": NAVIGATE}

_FENCED = re.compile(r"^[ \t]*```.*\n((?s:.*?))^[ \t]*```", re.MULTILINE)
_LIST_MARK = re.compile(r"\s*(?:[-*]|\d+[.)])\s+")
_WORD = re.compile(r"[^\s`'\",;<>{}]+")
_NAME = re.compile(r"[^\W\d][\w$]*|\$[\w$]*")


def prompt_for(entry: Entry, *, is_forced: bool) -> str:
    parts = [_TEMPLATES[entry.kind].format(issue=entry.issue)]
    if isinstance(entry.row, LabelledRow) and entry.row.new_names:
        parts.append(NEW_NAMES.format(names=", ".join(entry.row.new_names)))
    return "\n".join([*parts, USE_THE_SERVER] if is_forced else parts)


def fingerprint(kinds: Collection[str], *, has_forced_arm: bool) -> str:
    """Digest the prompts. A further text counts only where it is sent, so other runs resume."""
    extras = {
        NEW_NAMES: "fix" in kinds,
        NAVIGATE: "navigate" in kinds,
        USE_THE_SERVER: has_forced_arm,
    }
    return digest([LOCATE, FIX, *(text for text, is_sent in extras.items() if is_sent)])[:12]


def answer_texts(answer: str, workspace: Workspace) -> list[str]:
    """Where to look for an answer's list: its fenced blocks from the last on, then all of it."""
    relative = answer.replace(f"{workspace.root}/", "")
    return [*reversed(_FENCED.findall(relative)), relative]


def read_answer(answer: str, workspace: Workspace) -> Prediction:
    texts = answer_texts(answer, workspace)
    places = next(filter(None, (list(_places(text, workspace)) for text in texts)), [])
    named = distinct((path, name) for path, name in places if name)
    return Prediction(
        files=distinct(path for path, _ in places),
        locations=distinct(_location(path, name, workspace.source) for path, name in named),
    )


def _places(text: str, workspace: Workspace) -> Iterator[tuple[str, str]]:
    for line in text.splitlines():
        # The whole line comes first, since a path may have spaces in it.
        bare = line[mark.end() :] if (mark := _LIST_MARK.match(line)) else line
        words = (word.strip("*()[]").rstrip(".:") for word in _WORD.findall(line))
        whole = _place(bare.strip(" `"), workspace)
        yield from [whole] if whole else filter(None, (_place(word, workspace) for word in words))


def _place(text: str, workspace: Workspace) -> tuple[str, str] | None:
    """Read `path`, `path:40` or `path::name`, if the repository has that file."""
    written, _, rest = text.partition(":")
    path = normal_path(written)
    if path is None or not workspace.has_file(path):
        return None
    # Names are picked out so that `(*Command).Execute` and `Cart#total` are read too.
    name = re.sub(r"(?<=\w)\(.*", "", rest.partition(" ")[0])
    return path, ".".join(_NAME.findall(name))


def _location(path: str, name: str, source: Source) -> Location:
    """Complete a name that fits one definition, so that leaving out the class costs nothing."""
    symbols = parse(path, source.read(path) or b"").symbols
    kinds = {
        each.qualified: each.kind for each in symbols if each.kind in FUNCTION_KINDS + TYPE_KINDS
    }
    fitting = [each for each in kinds if each.endswith(f".{name}")]
    if name not in kinds and len(fitting) == 1:
        name = fitting[0]
    if kinds.get(name) in TYPE_KINDS:
        return Location(path, name)
    owner, _, function = name.rpartition(".")
    is_nested = kinds.get(owner) in FUNCTION_KINDS
    return Location(path, "", name) if is_nested else Location(path, owner, function)
