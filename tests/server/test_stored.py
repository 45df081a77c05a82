"""Manifests, settings and install receipts of the first release open whole."""

import pytest
from click.testing import CliRunner

from nib_providers import Provider
from nib_providers.lsp.settings import load_servers
from nib_server.cli import cli
from nib_server.clients import receipts
from support import FIXTURES, write_files

STORED = FIXTURES / "stored/server"


@pytest.fixture
def samples(tmp_path, monkeypatch):
    """The stored files, moved from `/samples` to a scratch folder."""
    for name in ("CLAUDE_CONFIG_DIR", "CODEX_HOME"):
        monkeypatch.delenv(name, raising=False)
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path / "home"))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    files = {
        path.relative_to(STORED): path.read_text().replace("/samples", tmp_path.as_posix())
        for path in STORED.rglob("*")
        if path.is_file()
    }
    return write_files(tmp_path, files)


def test_a_manifest_keeps_its_repository_and_selection(samples):
    names = ("a.py", "docs/b.py", "dist/c.py")
    write_files(samples / "repo", {".gitignore": "dist/", **dict.fromkeys(names, "def f(): ...")})
    with Provider.from_manifest(samples / "repo_manifest.json", tools="nib") as provider:
        reply = provider.dispatch("find_symbol", {"name": "f"})
    assert [name for name in names if f"{name}:1" in reply] == ["a.py", "dist/c.py"]


def test_settings_keep_every_key(samples):
    write_files(samples, {"mcp-nib/config.toml": (samples / "config.toml").read_text()})
    servers = {server.name: server for server in load_servers(samples / "repo")}
    assert servers["clangd"].command[0] == "clangd-19"
    assert "gopls" not in servers
    assert not servers["pyrefly"].needs_trust
    ruby = servers["ruby-lsp"]
    assert (ruby.languages, ruby.env) == (("ruby",), {"RUBYOPT": "-W0"})
    assert (ruby.options, ruby.settings) == ({"formatter": "none"}, {"rubyLsp": {"lint": False}})


def test_a_receipt_undoes_its_install(samples):
    home = samples / "home"
    for client, settings in (("claude", ".claude.json"), ("codex", ".codex/config.toml")):
        kept = receipts.path_for(home / settings)
        write_files(kept.parent, {kept.name: (samples / f"receipts/{client}.json").read_text()})

    assert CliRunner().invoke(cli, ["uninstall", "claude", "codex"]).exit_code == 0

    assert sorted(home.rglob("*")) == [home / ".claude", home / ".claude/settings.json"]
    assert "mcp__nib" in (home / ".claude/settings.json").read_text()
