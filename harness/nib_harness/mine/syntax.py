"""What a change does to the code, as opposed to its layout and its comments."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from nib_harness.cases.gold import FileChange, parse
from nib_indexer import language_of, load_grammar

if TYPE_CHECKING:
    from tree_sitter import Node

# A formatter adds and drops these. Where they mean something, the shape of the tree says so.
_PUNCTUATION = (",", ";", "(", ")")
_TRANSPARENT = ("parenthesized_expression", "line_continuation")


def keeps_the_code(change: FileChange, *, with_comments: bool) -> bool:
    """Whether both sides have one syntax tree. Without a parser, lines and words are compared."""
    before, after = (_tree(change.path, side) for side in (change.before, change.after))
    if before is None or after is None:
        return _words(change.before) == _words(change.after)
    return list(_shape(before, with_comments)) == list(_shape(after, with_comments))


def declared_names(path: str, content: bytes) -> set[str]:
    """The definitions and parameters of a file: what a caller has to spell."""
    lists = (node for node in _nodes(_tree(path, content)) if node.type.endswith("parameters"))
    parameters = {name for node in lists for name in _identifiers(node)}
    return parameters | {symbol.name for symbol in parse(path, content).symbols}


def used_names(path: str, content: bytes) -> set[str]:
    return _identifiers(_tree(path, content))


def _tree(path: str, content: bytes) -> Node | None:
    language = language_of(path)
    return load_grammar(language).parser.parse(content).root_node if language else None


def _shape(root: Node, with_comments: bool) -> Iterator[str | bytes]:
    pending: list[Node | None] = [root]  # None closes a node. Trees are too deep to recurse.
    while pending:
        node = pending.pop()
        if node is None:
            yield "end"
        elif _is_comment(node):
            yield from (node.text or b"").split() if with_comments else ()
        elif node.type in _TRANSPARENT:
            pending += reversed(node.children)
        elif node.children and "string" not in node.type:
            yield node.type
            pending += [None, *reversed(node.children)]
        elif node.type not in _PUNCTUATION:
            yield node.type
            yield (node.text or b"").replace(b"'", b'"').replace(b"\r\n", b"\n")


def _is_comment(node: Node) -> bool:
    """A string that stands alone in a Python block is a docstring."""
    inner = node.children[0] if node.type == "expression_statement" and node.children else node
    stands_alone = node.parent is not None and node.parent.type in ("block", "module")
    return "comment" in node.type or (inner.type == "string" and stands_alone)


def _words(content: bytes) -> list[tuple[int, list[bytes]]]:
    """Indentation counts, since some languages mean something by it."""
    lines = filter(bytes.strip, content.splitlines())
    return [(len(line) - len(line.lstrip()), line.split()) for line in lines]


def _nodes(root: Node | None) -> Iterator[Node]:
    pending = [root] if root else []
    while pending:
        yield (node := pending.pop())
        pending += node.named_children


def _identifiers(root: Node | None) -> set[str]:
    leaves = (node for node in _nodes(root) if not node.children)
    named = (node for node in leaves if node.type.endswith(("identifier", "name", "constant")))
    return {(node.text or b"").decode(errors="replace") for node in named}
