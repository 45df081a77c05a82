"""Import statements as flat rows: one for each name that is brought in."""

from __future__ import annotations

from collections.abc import Mapping

from tree_sitter import Node

from nib_indexer.extract.grammar import Captures
from nib_indexer.model.facts import Import
from nib_indexer.model.skeleton import Span


def read_imports(captures: Captures, settings: Mapping[str, str | None]) -> list[Import]:
    """`@specifiers` is a list whose items have a `name` and an `alias`.

    A match for each item would wait for the module that follows, at a quadratic cost.
    """
    if "specifiers" not in captures:
        return [read_import(captures, settings)]
    rows = []
    for item in captures["specifiers"][0].named_children:
        if name := item.children_by_field_name("name"):
            alias = item.children_by_field_name("alias")
            parts = {"imported": name, "alias": alias} if alias else {"imported": name}
            rows.append(read_import(captures | parts, settings))
    return rows


def read_import(captures: Captures, settings: Mapping[str, str | None]) -> Import:
    """Read `@module`, `@imported` and `@alias`. A pattern may `#set!` `imported` and `reexport`."""
    module = captures["module"][0]
    imported = captures["imported"][0] if "imported" in captures else None
    alias = captures["alias"][0] if "alias" in captures else None
    name = _text(imported) if imported else settings.get("imported") or ""
    path = _text(module).strip("\"'`")
    return import_row(path, module, name, imported, alias, "reexport" in settings)


def import_row(
    path: str,
    module: Node,
    name: str,
    imported: Node | None,
    alias: Node | None,
    is_reexport: bool = False,
) -> Import:
    anchor = imported or alias or module
    return Import(
        module="".join(path.split()) if "\n" in path else path,
        name=name,
        alias=_text(alias) if alias else "",
        line=anchor.start_point.row + 1,
        offset=anchor.start_byte,
        alias_offset=(alias or anchor).start_byte,
        module_start=module.start_byte,
        module_end=module.end_byte,
        scope=0,
        is_reexport=is_reexport,
    )


def _text(node: Node) -> str:
    return (node.text or b"").decode(errors="replace")


def name_spans(imports: list[Import]) -> list[Span]:
    """Return sorted spans, none overlapping, in which the names of these imports start."""
    spans = {(at, at + 1) for each in imports for at in (each.offset, each.alias_offset)}
    merged: list[Span] = []
    for start, end in sorted(spans | {(each.module_start, each.module_end) for each in imports}):
        if merged and start < merged[-1][1]:
            start, known_end = merged.pop()
            end = max(end, known_end)
        merged.append((start, end))
    return merged


def without_repeats(imports: list[Import]) -> list[Import]:
    """Sort by place. `require("a")` matches as a bare import too, where it is bound to names."""
    bound = {each.module_start for each in imports if each.name or each.alias}
    kept = {
        (each.offset, each.name): each
        for each in imports
        if each.name or each.alias or each.module_start not in bound
    }
    return [kept[place] for place in sorted(kept)]
