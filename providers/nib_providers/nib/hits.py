"""The hit that stands for a symbol, a line, a file or a step."""

from __future__ import annotations

from typing import TYPE_CHECKING

from nib_indexer import name_of
from nib_providers.core.result import MAX_TEXT_CHARS, Hit

if TYPE_CHECKING:
    from nib_indexer import Node, Reason, Route, Snapshot, SourceFile, Step, Symbol

_MAX_SUBJECT_CHARS = 40


def symbol_hit(file: SourceFile, symbol: Symbol) -> Hit:
    """A definition, with its signature."""
    span = symbol.start_line, symbol.end_line
    return Hit(file.path, *span, symbol.kind, symbol.qualified, file.signature(symbol))


def line_hit(file: SourceFile, offset: int, kind: str) -> Hit:
    """The line around a byte, under the name of the symbol that encloses it."""
    owner, line = file.enclosing(offset), file.line_of(offset)
    start = file.data.rfind(b"\n", 0, offset) + 1
    text = file.line_around(offset)
    if len(text.strip()) > MAX_TEXT_CHARS and offset - start > MAX_TEXT_CHARS // 2:
        shown = file.data[offset - MAX_TEXT_CHARS // 3 : offset + 4 * MAX_TEXT_CHARS]
        text = "…" + shown.partition(b"\n")[0].decode(errors="ignore")
    return Hit(file.path, line, line, kind, owner.qualified if owner else "", text)


def file_hit(snapshot: Snapshot, path: str, text: str = "") -> Hit:
    """A whole file."""
    data = snapshot.data(path)
    line_count = data.count(b"\n") + (not data.endswith(b"\n"))
    return Hit(path, 1, line_count, "file", "", text)


def route_hit(snapshot: Snapshot, route: Route) -> Hit:
    """A route at its handler, with the place of its registration if that is elsewhere."""
    file, (start, end) = snapshot.file(route.path), route.span
    lines = file.line_of(start), file.line_of(max(start, end - 1))
    is_whole_file = route.span == (0, len(file.data))
    line_text = "" if is_whole_file else file.line_around(start)
    text = route.handler.qualified if route.handler else line_text
    hit = Hit(route.path, *lines, "route", route.name, text)
    if route.registered_in == route.path:
        return hit
    line = snapshot.file(route.registered_in).line_of(route.registered_at[0])
    return hit._replace(remarks=(f"from {route.registered_in}:{line}",))


def node_hit(snapshot: Snapshot, node: Node) -> Hit:
    if isinstance(node, str):
        return file_hit(snapshot, node)
    return symbol_hit(snapshot.file(node.path), node)


def step_hit(snapshot: Snapshot, step: Step) -> Hit:
    """Where a step leads, with how it got there and any doubt about it."""
    if step.route:
        hit = route_hit(snapshot, step.route)
    elif step.callee:
        hit = Hit(step.path, step.line, step.line, step.kind, step.callee)
    elif step.kind:
        hit = line_hit(snapshot.file(step.path), step.offset, step.kind)
    else:
        hit = node_hit(snapshot, step.node)
    if step.via:
        depth = f"depth {step.depth}, " if step.depth > 1 else ""
        hit = hit._replace(remarks=(f"{depth}via {name_of(step.via)}",))
    elif step.remark:
        hit = hit._replace(remarks=(step.remark,))
    return doubted(hit, step.reason)


def doubted(hit: Hit, reason: Reason | None) -> Hit:
    """Make a hit a guess, if there is a reason to."""
    if reason is None:
        return hit
    subject = " ".join(reason.subject.split())
    if len(subject) > _MAX_SUBJECT_CHARS:
        subject = f"…{subject[1 - _MAX_SUBJECT_CHARS :]}"
    return hit._replace(guess=True, remarks=(*hit.remarks, str(reason._replace(subject=subject))))
