"""Mock language servers, set up as a user would: through the settings file."""

import json
import sys
from pathlib import Path

import pytest
import tomlkit

from nib_indexer import settings_path


@pytest.fixture
def write_settings(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    settings_path().parent.mkdir(parents=True)
    return lambda **settings: settings_path().write_text(tomlkit.dumps(settings))


@pytest.fixture
def mock_server(tmp_path, write_settings):
    """Return a function that makes the mock Python's only server, and gives a log reader."""
    log = tmp_path / "server.log"
    log.touch()

    def heard(method):
        entries = map(json.loads, log.read_text().splitlines())
        return [entry for entry in entries if entry.get("method") == method]

    def install(entry=(), **quirks):
        script = str(Path(__file__).with_name("mock_server.py"))
        command = [sys.executable, "-S", script, json.dumps({"log": str(log), **quirks})]
        others = {name: {"enabled": False} for name in ("ty", "pyright", "pyrefly")}
        mock = {"command": command, "languages": ["python"], **dict(entry)}
        write_settings(servers={"mock": mock, **others})
        return heard

    return install


@pytest.fixture
def vague_repo(make_repo):
    """A repository in which the index can only guess what `lookup` is."""
    return make_repo("""
        #- a_decoy.py
        class Decoy:
            def lookup(self): return "decoy"
        #- answers.py
        class Rates:
            def lookup(self): return "right"
        #- use.py
        import a_decoy

        def known(): ...

        def total(rates):
            known()
            return "é日本😀", rates.lookup()
    """)
