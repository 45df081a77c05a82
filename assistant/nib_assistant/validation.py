"""Saying what is wrong with data that a person or a model wrote."""

from pydantic import ValidationError


def describe_invalid(error: ValidationError) -> str:
    """Put pydantic's findings on one line."""
    findings = (
        (".".join(map(str, each["loc"])), each["msg"].removeprefix("Value error, "))
        for each in error.errors()[:5]
    )
    return "; ".join(f"`{field}`: {problem}" if field else problem for field, problem in findings)
