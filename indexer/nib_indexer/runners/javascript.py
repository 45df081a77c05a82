"""Vitest, Jest, Mocha, Playwright, and the runners of Node, Bun and Deno."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from posixpath import dirname
from typing import NamedTuple

from nib_indexer.model.facts import TEST
from nib_indexer.runners.runner import Case, Command, Runner, any_of, below, distinct, grouped

_SUFFIXES = ("ts", "js", "mts", "mjs", "cjs", "json")


class _Program(NamedTuple):
    module: str
    """What its tests may import, and a manifest may name."""
    words: str
    by_title: str = ""
    settings: str = ""


_PROGRAMS = (
    _Program("vitest", "npx vitest run", "--testNamePattern", "vitest.config"),
    _Program("jest", "npx jest --runTestsByPath", "--testNamePattern", "jest.config"),
    _Program("mocha", "npx mocha", "--grep", ".mocharc"),
    _Program("jasmine", "npx jasmine", "--filter"),
    _Program("ava", "npx ava"),
    _Program("@playwright/test", "npx playwright test", "--grep", "playwright.config"),
    _Program("node:test", "node --test", "--test-name-pattern"),
    _Program("bun:test", "bun test", "--test-name-pattern"),
)
_DENO = _Program("", "deno test")
_SCRIPT = _Program("", "npm test --")


class JavaScriptRunners(Runner):
    test_names = test_marks = hook_names = ""
    hook_calls = ("beforeEach", "beforeAll", "before", "afterEach", "afterAll", "after")
    shared_files = r"(jest|vitest)[.-]setup\.\w+|setup(Tests|-tests)?\.\w+"

    def commands(self, cases: Sequence[Case]) -> Iterator[Command]:
        for (folder, program), own in grouped(cases, self._program):
            titles = list(map(self._title, own))
            has_filter = program.by_title and all(titles)
            only = [f"{program.by_title}={any_of(titles)}"] if has_filter else []
            files = distinct(below(folder, each.path) for each in own)
            yield Command(folder, (*program.words.split(), *only, *files))

    def _title(self, case: Case) -> str:
        """Return the nearest title that the runner knows as it is written."""
        symbol, facts = case.symbol, self._snapshot.facts(case.path)
        while symbol and (symbol.kind != TEST or "computed" in symbol.modifiers):
            symbol = facts.parent_of(symbol)
        return symbol.title if symbol else ""

    def _program(self, case: Case) -> tuple[str, _Program]:
        path = case.path
        file = self._snapshot.file(path)
        modules = {each.module.replace("@jest/globals", "jest") for each in file.imports}
        imported = [each for each in _PROGRAMS if each.module in modules]
        homes = [(home, each) for each in imported or _PROGRAMS if (home := self._home(path, each))]
        if homes:
            home, program = max(homes, key=lambda each: len(dirname(each[0])))
            return dirname(home), program
        unnamed = _DENO if b"Deno.test" in file.data else _SCRIPT
        return self._project(path, "package.json", "deno.json"), (*imported, unnamed)[0]

    def _home(self, path: str, program: _Program) -> str | None:
        """Return the file beside which a program is set up."""
        settings = (f"{program.settings}.{each}" for each in _SUFFIXES if program.settings)
        named = b'"%s"' % re.escape(program.module).encode()
        return self._nearest(path, *settings) or self._nearest(path, "package.json", holding=named)
