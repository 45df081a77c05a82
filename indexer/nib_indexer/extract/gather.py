"""Turns query matches into rows of facts. `docs/languages.md` describes the captures.

The capture `@role.detail` goes to the method `take_role`. A large repository has millions of
matches, so each pattern's are handled as one batch.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, pairwise
from typing import NamedTuple

from tree_sitter import Node, Range, Tree

from nib_indexer.extract.draft import Draft
from nib_indexer.extract.grammar import Captures, Grammar, span_if, span_of
from nib_indexer.extract.imports import name_spans, read_imports, without_repeats
from nib_indexer.extract.nesting import Nesting, Placement
from nib_indexer.extract.regions import Layout, add_markup, framed, outside
from nib_indexer.extract.tokens import names_in_format, scan_tokens
from nib_indexer.model.facts import Facts, Import, link_key
from nib_indexer.model.skeleton import CALL, TYPE_ARGUMENTS, BranchKind, Span
from nib_indexer.model.source import SourceFile

_CLOSING_ANGLE = ord(">")


class Batch(NamedTuple):
    """The matches of one pattern that have one capture."""

    capture: str
    matches: list[Captures]
    settings: Mapping[str, str | None]

    @property
    def detail(self) -> str:
        return self.capture.partition(".")[2]

    @property
    def nodes(self) -> list[Node]:
        return [node for each in self.matches for node in each[self.capture]]

    @property
    def spans(self) -> list[Span]:
        return [node.byte_range for each in self.matches for node in each[self.capture]]


class Gatherer:
    """A language subclasses this to take captures of its own."""

    def __init__(self, grammar: Grammar, path: str, data: bytes) -> None:
        self.grammar = grammar
        self.path = path
        self.data = data
        self.draft = Draft()
        self.imports: list[Import] = []
        self.nesting = Nesting(grammar.language, path, data, self.draft)
        self._named: dict[int, Placement] = {}
        self._exports: dict[int, Placement] = {}
        self._scopes: dict[tuple[int, int, str], Placement] = {}
        self._unbound: set[int] = set()
        self._marks: dict[str, list[Span]] = defaultdict(list)
        self._markup_matches: list[tuple[int, Captures]] = []

    @staticmethod
    def prepared(data: bytes) -> bytes:
        """Return a text of the same length that gets round a gap in the grammar."""
        return data

    @staticmethod
    def noise(data: bytes) -> list[Span]:
        """Return the text that would mislead the parser. It is hidden, and read as tokens."""
        return []

    @staticmethod
    def misleading(tree: Tree) -> list[Span]:
        """Return the noise that only a first parse gives away."""
        return []

    def read(self, tree: Tree, unparsed: list[Span], has_errors: bool) -> Facts:
        self.draft.has_errors = has_errors
        for start, end in unparsed:
            scan_tokens(self.data, start, end, self.draft)
        self._take(self.grammar.matches(tree) + self._markup_matches)
        language = self.grammar.language
        if language.test_queries and language.may_hold_tests(self.path, self.data):
            for captures in self.grammar.tests(tree):
                self._add_test(captures)
        return self._finish()

    def add_layout(self, layout: Layout) -> None:
        """Take in what the markup of a file says, before `read` takes in its scripts."""
        data, draft, language = self.data, self.draft, self.grammar.language
        add_markup(layout, data, draft)
        if language.keywords:
            draft.prose_borders += chain.from_iterable(outside(layout.scripts, len(data)))
        if name := language.component_of(self.path):
            self.nesting.add_component(name)
        if layout.expressions:
            tree = self.grammar.parse_regions(*framed(data, layout.expressions))
            self._markup_matches = self.grammar.matches(tree)
        for (start, end), names, _ in layout.scopes:
            self._scopes[start, end, "scope"] = start, -end, end, "scope", {}
            self._named |= {first: (first, -last, first, "local", {}) for first, last in names}

    def text(self, node: Node) -> str:
        return self.data[node.start_byte : node.end_byte].decode(errors="replace")

    # Names

    def take_use(self, batch: Batch) -> None:
        spans = batch.spans
        self.draft.names += spans
        if batch.detail == "type":
            self.draft.type_names += [start for start, _ in spans]

    def take_symbol(self, batch: Batch) -> None:
        """A name after a sigil, such as Ruby's `:name`."""
        self.draft.names += [(start + 1, end) for start, end in batch.spans]

    def take_prose(self, batch: Batch) -> None:
        self.draft.prose_borders += chain.from_iterable(batch.spans)

    def take_format(self, batch: Batch) -> None:
        for span in batch.spans:
            self.draft.names += names_in_format(self.data, *span)

    def take_tokens(self, batch: Batch) -> None:
        for span in batch.spans:
            scan_tokens(self.data, *span, self.draft)

    def take_embedded(self, batch: Batch) -> None:
        self.read_again(node.range for node in batch.nodes)

    def read_again(self, regions: Iterable[Range]) -> None:
        """Parse code that the grammar left as text. What does not parse alone is read as tokens."""
        matches = []
        for region in regions:
            tree = self.grammar.parse_regions(self.data, [region])
            span = region.start_byte, region.end_byte
            if not _is_sound(tree.root_node, span):
                scan_tokens(self.data, *span, self.draft)
            else:
                matches += self.grammar.matches(tree)
        self._take(matches)

    def take_member(self, batch: Batch) -> None:
        self.draft.members += [
            (each["member"][0].start_byte, *span_of(each["receiver"])) for each in batch.matches
        ]

    def add_path(self, start: int, names: list[Span]) -> None:
        """Make each name a member of all before it, where the grammar lists `a.b.c` flat."""
        self.draft.members += [(name[0], start, before[1]) for before, name in pairwise(names)]

    def take_label(self, batch: Batch) -> None:
        self.draft.labels += [
            (each["label"][0].start_byte, *span_if(each, "labelled")) for each in batch.matches
        ]

    # Definitions and bindings

    def take_definition(self, batch: Batch) -> None:
        for captures in batch.matches:
            self.add_definition(batch.capture, captures)

    take_declaration = take_definition

    def add_definition(self, role: str, captures: Captures) -> None:
        name_start, name_end = captures["name"][0].byte_range
        name_start += self.data.startswith(b":", name_start)  # Ruby's `attr_reader :name`
        if "macro" in captures:  # It has named the definition, and is not itself defined.
            self._unbound.add(captures["macro"][0].start_byte)
        if name_start not in self._named and name_start not in self._unbound:
            start, end = captures[role][0].byte_range
            self._named[name_start] = start, -end, name_start, role, captures
            if not self.grammar.language.keywords:
                self.draft.names.append((name_start, name_end))

    def _add_test(self, captures: Captures) -> None:
        """It is placed where its runner's name ends, since a title may be a use of a name."""
        role = "test.group" if "test.group" in captures else "test.case"
        (start, end), offset = captures[role][0].byte_range, captures["runner"][0].end_byte
        self._named.setdefault(offset, (start, -end, offset, role, captures))

    def take_local(self, batch: Batch) -> None:
        for captures in batch.matches:
            self.add_binding(batch.capture, captures)

    take_parameter = take_type_parameter = take_outer = take_export = take_assigned = take_local

    def add_binding(self, role: str, captures: Captures) -> None:
        claimed = self._exports if role == "export" else self._named
        start, end = captures.get("name", captures[role])[0].byte_range
        if start not in claimed and start not in self._unbound:
            claimed[start] = start, -end, start, role, captures

    def take_scope(self, batch: Batch) -> None:
        for captures in batch.matches:
            start, end = span_of(captures[batch.capture])
            placement = start, -end, end, batch.capture, captures
            self._scopes.setdefault((start, end, batch.capture), placement)

    take_closure = take_generic = take_object = take_extension = take_scope

    def take_hoisted(self, batch: Batch) -> None:
        self.nesting.hoisted.update(start for start, _ in batch.spans)

    def take_modifier(self, batch: Batch) -> None:
        detail = batch.detail
        self.nesting.modifiers += [(n.start_byte, detail or self.text(n)) for n in batch.nodes]

    def take_decorator(self, batch: Batch) -> None:
        self.draft.decorators += batch.spans
        for node in batch.nodes:
            self.nesting.add_decorator(node)

    def take_base(self, batch: Batch) -> None:
        self._marks[batch.capture] += [span_of(each[batch.capture]) for each in batch.matches]

    take_returned = take_yielded = take_base

    def take_package(self, batch: Batch) -> None:
        """One with no `@body` lasts to the end of the file. `.nested` continues the one around."""
        namespaces = self.draft.namespaces
        for captures in sorted(batch.matches, key=lambda each: span_of(each[batch.capture])):
            node = captures[batch.capture][0]
            end = captures["body"][0].end_byte if "body" in captures else len(self.data)
            around = [name for _, last, name in namespaces if batch.detail and node.end_byte < last]
            name = ".".join([*around[-1:], self.text(node).replace("\\", ".")])
            if not namespaces or (around and namespaces[0][1] == end):
                self.draft.package = name
            namespaces.append((node.end_byte, end, name))

    def take_module(self, batch: Batch) -> None:
        self.imports += [
            row for each in batch.matches for row in read_imports(each, batch.settings)
        ]

    # Expressions

    def take_expression(self, batch: Batch) -> None:
        add, operator = self.draft.add_expression, batch.detail
        field = batch.settings.get("field")
        for captures in batch.matches:
            add(operator, span_of(captures[batch.capture]), _operands(captures, field))

    def take_call(self, batch: Batch) -> None:
        data, draft, operator = self.data, self.draft, batch.detail or CALL
        for captures in batch.matches:
            start, end = span = span_of(captures[batch.capture])
            callee_start, callee_end = captures["callee"][0].byte_range
            name_end = callee_end
            if data[callee_end - 1] == _CLOSING_ANGLE:
                name_end = _without_type_arguments(captures["callee"][0]).end_byte
            if "receiver" in captures:  # Some grammars have no node for `receiver.callee`.
                receiver = span_of(captures["receiver"])
                draft.members.append((callee_start, *receiver))
                callee_start = receiver[0]
            operands = [(callee_start, callee_end), *_operands(captures)]
            draft.expressions.append((end, start, operator, operands, name_end))
            if TYPE_ARGUMENTS in captures:
                draft.add_expression(TYPE_ARGUMENTS, span, _parts(captures[TYPE_ARGUMENTS][0]))

    def take_branch(self, batch: Batch) -> None:
        kind = BranchKind[batch.detail.upper() or "MAYBE"]
        self.draft.branches += [
            (*span_of(each[batch.capture]), kind, *_test_of(each)) for each in batch.matches
        ]

    def take_after(self, batch: Batch) -> None:
        """An assertion or an early exit makes a branch of the rest of its block."""
        kind = BranchKind[batch.detail.upper()]
        for captures in batch.matches:
            node = captures[batch.capture][0]
            rest = node.end_byte, (node.parent or node).end_byte
            self.draft.branches.append((*rest, kind, *_test_of(captures)))

    def _take(self, matches: list[tuple[int, Captures]]) -> None:
        by_pattern: dict[int, list[Captures]] = defaultdict(list)
        for pattern, captures in matches:
            by_pattern[pattern].append(captures)
        # In the query's order: where several patterns match one name, the earliest wins.
        for pattern, found in sorted(by_pattern.items()):
            settings = self.grammar.query.pattern_settings(pattern)
            for capture in sorted(set().union(*found)):
                if take := getattr(self, f"take_{capture.partition('.')[0]}", None):
                    take(Batch(capture, [each for each in found if capture in each], settings))

    def _finish(self) -> Facts:
        draft, imports = self.draft, without_repeats(self.imports)
        for each in imports:  # `const a = require("a")` has the shape of a variable too.
            self._named.pop(each.alias_offset, None)
        name_tables = draft.name_tables()
        names = Facts(self.path, name_tables)
        file = SourceFile(self.path, self.data, names, self.grammar.language)
        placements = chain(self._named.values(), self._scopes.values(), self._exports.values())
        self.nesting.place(placements, file)
        scope_at = self.nesting.scope_at
        draft.imports = [
            each._replace(scope=scope) if (scope := scope_at(each.offset)) else each
            for each in imports
        ]
        marked = {"base": draft.bases, "returned": draft.returns, "yielded": draft.yields}
        for role, rows in marked.items():
            rows += [
                (*span, self.nesting.scope_around(span)) for span in sorted(set(self._marks[role]))
            ]
        draft.import_spans = name_spans(imports)
        draft.link_keys.update(self._link_keys(file))
        return draft.finish(self.path, name_tables)

    def _link_keys(self, file: SourceFile) -> Iterator[str]:
        for base in self._marks["base"]:
            yield link_key("base", file.last_name(base))
        for each in self.draft.imports:
            yield from (link_key("import", word) for word in each.words)
            if each.name and each.alias:
                yield link_key("alias", each.name)
        for *_, captures in self._exports.values():
            if captures["value"] != captures["export"]:
                exported = file.name_at(captures["value"][0].byte_range)
                yield link_key("alias", file.span(*exported) if exported else "")
        for *_, package in self.draft.namespaces:
            while package:
                yield link_key("package", package)
                package = package.rpartition(".")[0]


def _operands(captures: Captures, field: str | None = None) -> list[Span]:
    """`@target` comes first; then the parts of `@operands`, unless an `@operand` precedes it."""
    spans = [node.byte_range for node in captures["operand"]] if "operand" in captures else []
    if "operands" in captures:
        holder = captures["operands"][0]
        later = [span for span in spans if span[0] >= holder.end_byte]
        spans[len(spans) - len(later) :] = *_parts(holder, field), *later
    return [span_of(captures["target"]), *spans] if "target" in captures else spans


def _parts(node: Node, field: str | None = None) -> list[Span]:
    children = node.children_by_field_name(field) if field else node.named_children
    return [each.byte_range for each in children if each.is_named and not each.is_extra]


def _test_of(captures: Captures) -> tuple[int, ...]:
    return *span_if(captures, "condition"), *span_if(captures, "type")


def _without_type_arguments(node: Node) -> Node:
    """Return the last node of a callee such as `a::f<T>`, less the `<T>`."""
    while children := [child for child in node.named_children if "argument" not in child.type]:
        node = children[-1]
    return node


def _is_sound(root: Node, span: Span) -> bool:
    """Whether a text parses as one node. The `;` that a lone expression lacks does no harm."""
    whole = root.descendant_for_byte_range(*span)
    return not root.has_error or (whole is not None and not whole.has_error)
