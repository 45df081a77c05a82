"""PHP's grouped imports, qualified names and doc comments."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property

from tree_sitter import Node

from nib_indexer.extract.gather import Batch, Gatherer
from nib_indexer.extract.grammar import Captures, stretch
from nib_indexer.extract.imports import import_row
from nib_indexer.languages.php.gather_docs import DocReader, Tag
from nib_indexer.model.facts import link_key
from nib_indexer.model.skeleton import BranchKind, Span

_PATHS = ("qualified_name", "relative_name")
_BINDERS = ("property_element", "pair", "list_literal", "static_variable_declaration")
_CLASS_TAGS = ("extends", "implements", "mixin")
_SEARCHED_NODES = 200


class PhpGatherer(Gatherer):
    @cached_property
    def _documented(self) -> dict[int, Span]:
        """The type that a comment gives the name that starts at a byte."""
        return {}

    # Names

    def take_word(self, batch: Batch) -> None:
        """Leave out the word in a variable, and the parts of a namespace."""
        data = self.data
        self.draft.names += [
            (start, end)
            for start, end in batch.spans
            if data[start - 1 : start] != b"$" and data[end : end + 1] != b"\\"
        ]

    def take_qualified(self, batch: Batch) -> None:
        for node in batch.nodes:
            namespace = node.start_byte, node.children[-1].start_byte
            self.draft.members.append((namespace[1], *namespace))
            self.draft.add_expression("namespace", namespace, [])

    def take_class(self, batch: Batch) -> None:
        names = (each.children[-1] if each.type in _PATHS else each for each in batch.nodes)
        self.draft.type_names += [each.start_byte for each in names if each.type == "name"]

    def take_use_clause(self, batch: Batch) -> None:
        for clause in batch.nodes:
            written, group = clause.named_children[0], clause.parent
            in_group = group and group.type == "namespace_use_group" and group.prev_named_sibling
            path = "\\".join(self.text(each) for each in (in_group, written) if each)
            module, _, name = path.strip("\\").rpartition("\\")
            last = written.children[-1] if written.type in _PATHS else written
            alias = clause.child_by_field_name("alias")
            self.imports.append(import_row(module.replace("\\", "."), written, name, last, alias))

    def take_adaptation(self, batch: Batch) -> None:
        """`A::run insteadof B` and `A::run as start` say which method a name stands for."""
        for clause in batch.nodes:
            original, last = clause.named_children[0], clause.named_children[-1]
            method = original.children[-1] if original.children else original
            is_alias = clause.type == "use_as_clause" and last.type == "name"
            name = last if is_alias else method
            self.draft.add_expression("adapted", name.byte_range, [original.byte_range])
            self.draft.add_expression("callable", original.byte_range, [])
            self.draft.link_keys.add(link_key("adapted", self.text(method)))

    def take_named(self, batch: Batch) -> None:
        """`[$cart, 'total']` can be called, if there is such a method."""
        for captures in batch.matches:
            name, receiver = captures["named"][0].byte_range, captures["receiver"][0].byte_range
            self.draft.names.append(name)
            self.draft.members.append((name[0], *receiver))
            self.draft.add_expression("callable", (receiver[0], name[1]), [])

    def take_arms(self, batch: Batch) -> None:
        for node in batch.nodes:
            arms = (each for each in node.named_children[-1].named_children if not each.is_extra)
            results = [arm.children[-1].byte_range for arm in arms if arm.children]
            self.draft.add_expression("either", node.byte_range, results)

    # Doc comments

    def take_doc(self, batch: Batch) -> None:
        reader = DocReader(self.data, self.draft)
        for comment in batch.nodes:
            subject = comment.next_named_sibling
            while subject and subject.is_extra:
                subject = subject.next_named_sibling
            for tag in reader.tags(*comment.byte_range):
                self._apply(tag, comment, subject or comment)

    def add_definition(self, role: str, captures: Captures) -> None:
        named = captures.get("receiver", captures["name"])[0]
        super().add_definition(role, self._with_doc_type(named, captures))

    def add_binding(self, role: str, captures: Captures) -> None:
        super().add_binding(role, self._with_doc_type(captures[role][0], captures))

    def _with_doc_type(self, name: Node, captures: Captures) -> Captures:
        written = self._documented.get(name.start_byte)
        return captures | {"type": stretch(written)} if written else captures

    def _apply(self, tag: Tag, comment: Node, subject: Node) -> None:
        name = subject.child_by_field_name("name")
        if tag.name == "template" and tag.subject and name:
            self.take_scope(Batch("generic", [{"generic": [comment, subject]}], {}))
            bound = {"type": stretch(tag.type)} if tag.type else {}
            self.add_binding("type_parameter", {"type_parameter": stretch(tag.subject), **bound})
        elif tag.type is None:
            return
        elif tag.name in _CLASS_TAGS and name:
            self.draft.add_expression(tag.name, name.byte_range, [tag.type])
        elif tag.name in ("property", "method") and tag.subject and name:
            self.draft.add_expression(tag.name, name.byte_range, [tag.subject, tag.type])
        elif tag.name == "return" and name:
            self._documented[name.start_byte] = tag.type
        elif tag.name in ("param", "var"):
            self._type_variable(tag.type, tag.subject, comment, subject)

    def _type_variable(self, written: Span, named: Span | None, comment: Node, at: Node) -> None:
        """Type the variable that `at` declares or sets; any other has the type from here on."""
        word = self.data[named[0] : named[1]] if named else b""
        is_named = word.startswith(b"$")
        variable = next((e for e in _variables_in(at) if not is_named or e.text == word), None)
        if variable and _is_bound(variable):
            # A property goes by the word after the `$`.
            for start in (variable.start_byte, variable.start_byte + 1):
                self._documented[start] = written
        elif named and is_named and comment.parent:
            rest = comment.end_byte, comment.parent.end_byte
            self.draft.branches.append((*rest, BranchKind.THEN, *named, *written))


def _variables_in(node: Node) -> Iterator[Node]:
    pending = [node]
    for _ in range(_SEARCHED_NODES):
        if not pending:
            return
        node = pending.pop()
        if node.type == "variable_name":
            yield node
        elif node.type != "attribute_list":
            pending += reversed(node.named_children)


def _is_bound(variable: Node) -> bool:
    holder = variable.parent.type if variable.parent else ""
    if holder in ("assignment_expression", "foreach_statement"):
        is_first = variable.prev_named_sibling is None
        return is_first == (holder == "assignment_expression")
    return holder.endswith("_parameter") or holder in _BINDERS
