"""Sound Kotlin that the grammar rejects or misreads, and what it is shown instead."""

from __future__ import annotations

import re
from collections.abc import Iterator

from tree_sitter import Node

from nib_indexer.model.skeleton import Span

_SOFT_KEYWORDS = (
    rb"abstract|annotation|companion|const|constructor(?!\()|external|final|infix|inline|internal"
    rb"|open|operator|override|private|protected|public|sealed|init|enum"
)
_RESPELLED = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        # Names that would be taken for keywords. Facts read them from the text as it is.
        (rb"\b(?=(?:%s)(?:[.,)\[?]|!!|\(| [-+]?= ))[a-z]" % _SOFT_KEYWORDS, rb"_"),
        (rb"(?<=!)i(?=[ns]\w)|\bi(?=n[\d_])", rb"_"),
        (rb"\bg(?=et\((?!\s*\)\s*[={:]))|\bs(?=et\((?!\s*[\w:.<>? ]+\)\s*[={]))", rb"_"),
        # A case of a `when` that would continue the line above it
        (rb"(\n[ \t]*)(?:[ \t]in|!in|!is(?= [\w.]+ ->))(?= .*->)", rb"\1   "),
        (rb"\n([ \t]+)(as\??) (?=[A-Z])", rb" \2\n\1"),
        (rb",(?=\s*-?>)", rb" "),
        (rb"\b0[bB](?=[01])", rb"11"),
        (rb'(?<=[\s(])\$\$(?=")', rb"  "),
        (rb"\.\.<", rb".. "),
    )
]
_HIDDEN = [
    re.compile(pattern)
    for pattern in (
        # `class Cart`, with `private constructor(` on a line of its own
        rb"\bclass \w+(?:<.*>)?\n"
        rb"((?:[ \t]*(?:@[\w.:]+(?:\(.*\))?|private|internal|protected|public|actual|//.*+)\s+)"
        rb"{0,9}[ \t]*constructor)",
        # `: Priced by price {`, whose class body would be taken for a lambda
        rb"(?m)^(?!.*\bva[lr] [^()\n]*$).*?[\w>] (by [\w.]+(?:\(.*\))?) \{$",
        rb"(?m)^[ \t]+(where \w+ : [^{=\n]*)",
        rb"(<[\w*, ]+>)::",
    )
]
_TYPE_ARGUMENT = re.compile(rb"(?<=\w)<[A-Z][\w.]*+(?:<[\w.*]+>)?>(?= \{|\((?!\)))")


def respelled(data: bytes) -> bytes:
    for pattern, replacement in _RESPELLED:
        data = pattern.sub(replacement, data)
    return data


def rejected(data: bytes) -> list[Span]:
    return sorted(found.span(1) for each in _HIDDEN for found in each.finditer(data))


def misleading_annotations(root: Node) -> Iterator[Span]:
    """`@Marked class Cart { }` also parses as an annotated call of the infix function `Cart`."""
    for node in root.children:
        text = node.text if node.type.endswith("_expression") else None
        if text and text.startswith(b"@"):
            pending = [node]
            while pending:
                part = pending.pop()
                if part.type == "annotation":
                    yield part.start_byte, _with_arguments(root, part).end_byte
                elif part.type.endswith("_expression"):
                    pending += part.children


def misleading_type_arguments(root: Node) -> Iterator[Span]:
    """`mock<Cart> { }` and `listOf<Cart>(cart)` also parse as two comparisons."""
    for found in _TYPE_ARGUMENT.finditer(root.text or b""):
        start, end = (root.start_byte + each for each in found.span())
        bracket = root.descendant_for_byte_range(start, start + 1)
        if bracket and bracket.parent and bracket.parent.type == "comparison_expression":
            yield start, end


def _with_arguments(root: Node, annotation: Node) -> Node:
    """Its arguments may have been taken for an expression in brackets."""
    after = root.descendant_for_byte_range(annotation.end_byte, annotation.end_byte + 1)
    return after.parent if after and after.type == "(" and after.parent else annotation
