"""Whether a patch changes what it is judged by."""

from __future__ import annotations

import re
from collections.abc import Iterator

from tree_sitter import Node
from tree_sitter_language_pack import get_parser

from nib_assistant.debug.patch import FileChange
from nib_assistant.runners.runner import Runner
from nib_assistant.runners.shell import ShellCommand
from nib_indexer import glob_matcher, is_test_path

_is_setting = glob_matcher(
    *"""
    conftest.py pytest.ini .pytest.ini pytest.toml .pytest.toml pyproject.toml setup.cfg setup.py
    tox.ini noxfile.py runtests.py .coveragerc sitecustomize* usercustomize* *.pth *.dist-info/
    *.egg-info/ /pytest* /_pytest /unittest* /src/pytest* /src/_pytest /src/unittest*
    package.json jest.* vitest.* vite.config.* setupTests.* babel.config.* .babelrc* tsconfig*.json
    .mocharc.* node_modules/ __mocks__/ __snapshots__/ *.snap
    go.mod go.work Cargo.toml build.rs .cargo/ rust-toolchain*
    Makefile justfile CMakeLists.txt pom.xml build.gradle* phpunit.xml* .rspec .env .env.*
    """.split()  # noqa: SIM905
)
_is_test_data = glob_matcher("test/", "fixtures/", "__fixtures__/", "*.golden")
_DOCTEST = re.compile(rb"^[ \t]*>>> .*(?:\n[ \t]*(?!\"{3}|'{3})\S.*)*", re.MULTILINE)
_RUST_DOC_TEST = re.compile(rb"^[ \t]*//[/!] ?```.*\n(?:.*\n)*?[ \t]*//[/!] ?```", re.MULTILINE)
_RUST_TEST_ATTRIBUTE = re.compile(rb"\b\w*test\b")


def is_test_file(path: str) -> bool:
    # A package may be named `test`, as Django's is, and Python's tests are known by their names.
    return is_test_path(path) or (_is_test_data(path) and not path.endswith(".py"))


def tampering(change: FileChange, runner: Runner | None) -> str | None:
    """Say how a change touches the tests, if it does more than add some in a test file."""
    path = change.path
    command = runner.template if isinstance(runner, ShellCommand) else ""
    if _is_setting(path) or re.search(rf"(?<![\w-]){re.escape(path)}\b", command):
        return f"{path}, which sets how tests run"
    if is_test_file(path):
        return None if change.only_adds else f"the tests in {path}"
    if _inline_tests(path, change.before) != _inline_tests(path, change.after):
        return f"the tests inside {path}"
    return None


def _inline_tests(path: str, content: bytes | None) -> list[bytes | None]:
    """The tests that a source file holds among its code."""
    content = content or b""
    if path.endswith(".py"):
        root = get_parser("python").parse(content).root_node
        return [*_DOCTEST.findall(content), *(node.text for node in _python_tests(root))]
    if path.endswith(".rs"):
        root = get_parser("rust").parse(content).root_node
        return [*_RUST_DOC_TEST.findall(content), *(node.text for node in _rust_tests(root))]
    return []


def _python_tests(block: Node) -> Iterator[Node]:
    for statement in block.named_children:
        definition = statement.child_by_field_name("definition") or statement
        name = definition.child_by_field_name("name")
        if name and (name.text or b"").startswith(b"test_"):
            yield statement
        elif definition.type == "class_definition":
            yield from _python_tests(definition.named_children[-1])


def _rust_tests(block: Node) -> Iterator[Node]:
    """Items under an attribute that speaks of tests, with all their attributes."""
    attributes: list[Node] = []
    for item in block.named_children:
        if item.type in ("attribute_item", "line_comment", "block_comment"):
            attributes += [item] if item.type == "attribute_item" else []
            continue
        if any(_RUST_TEST_ATTRIBUTE.search(each.text or b"") for each in attributes):
            yield from (*attributes, item)
        elif item.type == "mod_item" and (body := item.child_by_field_name("body")):
            yield from _rust_tests(body)
        attributes = []
