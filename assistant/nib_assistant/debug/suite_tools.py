"""`run_tests` and `inspect_logs`. The model picks tests, and never writes a command line."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterable
from typing import ClassVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from nib_assistant.conversation import Reply
from nib_assistant.debug.response import Stage
from nib_assistant.debug.suite import Suite
from nib_assistant.models.chat import Json
from nib_assistant.runners.planning import WHOLE_SUITE
from nib_assistant.validation import describe_invalid
from nib_indexer import NibError

_FAILURES_LISTED = 20
_PAGE_LINES = 80
_CONTEXT_LINES = 6
_MAX_LINE_CHARS = 300


class _Tool(BaseModel):
    """A tool is its arguments, and its docstring is what the model reads."""

    model_config = ConfigDict(extra="forbid")
    name: ClassVar[str]

    @abstractmethod
    def run(self, suite: Suite) -> str: ...


class RunTests(_Tool):
    """Run existing tests on a scratch copy. Shows what failed, and the end of the output."""

    name = "run_tests"

    tests: list[str] = Field(
        default=[],
        max_length=50,
        description="Test files, folders or path::name. None: the whole suite, which may be slow",
    )

    def run(self, suite: Suite) -> str:
        tests = [suite.planner.selector(text) for text in self.tests] or [WHOLE_SUITE]
        summary, _, _, log = suite.run(tests, Stage.REPRODUCE)
        lines = log.splitlines()
        failures = [f"FAILED {test}" for test in summary.failed[:_FAILURES_LISTED]]
        return "\n".join([f"{summary}.", *failures, _page(lines, range(len(lines))[-_PAGE_LINES:])])


class InspectLogs(_Tool):
    """Read more of a test run's output: from a line on, or around the lines that hold a text."""

    name = "inspect_logs"

    run_number: int = Field(default=0, ge=0, alias="run", description="Its number; 0 is the last")
    text: str = Field(default="", description="Plain text to look for, in any case")
    line: int = Field(default=1, ge=1, description="The line to start from")

    def run(self, suite: Suite) -> str:
        if not suite.runs or self.run_number > len(suite.runs):
            raise NibError(f"There is no such run; {len(suite.runs)} were made. Use run_tests.")
        lines = suite.runs[self.run_number - 1].log.splitlines()
        wanted = range(self.line - 1, len(lines))
        matches = (index for index in wanted if self.text.lower() in lines[index].lower())
        near = {at + step for at in matches for step in range(-_CONTEXT_LINES, _CONTEXT_LINES + 1)}
        return _page(lines, [index for index in wanted if index in near][:_PAGE_LINES])


TOOLS: dict[str, type[_Tool]] = {tool.name: tool for tool in (RunTests, InspectLogs)}


def schemas() -> list[Json]:
    described = ((name, tool.model_json_schema()) for name, tool in TOOLS.items())
    return [
        {
            "type": "function",
            "function": {
                "name": name,
                "description": schema.pop("description"),
                "parameters": schema,
            },
        }
        for name, schema in described
    ]


def call(suite: Suite, tool: str, arguments: Json) -> Reply:
    try:
        return Reply(TOOLS[tool].model_validate(arguments).run(suite))
    except ValidationError as error:
        return Reply(f"Bad arguments for {tool}: {describe_invalid(error)}.", is_error=True)
    except (NibError, OSError) as error:
        return Reply(str(error), is_error=True)


def _page(lines: list[str], indexes: Iterable[int]) -> str:
    shown = [f"{index + 1}: {lines[index][:_MAX_LINE_CHARS]}" for index in indexes]
    return "\n".join([f"Output, {len(shown)} of {len(lines)} lines:", *shown])
