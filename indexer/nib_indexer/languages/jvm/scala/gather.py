"""Scala's imports, parameter lists and calls, with the lambdas that `_` and `case` make."""

from __future__ import annotations

from collections.abc import Iterator

from tree_sitter import Node

from nib_indexer.extract.gather import Batch, Gatherer
from nib_indexer.extract.grammar import Captures, stretch
from nib_indexer.extract.imports import import_row
from nib_indexer.model.facts import link_key
from nib_indexer.model.skeleton import CALL, Span

_RENAMINGS = ("arrow_renamed_identifier", "as_renamed_identifier")
_LED_BY_RECEIVER = ("field_expression", "call_expression", "generic_function", "infix_expression")


class ScalaGatherer(Gatherer):
    def take_import(self, batch: Batch) -> None:
        for node in batch.nodes:
            path: list[Node] = []
            for part in node.children[1:]:
                if part.is_named and not part.is_extra:
                    path.append(part)
                if path and (part.type == "," or part == node.children[-1]):
                    *module, last = path
                    is_list = last.type == "namespace_selectors"
                    for selector in _code(last) if is_list else [last]:
                        self._add_import(module, selector)
                    path = []

    def take_package_object(self, batch: Batch) -> None:
        """It makes a package, which may have no other file."""
        for node in batch.nodes:
            outer = [
                name for start, end, name in self.draft.namespaces if start < node.start_byte < end
            ]
            self.draft.link_keys.add(link_key("package", ".".join([*outer[-1:], self.text(node)])))

    def take_signature(self, batch: Batch) -> None:
        """The lists of a function count as one, in which all but the first may be left out."""
        for node in batch.nodes:
            before = node.prev_named_sibling
            is_implied = any(each.type in ("implicit", "using") for each in node.children)
            is_first = not (is_implied or (before and before.type == node.type))
            is_case = node.parent is not None and (
                node.parent.type == "full_enum_case"
                or any(each.type == "case" for each in node.parent.children)
            )
            for parameter in _code(node):
                self._add_parameter(parameter, is_first, is_case and is_first)

    def take_extension_block(self, batch: Batch) -> None:
        for node in batch.nodes:
            lists = (each for each in node.named_children if each.type == "parameters")
            written = [t for each in lists for p in _code(each) for t in _field(p, "type")][:1]
            for member in node.children_by_field_name("body"):
                self.nesting.modifiers.append((member.start_byte, "extension"))
                for name in _field(member, "name"):
                    self.draft.add_expression("extends", name.byte_range, _spans(written))

    def take_invocation(self, batch: Batch) -> None:
        for node in batch.nodes:
            if node.type == "infix_expression":
                receiver, operator, *_, given = _code(node)
                self.draft.members.append((operator.start_byte, *receiver.byte_range))
                operands = [
                    (node.start_byte, operator.end_byte),
                    *self._arguments(given, is_infix=True),
                ]
                self._add_call(node, operands, operator.end_byte)
                continue
            callee, operands = node, list[Span]()
            while callee.type == "call_expression":
                operands[:0] = self._arguments(callee.children[-1], is_infix=False)
                callee = callee.children[0]
            named = callee.children[0] if callee.type == "generic_function" else callee
            is_curried = callee != node.children[0]
            if is_curried:  # It may as well apply the result of the first call.
                self.draft.add_expression("curried", node.byte_range, _spans(node.children[:1]))
            self._add_call(
                node, [callee.byte_range, *operands], 0 if is_curried else named.end_byte
            )

    def take_instance(self, batch: Batch) -> None:
        for node in batch.nodes:
            parts = _code(node)
            written = [each for each in parts if each.type not in ("arguments", "template_body")]
            if parts[-1].type == "template_body":
                captures = {"object": parts[-1:], **({"owner": written[:1]} if written else {})}
                self.take_scope(Batch("object", [captures], {}))
                self.draft.add_expression(
                    "anonymous", node.byte_range, _spans([parts[-1], *written])
                )
            for made in written[:1]:
                given = [
                    s
                    for each in _field(node, "arguments")
                    for s in self._arguments(each, is_infix=False)
                ]
                named = made.children[0] if made.type == "generic_type" else made
                self._add_call(node, [made.byte_range, *given], named.end_byte)

    def _add_import(self, module: list[Node], selector: Node) -> None:
        named, alias = selector, None
        if selector.type in _RENAMINGS:
            named, alias = selector.children[0], selector.children[-1]
        name = "*" if selector.type == "namespace_wildcard" else self.text(named)
        row = import_row(
            ".".join(map(self.text, module)), (module or [named])[0], name, named, alias
        )
        self.imports.append(row._replace(module_end=(module or [named])[-1].end_byte))

    def _add_parameter(self, node: Node, is_required: bool, is_property: bool) -> None:
        if not (name := _field(node, "name")):
            return
        written = _field(node, "type")
        is_rest = any(each.type == "repeated_parameter_type" for each in written)
        is_optional = not is_required or is_rest or bool(_field(node, "default_value"))
        if is_property or any(each.type in ("val", "var") for each in node.children):
            captures: Captures = {"definition.field": [node], "name": name, "promoted": name}
            captures |= {"optional": name} if is_optional else {}
            self.add_definition("definition.field", captures | _typed(written))
        elif is_rest:
            self.add_binding("parameter.rest", {"parameter.rest": name} | _typed(_code(written[0])))
        else:
            role = "parameter.optional" if is_optional else "parameter"
            self.add_binding(role, {role: name} | _typed(written))

    def _add_call(self, node: Node, operands: list[Span], name_end: int) -> None:
        self.draft.expressions.append((node.end_byte, node.start_byte, CALL, operands, name_end))

    def _arguments(self, node: Node, is_infix: bool) -> Iterator[Span]:
        is_bracketed = node.type in ("arguments", "parenthesized_expression", "tuple_expression")
        for given in _code(node) if is_bracketed else [node]:
            inner = _code(given) if given.type == "block" else []
            sole = inner[0] if len(inner) == 1 else given
            if sole.type == "lambda_expression":
                yield sole.byte_range
            elif sole.type == "case_block":
                yield self._add_cases(sole)
            elif _has_placeholder(sole) and (is_bracketed or inner or not is_infix):
                # The lambda needs a span that is not its body's, so it takes in the byte before.
                yield self._add_lambda((sole.start_byte - 1, sole.end_byte), [sole])
            else:
                yield given.byte_range

    def _add_cases(self, block: Node) -> Span:
        clauses = [each for each in block.named_children if each.type == "case_clause"]
        for clause in clauses:
            self.draft.add_expression(
                "matched", clause.byte_range, _spans(_field(clause, "pattern"))
            )
        return self._add_lambda(block.byte_range, [_code(each)[-1] for each in clauses])

    def _add_lambda(self, span: Span, results: list[Node]) -> Span:
        self.take_scope(Batch("closure", [{"closure": stretch(span), "body": stretch(span)}], {}))
        self.take_returned(Batch("returned", [{"returned": [each]} for each in results], {}))
        return span


def _has_placeholder(node: Node) -> bool:
    """Only one that leads an expression counts: `_.size` or `_.size > 1`."""
    while node.type in _LED_BY_RECEIVER or node.type == "prefix_expression":
        if (node := _code(node)[0]).type == "wildcard":
            return True
    return False


def _code(node: Node) -> list[Node]:
    return [each for each in node.named_children if not each.is_extra]


def _field(node: Node, name: str) -> list[Node]:
    return node.children_by_field_name(name)[:1]


def _spans(nodes: list[Node]) -> list[Span]:
    return [each.byte_range for each in nodes]


def _typed(written: list[Node]) -> Captures:
    return {"type": written} if written else {}
