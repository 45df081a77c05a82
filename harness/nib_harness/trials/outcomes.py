"""Which tests passed, from what their runner printed or from its JUnit report.

Only passes are read. A test that failed, was skipped or never ran is simply not among them.
"""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from nib_assistant.runners.junit import junit_results
from nib_assistant.runners.runner import Outcome

_PYTEST_FLAGS = "-rpfEX --maxfail=0 --continue-on-collection-errors"
NAMING_VARIABLES = {"PYTEST_ADDOPTS": _PYTEST_FLAGS, "GOFLAGS": "-v"}
"""Additions that make a runner name every test and go on past a failure, even within a script."""
NAMING_FLAGS = {
    "pytest": _PYTEST_FLAGS,
    "unittest": "-v",
    "jest": "--json",
    "vitest": "--reporter=json",
}
"""The same, for a runner that the command itself starts."""

_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_PASSES = [
    re.compile(pattern, re.MULTILINE)
    for pattern in (
        r"^(?:PASSED|XPASS) (\S+::.+?)(?: - [^\]\n]*)?$",  # pytest
        r"^(?:test (?!\())?(.+?) \.\.\. ok$",  # unittest, cargo
        r"^\s*--- PASS: (\S+)",  # Go
        r"^\s*ok \d+ (?:- )?(?!.*# (?i:skip|todo))(.+?)(?: # time=.*)?$",  # TAP
        r"^(test_\w+) ok\b",  # SymPy
    )
]
_TICKED = re.compile(r"^\s*[✓✔] (.+?)(?: \(?[\d.]+ ?m?s\)?)?$", re.MULTILINE)  # Mocha, Node
_PYTEST_FAULT = re.compile(r"^(?:FAILED|ERROR|SUBFAIL\S*) (\S+::.+?)(?: - .*)?$", re.MULTILINE)
# Since Python 3.11, unittest writes `test_a (m.C.test_a)` for `test_a (m.C)`.
_REPEATED_METHOD = re.compile(r"^(\w+) \((.+)\.\1\)$")


def passed_in_output(output: str, folder: Path) -> set[str]:
    """`folder`, where the tests ran, is taken out of their names, since it differs every time."""
    text = _COLOUR.sub("", output).replace("\r\n", "\n").replace(f"{folder}/", "")
    in_json = list(_json_passes(text))
    # Beside its JSON, Jest may tick off the same tests by their last titles.
    patterns = _PASSES if in_json else [*_PASSES, _TICKED]
    lines = (name for pattern in patterns for name in pattern.findall(text))
    names = [_REPEATED_METHOD.sub(r"\1 (\2)", name) for name in (*lines, *in_json)]
    # Pytest lists a test as passed even if its teardown, or one of its subtests, failed.
    return _numbered(names) - set(_PYTEST_FAULT.findall(text))


def passed_in_report(report: Path) -> set[str]:
    """Read a JUnit XML file, or a folder of them."""
    files = sorted(report.rglob("*.xml")) if report.is_dir() else filter(Path.is_file, [report])
    texts = (file.read_text(encoding="utf-8", errors="replace") for file in files)
    results = (result for text in texts for result in junit_results(text))
    return _numbered(name for name, outcome in results if outcome is Outcome.PASSED)


def spellings(name: str) -> set[str]:
    """The ways in which a data set may list a test. SWE-bench cuts pytest's ids at a space."""
    file, _, inner = name.partition("::")
    return {name, inner, name.partition(" ")[0]} if inner else {file}


def _json_passes(text: str) -> Iterator[str]:
    """Jest and Vitest print one object, and `go test -json` one for each event."""
    for line in text.split("\n"):
        with suppress(ValueError, KeyError, TypeError):
            event = json.loads(line) if line.startswith("{") else {}
            if event.get("Action") == "pass":
                yield f"{event['Package']}::{event['Test']}"
            for file in event.get("testResults", ()):
                passes = (each for each in file["assertionResults"] if each["status"] == "passed")
                yield from (f"{file['name']}::{each['fullName']}" for each in passes)


def _numbered(names: Iterable[str]) -> set[str]:
    """Tell namesakes apart, so that one cannot pass for two."""
    return {
        f"{name} ({number + 1})" if number else name
        for name, count in Counter(names).items()
        for number in range(count)
    }
