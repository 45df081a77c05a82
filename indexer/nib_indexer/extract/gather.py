"""Turns query matches into rows of facts. `docs/languages.md` describes the captures.

A large repository has millions of matches, so each pattern's are handled as one batch.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator

from tree_sitter import Node

from nib_indexer.extract.declarators import path_step, unwrap_declarator, without_type_arguments
from nib_indexer.extract.grammar import Captures, Grammar
from nib_indexer.extract.imports import name_spans, read_import, read_use_tree, without_repeats
from nib_indexer.extract.nesting import BINDINGS, SCOPES, Entry, Nesting
from nib_indexer.extract.tokens import names_in_format, scan_tokens
from nib_indexer.model.facts import Draft, Import, Operator, link_key
from nib_indexer.model.type_text import last_name

Batch = list[Captures]

_CALL = Operator.CALL.value
_CLOSING_ANGLE = ord(">")
_OPERATORS = {"same": Operator.SAME, "item": Operator.ITEM, "cast": Operator.CAST}


class Gatherer:
    def __init__(self, grammar: Grammar, path: str, data: bytes) -> None:
        self._query = grammar.query
        self._lists_names = not grammar.language.keywords
        self._data = data
        self._draft = Draft()
        self._nesting = Nesting(grammar.language, path, data, self._draft)
        self._named: dict[int, Entry] = {}
        self._unbound: set[int] = set()
        self._unnamed: list[Entry] = []
        self._exports: dict[int, Entry] = {}
        self._imports: list[Import] = []
        self._prose_borders: list[int] = []
        self._bases: list[Node] = []
        self._returns: list[Node] = []

    def read(self, matches: list[tuple[int, Captures]], unparsed: list[tuple[int, int]]) -> Draft:
        for start, end in unparsed:
            scan_tokens(self._data, start, end, self._draft)
        batches: dict[int, Batch] = defaultdict(list)
        for pattern, captures in matches:
            batches[pattern].append(captures)
        # In the query's order: where several patterns match one name, the earliest wins.
        for pattern in sorted(batches):
            self._take(pattern, batches[pattern])
        return self._finish()

    def _take(self, pattern: int, batch: Batch) -> None:
        draft = self._draft
        for role in batch[0]:
            if role == "use":
                draft.names += [captures["use"][0].byte_range for captures in batch]
            elif role == "prose":
                self._prose_borders += [at for each in batch for at in each["prose"][0].byte_range]
            elif role == "member":
                draft.members += [
                    (each["member"][0].start_byte, *each["receiver"][0].byte_range)
                    for each in batch
                ]
            elif role == "call":
                self._take_calls(batch)
            elif role.startswith(("definition.", "declaration.")):
                self._take_definitions(role, batch)
            elif role in BINDINGS:
                self._take_bindings(role, batch)
            elif role in SCOPES:
                spans = ((*captures[role][0].byte_range, captures) for captures in batch)
                self._unnamed += [(start, -end, end, role, each) for start, end, each in spans]
            elif role in _OPERATORS:
                for each in batch:
                    (start, end), operand = each[role][0].byte_range, each["operand"][0].byte_range
                    draft.expressions.append((end, start, _OPERATORS[role], *operand))
            elif role == "module":
                settings = self._query.pattern_settings(pattern)
                self._imports += [read_import(captures, settings) for captures in batch]
            else:
                self._take_nodes(role, (each[role][0] for each in batch if role in each))

    def _take_calls(self, batch: Batch) -> None:
        data, draft = self._data, self._draft
        for captures in batch:
            start, end = captures["call"][0].byte_range
            callee_start, callee_end = captures["callee"][0].byte_range
            if data[callee_end - 1] == _CLOSING_ANGLE:
                callee_end = without_type_arguments(captures["callee"][0]).end_byte
            if "receiver" in captures:  # Some grammars have no node for `receiver.callee`.
                receiver_start, receiver_end = captures["receiver"][0].byte_range
                draft.members.append((callee_start, receiver_start, receiver_end))
                callee_start = receiver_start
            draft.expressions.append((end, start, _CALL, callee_start, callee_end))

    def _take_definitions(self, written_role: str, batch: Batch) -> None:
        for captures in _with_names(batch):
            role = written_role
            if "function" in captures and role.endswith("variable"):
                role = "declaration.function"
                captures[role] = captures[written_role]
            name_start, name_end = captures["name"][0].byte_range
            name_start += self._data.startswith(b":", name_start)  # Ruby's `attr_reader :name`
            if "macro" in captures:  # It has named the definition, and is not itself defined.
                self._unbound.add(captures["macro"][0].start_byte)
            if name_start not in self._named and name_start not in self._unbound:
                start, end = captures[role][0].byte_range
                self._named[name_start] = start, -end, name_start, role, captures
                if self._lists_names:
                    self._draft.names.append((name_start, name_end))

    def _take_bindings(self, role: str, batch: Batch) -> None:
        claimed = self._exports if role == "export" else self._named
        for captures in _with_names(batch):
            start, end = captures.get("name", captures[role])[0].byte_range
            if start not in claimed and start not in self._unbound:
                claimed[start] = start, -end, start, role, captures

    def _take_nodes(self, role: str, nodes: Iterator[Node]) -> None:
        draft = self._draft
        if role == "label":
            draft.members += [(node.start_byte, 0, 0) for node in nodes]
        elif role == "assigned":
            self._unbound.update(node.start_byte for node in nodes)
        elif role == "hoisted":
            self._nesting.hoisted.update(node.start_byte for node in nodes)
        elif role == "symbol":  # Ruby's `:name`
            draft.names += [(node.start_byte + 1, node.end_byte) for node in nodes]
        elif role == "format":
            for node in nodes:
                draft.names += names_in_format(self._data, *node.byte_range)
        elif role == "returned":
            self._returns += nodes
        elif role == "use.type":
            spans = [node.byte_range for node in nodes]
            draft.names += spans
            draft.type_names += [(start,) for start, _ in spans]
        elif role == "base":
            self._bases += nodes
        elif role == "decorator":
            for node in nodes:
                self._nesting.add_decorator(node)
        elif role == "package":
            draft.package = self._text(next(nodes)).replace("\\", ".")
        elif role == "tokens":
            for node in nodes:
                scan_tokens(self._data, *node.byte_range, draft)
        elif role == "path":
            draft.members += filter(None, map(path_step, nodes))
        elif role == "use_tree":
            self._imports += [each for node in nodes for each in read_use_tree(node)]

    def _finish(self) -> Draft:
        draft, imports = self._draft, without_repeats(self._imports)
        for each in imports:  # `const a = require("a")` has the shape of a variable too.
            self._named.pop(each.alias_offset, None)
        self._nesting.place([*self._named.values(), *self._unnamed, *self._exports.values()])
        scope_at = self._nesting.scope_at
        draft.imports = [
            each._replace(scope=scope) if (scope := scope_at(each.offset)) else each
            for each in imports
        ]
        for rows, nodes in ((draft.bases, self._bases), (draft.returns, self._returns)):
            rows += sorted({(*node.byte_range, scope_at(node.start_byte)) for node in nodes})
        # Of rows for one place the last stands, so a member replaces a mere label.
        # A name of no length is one that the parser made up to recover from an error.
        draft.names = list({row[0]: row for row in sorted(draft.names) if row[0] < row[1]}.values())
        draft.members = list({row[0]: row for row in sorted(draft.members)}.values())
        draft.import_spans = name_spans(imports)
        draft.prose_borders = list(zip(sorted(self._prose_borders)))
        draft.type_names.sort()
        draft.expressions.sort()
        draft.link_keys.update(self._link_keys())
        return draft

    def _link_keys(self) -> Iterator[str]:
        for base in set(map(self._text, self._bases)):
            yield link_key("base", last_name(base))
        for each in self._draft.imports:
            yield from (link_key("import", word) for word in each.words)
            if each.name and each.alias:
                yield link_key("alias", each.name)
        for *_, captures in self._exports.values():
            if captures["value"] != captures["export"]:
                exported = self._text(captures["value"][0])[:200].rpartition(".")[2]
                yield link_key("alias", exported if exported.isidentifier() else "")
        package = self._draft.package
        while package:
            yield link_key("package", package)
            package = package.rpartition(".")[0]

    def _text(self, node: Node) -> str:
        return self._data[node.start_byte : node.end_byte].decode(errors="replace")


def _with_names(batch: Batch) -> Iterable[Captures]:
    return filter(None, map(unwrap_declarator, batch)) if "declarator" in batch[0] else batch
