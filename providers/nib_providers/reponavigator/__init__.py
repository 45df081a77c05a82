"""RepoNavigator's contract: one tool, which jumps from a use of a name to its definition."""

from __future__ import annotations

import json
import logging
import re
import threading
from collections.abc import Mapping
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import Field

from nib_indexer import Grade
from nib_providers.core.call import Call
from nib_providers.core.provider import Provider
from nib_providers.core.tool import Tool, ToolError, ToolSet

if TYPE_CHECKING:
    from nib_indexer import SourceFile, Target, Use, Verdict

__all__ = ["RepoNavigatorProvider"]

MAX_LINES = 400
MAX_SOURCE_CHARS = 32_000
MAX_CANDIDATES = 10
_ROOM_AROUND_SOURCE = 4_000

_NAME_CHARACTER = re.compile(r"[\w$]")
_LAST_NAME = re.compile(r"(?<![\w$])([#@~]{0,2})([\w$]+[?!]?)\Z")

log = logging.getLogger(__name__)


class _LastJump(threading.local):
    backend: str | None = None


def jump(
    call: Call,
    file_path: Annotated[str, Field(description="The file that uses the symbol, from the root")],
    symbol: Annotated[str, Field(description="The exact name; for obj.method, just method")],
    index: Annotated[
        int, Field(ge=0, description="Which occurrence in that file's code, counted from 0")
    ] = 0,
) -> str:
    """Go to the definition of a symbol that a file uses, and return its source and its file.

    Follows scopes, imports and receivers. Occurrences in comments and strings do not count.
    """
    symbol = symbol.strip()
    if len(symbol.splitlines()) != 1:
        raise ToolError("symbol must be a name on one line.")
    file = call.snapshot.file(call.snapshot.relative(file_path))
    if (remark := call.snapshot.remarks.get(file.path)) and not file.facts.is_parsed:
        raise ToolError(f"{file.path} {remark}.")
    verdict = call.analysis.definitions.of(file, _occurrence(file, symbol, index))
    call.session.get(_LastJump).backend = verdict.source
    log.info("jump was answered by %s", verdict.source)
    target = _choose(call, verdict, symbol)

    head = f"The definition of symbol {_quote(symbol)} is:\n"
    guess = () if verdict.is_proven else ("This is a guess from the name alone.",)
    tail = f"\n\nIt is defined in: {target.path}{_as_notes((*guess, *call.server_notes))}"
    source = _source(call.snapshot.file(target.path), target)
    if call.max_chars:
        source = _cut(source, min(MAX_SOURCE_CHARS, call.max_chars - len(head) - len(tail)))
    return head + source + tail


def _occurrence(file: SourceFile, symbol: str, index: int) -> Use:
    if file.language is None:
        raise ToolError(f"{file.path} is not in a language that mcp-nib can parse.")
    uses = _occurrences(file, symbol)
    if not uses:
        raise ToolError(
            f"{_quote(symbol)} does not occur in the code of {file.path}. "
            "Pass the exact name, and a file that uses it outside comments and strings."
        )
    if index >= len(uses):
        raise ToolError(
            f"index {index} is out of range: {_quote(symbol)} has {len(uses)} "
            f"occurrence{'s' * (len(uses) > 1)} in {file.path}, counted from 0."
        )
    return uses[index]


def _occurrences(file: SourceFile, symbol: str) -> list[Use]:
    """Return the uses of the last name in `symbol` at which the whole of it is written."""
    last = _LAST_NAME.search(symbol[-1000:])
    if last is None:
        return []
    # Whether a sigil is part of a name depends on the language.
    names = {symbol, last[0], last[2], last[2].lstrip("$"), last[2].rstrip("?!")} - {""}
    found: dict[int, Use] = {}
    for name in sorted(names, key=len):
        before = symbol[: symbol.rindex(name)].encode()
        for use in file.uses_of(name):
            if _is_written_at(file.data, use.offset - len(before), symbol):
                found[use.offset - len(before)] = use
    return [found[start] for start in sorted(found)]


def _is_written_at(data: bytes, start: int, symbol: str) -> bool:
    if start < 0 or not data.startswith(symbol.encode(), start):
        return False
    previous = data[max(start - 4, 0) : start].decode(errors="ignore")[-1:]
    return not (_NAME_CHARACTER.match(symbol) and _NAME_CHARACTER.match(previous))


def _choose(call: Call, verdict: Verdict, symbol: str) -> Target:
    if verdict.targets and (verdict.is_proven or call.options.allow_guess):
        return verdict.targets[0]
    if verdict.grade is Grade.EXTERNAL:
        problem = f"{_quote(symbol)} is defined outside the repository's indexed files."
    elif verdict.targets:
        problem = (
            f"only the name links {_quote(symbol)} to a definition, which is not proof "
            f"(--allow-guess takes the first). Candidates:{_list(verdict.targets)}"
        )
    else:
        problem = f"no definition of {_quote(symbol)} was found."
    raise ToolError(problem + _as_notes(call.server_notes))


def _list(targets: tuple[Target, ...]) -> str:
    lines = [
        f"\n  {each.path}:{each.line} {each.symbol.qualified if each.symbol else each.name}"
        for each in targets[:MAX_CANDIDATES]
    ]
    rest = len(targets) - len(lines)
    return "".join(lines) + (f"\n  and {rest} more" if rest else "")


def _source(file: SourceFile, target: Target) -> str:
    """Return a module's text, or the narrowest symbol around the definition, or else its line."""
    if target.kind == "file":
        source = file.text
    elif symbol := target.symbol or file.symbol_at(target.line):
        source = file.excerpt(symbol.start_line, symbol.end_line)
    else:
        source = file.excerpt(target.line, target.line)
    if not source.strip():
        raise ToolError(f"the definition, in {file.path}, has no source.")
    return source.rstrip("\n")


def _cut(source: str, room: int) -> str:
    lines = source.split("\n")
    if len(lines) <= MAX_LINES and len(source) <= room:
        return source
    mark = f"...[truncated from {len(lines)} lines; jump to a name in it, or pass --max-chars 0]"
    kept = "\n".join(lines[:MAX_LINES])[: max(room - len(mark) - 1, 0)]
    return f"{kept}\n{mark}"


def _as_notes(notes: tuple[str, ...]) -> str:
    return "".join(f"\nNote: {note}" for note in notes)


def _quote(symbol: str) -> str:
    return json.dumps(symbol[:200], ensure_ascii=False)


TOOL_SET = ToolSet(
    name="reponavigator",
    summary="RepoNavigator's jump from a use to its definition",
    tools=(
        Tool(
            jump,
            max_chars=MAX_SOURCE_CHARS + _ROOM_AROUND_SOURCE,
            refusal_prefix="Jump failed: ",
            asks_servers="lookup",
        ),
    ),
)


class RepoNavigatorProvider(Provider):
    default_tools = "reponavigator"

    @property
    def last_backend(self) -> str | None:
        """Who answered this thread's last jump: `index`, a language server's name, or None."""
        return self.session.get(_LastJump).backend

    def dispatch(
        self,
        name: str,
        arguments: Mapping[str, Any] | None = None,
        *,
        cancelled: threading.Event | None = None,
    ) -> str:
        self.session.get(_LastJump).backend = None
        return super().dispatch(name, arguments, cancelled=cancelled)
