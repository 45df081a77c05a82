"""Rust's `use` lists, which nest deeper than a query can follow, and the bodies of macros."""

from __future__ import annotations

from collections.abc import Iterator

from tree_sitter import Node, Range

from nib_indexer.extract.gather import Batch, Gatherer
from nib_indexer.extract.imports import import_row
from nib_indexer.model.facts import Import


class RustGatherer(Gatherer):
    def take_use_tree(self, batch: Batch) -> None:
        self.imports += [each for node in batch.nodes for each in self._flattened(node, ())]

    def take_items(self, batch: Batch) -> None:
        """What `name! { ... }` holds is often plain items, which belong to the scope around it."""
        self.read_again(
            Range(first.end_point, last.start_point, first.end_byte, last.start_byte)
            for first, last in ((node.children[0], node.children[-1]) for node in batch.nodes)
        )

    def _flattened(self, node: Node, prefix: tuple[str, ...]) -> Iterator[Import]:
        alias, path = node.child_by_field_name("alias"), node.child_by_field_name("path")
        if node.type == "use_list":
            for child in node.named_children:
                yield from self._flattened(child, prefix)
        elif node.type == "scoped_use_list":
            inner = (*prefix, self.text(path)) if path else prefix
            yield from self._flattened(node.named_children[-1], inner)
        elif node.type == "use_wildcard":
            module = "::".join((*prefix, *map(self.text, node.named_children)))
            yield import_row(module, node, "*", node.children[-1], None)
        elif not node.is_extra:
            whole = path if alias and path else node
            last = whole.child_by_field_name("name") or whole
            segments = [s.strip() for s in "::".join((*prefix, self.text(whole))).split("::")]
            if segments[-1] == "self" and len(segments) > 1:
                segments.pop()
            yield import_row("::".join(segments[:-1]), whole, segments[-1], last, alias)
