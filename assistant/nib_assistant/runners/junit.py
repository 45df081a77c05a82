"""JUnit's XML report, which pytest and most other runners can write."""

from __future__ import annotations

from collections.abc import Iterator
from xml.etree import ElementTree

from nib_assistant.runners.runner import ALL, Outcome, Result


def junit_results(report: str) -> Iterator[Result]:
    try:
        cases = ElementTree.fromstring(report).iter("testcase")
    except ElementTree.ParseError:
        return
    for case in cases:
        yield _id_of(case), _outcome_of(case)


def _id_of(case: ElementTree.Element) -> str:
    """Rebuild pytest's own id where the report allows it, so that it can be run again."""
    file, owner, name = (case.get(key, "") for key in ("file", "classname", "name"))
    module = file.removesuffix(".py").replace("/", ".")
    if file and not owner and name == module:
        return f"{file}::{ALL}"
    if file and f"{owner}.".startswith(f"{module}."):
        return "::".join([file, *owner.removeprefix(module).split(".")[1:], name])
    return f"{owner}::{name}" if owner else name


def _outcome_of(case: ElementTree.Element) -> Outcome:
    tags = {child.tag for child in case}
    if tags & {"failure", "error"}:
        return Outcome.FAILED
    return Outcome.SKIPPED if "skipped" in tags else Outcome.PASSED
