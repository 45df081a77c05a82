"""OrcaLoca's six search tools. Each hit or ambiguous answer also leaves a history row."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from nib_indexer import NibError
from nib_providers.agentless.syntax import breadth_first
from nib_providers.core.call import Call
from nib_providers.orcaloca import outlines
from nib_providers.orcaloca.history import History, Row
from nib_providers.orcaloca.nodes import FUNCTIONS, ROOT, SEPARATOR, Node, Nodes, whole_lines

if TYPE_CHECKING:
    from nib_indexer import SourceFile

MAX_FILE_SPAN = 200
MAX_CLASS_SPAN = 100

FilePath = Annotated[
    str | None,
    Field(description="The file's exact path from the repository root, if you know it"),
]
ClassName = Annotated[str, Field(description="The class's bare name")]


@dataclass(frozen=True)
class _Search:
    """One call of a tool, under the action and input by which the policy will look it up."""

    call: Call
    action: str
    input: str | None

    def hit(self, node: Node, marker: str, body: str) -> str:
        self.record(node.identity, body, node.type, node.path, marker.endswith("Skeleton"))
        return f"File Path: {node.path} \n{marker}: \n{body}"

    def ambiguous(self, name: str, intro: str, places: list[str], path: str | None = None) -> str:
        numbered = (f"Possible Location {n}:\n{place}" for n, place in enumerate(places, 1))
        body = f"{intro}. \n{''.join(numbered)}"
        self.record(name, body, "disambiguation", path or "")
        return f"<Disambiguation>\n{body}</Disambiguation>"

    def record(
        self, query: str | None, content: str, type: str, path: str, is_skeleton: bool = False
    ) -> None:
        row = Row(
            search_action=self.action,
            search_input=self.input,
            search_query=query,
            search_content=content,
            query_type=type,
            file_path=path,
            is_skeleton=is_skeleton,
        )
        self.call.session.get(History).add(row)


def search_file_contents(
    call: Call,
    file_name: Annotated[str, Field(description="The file's base name, such as models.py")],
    directory_path: Annotated[
        str | None, Field(description="The file's folder, from the repository root")
    ] = None,
) -> str:
    """Show a Python file. One of more than 201 lines comes as a skeleton of its definitions."""
    nodes = Nodes(call.snapshot)
    search = _Search(call, "search_file_contents", _joined("/", directory_path, file_name))
    if directory_path is None:
        entries = nodes.entries(file_name)
        if len(entries) > 1:
            intro = f"Multiple matches found for file {file_name}"
            return search.ambiguous(file_name, intro, [_place(each) + "\n" for each in entries])
        file = entries[0] if entries else None
    else:
        file = nodes.get(file_name if directory_path in ("", ROOT) else search.input)
    if file is None or file.type != "file":
        confine(call, directory_path)
        confine(call, file_name if directory_path in (None, "") else search.input)
        return _miss(f"file {file_name}", directory_path)
    if nodes.span(file) <= MAX_FILE_SPAN:
        return search.hit(file, "File Content", nodes.source(file))
    skeleton = outlines.file_skeleton(nodes, file, sign_variables=directory_path is not None)
    return search.hit(file, "File Skeleton", skeleton)


def search_source_code(
    call: Call,
    file_path: Annotated[str, Field(description="The file's path from the repository root")],
    source_code: Annotated[str, Field(description="Code to look for; spacing does not matter")],
) -> str:
    """Show the outermost function or method of a Python file that contains some code."""
    file = call.snapshot.file(call.snapshot.relative(file_path))
    wanted = _collapsed(source_code)
    body = _function_containing(file, wanted) or _miss(f"context of {wanted}", file_path)
    _Search(call, "search_source_code", source_code).record(
        source_code, body, "source_code", file_path
    )
    return f"File Path: {file_path} \nCode Snippet: \n{body}"


def search_class(call: Call, class_name: ClassName, file_path: FilePath = None) -> str:
    """Show a Python class. One of more than 101 lines comes as a skeleton of its methods.

    If several definitions have the name, their files are listed: call again with one of them.
    """
    nodes = Nodes(call.snapshot)
    search = _Search(call, "search_class", _joined(SEPARATOR, file_path, class_name))
    if file_path is None:
        entries = nodes.entries(class_name)
        if len(entries) > 1:
            intro = f"Multiple matched classes found about class: {class_name}"
            return search.ambiguous(class_name, intro, [_place(each) + "\n" for each in entries])
        node = entries[0] if entries else None
    else:
        node = nodes.get(search.input)
    if node is None or node.symbol is None:
        confine(call, file_path)
        return _miss(f"class {class_name}", file_path)
    if node.type == "class" and nodes.span(node) > MAX_CLASS_SPAN:
        return search.hit(node, "Class Skeleton", outlines.class_skeleton(nodes, node))
    return search.hit(node._replace(type="class"), "Class Content", nodes.source(node))


def search_method_in_class(
    call: Call,
    class_name: ClassName,
    method_name: Annotated[str, Field(description="The method's bare name")],
    file_path: FilePath = None,
) -> str:
    """Show a method that a Python class defines itself. Inherited ones are not found."""
    nodes = Nodes(call.snapshot)
    search_input = _joined(SEPARATOR, file_path, class_name, method_name)
    search = _Search(call, "search_method_in_class", search_input)
    if file_path is None:
        entries = nodes.methods(class_name, method_name)
        if len(entries) > 1:
            intro = (
                f"Multiple matched methods found about method: {method_name} in class: {class_name}"
            )
            return search.ambiguous(method_name, intro, list(map(_place_and_class, entries)))
        method = entries[0] if entries else None
        if method is None and len(namesakes := nodes.entries(class_name)) > 1:
            file_path = namesakes[-1].path  # Upstream's miss names the last file that it tried.
    else:
        method = nodes.get(search_input)
    if method is None:
        confine(call, file_path)
        return _miss(f"method {method_name} in {class_name}", file_path)
    return search.hit(method, "Method Content", nodes.source(method))


def search_callable(
    call: Call,
    query_name: Annotated[str, Field(description="A bare name, without its class or module")],
    file_path: FilePath = None,
) -> str:
    """Show the Python function, method, class or global variable with a name.

    Use it when you do not know which of these the name is. Several matches are listed instead.
    """
    nodes = Nodes(call.snapshot)
    search = _Search(call, "search_callable", _joined(SEPARATOR, file_path, query_name))
    entries = nodes.entries(query_name, file_path)
    if len(entries) > 1:
        subject = _joined(" in ", query_name, file_path)
        intro = f"Multiple matched callables found about query {subject}"
        places = [_place_and_class(each) + "\n" for each in entries]
        return search.ambiguous(query_name, intro, places, file_path)
    if not entries or entries[0].symbol is None:
        confine(call, file_path)
        return _miss(f"definition of {query_name}", file_path)
    (node,) = entries
    if node.type != "class":
        return search.hit(node, f"Query Type: {node.type} \nCode Snippet", nodes.source(node))
    text = search_class(call, query_name, file_path)
    search.record(node.identity, text, "class", node.path, nodes.span(node) > MAX_CLASS_SPAN)
    return text


def search_file_tree(
    call: Call,
    name: Annotated[
        str | None, Field(description="A folder's path from the root; by default, the root")
    ] = None,
    max_depth: Annotated[
        int | None, Field(description="0 shows one level, 1 two, and so on; by default, all")
    ] = None,
) -> str:
    """Show the folders and Python files under a folder, as a tree."""
    nodes = Nodes(call.snapshot)
    _Search(call, "search_file_tree", name).record(name, "", "file_tree", "")
    folder = nodes.get(ROOT if name is None else name)
    if folder is None:
        confine(call, name)
        return f"Error: Node '{name}' does not exist in the graph"
    if folder.type != "directory":
        return f"Error: Node '{name}' is not a directory"
    return "\n".join([folder.path, *outlines.tree_lines(nodes, folder.path, max_depth)])


def _function_containing(file: SourceFile, wanted: str) -> str | None:
    if not file.path.endswith(".py"):
        return None
    sources: dict[int, str] = {}
    searched_to = 0
    for symbol in file.symbols:
        # A nested function holds nothing that the one around it does not.
        if symbol.kind in FUNCTIONS and symbol.start >= searched_to:
            searched_to = symbol.end
            if wanted in _collapsed(source := whole_lines(file, symbol)):
                sources[symbol.head] = source
    offsets = breadth_first(file.text, sources) if len(sources) > 1 else list(sources)
    return sources[offsets[0]] if offsets else None


def confine(call: Call, path: str | None) -> None:
    """Turn a miss into a refusal if the path is outside the repository, or was skipped."""
    if path and call.snapshot.relative(path) in call.snapshot.skipped:
        raise NibError(call.snapshot.why_absent(path))


def _miss(what: str, where: str | None) -> str:
    return f"Cannot find the {_joined(' in ', what, where)}"


def _place(node: Node) -> str:
    return f"File Path: {node.path}\n"


def _place_and_class(node: Node) -> str:
    return _place(node) + (f"Containing Class: {node.class_name}\n" if node.class_name else "")


def _joined(separator: str, *parts: str | None) -> str:
    return separator.join(part for part in parts if part is not None)


def _collapsed(code: str) -> str:
    return " ".join(code.split())
