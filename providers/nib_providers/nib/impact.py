"""`impact`: what changed since a git revision, who uses it, and which tests reach it."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Annotated, TypeVar

from pydantic import Field

from nib_indexer import CALLABLE_KINDS, family_of, language_of
from nib_providers.core.call import Call
from nib_providers.nib import caveats
from nib_providers.nib.arguments import DEFAULT_LIMIT, Limit, Offset, PathArgument
from nib_providers.nib.changes import Change, Changes, changes_since
from nib_providers.nib.links import CONSTRUCTORS, Links, Step
from nib_providers.nib.path_filter import read_filter
from nib_providers.nib.relations import TEST_DEPTH
from nib_providers.nib.reply import Hit, Reply, quoted, some
from nib_providers.nib.subject import node_hit, path_of
from nib_providers.nib.walk import Walk, once_each

if TYPE_CHECKING:
    from nib_indexer import Snapshot, Symbol
    from nib_providers.nib.subject import Node

T = TypeVar("T")

_NAMES_IN_A_NOTE = 20


def impact(
    call: Call,
    base: Annotated[
        str, Field(min_length=1, max_length=500, description="A git revision")
    ] = "HEAD",
    path: PathArgument = None,
    limit: Limit = DEFAULT_LIMIT,
    offset: Offset = 0,
) -> str:
    """After editing, or to review a branch: the symbols changed since a git revision (uncommitted
    and new files too), the code that uses them, and the tests to run.
    """
    snapshot, reply = call.snapshot, Reply(call.max_chars)
    changes = changes_since(snapshot, base.strip(), read_filter(snapshot, path).covers)
    _note_what_has_no_address(reply, changes)
    if not (changes.present or changes.removed or changes.deleted_files):
        reply.note(f"no changes since {quoted(base)} in the indexed files.")
        return str(reply)
    _note_top_level_changes(reply, changes)
    users, tests = _affected(reply, Links(snapshot), changes)
    paths = [path_of(each.node) for each in changes.present]
    caveats.note_flaws(reply, snapshot, paths)
    caveats.note_skipped_code(reply, snapshot, paths + changes.deleted_files)

    def section(title: str, items: Sequence[T], render: Callable[[T], Hit], later: int) -> None:
        """List one page, leaving their share of the room to the sections that come later."""
        reply.note(f"{title}: {len(items) or 'none found'}.")
        with reply.holding_back(reply.room * later // (later + 1)):
            reply.page(items, render, limit, offset)

    section(
        f"changed or added since {quoted(base)}", changes.present, lambda at: _hit(snapshot, at), 2
    )
    section("uses of what changed", users, lambda step: step.hit(snapshot), 1)
    section("tests that reach it", tests, lambda step: step.hit(snapshot), 0)
    return str(reply)


def _affected(reply: Reply, links: Links, changes: Changes) -> tuple[list[Step], list[Step]]:
    """The uses outside of tests, and the tests."""
    changed = [change.node for change in changes.present if _is_code(change.node)]
    holders = (each for node in changed for each in _with_holders(links.snapshot, node))
    stand_ins = (each for symbol in changes.removed for each in _stand_ins(links.snapshot, symbol))
    nodes = list(dict.fromkeys([*holders, *stand_ins]))
    walk = Walk(links)
    by_line = {(at.node, at.line): at for at in _uses_of_removed(links, changes.removed)}
    orphans = list(by_line.values())
    known = walk.reach(nodes, links.users, depth=1)
    uses = list(({(at.node, at.line): at for at in known} | by_line).values())
    users = [step for step in uses if not links.is_test(step.node)]
    edited_tests = [Step(node, True, remark="edited") for node in changed if _is_case(links, node)]
    tests = [
        *edited_tests,
        *walk.tests(nodes, TEST_DEPTH),
        *(step for step in uses if links.is_test(step.node)),
        *(step._replace(certain=False) for step in walk.tests([at.node for at in orphans], 2)),
    ]
    walk.note_limits(reply)
    return users, once_each(tests)


def _with_holders(snapshot: Snapshot, node: Node) -> Iterator[Node]:
    """A change to an inner function is a change to what the function around it does."""
    yield node
    holder = None if isinstance(node, str) else snapshot.facts(node.path).parent_of(node)
    if holder and holder.kind in CALLABLE_KINDS:
        yield from _with_holders(snapshot, holder)


def _stand_ins(snapshot: Snapshot, removed: Symbol) -> list[Symbol]:
    """A removed overload's calls now lead to another, and a constructor's to its type."""
    if removed.path not in snapshot or removed.kind not in CALLABLE_KINDS:
        return []
    owner, _, name = removed.qualified.rpartition(".")
    is_constructor = name in (*CONSTRUCTORS, owner.rpartition(".")[2])
    wanted = owner if is_constructor else removed.qualified
    return [each for each in snapshot.facts(removed.path).symbols if each.qualified == wanted]


def _is_code(node: Node) -> bool:
    return not isinstance(node, str) and node.kind != "heading"


def _is_case(links: Links, node: Node) -> bool:
    is_function = not isinstance(node, str) and node.kind in ("function", "method")
    return is_function and links.is_test(node)


def _uses_of_removed(links: Links, removed: list[Symbol]) -> Iterator[Step]:
    """The uses of a removed name that no longer lead to anything known."""
    snapshot = links.snapshot
    for name, paths in _where_to_look(snapshot, removed).items():
        for path in sorted(paths):
            if snapshot.out_of_time:
                return
            snapshot.checkpoint()
            file = snapshot.file(path)
            for use in file.uses_of(name):
                found = links.graph.definition(file, use)
                if not (found.certain and found.targets):
                    yield links.use_site(path, use, False)._replace(remark=f"{name} was removed")


def _where_to_look(snapshot: Snapshot, removed: list[Symbol]) -> dict[str, set[str]]:
    places: dict[str, set[str]] = {}
    for symbol in filter(_is_code, removed):
        family = family_of(symbol.path)
        paths = {
            path for path in snapshot.files_with_word(symbol.name) if family_of(path) == family
        }
        *owners, _ = symbol.qualified.split(".")
        if owners and snapshot.files_defining(symbol.name):
            # Other types have a member of this name, and most of its uses will be theirs.
            paths.intersection_update(snapshot.files_with_word(owners[-1]))
        places.setdefault(symbol.name, set()).update(paths)
    return places


def _hit(snapshot: Snapshot, change: Change) -> Hit:
    hit = node_hit(snapshot, change.node)
    return hit._replace(text=f"({change.how}) {hit.text}")


def _note_top_level_changes(reply: Reply, changes: Changes) -> None:
    nodes = (change.node for change in changes.present)
    if files := [node for node in nodes if isinstance(node, str) and language_of(node)]:
        reply.footnote(
            f"imports or top-level code changed in {some(files, 3)}; "
            "related with relation=importers lists what rests on that."
        )


def _note_what_has_no_address(reply: Reply, changes: Changes) -> None:
    if changes.deleted_files:
        reply.footnote(f"deleted files: {some(changes.deleted_files, _NAMES_IN_A_NOTE)}.")
    if removed := [f"{each.qualified} (from {each.path})" for each in changes.removed]:
        reply.footnote(f"removed symbols: {some(removed, _NAMES_IN_A_NOTE)}.")
    if changes.not_compared:
        reply.footnote(f"partial answer: could not compare {some(changes.not_compared)}.")
