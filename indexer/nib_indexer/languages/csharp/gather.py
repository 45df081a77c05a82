"""The C# syntax whose parts lie further apart in the tree than a query can say."""

from __future__ import annotations

from collections import defaultdict

from tree_sitter import Node

from nib_indexer.extract.gather import Batch, Gatherer
from nib_indexer.extract.imports import import_row
from nib_indexer.languages.csharp.gather_branches import conditional_noise
from nib_indexer.model.facts import link_key
from nib_indexer.model.skeleton import Span

_QUALIFYING = ("member_access_expression", "member_binding_expression", "qualified_name")


class CSharpGatherer(Gatherer):
    @staticmethod
    def noise(data: bytes) -> list[Span]:
        return sorted(conditional_noise(data))

    def take_twin(self, batch: Batch) -> None:
        """Beside another type of its name, a generic one goes by `Store<T>`."""
        namesakes: dict[tuple[Node | None, str], dict[int, list[str]]] = defaultdict(dict)
        for name in batch.nodes:
            parameters = list(map(self.text, _type_parameters_beside(name)))
            holder = name.parent and name.parent.parent
            namesakes[holder, self.text(name)][name.start_byte] = parameters
        for twins in namesakes.values():
            if len(set(map(len, twins.values()))) > 1:
                generic = {start: f"<{','.join(names)}>" for start, names in twins.items() if names}
                self.nesting.distinctions |= generic

    def take_using(self, batch: Batch) -> None:
        """An alias keeps its target as the module. A global one is passed on to its project."""
        for node in batch.nodes:
            alias = node.child_by_field_name("name")
            target = [each for each in node.named_children if not each.is_extra][-1]
            is_global = node.children[0].type == "global"
            path = "".join(self.text(target).split()).removeprefix("global::")
            name = "" if alias else "*"
            self.imports.append(import_row(path, target, name, None, alias, is_global))
            if is_global:
                self.draft.link_keys.add(link_key("using", "global"))
            if alias:
                aliased = path.partition("<")[0].rpartition(".")[2]
                self.draft.link_keys.add(link_key("alias", aliased))

    def take_generic_name(self, batch: Batch) -> None:
        """In `a.B<C>` the arguments hang from `B`, but apply to `a.B`."""
        for node in batch.nodes:
            name, arguments, parent = node.children[0], node.children[-1], node.parent
            is_last = parent and parent.type in _QUALIFYING and parent.end_byte == node.end_byte
            start = (parent if parent and is_last else node).start_byte
            written = [each.byte_range for each in arguments.named_children]
            unbound = [(name.end_byte, name.end_byte)] * (len(arguments.children) - 1)  # `Map<,>`
            operands = [(start, name.end_byte), *(written or unbound)]
            self.draft.add_expression("apply", (start, node.end_byte), operands)

    def take_binding(self, batch: Batch) -> None:
        """In `a?.b.c` the tree has `.b` at the bottom of the right side, far from its receiver."""
        for node in batch.nodes:
            name, access = node.named_children[-1], node.parent
            name = name.children[0] if name.type == "generic_name" else name
            while access and access.start_byte == node.start_byte:
                access = access.parent
            if receiver := access and access.child_by_field_name("condition"):
                self.draft.members.append((name.start_byte, *receiver.byte_range))
                span = node.start_byte, name.end_byte
                self.draft.add_expression("binding", span, [name.byte_range])

    def take_constraints(self, batch: Batch) -> None:
        """`where T : Base` is the written type of a parameter that stands before it."""
        for clause in batch.nodes:
            for name in _type_parameters_beside(clause):
                if name.text == clause.named_children[0].text:
                    self.add_binding("type_parameter", {"type_parameter": [name], "type": [clause]})

    def take_arms(self, batch: Batch) -> None:
        for node in batch.nodes:
            arms = (each for each in node.named_children if each.type == "switch_expression_arm")
            results = [arm.named_children[-1].byte_range for arm in arms]
            self.draft.add_expression("either", node.byte_range, results)


def _type_parameters_beside(node: Node) -> list[Node]:
    siblings = node.parent.named_children if node.parent else []
    lists = (each for each in siblings if each.type == "type_parameter_list")
    return [parameter.children[-1] for each in lists for parameter in each.named_children]
