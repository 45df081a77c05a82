"""The options that say how tests run, which `eval mine` and `eval agents` share."""

from __future__ import annotations

from typing import Any

import click
from pydantic import ValidationError

from nib_assistant.validation import describe_invalid
from nib_harness.cases.rows import Commands
from nib_harness.options import stacked
from nib_harness.trials.shell import Image, find_engine
from nib_harness.trials.suite import Suite
from nib_indexer import NibError

suite_options = stacked(
    click.option(
        "--test-command",
        help="The shell command that judges a fix. {tests} stands for the hidden test files, and "
        "{report} for a JUnit XML file to write.",
    ),
    click.option(
        "--regression-command",
        help="One that runs the tests which must still pass; '' for none.  "
        "[default: the test command, with {tests} empty]",
    ),
    click.option("--install-command", help="One to run first in each fresh copy."),
    click.option("--workdir", metavar="DIR", help="The folder of the repository where these run."),
    click.option(
        "--test-timeout",
        type=click.FloatRange(min=0, min_open=True),
        default=600,
        show_default=True,
        metavar="SECONDS",
        help="Time limit of each of these commands.",
    ),
    click.option("--image", help="Run in a container of this image; {instance_id} is filled in."),
    click.option(
        "--pass-env", multiple=True, metavar="NAME", help="A variable for it. Repeatable."
    ),
    click.option(
        "--no-sandbox",
        is_flag=True,
        help="Accept that without --image, tests and agents run with all your rights.",
    ),
)


def suite_of(options: dict[str, Any]) -> Suite:
    given = {name: options[name] for name in Commands.model_fields if options[name] is not None}
    try:
        commands = Commands.model_validate(given)
    except ValidationError as error:
        raise click.UsageError(describe_invalid(error)) from None
    if not options["image"]:
        return Suite(commands, options["test_timeout"])
    find_engine()
    return Suite(commands, options["test_timeout"], Image(options["image"], options["pass_env"]))


def require_consent(options: dict[str, Any], danger: str) -> None:
    if not (options["no_sandbox"] or options["image"]):
        raise NibError(
            f"{danger}, with your rights and your network: a scratch copy is no sandbox. "
            "Pass --no-sandbox to accept that, or --image to use a container."
        )
