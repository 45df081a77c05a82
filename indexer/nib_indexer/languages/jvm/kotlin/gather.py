"""Kotlin's declarations and expressions, whose parts the grammar does not name."""

from __future__ import annotations

from tree_sitter import Node, Tree

from nib_indexer.extract.gather import Batch, Gatherer
from nib_indexer.extract.grammar import Captures, stretch
from nib_indexer.extract.imports import import_row
from nib_indexer.languages.jvm.kotlin import gather_gaps
from nib_indexer.model.facts import Facts, link_key
from nib_indexer.model.skeleton import CALL, TYPE_ARGUMENTS, BranchKind, Span

_TYPES = ("user_type", "nullable_type", "function_type", "parenthesized_type", "not_nullable_type")
_ACCESSORS = ("getter", "setter")
_BLOCKS = ("control_structure_body", "statements", "catch_block")


class KotlinGatherer(Gatherer):
    prepared = staticmethod(gather_gaps.respelled)
    noise = staticmethod(gather_gaps.rejected)

    @staticmethod
    def misleading(tree: Tree) -> list[Span]:
        finders = gather_gaps.misleading_annotations, gather_gaps.misleading_type_arguments
        return sorted(span for find in finders for span in find(tree.root_node))

    def read(self, tree: Tree, unparsed: list[Span], has_errors: bool) -> Facts:
        """What was hidden from the parser keeps its role."""
        self._hidden_arguments = {}
        for start, end in unparsed:
            if self.data.startswith(b"@", start):
                self.take_decorator(Batch("decorator", [{"decorator": stretch((start, end))}], {}))
            elif self.data.startswith(b"<", start):
                self._hidden_arguments[start] = start + 1, end - 1
        return super().read(tree, unparsed, has_errors)

    def take_import(self, batch: Batch) -> None:
        for node in batch.nodes:
            for path in _all(node, "identifier"):
                self._add_import(node, path)

    def take_facade(self, batch: Batch) -> None:
        """The name under which Java finds what a file declares at its top level."""
        self.draft.link_keys.update(link_key("facade", self.text(each)) for each in batch.nodes)

    # Definitions

    def take_function(self, batch: Batch) -> None:
        for node in batch.nodes:
            if not (name := _all(node, "simple_identifier")):
                continue
            body = _all(node, "function_body")
            role = "definition.function" if body else "declaration.function"
            self.add_definition(
                role, _present({role: [node]}, name=name, body=body, type=_type(node))
            )
            if receiver := _receiver(node):
                self.nesting.modifiers.append((node.start_byte, "extension"))
                parameter = dict.fromkeys(("parameter.receiver", "unnamed", "type"), receiver)
                self.add_binding("parameter.receiver", parameter)

    def take_property(self, batch: Batch) -> None:
        for node in batch.nodes:
            accessors = _accessors(node)
            bodies = (body for each in accessors[:1] for body in _all(each, "function_body"))
            got = [each for body in bodies for each in _assigned(body)]
            value = _assigned(node) or _all(node, "property_delegate") or got
            for pattern in _all(node, "multi_variable_declaration") if value else ():
                self._add("assign", node, pattern, *value)
            for variable in _all(node, "variable_declaration"):
                name, role = variable.children[:1], "definition.variable"
                captures = _present({role: [node]}, name=name, type=_type(variable), value=value)
                self.add_definition(role, captures)
                if receiver := _receiver(node):
                    self.nesting.modifiers.append((node.start_byte, "extension"))
                    self._add("extends", *name, *receiver)
                    for each in accessors:
                        self._add("receives", each, *receiver)

    def take_class_parameter(self, batch: Batch) -> None:
        for node in batch.nodes:
            if not (name := _all(node, "simple_identifier")[:1]):
                continue
            default, is_rest = _assigned(node), _is_vararg(*_all(node, "modifiers"))
            if not _all(node, "binding_pattern_kind"):
                self._add_parameter(name, _type(node), default, is_rest)
                continue
            role, optional = "definition.field", name if is_rest else default
            parts = {role: [node], "name": name, "promoted": name}
            written = [] if is_rest else _type(node)
            self.add_definition(role, _present(parts, type=written, optional=optional))

    def take_signature(self, batch: Batch) -> None:
        """Modifiers and defaults stand beside a parameter, not in it."""
        for parameter in (each for node in batch.nodes for each in _all(node, "parameter")):
            before, after = parameter.prev_named_sibling, parameter.next_sibling
            is_rest = bool(before and before.type == "parameter_modifiers" and _is_vararg(before))
            default = after.next_named_sibling if after and after.type == "=" else None
            name = parameter.children[:1]
            self._add_parameter(name, _type(parameter), [default] if default else [], is_rest)

    def take_companion(self, batch: Batch) -> None:
        """Its members count as static ones of the class, which is how they are mostly named."""
        for node in batch.nodes:
            members = (each for body in _all(node, "class_body") for each in body.named_children)
            self.nesting.modifiers += [(each.start_byte, "static") for each in members]
            owner = node.parent and node.parent.parent
            for name in _all(owner, "type_identifier") if owner else ():
                self._add("companion", name, *_bases(node))
                self._add("companion_name", name, *_all(node, "type_identifier"))

    def take_object_literal(self, batch: Batch) -> None:
        for node in batch.nodes:
            bases = _bases(node)
            for body in _all(node, "class_body"):
                self.take_scope(
                    Batch("object", [_present({"object": [body]}, owner=bases[:1])], {})
                )
                self._add("anonymous", node, body, *bases)
                self._add("anonymous", body, body, *bases)

    # Expressions

    def take_suffix(self, batch: Batch) -> None:
        """The target of an assignment lists its suffixes flat, so spans are made here."""
        for node in batch.nodes:
            if not (node.parent and (before := _code_before(node))):
                continue
            receiver = node.parent.start_byte, before.end_byte
            whole = receiver[0], node.end_byte
            if node.type == "indexing_suffix":
                self.draft.add_expression("item", whole, [receiver, node.byte_range])
            elif node.children[-1].type == "class":
                self.draft.add_expression("class", whole, [receiver])
            for name in _all(node, "simple_identifier") if node.type != "indexing_suffix" else ():
                self.draft.members.append((name.start_byte, *receiver))
                if node.children[0].type == "::":
                    self._add("referenced", name)

    def take_invocation(self, batch: Batch) -> None:
        """A lambda after the brackets may parse as a second call, of the result of the first."""
        merged = set()
        for node in sorted(batch.nodes, key=lambda each: -each.end_byte):
            if node in merged:
                continue
            callee, suffixes = node.children[0], _all(node, "call_suffix")
            has_only_lambda = [e.type for s in suffixes for e in _code(s)] == ["annotated_lambda"]
            if has_only_lambda and callee.type == "call_expression":
                merged.add(callee)
                callee, suffixes = callee.children[0], _all(callee, "call_suffix") + suffixes
            self._add_call(node, callee, [part for each in suffixes for part in _code(each)])

    def take_check(self, batch: Batch) -> None:
        for node in batch.nodes:
            subject, *_, tested = _code(node)
            sign = next(each for each in node.children if not each.is_named)
            test = node.byte_range
            if sign.type == "!is":  # As if `!(a is B)`
                test = node.start_byte, sign.end_byte
                self.draft.add_expression("not", node.byte_range, [test])
            operator = "is" if sign.type.endswith("is") else "comparison"
            self.draft.add_expression(operator, test, [subject.byte_range, tested.byte_range])

    def take_branches(self, batch: Batch) -> None:
        for node in batch.nodes:
            entries = _all(node, "when_entry")
            blocks = (block for each in entries or [node] for block in _all(each, *_BLOCKS))
            self._add("either", node, *map(_last_statement, blocks))
            for entry in entries:
                self._add_smart_cast(entry, _all(node, "when_subject"))

    def take_last_returned(self, batch: Batch) -> None:
        self.take_returned(
            Batch("returned", [{"returned": [_last_statement(each)]} for each in batch.nodes], {})
        )

    # Types

    def take_user_type(self, batch: Batch) -> None:
        for node in batch.nodes:
            names = [each.byte_range for each in _all(node, "type_identifier")]
            self.draft.type_names += [start for start, _ in names]
            self.add_path(node.start_byte, names)
            if names and node.children[-1].type == "type_arguments":
                generic = node.start_byte, names[-1][1]
                self.draft.add_expression(
                    "apply", node.byte_range, [generic, *_spans(node.children[-1])]
                )

    def take_function_type(self, batch: Batch) -> None:
        for node in batch.nodes:
            lists = _all(node, "function_type_parameters")
            written = (each for parameters in lists for each in _code(parameters))
            taken = [
                (_type(each) or [each])[0] if each.type == "parameter" else each for each in written
            ]
            receiver = _receiver(node)
            operator = "extension_function" if receiver else "function"
            self._add(operator, node, *receiver, *taken, _code(node)[-1])

    def _add(self, operator: str, node: Node, *operands: Node) -> None:
        self.draft.add_expression(operator, node.byte_range, [e.byte_range for e in operands])

    def _add_import(self, node: Node, path: Node) -> None:
        *package, last = parts = _code(path)
        star = _all(node, "wildcard_import")
        module = ".".join(map(self.text, parts if star else package))
        aliases = [each.children[-1] for each in _all(node, "import_alias")]
        name, at = ("*", star[0]) if star else (self.text(last), last)
        self.imports.append(import_row(module, path, name, at, next(iter(aliases), None)))

    def _add_parameter(
        self, name: list[Node], written: list[Node], default: list[Node], is_rest: bool
    ) -> None:
        role = "parameter.rest" if is_rest else "parameter.optional" if default else "parameter"
        self.add_binding(role, _present({role: name}, type=written, value=default))

    def _add_call(self, node: Node, callee: Node, parts: list[Node]) -> None:
        operands = [callee.byte_range]
        if hidden := self._hidden_arguments.get(callee.end_byte):
            self.draft.add_expression(TYPE_ARGUMENTS, node.byte_range, [hidden])
        for part in parts:
            if part.type == "type_arguments":
                self.draft.add_expression(TYPE_ARGUMENTS, node.byte_range, _spans(part))
            elif part.type == "value_arguments":
                operands += _spans(part)
            else:
                trailing = _code(part)[-1]
                self._add("trailing", trailing)
                operands.append(trailing.byte_range)
        self.draft.expressions.append(
            (node.end_byte, node.start_byte, CALL, operands, callee.end_byte)
        )

    def _add_smart_cast(self, entry: Node, subject: list[Node]) -> None:
        conditions = [_code(each)[0] for each in _all(entry, "when_condition")]
        if len(conditions) != 1:
            return
        condition, then = conditions[0], (conditions[0].end_byte, entry.end_byte, BranchKind.THEN)
        if not subject:
            self.draft.branches.append((*then, *condition.byte_range, 0, 0))
        elif condition.type == "type_test" and condition.children[0].type == "is":
            tested = _code(subject[0])[0]
            tested = tested.children[0] if tested.type == "variable_declaration" else tested
            self.draft.branches.append(
                (*then, *tested.byte_range, *_code(condition)[-1].byte_range)
            )


def _code(node: Node) -> list[Node]:
    """Comments are no extras everywhere in this grammar."""
    return [each for each in node.named_children if not each.type.endswith("_comment")] or [node]


def _code_before(node: Node) -> Node | None:
    before = node.prev_sibling
    while before and before.type.endswith("_comment"):
        before = before.prev_sibling
    return before


def _all(node: Node, *kinds: str) -> list[Node]:
    return [each for each in node.named_children if each.type in kinds]


def _spans(node: Node) -> list[Span]:
    return [each.byte_range for each in _code(node) if each != node]


def _present(captures: Captures, **optional: list[Node]) -> Captures:
    return captures | {name: nodes for name, nodes in optional.items() if nodes}


def _type(node: Node) -> list[Node]:
    return _all(node, *_TYPES)[:1]


def _receiver(node: Node) -> list[Node]:
    return [each for holder in _all(node, "receiver_type") for each in _type(holder)]


def _assigned(node: Node) -> list[Node]:
    """Return what follows the `=` of a declaration."""
    sign = next((each for each in node.children if each.type == "="), None)
    return [each for each in _code(node) if each.start_byte > sign.start_byte][:1] if sign else []


def _accessors(declaration: Node) -> list[Node]:
    """Those on lines of their own parse as the siblings of their property."""
    found, following = _all(declaration, *_ACCESSORS), declaration.next_named_sibling
    while following and following.type in _ACCESSORS:
        found.append(following)
        following = following.next_named_sibling
    return found


def _bases(node: Node) -> list[Node]:
    specifiers = (_code(each)[0] for each in _all(node, "delegation_specifier"))
    return [each if each.type in _TYPES else _code(each)[0] for each in specifiers]


def _is_vararg(*modifiers: Node) -> bool:
    return any(each.text == b"vararg" for holder in modifiers for each in holder.children)


def _last_statement(block: Node) -> Node:
    while block.type in _BLOCKS and (last := _code(block)[-1]) != block:
        block = last
    return block
