"""The bridge against servers that are slow, broken or odd."""

import json
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nib_indexer import ENCODINGS
from nib_indexer.workspace.repository import Repository
from nib_providers.lsp import documents, resolver, supervisor
from nib_providers.lsp.positions import Place, position_of
from nib_providers.reponavigator import RepoNavigatorProvider
from support import MCP_NIB

LOOKUP = {"path": "use.py", "line": 7, "symbol": "lookup"}
RIGHT = "answers.py:2"


@pytest.fixture
def ask(open_provider, vague_repo, monkeypatch):
    """Ask for a definition. Unless a test is about the time limit, a busy machine never hits it."""
    provider = open_provider(vague_repo, lsp="auto")

    def ask_(wait=20, **arguments):
        monkeypatch.setattr(resolver, "WAIT_SECONDS", wait)
        return provider.dispatch("definition", LOOKUP | arguments)

    return ask_


def is_sure(reply):
    return reply.startswith(RIGHT) and "[guess]" not in reply and "Note:" not in reply


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def is_gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize("quirks", [{}, *({"encoding": name} for name in ENCODINGS)])
def test_columns_are_sent_in_the_agreed_encoding(mock_server, ask, quirks):
    mock_server(**quirks)
    assert is_sure(ask())


@given(st.text(), st.text(), st.sampled_from(list(ENCODINGS)))
def test_positions_round_trip(before, after, encoding):
    position = position_of((before + after).encode(), len(before.encode()), encoding)
    line = (before + after).split("\n")[position["line"]]
    place = Place(None, position["line"] + 1, position["character"], encoding, False)
    assert place.byte_column(line) == len(before.rpartition("\n")[2].encode())


def test_a_certain_answer_starts_no_server(mock_server, ask):
    heard = mock_server(is_deaf=True)
    assert ask(line=6, symbol="known").startswith("use.py:3")
    assert heard("started") == []


def test_lsp_off_starts_no_server(mock_server, open_provider, vague_repo):
    heard = mock_server()
    assert "[guess]" in open_provider(vague_repo, lsp="off").dispatch("definition", LOOKUP)
    assert heard("started") == []


def test_a_warming_server_is_waited_for(mock_server, ask):
    mock_server(loads_for=0.3)
    assert is_sure(ask())


@pytest.mark.parametrize("answers_early", [False, True])
def test_a_server_that_stays_warming_is_named(mock_server, ask, answers_early):
    heard = mock_server(loads_for=600, answers_early=answers_early)
    eventually(lambda: ask(wait=0.1) and heard("textDocument/definition"))
    reply = ask(wait=1)
    assert "Note: The language server mock is still loading, so this may be partial" in reply
    assert ("[guess]" not in reply) == answers_early


def test_a_server_that_never_starts_costs_only_the_wait(mock_server, ask):
    mock_server(is_deaf=True)
    reply = ask(wait=0.2)
    assert "[guess]" in reply
    assert "mock is still loading" in reply


def test_a_server_that_stops_reading_blocks_nothing(mock_server, ask, vague_repo):
    mock_server(then_deaf=True)
    with (vague_repo / "use.py").open("a") as file:
        file.write("""x = "More than a pipe holds."\n""" * 5000)
    eventually(lambda: "mock took over 0.1 s" in ask(wait=0.1))


def test_a_hung_server_is_replaced(mock_server, ask, monkeypatch):
    heard = mock_server(ignores_requests=True)
    eventually(lambda: ask(wait=0.1) and heard("textDocument/definition"))
    with monkeypatch.context() as patch:
        patch.setattr(supervisor, "HUNG_SECONDS", 0)
        assert "Note: The language server mock" in ask(wait=0.1)
    eventually(lambda: is_gone(heard("started")[0]["pid"]))
    eventually(lambda: ask(wait=0.1) and len(heard("started")) == 2)


def test_a_crash_is_named_and_the_next_call_restarts_the_server(mock_server, ask):
    mock_server(crashes=1)
    reply = ask()
    assert "[guess]" in reply
    assert "Note: The language server mock stopped (error: out of cheese)" in reply
    assert is_sure(ask())


def test_a_server_killed_between_calls_costs_no_answer(mock_server, ask):
    heard = mock_server()
    ask()
    psutil.Process(heard("started")[0]["pid"]).kill()
    assert is_sure(ask())


def test_a_server_that_keeps_crashing_is_paused(mock_server, ask, monkeypatch):
    heard = mock_server(crashes=supervisor.MAX_CRASHES)
    replies = [ask() for _ in range(supervisor.MAX_CRASHES + 2)]
    assert "is paused" in replies[-1]
    assert len(heard("started")) == supervisor.MAX_CRASHES
    monkeypatch.setattr(supervisor, "PAUSE_SECONDS", 0)
    assert is_sure(ask())


@pytest.mark.parametrize(
    "quirks", [{"chatter": 100_000}, {"interrupts": 2}, {"complains": "Error loading workspace"}]
)
def test_harmless_quirks_change_nothing(mock_server, ask, quirks):
    mock_server(**quirks)
    assert is_sure(ask())


@pytest.mark.parametrize(
    ("quirks", "note"),
    [
        ({"error": "no\nway"}, "mock reported an error (no way)"),
        ({"result": [{"uri": 3}]}, "mock sent a malformed reply"),
        ({"result": "text"}, "mock sent a malformed reply"),
        ({"result": []}, "mock found no definition"),
    ],
)
def test_a_bad_reply_falls_back_to_the_index_with_a_note(mock_server, ask, quirks, note):
    mock_server(**quirks)
    reply = ask()
    assert "[guess]" in reply
    assert note in reply


def test_concurrent_calls_share_one_server(mock_server, ask):
    heard = mock_server()
    with ThreadPoolExecutor(8) as pool:
        assert all(pool.map(lambda _: is_sure(ask()), range(16)))
    assert len(heard("started")) == 1


def test_the_server_is_told_of_each_kind_of_change_before_it_is_asked(mock_server, ask, vague_repo):
    heard = mock_server()
    ask()
    answers = vague_repo / "answers.py"
    answers.write_text("\n" * 5 + answers.read_text())
    (vague_repo / "a_decoy.py").rename(vague_repo / "b decoy.py")
    (vague_repo / "notes.txt").write_text("Not its language.")
    assert ask().startswith("answers.py:7")
    [event] = heard("workspace/didChangeWatchedFiles")
    changes = {each["uri"].split("/")[-1]: each["type"] for each in event["params"]["changes"]}
    assert changes == {"a_decoy.py": 3, "answers.py": 2, "b%20decoy.py": 1}
    assert len(heard("started")) == 1


def test_a_sweeping_change_gets_a_new_server(mock_server, ask, vague_repo):
    heard = mock_server()
    ask()
    for number in range(documents.MAX_EDITED + 1):
        (vague_repo / f"new{number}.py").write_text("x = 1\n")
    assert is_sure(ask())
    first, _ = heard("started")
    assert is_gone(first["pid"])


@pytest.mark.parametrize("end", ["close stdin", "SIGKILL"])
def test_no_server_outlives_mcp_nib(mock_server, vague_repo, end):
    heard = mock_server(has_child=True)
    hello = {
        "protocolVersion": "2025-06-18",
        "capabilities": {},
        "clientInfo": {"name": "tests", "version": "1"},
    }
    messages = [
        {"id": 1, "method": "initialize", "params": hello},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/call", "params": {"name": "definition", "arguments": LOOKUP}},
    ]
    command = [*MCP_NIB, "serve", vague_repo, "--tools", "nib"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        for message in messages:
            server.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
            server.stdin.flush()
            if "id" in message:
                assert b'"result"' in server.stdout.readline()
        eventually(lambda: heard("started"))
        [started] = heard("started")
        assert not is_gone(started["child"])
        if end == "SIGKILL":
            server.kill()
    eventually(lambda: is_gone(started["pid"]) and is_gone(started["child"]))


def test_jump_reports_the_server_as_its_backend(mock_server, vague_repo, monkeypatch):
    mock_server()
    monkeypatch.setattr(resolver, "WAIT_SECONDS", 20)
    with RepoNavigatorProvider(Repository.open(vague_repo)) as provider:
        reply = provider.dispatch("jump", {"file_path": "use.py", "symbol": "lookup"})
        assert reply.endswith('"right"\n\nIt is defined in: answers.py')
        assert provider.last_backend == "mock"
