"""CoSIL's contract: the source of a class, a method or a function, by exact file and name."""

from __future__ import annotations

from typing import Annotated

from pydantic import Field

from nib_indexer import NibError
from nib_providers.agentless.files import find_file
from nib_providers.agentless.listing import FileListing, named
from nib_providers.core.call import Call
from nib_providers.core.provider import Provider
from nib_providers.core.tool import Tool, ToolSet

__all__ = ["CoSILProvider"]

FileName = Annotated[str, Field(description="A Python file's exact path from the repository root")]
ClassName = Annotated[str, Field(description="The class's bare name")]
FunctionName = Annotated[str, Field(description="The function's bare name, without its class")]


def get_code_of_class(call: Call, file_name: FileName, class_name: ClassName) -> str:
    """Return the whole source of a class in a Python file."""
    listing = listing_of(call, file_name)
    if found := named(listing.classes, class_name):
        return listing.source(found[0])
    return _miss("class name")


def get_code_of_class_function(
    call: Call, file_name: FileName, class_name: ClassName, func_name: FunctionName
) -> str:
    """Return the source of a method that a class defines itself. Inherited ones are not found."""
    listing = listing_of(call, file_name)
    methods = (method for owner in named(listing.classes, class_name) for method in owner.methods)
    if found := named(methods, func_name):
        return listing.source(found[0])
    return _miss("class name or function name") + " It may be a file function."


def get_code_of_file_function(call: Call, file_name: FileName, func_name: FunctionName) -> str:
    """Return the source of a function in a Python file, nested ones included, but no method."""
    listing = listing_of(call, file_name)
    if found := named(listing.functions, func_name):
        return listing.source(found[0])
    return _miss("function name") + " It may be a class function."


def exit(call: Call) -> str:
    """Signal that you have read enough and are ready to answer."""
    return "Exiting tool calls. Now provide your final answer."


def listing_of(call: Call, file_name: str) -> FileListing:
    """An unknown file reads as an empty one, as CoSIL does not say which argument was wrong."""
    path = find_file(call.snapshot, file_name)
    if path is not None:
        return FileListing.of(call.snapshot, path)
    try:
        call.snapshot.relative(file_name)
    except NibError as outside:
        raise NibError(f"You provide a wrong file name. {outside}") from None
    if file_name.endswith(".py") and file_name in call.snapshot.skipped:
        raise NibError(call.snapshot.why_absent(file_name))
    return FileListing()


def _miss(names: str) -> str:
    return f"You provide a wrong file name or {names}. Please try another file name again."


_BY_LINES = "Read it by line range with the nib set's read_code"

TOOL_SET = ToolSet(
    name="cosil",
    summary="CoSIL's lookups of a class, a method or a function",
    tools=(
        Tool(get_code_of_class, when_cut="Read single methods with get_code_of_class_function"),
        Tool(get_code_of_class_function, when_cut=_BY_LINES),
        Tool(get_code_of_file_function, when_cut=_BY_LINES),
        Tool(exit),
    ),
)


class CoSILProvider(Provider):
    default_tools = "cosil"
