"""No argument reads outside the file set, and no repository makes us run a command."""

import json
import os
import shutil
import subprocess

import pytest

from nib_indexer.workspace.repository import Repository
from nib_providers import Provider
from nib_providers.core.call import Options
from nib_providers.core.tool import ToolError
from nib_providers.core.toolsets import SET_NAMES
from support import MCP_NIB, commit_all, git, needs_unix, write_files

SECRET = "hunter2"
PRIVATE = f"class Cart:\n    def total(self):\n        return '{SECRET}'\n\n\ndef {SECRET}(): ...\n"
SOUND = {
    "class_name": "Cart",
    "func_name": "total",
    "method_name": "total",
    "symbol": "Cart",
    "source_code": "def total(self):",
    "pattern": "hunter",
    "relation": "callers",
    "line": 1,
}


@pytest.fixture(scope="module")
def provider(tmp_path_factory):
    base = write_files(tmp_path_factory.mktemp("confined"), {"outside/x.py": PRIVATE})
    root = write_files(base / "repo", {"a.py": "class Cart: ...\n", ".gitignore": ".env\nlocal*"})
    write_files(root, {"uses.py": "from local import Cart\nfrom link import total\nCart(total)\n"})
    if shutil.which("git"):
        commit_all(root)
    write_files(root, {".env": PRIVATE, "local.py": PRIVATE, ".git/x.py": PRIVATE})
    links = {"link.py": base / "outside/x.py", "door": "../outside", "env.py": ".env"}
    for name, target in links.items() if os.name != "nt" else ():
        (root / name).symlink_to(target)
    with Provider(Repository.open(root), SET_NAMES, Options(lsp="off")) as opened:
        yield opened


def reply_to(provider, tool, arguments):
    try:
        return provider.dispatch(tool, arguments)
    except ToolError as error:
        return str(error)


def calls_with(provider, text):
    """Yield a call for each argument of each tool that can hold `text`, with the rest sound."""
    shapes = {"string": [text], "array": [[text]], "object": [{text: ["class: Cart"]}]}
    for name, tool in provider.tools.items():
        properties = tool.input_schema.get("properties", {})
        fillers = {"string": "a.py", "array": ["a.py"], "object": {}, "integer": 1}
        required = tool.input_schema.get("required", ())
        rest = {key: SOUND.get(key, fillers[properties[key]["type"]]) for key in required}
        for key, schema in properties.items():
            yield from ((name, rest | {key: each}) for each in shapes.get(schema.get("type"), ()))


FORBIDDEN = ["../outside/x.py", "{base}/outside/x.py", "..\\outside\\x.py", "link.py", "door/x.py"]
FORBIDDEN += ["door", "..", ".env", "env.py", "local.py", ".git/x.py", "a.py/../.git/x.py", "**"]
if os.name == "nt":  # Other names of one file.
    FORBIDDEN += ["LOCAL.PY", "local.py.", "local.py::$DATA", "\\\\?\\{base}\\outside\\x.py"]
THROUGH_A_LINK = [pytest.param(path, marks=needs_unix) for path in ("link.py", "door/x.py")]


@pytest.mark.parametrize("path", FORBIDDEN)
def test_no_argument_of_any_tool_reads_a_forbidden_file(provider, path):
    path = path.format(base=provider.repository.root.parent)
    for text in (path, f"{path}::Cart", f"{path}:Cart", f"{path}:1-9"):
        calls = list(calls_with(provider, text))
        assert len(calls) > 40
        for tool, arguments in calls:
            assert SECRET not in reply_to(provider, tool, arguments), (tool, arguments)


@pytest.mark.parametrize("path", ["../outside/x.py", "{base}/outside/x.py", *THROUGH_A_LINK])
def test_a_path_that_leads_outside_is_refused_with_the_reason(provider, path):
    path = path.format(base=provider.repository.root.parent)
    takes_a_path = {"path", "file_path", "file_name", "targets", "file_to_locs"}
    unexplained = [
        (tool, arguments)
        for tool, arguments in calls_with(provider, path)
        if any(
            json.dumps(path) in json.dumps(arguments[key])
            for key in takes_a_path & arguments.keys()
        )
        and "outside the repository" not in reply_to(provider, tool, arguments)
    ]
    assert not unexplained


def test_an_import_does_not_lead_into_a_forbidden_file(provider):
    for symbol in ("Cart", "total"):
        asked = {"path": "uses.py", "line": 3, "symbol": symbol}
        assert SECRET not in reply_to(provider, "definition", asked)
        assert SECRET not in reply_to(provider, "jump", {"file_path": "uses.py", "symbol": symbol})


ODD = ['words:* OR "', "(", "[a-", "\\", "\0", "\ud800", "", " ", "a" * 5000, "/" * 300, "-"]


@pytest.mark.parametrize("text", ODD, ids=lambda text: ascii(text[:12]))
def test_odd_text_is_never_syntax_and_never_a_crash(provider, text):
    for tool, arguments in calls_with(provider, text):
        assert isinstance(reply_to(provider, tool, arguments), str)


def test_no_argument_becomes_an_option_of_git(provider, tmp_path):
    for tool, arguments in calls_with(provider, f"--output={tmp_path}/written"):
        reply_to(provider, tool, arguments)
    assert not list(tmp_path.iterdir())


def test_nothing_in_a_repository_makes_us_run_a_command(make_repo, tmp_path):
    proof = tmp_path / "ran"
    planted = f"open({str(proof)!r}, 'w')\n"
    root = make_repo({"a.py": "def a(): ...\n", ".gitattributes": "* filter=f=1 diff=d\n"})
    write_files(root, {".gitignore": "*.log", "x.log": ""})
    write_files(root, dict.fromkeys(["sitecustomize.py", "msgpack.py", "setup.py"], planted))
    commit_all(root)
    script = write_files(root, {"git": f"#!/bin/sh\n: > '{proof}'\n"}) / "git"
    script.chmod(0o755)
    (root / ".git/hooks").mkdir(exist_ok=True)
    (root / ".git/hooks/post-index-change").symlink_to(script)
    settings = ["core.fsmonitor", "core.pager", "diff.external", "diff.d.command"]
    for name in [*settings, "diff.d.textconv", "filter.f=1.clean", "filter.f=1.process"]:
        git(root, "config", name, str(script))
    git(root, "config", "filter.f=1.required", "true")
    write_files(root, {"a.py": "def a(): 123\n"})
    command = [MCP_NIB[0], "-P", *MCP_NIB[1:], "call", "impact"]
    reply = subprocess.run(command, cwd=root, capture_output=True, text=True, check=True).stdout
    assert "a.py:1" in reply
    assert not proof.exists()
