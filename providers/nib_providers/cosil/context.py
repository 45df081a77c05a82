"""What CoSIL's policy puts in its prompts without a tool call. Lists print as Python lists."""

from __future__ import annotations

from nib_providers.agentless import PROJECT_STRUCTURE
from nib_providers.agentless.files import python_files, walk_order
from nib_providers.agentless.listing import FileListing, named
from nib_providers.core.call import Call
from nib_providers.core.tool import Tool, ToolSet
from nib_providers.cosil import ClassName, FileName, listing_of


def get_all_of_files(call: Call) -> str:
    """List the path of every Python file, tests included."""
    return str(python_files(call.snapshot))


def get_imports_of_file(call: Call, file_name: FileName) -> str:
    """List a Python file's unindented import lines; of a longer import, only the first line."""
    return str([line for line in listing_of(call, file_name).lines if _opens_an_import(line)])


def get_classes_of_file(call: Call, file_name: FileName) -> str:
    """List the names of a Python file's classes, outer ones first."""
    return str([entry.name for entry in listing_of(call, file_name).classes])


def get_functions_of_file(call: Call, file_name: FileName) -> str:
    """List the names of a Python file's functions that are not methods, outer ones first."""
    return str([entry.name for entry in listing_of(call, file_name).functions])


def get_functions_of_class(call: Call, class_name: ClassName) -> str:
    """List the method names of every class of that name, in any file."""
    paths = {each.path for each in call.snapshot.definitions(class_name) if each.kind == "class"}
    names: list[str] = []
    for path in sorted((path for path in paths if path.endswith(".py")), key=walk_order):
        call.snapshot.checkpoint()
        classes = named(FileListing.of(call.snapshot, path).classes, class_name)
        names.extend(method.name for owner in classes for method in owner.methods)
    return str(names)


def _opens_an_import(line: str) -> bool:
    return line.startswith("import") or (line.startswith("from") and "import" in line)


_WITH_OUTLINE = "Use the nib set's outline"

TOOL_SET = ToolSet(
    name="cosil-context",
    summary="The file tree, import lines and outlines that CoSIL's policy shows its model",
    tools=(
        PROJECT_STRUCTURE,
        Tool(get_all_of_files, when_cut=_WITH_OUTLINE),
        Tool(get_imports_of_file, when_cut="Read the file with the nib set's read_code"),
        Tool(get_classes_of_file, when_cut=_WITH_OUTLINE),
        Tool(get_functions_of_file, when_cut=_WITH_OUTLINE),
        Tool(get_functions_of_class, when_cut=_WITH_OUTLINE),
    ),
)
