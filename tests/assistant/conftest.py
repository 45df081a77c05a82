import json
from typing import NamedTuple

import pytest

from assistant.scripts import Listening
from nib_assistant.codebase import open_codebase
from nib_assistant.debug import demo
from nib_assistant.debug.events import RunLog
from nib_assistant.debug.response import Response
from nib_assistant.debug.run import debug
from nib_assistant.debug.settings import Settings
from support import write_files


class Debugged(NamedTuple):
    response: Response
    model: Listening
    events: list


@pytest.fixture(autouse=True)
def no_real_endpoint(monkeypatch):
    for provider in ("OPENAI", "ANTHROPIC"):
        monkeypatch.delenv(f"{provider}_BASE_URL", raising=False)
        monkeypatch.delenv(f"{provider}_API_KEY", raising=False)
    monkeypatch.setenv("no_proxy", "127.0.0.1")


@pytest.fixture(scope="session")
def paging(tmp_path_factory):
    return write_files(tmp_path_factory.mktemp("repos") / "paging", demo.FILES)


@pytest.fixture(scope="session")
def codebase(paging):
    with open_codebase(paging, lsp="off") as opened:
        yield opened


@pytest.fixture
def debugged(codebase, paging, tmp_path):
    """Return a function that runs a script to its end, and checks that nothing was changed."""

    def run(turns, report=demo.REPORT, **settings):
        model, log = Listening(turns), RunLog(tmp_path)
        response = debug(report, codebase, model, Settings(**settings), log)
        assert next(model.turns, None) is None
        files = (path for path in paging.rglob("*") if path.is_file())
        assert {
            path.relative_to(paging).as_posix(): path.read_text() for path in files
        } == demo.FILES
        lines = (log.folder / "events.jsonl").read_text().splitlines()
        return Debugged(response, model, [json.loads(line) for line in lines])

    return run
