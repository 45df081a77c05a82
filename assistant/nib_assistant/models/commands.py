"""A signed-in Codex or Claude Code command, used as a bare model.

Each request is one headless run in an empty folder, with no shell, web or MCP server of its own. It
answers in a JSON schema that names our tools, so that every read still passes through us.
"""

from __future__ import annotations

import json
import shutil
import tempfile
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import ClassVar, NamedTuple

from pydantic import BaseModel, ConfigDict, ValidationError

from nib_assistant.execution.process import require_unix, run_contained
from nib_assistant.models.chat import Answer, Function, Json, ModelTimeoutError, Request, ToolCall
from nib_assistant.models.remote import host_of, quote
from nib_indexer import NibError

_CODEX_FEATURES = ("shell_tool", "view_image", "apps", "multi_agent", "multi_agent_v2")
_PROTOCOL = """\
Write the assistant's next message in the conversation that follows, which is given as JSON. Put its
words in `text`. To use tools, list them in `calls`, each with its arguments as a JSON object in a
string; their results come with the next request. Use no tool in any other way."""


class _Call(BaseModel):
    model_config = ConfigDict(extra="forbid")

    name: str
    arguments: str


class _NextMessage(BaseModel):
    model_config = ConfigDict(extra="forbid")

    text: str
    calls: list[_Call]


_SCHEMA = json.dumps(_NextMessage.model_json_schema())


class _Printed(NamedTuple):
    """What a run's events say."""

    message: str = ""
    failure: str = ""
    is_cut: bool = False
    input_tokens: int | None = None
    output_tokens: int | None = None


class _Command(ABC):
    program: ClassVar[str]

    def __init__(self, model: str | None, base_url: str | None, *, timeout: float) -> None:
        require_unix()
        if (path := shutil.which(self.program)) is None:
            raise NibError(f"There is no `{self.program}` on PATH. Install it and sign in.")
        if base_url:
            host_of(base_url)
        self.name = model or self.program
        self._start = [str(Path(path).absolute())]
        self._model_flag = [f"--model={model}"] if model else []
        self._base_url = base_url
        self._timeout = timeout

    def complete(self, request: Request) -> Answer:
        tools = [tool["function"] for tool in request.tools if request.may_call]
        conversation = json.dumps({"tools": tools, "messages": request.messages}, indent=1)
        with tempfile.TemporaryDirectory(prefix="mcp-nib-") as folder:
            finished = run_contained(
                [*self._start, *self._arguments(Path(folder)), *self._model_flag],
                Path(folder),
                self._timeout,
                f"{_PROTOCOL}\n\n{conversation}",
                environment=self._environment(),
            )
        if finished.code is None:
            raise ModelTimeoutError(self.program)
        printed = self._read(list(_events(finished.stdout)))
        if not printed.is_cut and (printed.failure or finished.code):
            said = quote(printed.failure or finished.stderr or f"exit code {finished.code}")
            raise NibError(f"{self.program} failed: {said}. Check that it runs and is signed in.")
        return _answer(printed, request)

    def close(self) -> None:  # noqa: B027
        """Nothing outlives a request."""

    def _environment(self) -> Mapping[str, str]:
        return {}

    @abstractmethod
    def _arguments(self, folder: Path) -> list[str]: ...

    @abstractmethod
    def _read(self, events: list[Json]) -> _Printed: ...


class Codex(_Command):
    program = "codex"

    def _arguments(self, folder: Path) -> list[str]:
        schema = folder / "schema.json"
        schema.write_text(_SCHEMA, encoding="utf-8")
        settings = ["web_search=disabled", "agents.enabled=false"]
        settings += [f"features.{name}=false" for name in _CODEX_FEATURES]
        if self._base_url:
            provider = f'{{name="own",wire_api="responses",base_url={json.dumps(self._base_url)}}}'
            settings += ["model_provider=own", f"model_providers.own={provider}"]
        return [
            *("exec", "--json", "--ephemeral", "--skip-git-repo-check", "--sandbox=read-only"),
            *("--ignore-user-config", "--ignore-rules", f"--output-schema={schema}"),
            *(f"--config={setting}" for setting in settings),
        ]

    def _read(self, events: list[Json]) -> _Printed:
        last = {event.get("item", event).get("type"): event for event in events}
        failure = last.get("turn.failed", {}).get("error", {}).get("message", "")
        usage = last.get("turn.completed", {}).get("usage", {})
        return _Printed(
            message=last.get("agent_message", {}).get("item", {}).get("text", ""),
            failure=failure,
            is_cut="max_output_tokens" in failure,
            input_tokens=usage.get("input_tokens"),
            output_tokens=usage.get("output_tokens"),
        )


class ClaudeCode(_Command):
    program = "claude"

    def _arguments(self, folder: Path) -> list[str]:
        return [
            *("--print", "--output-format=json", "--no-session-persistence"),
            *("--tools=", "--setting-sources=", "--strict-mcp-config", "--disable-slash-commands"),
            *(f"--system-prompt={_PROTOCOL}", f"--json-schema={_SCHEMA}"),
        ]

    def _environment(self) -> Mapping[str, str]:
        return {"ANTHROPIC_BASE_URL": self._base_url} if self._base_url else {}

    def _read(self, events: list[Json]) -> _Printed:
        result = events[-1] if events else {}
        text, usage = result.get("result") or "", result.get("usage", {})
        structured = result.get("structured_output")
        inputs = [count for name, count in usage.items() if name.endswith("input_tokens")]
        return _Printed(
            message=json.dumps(structured) if structured else text,
            failure=(text or result.get("subtype", "")) if result.get("is_error") else "",
            is_cut=result.get("stop_reason") == "max_tokens",
            input_tokens=sum(inputs) if inputs else None,
            output_tokens=usage.get("output_tokens"),
        )


def _events(output: str) -> Iterator[Json]:
    for line in output.split("\n"):
        if line.startswith("{"):
            with suppress(ValueError):
                yield json.loads(line)


def _answer(printed: _Printed, request: Request) -> Answer:
    try:
        message = _NextMessage.model_validate_json(printed.message)
    except ValidationError:
        message = _NextMessage(text=printed.message, calls=[])
    return Answer(
        text=message.text,
        calls=[
            ToolCall(id=request.call_id(number), function=Function(**call.model_dump()))
            for number, call in enumerate(message.calls)
        ],
        input_tokens=printed.input_tokens,
        output_tokens=printed.output_tokens,
        is_cut=printed.is_cut,
    )
