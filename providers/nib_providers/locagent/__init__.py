"""LocAgent's contract: keyword search, entity source, and walks of a dependency graph."""

from __future__ import annotations

import fnmatch
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Annotated

from pydantic import Field

from nib_indexer import NibError
from nib_providers.core.call import Call
from nib_providers.core.provider import Provider
from nib_providers.core.tool import Tool, ToolSet
from nib_providers.locagent import keywords
from nib_providers.locagent.edges import EDGE_TYPES, Edges
from nib_providers.locagent.entities import CONSTRUCTOR, ENTITY_TYPES, Entities
from nib_providers.locagent.results import Findings, exact_match, heading, render
from nib_providers.locagent.scope import ROOT, GraphFiles, is_test
from nib_providers.locagent.search import BY_IDENTITY, Search
from nib_providers.locagent.tree import DIRECTIONS, Tree

__all__ = ["LocAgentProvider"]

DEFAULT_PATTERN = "**/*.py"
DEEPEST = 20
"""What a depth of -1 stands for."""

# The schema only lists the choices: upstream words its own refusals, and lets any entity type pass.
EntityType = Annotated[str, Field(json_schema_extra={"enum": [*ENTITY_TYPES]})]
EdgeType = Annotated[str, Field(json_schema_extra={"enum": [*EDGE_TYPES]})]
Direction = Annotated[str, Field(json_schema_extra={"enum": [*DIRECTIONS]})]
Identities = Annotated[
    list[str],
    Field(description="Identities, such as 'src/cart.py' or 'src/cart.py:Cart.total'"),
]


def search_code_snippets(
    call: Call,
    search_terms: Annotated[
        list[str] | None, Field(description="Identities, names, keywords or pieces of code")
    ] = None,
    line_nums: Annotated[
        list[int] | None,
        Field(description="Lines to show, if file_path_or_pattern is exactly one file's path"),
    ] = None,
    file_path_or_pattern: Annotated[
        str | None, Field(description="A glob, or part of a path, that narrows the search")
    ] = DEFAULT_PATTERN,
) -> str:
    """Find code by identity ('src/cart.py:Cart.total'), by name, by keyword or by line number.

    Long classes and files come as skeletons, and many matches as a list. Tests are left out.
    """
    entities = Entities(call.snapshot)
    pattern, terms = file_path_or_pattern or "", search_terms or []
    notices = ""
    if not (files := _matching(entities.scope, pattern)):
        _confine(call, [pattern])
        notices = f"No files found for file pattern '{pattern}'. Will search all files.\n...\n"
    for term in filter(is_test, terms):
        notices += (
            f"No results for test files: `{term}`. Please do not search for any test files.\n\n"
        )
    search, answer = Search(entities, set(files or entities.scope.visible)), Findings(entities)
    _search_terms(search, answer, [term for term in terms if not is_test(term)])
    if line_nums and (file := entities.visible(pattern)) and file.type == "file":
        label = f"{pattern}:line {', '.join(map(str, line_nums))}"
        answer.add(label, search.lines(file, line_nums, label))
    return (notices + answer.text()).strip()


def get_entity_contents(call: Call, entity_names: Identities) -> str:
    """Show the whole source of files, classes or functions, with line numbers.

    A constructor has no identity: ask for its class.
    """
    entities = Entities(call.snapshot)
    _confine(
        call, [name for name in entity_names if not entities.get(_trimmed(name))], entity_names
    )
    sections = []
    for name in filter(None, map(_trimmed, entity_names)):
        call.snapshot.checkpoint()
        if entity := entities.visible(name):
            body = render(entities, exact_match(entity))
        else:
            body = (
                "Invalid name. \nHint: Valid entity name should be formatted as "
                '"file_path:QualifiedName" or just "file_path".'
            )
            if (path := name.partition(":")[0]) in call.snapshot.skipped:
                body += f"\nNote: {call.snapshot.why_absent(path)}"
        sections.append(heading(f"entity `{name}`") + body)
    return "\n\n".join(sections).strip()


def explore_tree_structure(
    call: Call,
    start_entities: Identities,
    direction: Annotated[
        Direction,
        Field(description="downstream: what they contain or use; upstream: what uses them"),
    ] = "downstream",
    traversal_depth: Annotated[
        int, Field(ge=-1, description=f"How many edges to follow; -1 means {DEEPEST}")
    ] = 2,
    entity_type_filter: Annotated[
        list[EntityType] | None, Field(description="Visit only these types of entity")
    ] = None,
    dependency_type_filter: Annotated[
        list[EdgeType] | None, Field(description="Follow only these types of edge")
    ] = None,
) -> str:
    """Show as a tree what entities contain, import, call and inherit, or the reverse.

    The root folder is '/'. Calls and bases are matched by name, so a common name has false edges.
    """
    _check_choices(direction, dependency_type_filter or [])
    entities = Entities(call.snapshot)
    names = [_start_name(name) for name in start_entities]
    _confine(call, [raw for raw in start_entities if not entities.get(_start_name(raw))], names)
    wanted = EDGE_TYPES if dependency_type_filter is None else dependency_type_filter
    edges = Edges(entities, wanted)
    depth = DEEPEST if traversal_depth == -1 else traversal_depth
    trees = (
        chain(Tree(edges, depth, entity_type_filter).lines(root, direction), [""])
        for root in filter(None, map(entities.visible, names))
    )
    hints = "".join(_why_no_tree(entities, name) for name in names if not entities.visible(name))
    shown = "\n".join(_while_there_is_room(call, chain.from_iterable(trees), len(hints)))
    return f"{shown}\n{hints}".strip()


def _search_terms(search: Search, answer: Findings, terms: list[str]) -> None:
    """Search for each term, then for all the unsettled ones together."""

    def is_settled(raw: str) -> bool:
        search.entities.snapshot.checkpoint()
        if not (term := _trimmed(raw)):
            return not raw.strip()
        results, settled = search.term(term)
        answer.add(term, results)
        return settled

    joint = " ".join([term for term in terms if not is_settled(term)])
    if joint not in terms:
        is_settled(joint)


def _matching(scope: GraphFiles, pattern: str) -> list[str]:
    if pattern == DEFAULT_PATTERN and not scope.is_python_only:
        return scope.visible
    if any(mark in pattern for mark in "*?["):
        return fnmatch.filter(scope.visible, pattern)
    return [path for path in scope.visible if pattern in path]


def _check_choices(direction: str, edge_types: list[str]) -> None:
    if direction not in DIRECTIONS:
        raise NibError(
            "Invalid value for `direction`: Expected one of 'downstream', 'upstream', and 'both'. "
            f"Received: '{direction[:200]}'."
        )
    if unknown := [each[:200] for each in edge_types if each not in EDGE_TYPES]:
        raise NibError(
            f"Invalid edge types {unknown[:5]} in edge_type_filter. "
            f"Expected edge type in {list(EDGE_TYPES)}"
        )


def _why_no_tree(entities: Entities, name: str) -> str:
    if entities.get(name):
        return (
            f"No results for the test entity: `{name}`. "
            "Please do not include any test entities.\n\n"
        )
    invalid = f"The entity name `{name}` is invalid."
    if not (near := keywords.best_identities(entities, name, 5)):
        return f"{invalid} There are no possible candidate entities in record.\n"
    listed = "".join(f"{each.type}: `{each.id}`\n" for each in near)
    return (
        f"{invalid} Based on your input, here are some candidate entities you might be "
        f"referring to:\n{listed}Source: {BY_IDENTITY}\n\n"
    )


def _while_there_is_room(call: Call, lines: Iterable[str], taken: int) -> Iterator[str]:
    """Stop a walk that outgrows the reply or its time: the rest could take minutes to find."""
    advice = "Lower traversal_depth, add filters, or start from a branch"
    too_long = f"Note: cut, as the tree is longer than a reply. {advice}, or raise --max-chars."
    for line in lines:
        taken += len(line) + 1
        if call.max_chars and line and taken > call.max_chars - len(too_long) - 1:
            yield too_long
            return
        yield line
        if call.snapshot.out_of_time:
            yield f"Note: cut, as the walk ran out of time. {advice}."
            return


def _confine(call: Call, unknown: list[str], asked: list[str] | None = None) -> None:
    """Refuse a call that names only paths outside the repository. Others miss, as upstream."""
    refusals = []
    for name in unknown:
        try:
            call.snapshot.relative(name.partition(":")[0])
        except NibError as refusal:
            refusals.append(refusal)
    if refusals and len(refusals) == len(asked or unknown):
        raise refusals[0]


def _start_name(name: str) -> str:
    return name if name == ROOT else name.strip("/").removesuffix(f".{CONSTRUCTOR}")


def _trimmed(name: str) -> str:
    return name.strip().strip(".")


TOOL_SET = ToolSet(
    name="locagent",
    summary="LocAgent's keyword search, entity source and dependency trees",
    tools=(
        Tool(search_code_snippets, when_cut="Pass fewer terms, or line_nums with one file"),
        Tool(
            get_entity_contents,
            when_cut="Ask for single members, or pass line_nums to search_code_snippets",
        ),
        Tool(explore_tree_structure, when_cut="Pass fewer start entities"),
    ),
)


class LocAgentProvider(Provider):
    default_tools = "locagent"
