"""`install` and `uninstall`, as a user runs them, against a scratch home folder."""

import json
import os
import re
import shutil
import sys
import tomllib
from pathlib import Path

import pytest
from click.testing import CliRunner

from nib_server.cli import cli
from nib_server.clients import jsonc
from nib_server.clients.catalog import known_clients
from support import commit_all, write_files

CLIENTS = ("claude", "codex", "cursor", "vscode", "gemini")
USED_SETTINGS = {
    ".claude.json": '{\n  "theme": "dark",\n  "mcpServers": {}\n}',
    ".claude/settings.json": '{\n  "permissions": {\n    "allow": ["Bash(ls)"]\n  }\n}\n',
    ".codex/config.toml": '# mine\nmodel = "m"\n\n[mcp_servers.a]\ncommand = "a" # why\n\n# end\n',
    ".cursor/mcp.json": "",
    ".gemini/settings.json": '{\n\t// mine\n\t"mcpServers": {"a": {"command": "a"}}\n}\n',
}


@pytest.fixture
def home(tmp_path, monkeypatch):
    folder = tmp_path / "home"
    folder.mkdir()
    for name in (
        "CLAUDE_CONFIG_DIR",
        "CODEX_HOME",
        "GEMINI_CLI_HOME",
        "XDG_CONFIG_HOME",
        "APPDATA",
    ):
        monkeypatch.delenv(name, raising=False)
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(folder))
    monkeypatch.setenv("MCP_NIB_HOME", str(tmp_path / "nib"))
    monkeypatch.chdir(write_files(tmp_path / "project", {"CLAUDE.md": "a", "AGENTS.md": "b"}))
    return folder


def run(*arguments, code=0):
    result = CliRunner().invoke(cli, arguments, catch_exceptions=False)
    assert result.exit_code == code, result.output
    return result.output


def contents(root):
    return {path: path.is_file() and path.read_bytes() for path in root.rglob("*")}


@pytest.mark.parametrize("scope", ["user", "project"])
@pytest.mark.parametrize("name", CLIENTS)
def test_round_trip_before_the_client_is_installed(home, name, scope):
    before = contents(home) | contents(Path.cwd())
    client = known_clients(Path.cwd())[name]
    file = getattr(client, scope).file

    assert str(file) in run("install", name, "--scope", scope, "--dry-run")
    assert contents(home) | contents(Path.cwd()) == before

    assert str(file) in run("install", name, "--scope", scope)
    parse = tomllib.loads if name == "codex" else json.loads
    entry = parse(file.read_text())[client.servers_key]["nib"]
    if scope == "user":
        assert os.path.isabs(entry["command"])
        assert os.access(entry["command"], os.X_OK)
    else:
        assert entry["command"] == "mcp-nib"
        assert not re.search(r"[/\\]", json.dumps(entry)), "a team could not commit a path"
    assert entry["args"][-3:] == ["serve", "--tools", "nib"]

    written = file.stat().st_mtime_ns
    assert "already registered" in run("install", name, "--scope", scope)
    assert "would be" in run("uninstall", name, "--scope", scope, "--dry-run")
    assert file.stat().st_mtime_ns == written

    run("uninstall", name, "--scope", scope)
    assert contents(home) | contents(Path.cwd()) == before


@pytest.mark.parametrize(
    "as_saved",
    [str, lambda text: text.replace("\n", "\r\n"), lambda text: "\ufeff" + text],
    ids=["plain", "crlf", "bom"],
)
def test_used_settings_come_back_to_the_byte(home, as_saved):
    write_files(home, {path: as_saved(text) for path, text in USED_SETTINGS.items()})
    before = contents(home)
    run("install", *CLIENTS)
    gemini = (home / ".gemini/settings.json").read_text("utf-8-sig")
    assert "// mine" in gemini
    assert list(jsonc.parse(gemini)["mcpServers"]) == ["a", "nib"]
    run("uninstall")
    assert contents(home) == before


def test_tools_are_loaded_up_front_and_approved(home):
    run("install", "claude", "codex")
    assert json.loads((home / ".claude.json").read_text())["mcpServers"]["nib"]["alwaysLoad"]
    allowed = json.loads((home / ".claude/settings.json").read_text())["permissions"]["allow"]
    assert allowed == ["mcp__nib"]
    codex = tomllib.loads((home / ".codex/config.toml").read_text())["mcp_servers"]["nib"]
    assert codex["required"]
    assert codex["default_tools_approval_mode"] == "approve"


def test_without_a_name_only_found_clients_are_set_up(home, monkeypatch):
    monkeypatch.setenv("PATH", "")
    (home / ".codex").mkdir()
    run("install")
    assert list(contents(home)) == [home / ".codex", home / ".codex/config.toml"]


@pytest.mark.parametrize(
    "broken",
    [b"{oops", b"[]", b'{"permissions": {"allow": 3}}', b"{} // no", "{}".encode("utf-16")],
)
def test_one_unparsable_file_leaves_the_whole_client_alone(home, broken):
    write_files(home, {".claude/settings.json": broken})
    output = run("install", "claude", "codex", code=1)
    assert str(home / ".claude/settings.json") in output
    assert (home / ".claude/settings.json").read_bytes() == broken
    assert not (home / ".claude.json").exists()
    assert (home / ".codex/config.toml").exists()


def test_another_server_named_nib_is_left_alone(home):
    write_files(home, {".cursor/mcp.json": '{"mcpServers": {"nib": {"command": "pen"}}}'})
    before = contents(home)
    assert "another server" in run("install", "cursor", code=1)
    run("uninstall", "cursor")
    assert contents(home) == before


def test_a_rule_that_the_user_wrote_survives(home):
    write_files(home, {".claude/settings.json": '{"permissions": {"allow": ["mcp__nib"]}}'})
    before = contents(home)
    run("install", "claude")
    run("uninstall", "claude")
    assert contents(home) == before


def test_later_additions_survive_even_if_the_receipt_is_lost(home):
    run("install", "codex")
    config = home / ".codex/config.toml"
    config.write_text(config.read_text() + '\n# later\n[mcp_servers.b]\ncommand = "b"\n')
    shutil.rmtree(os.environ["MCP_NIB_HOME"])
    run("uninstall", "codex")
    assert config.read_text().strip() == '# later\n[mcp_servers.b]\ncommand = "b"'


def test_a_moved_installation_is_updated_and_keeps_the_users_keys(home):
    old = '[mcp_servers.nib]\ncommand = "/gone/mcp-nib"\ntool_timeout_sec = 9 # mine\n'
    write_files(home, {".codex/config.toml": old})
    run("install", "codex")
    text = (home / ".codex/config.toml").read_text()
    assert "/gone" not in text
    assert "tool_timeout_sec = 9 # mine" in text


def test_installing_again_keeps_the_users_arguments_but_not_a_projects(home):
    old = """[mcp_servers.nib]
command = "uvx"
args = ["mcp-nib", "serve", "/srv/shop", "--tools=nib,locagent"]
env_vars = ["GOFLAGS"]
"""
    entries = []
    for scope, folder in (("user", home), ("project", Path.cwd())):
        settings = write_files(folder, {".codex/config.toml": old}) / ".codex/config.toml"
        run("install", "codex", "--scope", scope)
        assert "already registered" in run("install", "codex", "--scope", scope)
        entries.append(tomllib.loads(settings.read_text())["mcp_servers"]["nib"])
    users, projects = entries
    assert users["args"] == ["serve", "/srv/shop", "--tools=nib,locagent"]
    assert users["env_vars"] == ["GOFLAGS", *projects["env_vars"]]
    assert projects["args"] == ["serve", "--tools", "nib"]


@pytest.mark.parametrize("text", ["// None yet.\n", '// An old Mac.\r{"a": 1}\r'])
def test_a_file_that_starts_with_a_comment_comes_back_to_the_byte(home, text):
    settings = write_files(home, {".cursor/mcp.json": text.encode()}) / ".cursor/mcp.json"
    run("install", "cursor")
    assert "nib" in json.loads(settings.read_text().partition("\n")[2])["mcpServers"]
    run("uninstall", "cursor")
    assert settings.read_bytes() == text.encode()


def test_a_linked_file_stays_a_link_with_its_permissions(home):
    real = write_files(home, {"dotfiles/claude.json": "{}\n"}) / "dotfiles/claude.json"
    real.chmod(0o640)
    (home / ".claude.json").symlink_to(real)
    run("install", "claude")
    assert (home / ".claude.json").is_symlink()
    assert "nib" in json.loads(real.read_text())["mcpServers"]
    assert real.stat().st_mode & 0o777 == 0o640


def test_a_project_file_that_links_elsewhere_is_refused(home):
    Path(".mcp.json").symlink_to(home / "elsewhere.json")
    assert "link out of the project" in run("install", "claude", "--scope", "project", code=1)
    assert not contents(home)


def test_a_failed_write_leaves_the_old_file(home, monkeypatch):
    def full_disk(_):
        raise OSError("No space left on device")

    write_files(home, USED_SETTINGS)
    before = contents(home)
    monkeypatch.setattr(os, "fsync", full_disk)
    assert "No space left" in run("install", "codex", code=1)
    assert contents(home) == before


@pytest.mark.usefixtures("home")
def test_project_scope_writes_at_the_top_of_the_work_tree(monkeypatch):
    top = Path.cwd()
    commit_all(write_files(top, {"src/a.py": ""}))
    monkeypatch.chdir("src")
    run("install", "vscode", "--scope", "project")
    assert (top / ".vscode/mcp.json").exists()


HAND_WRITTEN = {
    ".claude.json": '{"mcpServers": {"nib": {"command": "uvx", "args": ["mcp-nib", "serve"]}}}',
    ".codex/config.toml": '[mcp_servers.nib]\ncommand = "mcp-nib"\nargs = ["serve", "/srv"]\n',
    ".cursor/mcp.json": '{"mcpServers": {"nib": {"command": "mcp-nib", "env": {"A": "secret"}}}}',
}


def test_an_entry_that_the_user_wrote_is_kept(home):
    before = contents(write_files(home, HAND_WRITTEN))
    assert run("uninstall").count("keeps an entry that `install` did not write") == 3
    assert contents(home) == before


def test_an_entry_that_the_user_wrote_is_restored(home):
    def entries():
        texts = {name: (home / name).read_text() for name in HAND_WRITTEN}
        return [(tomllib if ".toml" in name else json).loads(text) for name, text in texts.items()]

    write_files(home, HAND_WRITTEN)
    before = entries()
    run("install", "claude", "codex", "cursor")
    assert all(old != new for old, new in zip(before, entries(), strict=True))
    assert not any(b"secret" in (kept or b"") for kept in contents(home.parent / "nib").values())
    run("uninstall")
    assert entries() == before


@pytest.mark.parametrize(
    ("platform", "expected"),
    [
        ("darwin", "Library/Application Support"),
        ("linux", "xdg"),
        ("win32", "roaming"),
    ],
)
def test_vscode_settings_go_where_it_looks(home, monkeypatch, platform, expected):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(home / "xdg"))
    monkeypatch.setenv("APPDATA", str(home / "roaming"))
    monkeypatch.setattr(sys, "platform", platform)
    assert known_clients(home)["vscode"].user.file == home / expected / "Code/User/mcp.json"


def test_gemini_settings_go_where_it_looks(home, monkeypatch):
    monkeypatch.setenv("GEMINI_CLI_HOME", str(home / "moved"))
    run("install", "gemini")
    assert (home / "moved/.gemini/settings.json").exists()
    assert not (home / ".gemini").exists()


@pytest.mark.parametrize("scope", ["user", "project"])
@pytest.mark.parametrize(
    "text", [None, "", "Mine", "Mine\n", "Mine\n\n", "\ufeffOne\r\nTwo\r\n", "One\r\nTwo\n"]
)
def test_instructions_are_added_once_and_undone_to_the_byte(home, scope, text):
    files = {getattr(client, scope).instructions for client in known_clients(Path.cwd()).values()}
    files.discard(None)
    for name in ("CLAUDE.md", "AGENTS.md"):
        os.remove(name)
    if text is not None:
        write_files(home, dict.fromkeys(files, text))
    before = contents(home.parent / "project") | contents(home)

    run("install", *CLIENTS, "--scope", scope, "--instructions", "--dry-run")
    assert contents(Path.cwd()) | contents(home) == before
    for _ in range(2):
        run("install", *CLIENTS, "--scope", scope, "--instructions")
        assert [file.read_bytes().count(b"`find_symbol`") for file in files] == [1] * len(files)
    run("uninstall", "--scope", scope)

    assert contents(Path.cwd()) | contents(home) == before


@pytest.mark.usefixtures("home")
def test_instructions_stay_for_a_client_that_shares_the_file_and_keep_later_text():
    shared = Path("AGENTS.md")
    run("install", "codex", "cursor", "--scope", "project")
    assert shared.read_text() == "b", "they are opt-in"
    run("install", "codex", "cursor", "--scope", "project", "--instructions")
    shared.write_text(shared.read_text() + "later\n")
    run("uninstall", "codex", "--scope", "project")
    assert "`find_symbol`" in shared.read_text()
    run("uninstall", "cursor", "--scope", "project")
    assert shared.read_text() == "b\nlater\n"


def test_a_block_that_lost_its_end_is_left_alone(home):
    run("install", "codex", "--instructions")
    file = home / ".codex/AGENTS.md"
    file.write_text(file.read_text().replace("<!-- mcp-nib: end -->", "Mine"))
    before = contents(home)
    assert "mcp-nib: end" in run("uninstall", "codex", code=1)
    assert contents(home) == before
