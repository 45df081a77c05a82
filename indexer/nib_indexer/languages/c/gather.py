"""C's declarators and C++'s qualified names, which nest deeper than a query can follow."""

from __future__ import annotations

from tree_sitter import Node

from nib_indexer.extract.gather import Batch, Gatherer
from nib_indexer.extract.grammar import Captures, Grammar
from nib_indexer.extract.imports import import_row
from nib_indexer.languages.c.gather_noise import preprocessor_noise, with_plain_defaults

_NAMES = frozenset(
    {"identifier", "field_identifier", "type_identifier", "destructor_name", "operator_name"}
)
_POINTERS = ("pointer_declarator", "array_declarator")


class CGatherer(Gatherer):
    def __init__(self, grammar: Grammar, path: str, data: bytes) -> None:
        super().__init__(grammar, path, data)
        self._arguments: set[int] = set()

    prepared = staticmethod(with_plain_defaults)
    noise = staticmethod(preprocessor_noise)

    def take_argument(self, batch: Batch) -> None:
        """The `mutex` of `Lock lock(mutex);` parses as the type of a parameter."""
        self._arguments.update(start for start, _ in batch.spans)

    def take_use(self, batch: Batch) -> None:
        super().take_use(batch)
        if batch.detail == "type" and self._arguments:
            self.draft.type_names = [e for e in self.draft.type_names if e not in self._arguments]

    def add_definition(self, role: str, captures: Captures) -> None:
        found = self._unwrapped(captures)
        if "name" not in found:
            return
        if "function" in found and role.endswith("variable"):
            # In a function, `Lock lock(mutex);` is a variable that parses as a function.
            found["or_local"] = found["declaration.function"] = found[role]
            role = "declaration.function"
        super().add_definition(role, found)

    def add_binding(self, role: str, captures: Captures) -> None:
        found = self._unwrapped(captures)
        if "declarator" in captures and "name" not in found:
            if not role.startswith("parameter"):
                return
            found["unnamed"] = found[role]
        super().add_binding(role, found)

    def take_path(self, batch: Batch) -> None:
        """Of the node `b::c` in `a::b::c`, `c` is a member of `a::b`."""
        for node in batch.nodes:
            scope, name = node.child_by_field_name("scope"), node.child_by_field_name("name")
            if scope and name:
                self.draft.members.append(
                    (name.start_byte, _whole_path(node).start_byte, scope.end_byte)
                )

    def take_template(self, batch: Batch) -> None:
        """The grammar puts the arguments of `a::b<T>` on `b` alone."""
        for node in batch.nodes:
            name, arguments = node.named_children[0], node.named_children[-1]
            start = _whole_path(node).start_byte
            operands = [(start, name.end_byte), *(e.byte_range for e in arguments.named_children)]
            self.draft.add_expression("apply", (start, node.end_byte), operands)

    def take_using(self, batch: Batch) -> None:
        for node in batch.nodes:
            last = node
            while inner := last.child_by_field_name("name"):
                last = inner
            module = self.text(node).rpartition("::")[0]
            self.imports.append(import_row(module, node, self.text(last), last, None))

    def _unwrapped(self, captures: Captures) -> Captures:
        """Replace `@declarator` by the name inside it, with its owner, value and whole type.

        The result has the key `function` if what is declared is a function and no pointer to one.
        """
        if "declarator" not in captures:
            return captures
        found, owners = dict(captures), list[Node]()
        node: Node | None = found.pop("declarator")[0]
        while node and node.type not in _NAMES:
            if node.type == "function_declarator":
                found["function"] = [node]
            elif node.type.removeprefix("abstract_") in _POINTERS:
                is_to_function = found.pop("function", None)
                if "type" in found and not is_to_function:
                    found["type"] = self._pointer_to(found["type"], node)
            elif node.type == "init_declarator" and (value := node.child_by_field_name("value")):
                found["value"] = [value]
            elif node.type == "qualified_identifier":
                owners += node.children_by_field_name("scope")
            elif node.type == "structured_binding_declarator":
                return found
            inner = node.child_by_field_name("declarator") or node.child_by_field_name("name")
            is_named = node.named_children and not node.type.startswith("abstract_")
            node = inner or (node.named_children[-1] if is_named else None)
        return found | ({"name": [node]} if node else {}) | ({"owner": owners} if owners else {})

    def _pointer_to(self, written: list[Node], declarator: Node) -> list[Node]:
        """The type of `T *p` has no node, so it is taken to span from `T` to the star."""
        if self.text(written[0]) == "auto":
            return written
        last = declarator.children[0 if "pointer" in declarator.type else -1]
        start = written[0].start_byte
        self.draft.add_expression(
            "pointer", (start, last.end_byte), [(start, written[-1].end_byte)]
        )
        return [written[0], last]


def _whole_path(node: Node) -> Node:
    while (parent := node.parent) and parent.type == "qualified_identifier":
        if not parent.child_by_field_name("scope"):
            break
        node = parent
    return node
