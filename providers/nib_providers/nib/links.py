"""One step along each relation."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, NamedTuple

from nib_indexer import Graph, is_test_path
from nib_providers.nib.reply import Hit, line_hit
from nib_providers.nib.subject import is_type, members_of, name_of, node_hit, path_of

if TYPE_CHECKING:
    from nib_indexer import Link, Snapshot, Symbol, Use
    from nib_providers.nib.subject import Node

CONSTRUCTORS = ("__init__", "__new__", "constructor", "initialize", "__construct")
_ACCESSOR = re.compile(rb"property\b|\.setter\b|\b[gs]et\s+$")
_SET_UP_NAME = re.compile(r"(async)?set_?up", re.IGNORECASE)
_SET_UP_MARK = re.compile(rb"fixture\b|@Before")
_TEST_MARK = re.compile(rb"#\[[\w:]*test\b|#\[cfg\(test\)\]|@Test\b|\bTEST(_[FP])?\(")


class Step(NamedTuple):
    """An edge, by where it leads. With a kind, the use there is what a reply shows."""

    node: Node
    certain: bool
    offset: int = 0
    kind: str = ""
    line: int = 0
    remark: str = ""

    def hit(self, snapshot: Snapshot) -> Hit:
        if self.kind:
            file = snapshot.file(path_of(self.node))
            hit = line_hit(file, self.offset, self.kind, guess=not self.certain)
        else:
            hit = node_hit(snapshot, self.node, guess=not self.certain)
        return hit._replace(text=f"({self.remark}) {hit.text.strip()}") if self.remark else hit


Follow = Callable[["Node"], Iterable[Step]]


class Links:
    """Made for one call, so that all of its steps share what the graph has worked out."""

    def __init__(self, snapshot: Snapshot, subject: Iterable[Node] = ()) -> None:
        """`subject` is what was asked about: it need not be told which of these a use means."""
        self.snapshot = snapshot
        self._subject = {node for node in subject if not isinstance(node, str)}
        self.graph = Graph.of(snapshot)
        self._references: dict[Node, list[Step]] = {}

    def references(self, node: Node) -> list[Step]:
        """The uses of a symbol, or the imports of a file."""
        if isinstance(node, str):
            return self.importers(node)
        if node not in self._references:
            found = self.graph.references(node, self._subject)
            self._references[node] = [self.use_site(*each) for each in found]
        return self._references[node]

    def callers(self, node: Node) -> list[Step]:
        if isinstance(node, str):
            return []
        uses = self.references(node)
        calls = [step for step in uses if step.kind == "call"]
        if node.kind == "method" and self._is_marked(node, _ACCESSOR):
            # Reading a property calls it; naming it in its own setter's decorator does not.
            reads = (step for step in uses if step.kind == "use")
            calls += (step for step in reads if name_of(step.node) != node.qualified)
        return calls + self._constructions(node)

    def users(self, node: Node) -> list[Step]:
        """The code that may run differently if `node` changes."""
        if isinstance(node, str):
            return []
        uses = [step for step in self.references(node) if step.kind != "import"]
        return uses + self._constructions(node)

    def callees(self, node: Node) -> list[Step]:
        """To call a type is to run its constructor, not all of its methods."""
        if not isinstance(node, str) and is_type(node):
            members = members_of(self.snapshot, node)
            return [Step(each, True) for each in members if each.name in (*CONSTRUCTORS, node.name)]
        return _linked(self.graph.callees, node)

    def bases(self, node: Node) -> list[Step]:
        return _linked(self.graph.bases, node)

    def subclasses(self, node: Node) -> list[Step]:
        return _linked(self.graph.subclasses, node)

    def overrides(self, node: Node) -> list[Step]:
        """The members that replace this one, near or far, then those that it replaces."""
        replaced = _linked(self.graph.overridden, node)
        marked = [step._replace(remark="in a base") for step in replaced]
        return _linked(self.graph.overrides, node) + marked

    def imports(self, node: Node) -> list[Step]:
        found = self.graph.imports(path_of(node))
        return [Step(path, certain=True) for _, paths in found for path in paths]

    def importers(self, node: Node) -> list[Step]:
        """One step for each statement, however many names it imports."""
        steps: dict[tuple[str, int], Step] = {}
        for path, each in self.graph.importers(path_of(node)):
            step = Step(path, True, each.offset, "import", each.line)
            steps.setdefault((path, each.module_start), step)
        return list(steps.values())

    def is_test(self, node: Node) -> bool:
        """Whether this is test code, in a file of tests or marked as such among the source."""
        if is_test_path(path_of(node)):
            return True
        if isinstance(node, str):
            return False
        parent = self._parent(node)
        return self._is_marked(node, _TEST_MARK) or (parent is not None and self.is_test(parent))

    def is_set_up(self, node: Node) -> bool:
        """Whether a test runner calls this before tests that never name it."""
        if isinstance(node, str):
            return False
        return bool(_SET_UP_NAME.match(node.name)) or self._is_marked(node, _SET_UP_MARK)

    def use_site(self, path: str, use: Use, certain: bool) -> Step:
        owner = self.snapshot.file(path).enclosing(use.offset)
        return Step(owner or path, certain, use.offset, use.kind, use.line)

    def _constructions(self, symbol: Symbol) -> list[Step]:
        """A call of a class is a call of its constructor."""
        owner = self._parent(symbol)
        if owner is None or symbol.name not in (*CONSTRUCTORS, owner.name):
            return []
        return self.callers(owner) if is_type(owner) else []

    def _parent(self, symbol: Symbol) -> Symbol | None:
        return self.snapshot.facts(symbol.path).parent_of(symbol)

    def _is_marked(self, symbol: Symbol, mark: re.Pattern[bytes]) -> bool:
        """Look at the decorators, attributes and keywords before a symbol's name."""
        data = self.snapshot.file(symbol.path).data
        return mark.search(data, symbol.start, symbol.name_start) is not None


def _linked(links_of: Callable[[Symbol], list[Link]], node: Node) -> list[Step]:
    found = [] if isinstance(node, str) else links_of(node)
    return [Step(link.symbol, link.certain) for link in found]
