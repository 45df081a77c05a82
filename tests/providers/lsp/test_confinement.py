"""Commands come from the user alone, and a server's answer opens nothing but dependencies."""

import os

import pytest

from nib_indexer import settings_path
from nib_indexer.base.errors import NibError
from nib_providers.lsp import check_servers, resolver
from nib_providers.lsp.dependencies import MAX_LINES, read_definition
from nib_providers.lsp.launch import find_program
from nib_providers.lsp.servers import SERVERS, Server
from nib_providers.lsp.settings import load_servers
from support import needs_unix, write_files

LOOKUP = {"path": "use.py", "line": 7, "symbol": "lookup"}
LIBRARY = "BEFORE = 1\ndef lookup(\n    key,\n):\n\n    return 'inside'\n\nAFTER = 2\n"


@pytest.fixture(autouse=True)
def patience(monkeypatch):
    monkeypatch.setattr(resolver, "WAIT_SECONDS", 20)


def write_program(path, script="exit 0"):
    write_files(path.parent, {path.name: f"#!/bin/sh\n{script}\n"})
    path.chmod(0o755)
    return path


@pytest.mark.parametrize("folder", ["elsewhere/site-packages", "repo/.venv/lib/site-packages"])
def test_a_dependency_shows_that_definition_alone(
    mock_server, open_provider, vague_repo, tmp_path, folder
):
    base, _, rest = folder.partition("/")
    library = (vague_repo if base == "repo" else tmp_path) / rest / "rates.py"
    write_files(library.parent, {library.name: LIBRARY})
    write_files(vague_repo, {".gitignore": ".venv\n"})
    mock_server(place=[library.as_uri(), 1])
    provider = open_provider(vague_repo, "nib,reponavigator", lsp="auto")
    reply = provider.dispatch("definition", LOOKUP)
    assert reply.startswith(f"{library.as_posix()}:2")
    assert "'inside'" in reply
    assert "BEFORE" not in reply
    assert "AFTER" not in reply
    jumped = provider.dispatch("jump", {"file_path": "use.py", "symbol": "lookup"})
    assert jumped.startswith('Jump failed: "lookup" is defined outside')


@pytest.mark.parametrize(
    "path",
    ["secret.py", ".env", ".git/vendor/a.py", "../private/a.py", "link.py", "node_modules/link.py"],
)
def test_a_server_cannot_open_other_files(mock_server, open_provider, make_repo, path):
    outer = make_repo({"private/a.py": LIBRARY})
    ignored = dict.fromkeys(["secret.py", ".env", ".git/vendor/a.py", "node_modules/x.js"], LIBRARY)
    files = {".gitignore": "secret.py\n.env\nnode_modules\n", "use.py": "def f(x): x.lookup()\n"}
    root = write_files(outer / "repo", ignored | files)
    for link in ("link.py", "node_modules/link.py"):
        (root / link).symlink_to(outer / "private/a.py")
    mock_server(place=[(root / path).as_uri(), 1])
    reply = open_provider(root, lsp="auto").dispatch("definition", LOOKUP | {"line": 1})
    assert "inside" not in reply
    assert "neither indexed nor an installed dependency" in reply


def test_a_long_definition_in_a_dependency_is_cut(tmp_path):
    path = tmp_path / "big.h"
    path.write_text("struct big\n{\n" + "  int field;\n" * 500 + "};\n")
    dependency, is_cut = read_definition(path, 1)
    assert is_cut
    assert len(dependency.source.splitlines()) == MAX_LINES


def test_programs_in_the_repository_are_not_found(tmp_path, monkeypatch):
    root, server = tmp_path / "repo", Server("tool", ("go",), ("tool",))
    inside = write_program(root / "node_modules/.bin/tool")
    (tmp_path / "links").mkdir()
    (tmp_path / "links/tool").symlink_to(inside)
    monkeypatch.chdir(root)
    for folders in (inside.parent, "node_modules/.bin", tmp_path / "links"):
        monkeypatch.setenv("PATH", str(folders))
        assert find_program(server, root) is None
    outside = write_program(tmp_path / "bin/tool")
    monkeypatch.setenv("PATH", f"{inside.parent}:{outside.parent}")
    assert find_program(server, root) == str(outside)


def test_a_server_starts_with_nothing_of_the_repository(
    mock_server, open_provider, vague_repo, monkeypatch
):
    monkeypatch.chdir(vague_repo)
    monkeypatch.setenv("PATH", f"{vague_repo}/.venv/bin:.:{os.environ['PATH']}")
    monkeypatch.setenv("NODE_PATH", str(vague_repo))
    heard = mock_server({"env": {"MINE": "1"}, "options": {"x": 1}, "settings": {"a": {"b": 2}}})
    provider = open_provider(vague_repo, lsp="auto")
    for _ in range(2):
        provider.dispatch("definition", LOOKUP)
    [started] = heard("started")
    assert not started["cwd"].startswith(str(vague_repo))
    assert str(vague_repo) not in started["env"]["PATH"]
    assert "NODE_PATH" not in started["env"]
    assert started["env"]["MINE"] == "1"
    assert heard("initialize")[0]["params"]["initializationOptions"] == {"x": 1}
    assert heard(None)[0]["result"] == [2]


@needs_unix
@pytest.mark.parametrize("hazard", ["crates/a/.cargo/config.toml", "rust-toolchain.toml"])
def test_a_hazard_keeps_a_server_off_until_the_repository_is_trusted(
    write_settings, open_provider, make_repo, tmp_path, hazard
):
    code = "fn f(x: impl Sized) { x.lookup(); }\nstruct A;\nimpl A { fn lookup(&self) {} }\n"
    root = make_repo({"crates/a/lib.rs": code, hazard: "", ".gitignore": "*.toml\n"})
    program = write_program(tmp_path / "analyzer", f"touch {tmp_path}/ran")
    servers = {"rust-analyzer": {"command": [str(program)]}}
    question = {"path": "crates/a/lib.rs", "line": 1, "symbol": "lookup"}
    write_settings(servers=servers)
    reply = open_provider(root, lsp="auto").dispatch("definition", question)
    assert f"was not started, since {hazard} could make it run a command" in reply
    assert not (tmp_path / "ran").exists()
    write_settings(servers=servers, trusted=[str(root.parent)])
    open_provider(root, lsp="auto").dispatch("definition", question)
    assert (tmp_path / "ran").exists()


def test_settings_keep_the_safeguards_that_they_do_not_name(write_settings, tmp_path):
    options = {"cargo": {"features": "all"}}
    write_settings(servers={"rust-analyzer": {"options": options}, "ty": {"enabled": False}})
    first, *rest = load_servers(tmp_path)
    assert first.options["cargo"]["features"] == "all"
    assert first.options["cargo"]["buildScripts"] == {"enable": False}
    assert {server.name for server in rest} == {row.name for row in SERVERS} - {"ty", first.name}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_settings_as_windows_saves_them(write_settings, encoding):
    settings_path().write_text('[servers.gopls]\r\ncommand = ["é"]\r\n', encoding)
    assert load_servers(None)[0].command == ("é",)


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("[servers", "Expected ']'"),
        ("version = 2", "reads version 1 only"),
        ("trusted = ['.']", "absolute paths"),
        ("[server.x]", "server: Extra inputs"),
        ("[servers.x]\ncommand = ['x']", "servers.x needs a command and languages"),
        ("[servers.ty]\ncommand = 'ty server'", "servers.ty.command"),
        ("[servers.ty]\nlanguages = ['pyhton']", "'pyhton' is not one of"),
    ],
)
def test_bad_settings_are_explained(write_settings, text, problem):
    settings_path().write_text(text)
    with pytest.raises(NibError, match=r"config\.toml") as raised:
        load_servers(None)
    assert problem in str(raised.value)


def test_bad_settings_cost_only_the_servers(write_settings, open_provider, vague_repo):
    settings_path().write_text("[servers")
    reply = open_provider(vague_repo, lsp="auto").dispatch("definition", LOOKUP)
    assert "[guess]" in reply
    assert "Note: Cannot use" in reply


@needs_unix
def test_checks_tell_working_broken_and_missing_apart(write_settings, tmp_path, monkeypatch):
    write_program(tmp_path / "bin/gopls", "echo 'no go here' >&2; exit 1")
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    checks = {check.name: check for check in check_servers()}
    states = [checks[name].state for name in ("ty", "gopls", "clangd")]
    assert states == ["ok", "broken", "missing"]
    assert "no go here" in checks["gopls"].detail
    assert "apt install clangd" in checks["clangd"].detail
