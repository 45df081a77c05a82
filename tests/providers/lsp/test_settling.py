"""Language servers settle the guesses in lists, without holding a reply up."""

import json
import subprocess
import time

import pytest

from hits import asker
from nib_providers.lsp import resolver
from support import MCP_NIB

FILES = """
    #- answers.py
    class Rates:
        def lookup(self): ...
    class Cached(Rates):
        def lookup(self): ...
    #- decoy.py
    class Decoy:
        def lookup(self): ...
    #- use.py
    def total(rates):
        return rates.lookup()
    def tax(rates):
        return rates.lookup()
    #- more.py
    def net(rates):
        return rates.lookup()
"""
USERS = ["net", "total", "tax"]
GUESSES = [f"{name}?" for name in USERS]


@pytest.fixture
def repo(make_repo):
    return make_repo(FILES)


@pytest.fixture
def patient(open_provider, repo):
    return asker(open_provider(repo, lsp="auto", is_patient=True))


@pytest.fixture
def hasty(open_provider, repo, monkeypatch):
    monkeypatch.setattr(resolver, "START_SECONDS", 0)
    return asker(open_provider(repo, lsp="auto"))


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_a_guess_is_proven_or_dropped_and_asked_about_once(mock_server, patient):
    heard = mock_server(loads_for=0.2)
    assert patient("references", symbol="Rates.lookup").names == USERS
    asked = len(heard("textDocument/definition"))
    refuted = patient("references", symbol="Decoy.lookup")
    assert not refuted.hits
    assert "3 mean something else" in refuted.notes
    assert patient("related", symbol="Rates.lookup", relation="callers").names == USERS
    assert patient("related", symbol="total", relation="callees").names == ["Rates.lookup"]
    assert len(heard("textDocument/definition")) == asked


def test_a_call_on_the_base_may_still_reach_an_override(mock_server, patient):
    mock_server()
    answer = patient("references", symbol="Cached.lookup")
    assert answer.names == GUESSES
    assert all("dispatch" in hit.text for hit in answer.hits)


def test_a_reply_says_what_is_open_and_the_work_goes_on(mock_server, hasty):
    heard = mock_server(loads_for=0.3)
    first = hasty("references", symbol="Rates.lookup")
    assert first.names == GUESSES
    assert first.text.startswith("Note: 3 guesses are still open: the language server mock")
    eventually(lambda: len(heard("textDocument/didOpen")) == 2)
    eventually(lambda: "open" not in hasty("references", symbol="Rates.lookup").notes)
    assert hasty("references", symbol="Rates.lookup").names == USERS


def test_what_a_loading_server_says_proves_nothing(mock_server, hasty):
    heard = mock_server(loads_for=600, answers_early=True)
    eventually(
        lambda: hasty("references", symbol="Rates.lookup") and heard("textDocument/definition")
    )
    assert hasty("references", symbol="Rates.lookup").names == GUESSES


def test_with_nothing_open_no_server_starts(mock_server, patient):
    heard = mock_server()
    assert patient("references", symbol="Rates").names == ["Cached"]
    assert heard("started") == []


def test_an_edit_ends_the_verdicts(mock_server, patient, repo):
    mock_server()
    patient("references", symbol="Rates.lookup")
    (repo / "answers.py").write_text("class New:\n    def lookup(self): ...\n")
    assert patient("references", symbol="New.lookup").names == USERS


@pytest.mark.parametrize("quirks", [{"error": "no way"}, {"crashes": 99}])
def test_a_failing_server_leaves_the_guesses_and_is_named(mock_server, patient, quirks):
    mock_server(**quirks)
    answer = patient("references", symbol="Rates.lookup")
    assert answer.names == GUESSES
    assert "The language server mock" in answer.notes
    assert "still open" not in answer.notes


def test_a_copy_of_our_code_is_not_taken_for_a_dependency(mock_server, patient, repo):
    (repo / ".gitignore").write_text("build\n")
    mock_server(place=[(repo / "build/answers.py").as_uri(), 1])
    assert patient("references", symbol="Rates.lookup").names == GUESSES


def test_a_one_shot_call_waits_for_its_server(mock_server, repo):
    mock_server(loads_for=1.5)
    arguments = json.dumps({"symbol": "Rates.lookup"})
    command = [*MCP_NIB, "call", "references", arguments, "--repo", repo]
    reply = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert reply.count(" call ") == 3
    assert "guess" not in reply


def test_ty_settles_bases_and_overrides(open_provider, make_repo):
    root = make_repo("""
        #- ty.toml
        [environment]
        extra-paths = ["one/deep"]
        #- one/deep/kinds.py
        class Base:
            def run(self): ...
        #- two/deep/kinds.py
        class Base:
            def run(self): ...
        #- job.py
        from kinds import Base
        class Job(Base):
            def run(self): ...
    """)
    alone = asker(open_provider(root))
    helped = asker(open_provider(root, lsp="auto", is_patient=True))
    for member, relation, found in [
        ("::Base", "subclasses", "Job"),
        ("::Base.run", "overrides", "Job.run"),
    ]:
        right, wrong = (f"{folder}/deep/kinds.py{member}" for folder in ("one", "two"))
        assert alone("related", symbol=right, relation=relation).names == [f"{found}?"]
        assert helped("related", symbol=right, relation=relation).names == [found]
        assert f"no {relation}" in helped("related", symbol=wrong, relation=relation).notes
    assert helped("related", symbol="Job", relation="bases").locations == ["one/deep/kinds.py:1-2"]
