"""Kinds of command-line option that several `eval` commands take."""

from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any

import click

Decorator = Callable[[Any], Any]


def stacked(*options: Decorator) -> Decorator:
    """Make one decorator of several options, which `--help` lists in this order."""
    return lambda command: reduce(lambda inner, option: option(inner), reversed(options), command)


def pairs(_: click.Context, option: click.Parameter, values: Sequence[str]) -> dict[str, str]:
    """The callback of a repeatable KEY=VALUE option."""
    if bad := next((value for value in values if "=" not in value), None):
        raise click.BadParameter(f"{bad!r} has no '='")
    return dict(value.split("=", 1) for value in values)


def separated(kind: click.ParamType[Any]) -> Callable[..., list[Any]]:
    """Make the callback of an option that may be repeated, or given a list with commas."""

    def split(context: click.Context, option: click.Parameter, values: Sequence[str]) -> list[Any]:
        words = (word.strip() for value in values for word in value.split(","))
        return list(dict.fromkeys(kind.convert(word, option, context) for word in words))

    return split


def listed(choices: Sequence[str]) -> dict[str, Any]:
    """Describe such an option, whose values are among `choices`."""
    callback = separated(click.Choice(choices))
    return {"multiple": True, "callback": callback, "metavar": f"[{'|'.join(choices)}]"}
