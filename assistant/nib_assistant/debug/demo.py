"""A small bug, and a script in place of a model. Tools, tests and verification are real."""

from __future__ import annotations

import json
import tempfile
from collections.abc import Iterable
from pathlib import Path

from nib_assistant.codebase import open_codebase
from nib_assistant.debug.events import RunLog
from nib_assistant.debug.response import Response
from nib_assistant.debug.run import debug
from nib_assistant.debug.settings import Settings
from nib_assistant.debug.suite import Testing
from nib_assistant.execution.executors import Local
from nib_assistant.models.chat import Answer, Function, Request, ToolCall
from nib_assistant.runners.python import Unittest

REPORT = "With 25 results and 10 to a page, the footer says `Page 1 of 2`. The last five are lost."

FILES = {
    "paging/__init__.py": "",
    "paging/count.py": '''\
def page_count(items, per_page):
    """Return how many pages the items fill. An empty list still has one."""
    return max(items // per_page, 1)
''',
    "paging/footer.py": """\
from paging.count import page_count


def footer(page, items, per_page=10):
    return f"Page {page} of {page_count(items, per_page)}"
""",
    "tests/test_footer.py": """\
import unittest

from paging.footer import footer


class FooterTest(unittest.TestCase):
    def test_full_pages(self):
        self.assertEqual(footer(1, 20), "Page 1 of 2")

    def test_a_partly_filled_last_page(self):
        self.assertEqual(footer(1, 25), "Page 1 of 3")
""",
    "tests/test_count.py": """\
import unittest

from paging.count import page_count


class CountTest(unittest.TestCase):
    def test_an_empty_list_has_one_page(self):
        self.assertEqual(page_count(0, 10), 1)
""",
}

_ANSWER = '''\
`page_count` rounds down, so a partly filled last page is not counted [paging/count.py:3].

The footer prints that count, which for 25 items is 2 [paging/footer.py:4-5].

```diff
--- a/paging/count.py
+++ b/paging/count.py
@@ -2,2 +2,2 @@
     """Return how many pages the items fill. An empty list still has one."""
-    return max(items // per_page, 1)
+    return max((items + per_page - 1) // per_page, 1)
```'''


class ScriptedModel:
    name = "a script, not a model"

    def __init__(self, answers: Iterable[Answer]) -> None:
        self._answers = iter(answers)

    def complete(self, request: Request) -> Answer:
        return next(self._answers)

    def close(self) -> None:
        """A script holds nothing open."""


def run_demo(log: RunLog) -> Response:
    script = [
        _call("explore", query=REPORT),
        _call("read_code", targets=["footer"]),
        Answer(text="The footer comes from `footer`, which tests/test_footer.py covers."),
        _call("run_tests", tests=["tests/test_footer.py"]),
        _call("inspect_logs", text="AssertionError"),
        Answer(text="One test fails: 25 items give 2 pages, not 3."),
        _call("definition", path="paging/footer.py", line=5, symbol="page_count"),
        Answer(text="`page_count` does the division."),
        Answer(text=_ANSWER),
    ]
    settings = Settings(testing=Testing(Local(), Unittest()))
    with tempfile.TemporaryDirectory(prefix="mcp-nib-") as folder:
        root = Path(folder, "paging-demo")
        for path, text in FILES.items():
            (root / path).parent.mkdir(parents=True, exist_ok=True)
            (root / path).write_text(text, encoding="utf-8")
        with open_codebase(root, lsp="off", index=Path(folder, "index")) as codebase:
            return debug(REPORT, codebase, ScriptedModel(script), settings, log)


def _call(tool: str, **arguments: object) -> Answer:
    return Answer(calls=[ToolCall(function=Function(name=tool, arguments=json.dumps(arguments)))])
