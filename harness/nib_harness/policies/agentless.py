"""Agentless: three completions that narrow from files to their elements to edit locations."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from pydantic import NonNegativeInt, PositiveInt

from nib_assistant.models.chat import estimated_tokens
from nib_harness.localize.localizer import Prediction
from nib_harness.policies.answers import LOCATION_FORMAT, by_file, fenced_lines, locations_named
from nib_harness.policies.episode import Episode
from nib_harness.policies.policy import Options, Policy
from nib_harness.scoring.ranked import distinct

Locations = dict[str, list[str]]

_FILES = 5
_FILES_READ = 3
_ATTEMPTS = 5
_LABELS = ("line:", "function:", "class:", "variable:")

_RANK_FILES = """\
Below are an issue and the Python files of the repository that it is about.

{issue}

{tree}

Which files have to be edited to resolve the issue? Give at most 5 paths from the repository root,
most likely first, one per line in a fenced block."""

_PICK_ELEMENTS = """\
Below are an issue and the skeletons of the files that most likely cause it.

{issue}

{skeletons}

Which classes, functions, methods and variables have to be read or edited to resolve the issue?
Name a class or some of its methods, not both. Write a module's variable as `variable: NAME`.
{format}"""

_PICK_EDITS = """\
Below are an issue and the numbered source around the places that most likely cause it.

{issue}

{windows}
Exactly which classes, functions or lines have to be edited to resolve the issue?
{format}"""


class AgentlessOptions(Options):
    max_tokens: PositiveInt = 300
    context_tokens: PositiveInt = 128_000
    context_window: NonNegativeInt = 10
    compress_assign: bool = False


def localize(episode: Episode, issue: str, options: AgentlessOptions) -> Prediction:
    files = _rank_files(episode, issue, options)
    elements, windows = _pick_elements(episode, issue, files[:_FILES_READ], options)
    edits: Locations = {}
    if elements:
        prompt = _PICK_EDITS.format(issue=issue, windows=windows, format=LOCATION_FORMAT)
        edits, _ = _until_resolved(episode, prompt, files[:_FILES_READ], options)
    found = episode.repository.read(lambda snapshot: locations_named(snapshot, edits or elements))
    return Prediction(files, found, detail={"elements": elements, "edits": edits})


def _rank_files(episode: Episode, issue: str, options: AgentlessOptions) -> list[str]:
    tree = episode.read("show_project_structure")
    prompt = _RANK_FILES.format(issue=issue, tree=tree)
    lines = episode.ask(prompt, max_tokens=options.max_tokens).splitlines()
    known = set(_paths_in(tree))
    return distinct(path for path in map(str.strip, lines) if path in known)[:_FILES]


def _paths_in(tree: str) -> Iterator[str]:
    folders: list[str] = []
    for line in tree.splitlines():
        name = line.lstrip(" ")
        folders[(len(line) - len(name)) // 4 :] = [name.removesuffix("/")]
        if name.endswith(".py"):
            yield "/".join(folders)


def _pick_elements(
    episode: Episode, issue: str, files: Sequence[str], options: AgentlessOptions
) -> tuple[Locations, str]:
    if not files:
        return {}, ""
    sections = []
    for path in files:
        text = episode.read("get_skeleton", file_name=path, compress_assign=options.compress_assign)
        sections.append(f"### File: {path} ###\n```python\n{text}\n```")
    for count in range(len(files), 0, -1):
        skeletons = "\n\n".join(sections[:count])
        prompt = _PICK_ELEMENTS.format(issue=issue, skeletons=skeletons, format=LOCATION_FORMAT)
        if estimated_tokens(prompt) < options.context_tokens:
            break
    return _until_resolved(episode, prompt, files[:count], options)


def _until_resolved(
    episode: Episode, prompt: str, files: Sequence[str], options: AgentlessOptions
) -> tuple[Locations, str]:
    """Ask until some location exists; return the locations and the source around them."""
    for attempt in range(_ATTEMPTS):
        text = episode.ask(prompt, temperature=min(attempt, 1), max_tokens=options.max_tokens)
        groups = by_file(fenced_lines(text), _LABELS)
        chosen = {path: lines for path, lines in groups.items() if lines and path in files}
        if not chosen:
            continue
        windows = episode.read(
            "construct_topn_file_context",
            # One string per file, so that a `class:` line scopes the names after it.
            file_to_locs={path: ["\n".join(lines)] for path, lines in chosen.items()},
            context_window=options.context_window,
        )
        if windows.startswith("### "):
            return chosen, windows
    return {}, ""


POLICY = Policy(localize, AgentlessOptions, tools="agentless")
