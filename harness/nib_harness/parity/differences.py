"""The differences from upstream that the contracts' pages list, each with a narrow test for it."""

from __future__ import annotations

import ast
import json
import os
import re
from collections.abc import Callable, Container, Iterator
from dataclasses import dataclass
from difflib import ndiff
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from nib_harness.parity import reading
from nib_harness.parity.probes import Probe
from nib_harness.parity.reading import Findings, Tree, is_miss
from nib_harness.surfaces import Reply
from nib_providers.compat.python_text import parse_python

if TYPE_CHECKING:
    from nib_indexer.workspace.snapshot import Snapshot

_CRASHES = ("TypeError: cannot unpack", "KeyError: '", "ValueError: k of", "IsADirectoryError")
_NO_KEYWORDS = "IndexError: list index"
_LISTINGS = {
    "search_file_tree": reading.folder_entries,
    "show_project_structure": reading.project_entries,
    "get_all_of_files": reading.listed_files,
}


@dataclass(frozen=True)
class Layout:
    """What the tests need to know about the repository."""

    name: str
    root_files: frozenset[str]
    folders: frozenset[str]
    async_names: frozenset[str]
    """The `async def`s, and what OrcaLoca takes for global variables inside them."""
    unindexed: frozenset[str] = frozenset()
    """The Python files that upstream reads from the disk, and that the index ignores or skips."""

    @staticmethod
    def of(snapshot: Snapshot) -> Layout:
        sources = (path for path in snapshot.files_with_word("async") if path.endswith(".py"))
        modules = filter(None, (parse_python(snapshot.file(path).text) for path in sources))
        names = (name for module in modules for name in _async_names(module))
        root_files = frozenset(path for path in snapshot.paths if "/" not in path)
        unindexed = frozenset(
            path for path in _python_on_disk(snapshot.root) if path not in snapshot
        )
        return Layout(snapshot.root.name, root_files, snapshot.folders, frozenset(names), unindexed)


@dataclass(frozen=True)
class Pair:
    """Two replies to one call that are not the same bytes."""

    probe: Probe
    theirs: Reply
    ours: Reply
    layout: Layout
    differing: Container[object] = ()
    """The tools whose latest call gave a documented difference."""

    def asks(self, *tools: str) -> bool:
        """Whether the call is to one of these tools, and both sides answered."""
        return self.probe.tool in tools and not (self.theirs.is_error or self.ours.is_error)

    @property
    def names_asked(self) -> set[str]:
        """The last name in each argument that is not a path: `m` of `function: C.m`."""
        values = list(self.probe.arguments.values())
        located = (each for value in values if isinstance(value, dict) for each in value.values())
        texts = (str(each) for each in chain(values, *located))
        return {re.split(r"::|[. ]", text)[-1] for text in texts if not text.endswith(".py")}


def _error_wording(pair: Pair) -> bool:
    return pair.theirs.is_error and pair.ours.is_error


def _crash(pair: Pair) -> bool:
    """Only the crashes that the contracts know of: any other may be a broken checkout."""
    said = (pair.theirs.text, f"{pair.probe.raised}: {pair.theirs.text}")
    known = (*_CRASHES, _NO_KEYWORDS) if pair.probe.contract == "locagent" else _CRASHES
    return pair.theirs.is_error and any(each.startswith(known) for each in said)


def _no_exit(pair: Pair) -> bool:
    return pair.probe.tool == "exit" and pair.theirs.text.startswith("NotImplementedError")


def _outside(pair: Pair) -> bool:
    return pair.ours.is_error and "outside the repository" in pair.ours.text


def _root_file(pair: Pair) -> bool:
    arguments, layout = pair.probe.arguments, pair.layout
    if pair.asks("show_project_structure", "get_all_of_files"):
        moved, others = _changed_paths(pair)
        return bool(moved) and not others
    if pair.probe.contract == "locagent" or arguments.get("directory_path", "") not in ("", "."):
        return False
    named = {arguments.get("file_name"), *arguments.get("file_to_locs", ())}
    return is_miss(pair.theirs) and not pair.ours.is_error and bool(named & layout.root_files)


def _async_def(pair: Pair) -> bool:
    names = pair.layout.async_names
    if pair.probe.contract == "locagent" or not names:
        return False
    if names & pair.names_asked:
        return True
    if pair.asks("search_source_code"):
        return "async def" in pair.ours.text
    theirs, ours = (_items(each.text) for each in (pair.theirs, pair.ours))
    changed = [line[2:] for line in ndiff(theirs, ours) if line.startswith(("+ ", "- "))]
    return bool(changed) and all(_item_name(item) in names for item in changed)


def _ignored_paths(pair: Pair) -> bool:
    if not pair.asks(*_LISTINGS):
        return False
    _, changed = _changed_paths(pair)
    layout = pair.layout
    return bool(changed) and all(
        path in layout.unindexed if path.endswith(".py") else path not in layout.folders
        for path in changed
    )


def _ranking(pair: Pair) -> bool:
    """What no ranking chose must be the same, unless a ranked class swallowed it."""
    if pair.asks("explore_tree_structure"):
        candidates = re.compile(r"^(directory|file|class|function): `.*\n", re.MULTILINE)
        return candidates.sub("", pair.theirs.text) == candidates.sub("", pair.ours.text)
    if not pair.asks("search_code_snippets"):
        return False
    theirs, ours = Findings.parse(pair.theirs.text), Findings.parse(pair.ours.text)
    return (
        reading.RANKED in pair.theirs.text + pair.ours.text
        and theirs.rest == ours.rest
        and _covers(theirs, ours)
        and _covers(ours, theirs)
    )


def _edge_order(pair: Pair) -> bool:
    """The order decides where an entity is expanded, but not what it is linked to."""
    if not pair.asks("explore_tree_structure"):
        return False
    theirs, ours = Tree.parse(pair.theirs.text), Tree.parse(pair.ours.text)
    at_a_root = [key for key in theirs.children | ours.children if key[0] == key[1]]
    return (
        theirs.roots == ours.roots
        and all(theirs.children.get(key) == ours.children.get(key) for key in at_a_root)
        and all(
            (entity, not key[2]) in _reached(theirs) | _reached(ours)
            for key in theirs.children.keys() & ours.children.keys()
            for _, entity in theirs.children[key] ^ ours.children[key]
        )
    )


def _history(pair: Pair) -> bool:
    is_lookup = pair.asks("get_frame_from_history", "get_query_from_history")
    return is_lookup and pair.probe.arguments.get("action") in pair.differing


def _quirk(pair: Pair) -> bool:
    return pair.probe.tag == "quirk"


DIFFERENCES: dict[str, Callable[[Pair], bool]] = {
    "error wording": _error_wording,
    "outside the repository": _outside,
    "upstream crashes": _crash,
    "no exit upstream": _no_exit,
    "root file": _root_file,
    "ignored paths": _ignored_paths,
    "ranking": _ranking,
    "edge order": _edge_order,
    "history of a differing call": _history,
    "async def": _async_def,
    "quirk": _quirk,
}
"""By the names that docs/parity.md explains. The first that fits is reported."""


def _changed_paths(pair: Pair) -> tuple[set[str], set[str]]:
    """Return the paths that only one listing has: those that root files explain, and the others.

    Agentless and CoSIL put root files in a folder named after whichever checkout they ran on.
    """
    theirs, ours = map(_LISTINGS[pair.probe.tool], (pair.theirs.text, pair.ours.text))
    changed, moved = theirs ^ ours, set[str]()
    root_files = pair.layout.root_files if pair.probe.contract != "orcaloca" else frozenset()
    for name in root_files & (ours - theirs):
        homes = {path for path in theirs - ours if path.partition("/")[2] == name}
        moved |= {name, *homes, *(path.partition("/")[0] for path in homes)}
    return changed & moved, changed - moved


def _python_on_disk(root: Path) -> Iterator[str]:
    for folder, _, names in os.walk(root):
        files = (Path(folder, name) for name in names if name.endswith(".py"))
        yield from (file.relative_to(root).as_posix() for file in files)


def _covers(one: Findings, other: Findings) -> bool:
    shown = one.shown
    return all(
        (identity in shown and (shown[identity] == text or not text or not shown[identity]))
        or any(identity.startswith((f"{each}.", f"{each}:")) for each in shown)
        for identity, text in other.certain.items()
    )


def _reached(tree: Tree) -> set[tuple[str, bool]]:
    return {
        (entity, is_upstream)
        for (_, _, is_upstream), branches in tree.children.items()
        for _, entity in branches
    }


def _items(text: str) -> list[str]:
    """Split an outline, a list of names or a hook's parallel lists into one item per definition."""
    if text.startswith("[["):
        return [f"{identity.rpartition('::')[2]}\n" for identity in json.loads(text)[0]]
    outline = re.split(r"\n(?:Method|Function|Class|Global_variable): ", text.rstrip("\n"))
    return reading.listed_names(text) or [item.rstrip("\n") for item in outline]


def _item_name(item: str) -> str:
    return item.partition("\n")[0]


def _async_names(node: ast.AST, *, is_global: bool = True, in_async: bool = False) -> Iterator[str]:
    if isinstance(node, ast.AsyncFunctionDef):
        in_async = True
        yield node.name
    elif isinstance(node, ast.ClassDef | ast.FunctionDef):
        is_global = False
    elif isinstance(node, ast.Assign) and is_global and in_async:
        yield from (target.id for target in node.targets if isinstance(target, ast.Name))
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.expr):
            yield from _async_names(child, is_global=is_global, in_async=in_async)
