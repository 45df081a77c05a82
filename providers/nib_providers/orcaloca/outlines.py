"""The texts that OrcaLoca shows in place of long source: skeletons and the file tree."""

from __future__ import annotations

import ast
import inspect
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from nib_providers.compat.python_text import parse_python
from nib_providers.orcaloca.nodes import FUNCTIONS, Node, Nodes

if TYPE_CHECKING:
    from nib_indexer import Symbol

_STRING = rb"""[rRuU]?(?:"{3}(?:\\.|[^\\])*?"{3}|'{3}(?:\\.|[^\\])*?'{3}
    |"(?:\\.|[^\\"\n])*"|'(?:\\.|[^\\'\n])*')"""
_GAP = rb"(?:\s|\\\n|\#[^\n]*)*+"
_LEADING_STRING = re.compile(
    rb"""%(gap)s ( \( (?:%(gap)s(?>%(string)s))++ %(gap)s \) | (?:(?>%(string)s)(?:[ \t]|\\\n)*)++ )
    [ \t]* (?:[\n;\#]|\Z)"""
    % {b"gap": _GAP, b"string": _STRING},
    re.VERBOSE | re.DOTALL,
)


def file_skeleton(nodes: Nodes, file: Node, *, sign_variables: bool) -> str:
    data = nodes.snapshot.file(file.path).data
    parts = []
    for child in nodes.children(file):
        parts.append(f"\n{child.type.capitalize()}: {child.name}\n")
        if sign_variables or child.type != "global_variable":
            parts.append(f"Signature: {_signature(data, child)}\n")
        if docstring := _docstring(data, child):
            parts.append(f"Docstring: {docstring}\n")
    return "".join(parts)


def class_skeleton(nodes: Nodes, owner: Node) -> str:
    data = nodes.snapshot.file(owner.path).data
    methods = (
        f"\nMethod: {method.name}\n"
        f"Method Signature: {_signature(data, method)}\n"
        f"Docstring: {_docstring(data, method)}\n"
        for method in nodes.children(owner)
    )
    heading = f"Class Signature: {owner.name}\nDocstring: {_docstring(data, owner)}\n"
    return heading + "".join(methods)


def tree_lines(nodes: Nodes, folder: str, depth: int | None, indent: str = "") -> Iterator[str]:
    """Yield `depth` + 1 levels below a folder: its files on one line, then each sub-folder."""
    if depth is not None and depth < 0:
        return
    files, folders = nodes.contents(folder)
    if files:
        yield f"{indent}{'├' if folders else '└'}── {' | '.join(files)}"
    for child in folders:
        branch, below = ("└── ", "    ") if child == folders[-1] else ("├── ", "│   ")
        yield f"{indent}{branch}{child}"
        yield from tree_lines(nodes, child, None if depth is None else depth - 1, indent + below)


def _signature(data: bytes, node: Node) -> str:
    if node.symbol is None or node.type not in FUNCTIONS:
        return node.name
    return f"{node.name}({', '.join(_positional_parameters(data, node.symbol))})"


def _positional_parameters(data: bytes, function: Symbol) -> list[str]:
    # Starting at the parenthesis leaves out type parameters, which Python 3.11 cannot read.
    header = data[data.find(b"(", function.name_start) : function.body]
    match _parse(b"def f" + header + b"\n pass"):
        case ast.FunctionDef(args=parameters):
            return [parameter.arg for parameter in parameters.args]
    return []


def _docstring(data: bytes, node: Node) -> str | None:
    if node.symbol is None or node.type == "global_variable":
        return None
    literal = _LEADING_STRING.match(data, node.symbol.body, node.symbol.end)
    match literal and _parse(literal[1]):
        case ast.Expr(value=ast.Constant(value=str(text))):
            # An escape such as \ud800 gives a character that no reply can carry.
            return inspect.cleandoc(text).encode(errors="backslashreplace").decode()
    return None


def _parse(statement: bytes) -> ast.stmt | None:
    """Parse one fragment: a whole file would cost ten times the rest of the call."""
    module = parse_python(statement.decode())
    return module.body[0] if module else None
