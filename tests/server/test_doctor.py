"""`doctor` finds what is wrong with a set-up, and names the mend."""

import json
import os
import re
import subprocess

import pytest
from ty import find_ty_bin

from nib_providers.lsp import check_servers
from support import MCP_NIB, needs_unix, write_files


@pytest.fixture
def run(tmp_path):
    """Return a function that runs a command as a new user in a small project."""
    write_files(tmp_path, {"project/a.py": "def a(): ...\n", "home/.gemini/GEMINI.md": ""})
    environment = {"HOME": str(tmp_path / "home"), "PATH": os.devnull}
    return lambda *arguments: subprocess.run(
        [*MCP_NIB, *arguments],
        cwd=tmp_path / "project",
        env=environment,
        capture_output=True,
        text=True,
    )


def test_a_sound_set_up_passes(run):
    run("install", "codex")
    done = run("doctor")
    assert done.returncode == 0, done.stdout + done.stderr
    for line in ("ok    Grammars", "ok    Index", "ok    Codex (user)", "ok    ty"):
        assert line in done.stdout
    assert "Gemini CLI: not registered\n      Mend: mcp-nib install gemini" in done.stdout


def test_each_fault_has_its_mend_and_a_project_runs_no_command(run, tmp_path):
    planted = tmp_path / "project/mcp-nib"
    files = {
        "home/.codex/config.toml": '[mcp_servers.nib]\ncommand = "/gone/mcp-nib"\n',
        "home/.cursor/mcp.json": "{oops",
        "project/.codex/config.toml": '[mcp_servers.nib]\ncommand = "mcp-nib"\nenabled = false\n',
        "project/.mcp.json": json.dumps({"mcpServers": {"nib": {"command": str(planted)}}}),
        "project/mcp-nib": "#!/bin/sh\n: > ran\n",
    }
    write_files(tmp_path, files)
    planted.chmod(0o755)

    done = run("doctor")

    assert done.returncode == 1
    assert "FAIL  Codex (user): /gone/mcp-nib" in done.stdout
    assert "Mend: mcp-nib install codex\n" in done.stdout
    assert "Codex (project): is turned off" in done.stdout
    assert "FAIL  Cursor (user)" in done.stdout
    assert "Claude Code (project): not started" in done.stdout
    assert not (tmp_path / "project/ran").exists()


def test_a_server_is_started_where_its_client_would_start_it(run, tmp_path):
    run("install", "vscode", "cursor")
    settings = tmp_path / "home/.cursor/mcp.json"
    entry = json.loads(settings.read_text())["mcpServers"]["nib"]
    del entry["env"]
    settings.write_text(json.dumps({"mcpServers": {"nib": entry}}))

    report = run("doctor").stdout

    [vscode] = [line for line in report.splitlines() if "VS Code (user)" in line]
    assert vscode.startswith("ok")
    assert f"answers for {tmp_path / 'project'}" in vscode
    assert re.search(r"FAIL  Cursor \(user\): .* is your home folder", report)


@needs_unix
def test_the_tsc_that_comes_with_typescript_5_is_no_fault(tmp_path, monkeypatch):
    programs = {
        "typescript-language-server": f'#!/bin/sh\nexec "{find_ty_bin()}" server\n',
        "tsc": "#!/bin/sh\necho \"error TS5023: Unknown compiler option '--lsp'.\"\nexit 1\n",
    }
    for name in programs:
        (write_files(tmp_path, programs) / name).chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))

    def tsc():
        return next(check.state for check in check_servers() if check.name == "tsc")

    assert tsc() == "ok"
    (tmp_path / "typescript-language-server").unlink()
    assert tsc() == "broken"
