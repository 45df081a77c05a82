"""The options of every command that debugs: the model, the budget, and how tests may run."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import PurePosixPath
from typing import Any, TypeVar, get_args

import click
from pydantic import ValidationError

from nib_assistant.debug.run import Debugger
from nib_assistant.debug.settings import DEFAULT_BUDGET, Calls, Options, Settings, Workflow
from nib_assistant.debug.suite import DEFAULT_TIMEOUT, Testing
from nib_assistant.execution.container import DEFAULT_MEMORY, ENGINES, Container
from nib_assistant.execution.executors import DEFAULT_MOUNT, Contained, Executor, Local
from nib_assistant.execution.process import require_unix
from nib_assistant.models import ProviderName
from nib_assistant.runners.planning import RUNNERS
from nib_assistant.runners.shell import ShellCommand
from nib_assistant.validation import describe_invalid

Command = TypeVar("Command", bound=Callable[..., Any])

_OPTIONS = (
    click.option(
        "--provider",
        type=click.Choice(get_args(ProviderName)),
        help="openai is any compatible endpoint; the last two are signed-in commands.  "
        "[default: openai]",
    ),
    click.option("--model", help="The model's name."),
    click.option("--base-url", metavar="URL", help="The endpoint.  [default: $OPENAI_BASE_URL]"),
    click.option(
        "--option",
        "pairs",
        multiple=True,
        metavar="KEY=VALUE",
        help="temperature, max_tokens, timeout, retries or lsp.",
    ),
    click.option(
        "--workflow",
        type=click.Choice(get_args(Workflow)),
        default="roles",
        show_default=True,
        help="single is one conversation with every tool.",
    ),
    *(
        click.option(flag, type=click.IntRange(1), default=default, metavar="N", show_default=True)
        for flag, default in zip(
            ("--max-model-calls", "--max-tool-calls"), DEFAULT_BUDGET, strict=True
        )
    ),
    click.option(
        "--executor",
        type=click.Choice(["none", "local", "docker"]),
        default="none",
        show_default=True,
        help="Where tests run. local gives the repository's code all your rights.",
    ),
    click.option("--test-runner", type=click.Choice(list(RUNNERS)), help="[default: detected]"),
    click.option(
        "--test-command",
        metavar="TEXT",
        help="A shell command in place of a runner. {tests} stands for the chosen files, and "
        "{report} for a JUnit XML file to write.",
    ),
    click.option(
        "--test-timeout",
        type=click.FloatRange(min=0, min_open=True),
        default=DEFAULT_TIMEOUT,
        show_default=True,
        metavar="SECONDS",
        help="Time limit of one run of tests.",
    ),
    click.option("--image", help="For docker: an image with the project's dependencies."),
    click.option("--engine", type=click.Choice(ENGINES), help="[default: the first on PATH]"),
    click.option("--memory", default=DEFAULT_MEMORY, show_default=True, metavar="SIZE"),
    click.option(
        "--mount",
        default=DEFAULT_MOUNT,
        show_default=True,
        metavar="DIR",
        help="Where the container sees the code.",
    ),
)


def debugger_options(command: Command) -> Command:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def debugger_from(
    *,
    provider: str | None,
    model: str | None,
    base_url: str | None,
    pairs: Sequence[str],
    workflow: Workflow,
    max_model_calls: int,
    max_tool_calls: int,
    **testing: Any,
) -> Debugger:
    """Take the values of `debugger_options`, and check all that can be checked for free."""
    given = dict(pair.partition("=")[::2] for pair in pairs)
    try:
        options = Options.model_validate(given | ({"provider": provider} if provider else {}))
    except ValidationError as error:
        problem = f"{describe_invalid(error)}. It takes: {', '.join(Options.model_fields)}."
        raise click.BadParameter(problem, param_hint="--option") from None
    budget = Calls(max_model_calls, max_tool_calls)
    debugger = Debugger(model, base_url, Settings(workflow, budget, options, _testing(**testing)))
    debugger.check()
    return debugger


def _testing(
    executor: str,
    test_runner: str | None,
    test_command: str | None,
    test_timeout: float,
    image: str | None,
    engine: str | None,
    memory: str,
    mount: str,
) -> Testing | None:
    if (executor == "docker") != bool(image):
        raise click.UsageError("--executor docker and --image go together. Pass both, or neither.")
    if test_runner and test_command:
        raise click.UsageError("Pass --test-runner or --test-command, not both.")
    if executor == "none":
        if test_runner or test_command:
            raise click.UsageError("No test runs without --executor local or --executor docker.")
        return None
    if not PurePosixPath(mount).is_absolute() or ":" in mount:
        raise click.BadParameter("it must be an absolute path with no `:`.", param_hint="--mount")
    require_unix()
    place: Executor = Contained(Container.ready(image, engine, memory), mount) if image else Local()
    runner = ShellCommand(test_command) if test_command else RUNNERS.get(test_runner or "")
    return Testing(place, runner, test_timeout)
