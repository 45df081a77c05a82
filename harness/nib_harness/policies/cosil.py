"""CoSIL: rank files, reflect on their imports, inspect and prune their code, then summarize."""

from __future__ import annotations

import ast
import json
import re
from collections.abc import Collection, Iterator, Sequence
from difflib import get_close_matches

from pydantic import PositiveInt

from nib_assistant.conversation import Conversation
from nib_assistant.models.chat import Function, estimated_tokens
from nib_harness.localize.localizer import Location, Prediction
from nib_harness.policies.answers import fenced_lines
from nib_harness.policies.episode import Episode
from nib_harness.policies.policy import Options, Policy
from nib_harness.scoring.ranked import distinct
from nib_harness.surfaces import Reply

_FILES = 5
_PRUNE_ROUNDS = 3
_CLOSE_ENOUGH = 0.8
_LOOKUPS = ("get_code_of_class", "get_code_of_class_function", "get_code_of_file_function")

_PATHS_FORMAT = "Give 5 paths from the repository root, best first, one per line in a fenced block."
_RANK = """\
Below are an issue and the Python files of the repository that it is about.

{issue}

{tree}

Which files most likely cause the issue? {format}"""
_REFORMAT = """\
No known path could be read from this answer:

{answer}

Write it again. {format}"""
_REFLECT = """\
Below are an issue, the Python files of its repository, and a first ranking of the files that may
cause it, each with its imports.

{issue}

{tree}

{ranking}

The fault may lie in a module that these files import. Rank the files again. {format}"""
_INSPECT = """\
You find the functions that cause an issue. From the outline of the candidate files, shortlist 7
locations. Read their code with the tools, follow what they call, and confirm the 5 most likely.
Then call `exit`."""
_JUDGE = """\
You decide whether a piece of code bears on an issue. You may read other code with the tools first.
End with one word: True if it does, False if it does not."""
_PRUNED = "This code was judged not related to the issue, and is left out."
_SUMMARIZE = """\
Below are an issue, the outline of the candidate files, and the code that was read.

{issue}

{outline}

{code}

Name the 5 locations that most likely have to change, best first. A name is `Class.method`, a
function or a class; a type is function, class or variable. Use this form:
<locations>
<location><file>pkg/first.py</file><type>function</type><name>Parser.feed</name></location>
</locations>"""


class CoSILOptions(Options):
    rounds: PositiveInt = 10
    prune: bool = True
    context_tokens: PositiveInt = 128_000
    max_tokens: PositiveInt = 4096
    """The output allowance of the summary."""


def localize(episode: Episode, issue: str, options: CoSILOptions) -> Prediction:
    tree = episode.read("show_project_structure")
    known = set(_read_list(episode, "get_all_of_files"))
    ranking = _rank_files(episode, issue, tree, known)
    files = _reflect(episode, issue, tree, ranking, known)
    detail = {"first_ranking": ranking}
    if not files:
        return Prediction(detail=detail)
    outline = "\n".join(_outline(episode, path) for path in files)
    code = "\n".join(_Inspection(episode, issue, outline, options).run())
    summary = _SUMMARIZE.format(issue=issue, outline=outline, code=code)
    answer = episode.ask(summary, max_tokens=options.max_tokens)
    return Prediction(files, distinct(_locations(answer, files)), detail=detail)


def _rank_files(episode: Episode, issue: str, tree: str, known: Collection[str]) -> list[str]:
    answer = episode.ask(_RANK.format(issue=issue, tree=tree, format=_PATHS_FORMAT))
    if ranking := _known_paths(answer, known):
        return ranking
    second = episode.ask(_REFORMAT.format(answer=answer, format=_PATHS_FORMAT))
    near = (
        match
        for path in _paths(second) or _paths(answer)
        for match in get_close_matches(path, sorted(known), n=1, cutoff=_CLOSE_ENOUGH)
    )
    return _known_paths(second, known) or distinct(near)[:_FILES]


def _reflect(
    episode: Episode, issue: str, tree: str, ranking: Sequence[str], known: Collection[str]
) -> list[str]:
    """The new ranking replaces the first, unless no path can be read from it."""
    imports = "\n".join(
        f"file: {path}\n  imports: {_read_list(episode, 'get_imports_of_file', file_name=path)}"
        for path in ranking
    )
    prompt = _REFLECT.format(issue=issue, tree=tree, ranking=imports, format=_PATHS_FORMAT)
    reflected = _known_paths(episode.ask(prompt), known)
    if ranking and not reflected:
        episode.trace.flag("reflection_unread")
    return reflected or list(ranking)


def _paths(answer: str) -> list[str]:
    lines = [] if answer.count("```") % 2 else fenced_lines(answer)
    return distinct(line.strip() for line in lines if line.strip().endswith(".py"))


def _known_paths(answer: str, known: Collection[str]) -> list[str]:
    return [path for path in _paths(answer) if path in known][:_FILES]


def _outline(episode: Episode, path: str) -> str:
    classes = _read_list(episode, "get_classes_of_file", file_name=path)
    functions = _read_list(episode, "get_functions_of_file", file_name=path)
    lines = [f"file: {path}", f"  class: {classes}", f"  static functions: {functions}"]
    lines.append("  class fucntions:")  # So spelled in the outline that CoSIL shows.
    for name in classes:
        methods = _read_list(episode, "get_functions_of_class", class_name=name)
        lines.append(f"    {name}: {methods}")
    return "\n".join(lines)


def _read_list(episode: Episode, tool: str, **arguments: str) -> list[str]:
    return list(ast.literal_eval(episode.read(tool, **arguments).partition("\n")[0]))


class _Inspection:
    """The model reads code with the tools; a side conversation judges each result."""

    def __init__(self, episode: Episode, issue: str, outline: str, options: CoSILOptions) -> None:
        self._episode, self._issue, self._outline, self._options = episode, issue, outline, options
        self._kept: list[str] = []

    def run(self) -> list[str]:
        """Return the results that were kept, each wrapped for the summary."""
        tools = self._episode.schemas(*_LOOKUPS, "exit")
        conversation = Conversation(self._episode, tools, observe=self._pruned)
        conversation.start(_INSPECT, f"{self._issue}\n\n{self._outline}")
        summary = estimated_tokens(_SUMMARIZE + self._issue + self._outline)
        room = self._options.context_tokens - 3 * (summary + self._options.max_tokens)
        for answer in conversation.rounds(self._options.rounds):
            reported = (answer.input_tokens or 0) + (answer.output_tokens or 0)
            used = reported or estimated_tokens(json.dumps(conversation.messages))
            if not answer.calls or answer.calls_tool("exit") or used > room:
                break
        return self._kept

    def _pruned(self, function: Function, reply: Reply) -> str:
        if reply.is_error or function.name == "exit":
            return _shown(function, reply)
        if self._options.prune and not self._is_related(reply.text):
            return _PRUNED
        self._kept.append(f'<code from="{function.name}">\n{reply.text}\n</code>')
        return reply.text

    def _is_related(self, code: str) -> bool:
        judge = Conversation(self._episode, self._episode.schemas(*_LOOKUPS), observe=_shown)
        judge.start(_JUDGE, f"{self._issue}\n\n{self._outline}\n\nThe code:\n{code}")
        return re.findall(r"\b(?:True|False)\b", judge.conclude(_PRUNE_ROUNDS))[-1:] == ["True"]


def _shown(function: Function, reply: Reply) -> str:
    return f"Tool call failed: {reply.text}" if reply.is_error else reply.text


def _locations(answer: str, files: Collection[str]) -> Iterator[Location]:
    """Read each `<location>` on its own, as the document need not be well formed."""
    for element in re.findall(r"<location>(.*?)</location>", answer, re.DOTALL):
        tags = re.findall(r"<(file|type|name)>(.*?)</\1>", element, re.DOTALL)
        fields = {tag: value.strip() for tag, value in tags}
        path, name, kind = (fields.get(tag, "") for tag in ("file", "name", "type"))
        if path not in files or not name or kind == "variable":
            continue
        owner, _, function = name.rpartition(".")
        yield Location(path, name) if kind == "class" else Location(path, owner, function)


POLICY = Policy(localize, CoSILOptions, tools="cosil,cosil-context")
