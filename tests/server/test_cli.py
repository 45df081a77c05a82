"""The command line, as a user types it."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from nib_harness.surfaces.stdio import StdioClient
from nib_indexer import __version__
from nib_providers.core.toolsets import SET_NAMES
from nib_server.cli import COMMANDS, main
from support import MCP_NIB, write_files

FILES = {
    "till.py": 'def ring_up(price):\n    return "\x1b[1m\u20ac"\n\n\nring_up(1)\n',
    "cart.py": "from till import ring_up\n\nring_up(2)\n",
    "logo.png": b"\x89PNG\0\0",
    "dist/out.py": "",
    ".gitignore": "dist/\n",
}


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    return write_files(tmp_path_factory.mktemp("repo"), FILES)


@pytest.fixture
def run(capfd, monkeypatch):
    """Return a function that runs a command line, and gives its output or, if it fails, errors."""

    def run_(*arguments, code=0):
        monkeypatch.setattr(sys, "argv", ["nib_server", *map(str, arguments)])
        with pytest.raises(SystemExit) as stopped:
            main()
        output, errors = capfd.readouterr()
        assert stopped.value.code == code, output + errors
        assert "\x1b" not in errors
        return errors if code else output

    return run_


def test_version_and_help(run):
    assert run("--version") == f"mcp-nib {__version__}\n"
    assert "Examples:" in run("-h")
    for name in COMMANDS:
        assert f"mcp-nib {name}" in run(name, "--help")


@pytest.mark.parametrize(
    ("arguments", "unwanted"),
    [
        (["--help"], {"mcp", "rich", "pydantic", "tantivy", "nib_harness"}),
        (["eval", "--help"], {"mcp", "rich", "pydantic", "tantivy"}),
        (["call", "outline"], {"mcp", "rich", "pygls", "nib_harness"}),
    ],
)
def test_slow_imports_stay_out_of_quick_commands(root, arguments, unwanted):
    command = [sys.executable, "-X", "importtime", "-m", "nib_server", *arguments]
    done = subprocess.run(command, cwd=root, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "click" in imported
    assert not imported & unwanted


def test_index_prints_a_manifest_that_keeps_the_selection(run, root, tmp_path):
    manifest = run("index", root, "--out", tmp_path, "--exclude", "cart.py").strip()
    assert manifest == str(tmp_path / "repo_manifest.json")
    run("index", root, "--out", tmp_path)
    listing = run("call", "outline", "--manifest", manifest)
    assert "till.py" in listing
    assert "cart.py:" not in listing


def test_call_prints_the_text_that_a_client_gets(run, root):
    arguments = {"targets": ["ring_up"]}
    with StdioClient([*MCP_NIB, "serve", str(root)]) as client:
        reply = client.call("read_code", arguments)
    assert "\u20ac" in reply.text
    assert run("call", "read_code", json.dumps(arguments), "--repo", root) == reply.text + "\n"


def test_allow_guess_reaches_jump(run, make_repo):
    root = make_repo({"a.py": "class A:\n    def go(self): ...\n", "b.py": "def f(x):\n  x.go()\n"})
    jump = ("call", "jump", '{"file_path": "b.py", "symbol": "go"}', "--repo", root, "--lsp=off")
    assert run(*jump).startswith("Jump failed")
    assert "def go" in run(*jump, "--allow-guess")


@pytest.mark.parametrize(
    ("arguments", "code", "expected"),
    [
        (["serv"], 2, "serve"),
        (["serve", "--manifest", "missing.json"], 1, "no manifest"),
        (["serve", "missing"], 1, "does not exist"),
        (["serve", "--tools", "nibs"], 1, "Unknown tool set 'nibs'"),
        (["serve", "--port", "1"], 2, "--port needs --http"),
        (["serve", "--max-chars", "-1"], 2, "--max-chars"),
        (["index", "till.py"], 1, "not a folder"),
        (["call", "outline", "{path: 1}"], 2, "not JSON"),
        (["call", "outline", "[]"], 1, "JSON object"),
        (["call", "outline", '{"path": "../x"}'], 1, "outside"),
        (["call", "outlin"], 1, "outline"),
        (["install", "emacs"], 2, "claude"),
    ],
)
def test_a_mistake_gets_a_message_and_an_exit_code(
    run, root, monkeypatch, arguments, code, expected
):
    monkeypatch.chdir(root)
    assert expected in run(*arguments, code=code)


def test_tools_prints_schemas_in_either_style(run):
    (as_mcp,) = json.loads(run("tools", "--tools", "reponavigator"))
    (as_openai,) = json.loads(run("tools", "--tools", "reponavigator", "--format", "openai"))
    assert as_mcp["name"] == as_openai["function"]["name"] == "jump"
    assert as_mcp["inputSchema"] == as_openai["function"]["parameters"]
    assert "find_symbol name [kind]" in run("tools", "--format", "text")


def test_the_tool_reference_is_current(run):
    page = Path(__file__).parents[2] / "docs/tools.md"
    generated = run("tools", "--format", "markdown", "--tools", ",".join(SET_NAMES))
    assert page.read_text(encoding="utf-8") == generated, "Run `make docs`."


def test_status_counts_and_explains(run, make_repo):
    root = make_repo(FILES)
    assert json.loads(run("status", root, "--json"))["state"] == "absent"
    run("index", root)
    report = json.loads(run("status", root, "--json"))
    assert (report["state"], report["languages"]["python"]) == ("ready", 2)
    assert report["bytes"] > 0
    shown = run("status", root)
    assert "python 2" in shown
    assert "logo.png" in shown
    assert "ignore" in run("status", root, "--path", "dist/out.py")


def test_status_of_a_file_explains_it(run, root, monkeypatch):
    monkeypatch.chdir(root)
    run("index")
    assert run("status", "till.py") == "till.py is indexed as python.\n"


def test_clean_removes_only_our_files_for_work_trees_that_are_gone(
    run, make_repo, tmp_path, monkeypatch
):
    monkeypatch.setenv("MCP_NIB_HOME", str(tmp_path))
    roots = [make_repo({"a.py": ""}) for _ in range(3)]
    alive, gone, annotated = (Path(run("index", root).strip()).parent for root in roots)
    foreign = [annotated / "notes.txt", tmp_path / "indexes/mine/a.txt", tmp_path / "runs/a.txt"]
    write_files(tmp_path, dict.fromkeys(foreign, "mine"))
    for root in roots[1:]:
        shutil.rmtree(root)

    assert str(roots[1]) in run("clean", "--dry-run")
    assert gone.exists()
    run("clean")
    assert not gone.exists()
    assert os.listdir(annotated) == ["notes.txt"]
    assert (alive / "repo_manifest.json").exists()

    assert run("clean", "--all").count("Removed") == 1
    assert not alive.exists()
    assert all(path.exists() for path in foreign)


def test_demo_follows_a_symbol_through_real_calls(run, root):
    shown = run("demo", root)
    assert "> definition" in shown
    assert "cart.py:3 call" in shown
    assert "Error" not in shown


def test_demo_ends_quietly_when_its_reader_leaves(root):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([*MCP_NIB, "demo", root], **pipes) as demo:
        demo.stdout.readline()
        demo.stdout.close()
        assert demo.stderr.read().splitlines()[-1] == "  binary: logo.png"


def test_a_glob_reaches_the_command_unexpanded(make_repo, tmp_path):
    root = make_repo({"a.md": "", "b.md": "", "c.py": ""})
    command = [*MCP_NIB, "index", "--exclude", "*.md", "--out", tmp_path]
    subprocess.run(command, cwd=root, check=True, capture_output=True)
    manifest = json.loads((tmp_path / "repo_manifest.json").read_text())
    assert manifest["selection"]["exclude"] == ["*.md"]
