"""While files are pending, calls give the answers of a finished index, or say that they cannot."""

import random
import shutil
import signal
import subprocess

import pytest

from nib_indexer.store.record import text_terms
from nib_indexer.workspace import backlog, on_demand
from nib_indexer.workspace.build import build_index
from nib_indexer.workspace.parsing.jobs import Extent, Job
from nib_indexer.workspace.parsing.pool import shared_pool
from nib_providers.core.tool import ToolError
from support import FIXTURES, MCP_NIB, write_files

ODD_FILES = {
    "logo.py": b"\x89PNG\0\0",
    "old.py": b"def caf\xe9(): ...\n",
    "app.min.js": b"function total(){};" * 2000,
    "notes.txt": b"Cart.total, in words\n",
}
RELATIONS = ["callers", "callees", "subclasses", "overrides", "tests", "importers"]


def reply(provider, tool, arguments):
    try:
        return provider.dispatch(tool, arguments)
    except ToolError as error:
        return f"Error: {error}"


def questions(snapshot, rng):
    symbols = [symbol for path in snapshot.paths for symbol in snapshot.facts(path).symbols]
    for symbol in rng.sample(symbols, 12):
        address = f"{symbol.path}::{symbol.qualified}"
        yield "find_symbol", {"name": symbol.name}
        yield "references", {"symbol": address}
        yield "related", {"symbol": address, "relation": rng.choice(RELATIONS)}
        yield "read_code", {"targets": [address]}
        yield "outline", {"path": symbol.path}
        yield "definition", {"path": symbol.path, "line": symbol.end_line}
        yield "search_text", {"pattern": symbol.name[1:]}
        yield "get_entity_contents", {"entity_names": [f"{symbol.path}:{symbol.qualified}"]}
        yield "search_callable", {"query_name": symbol.name}
    yield "find_symbol", {"name": "totl"}
    yield from (("outline", {"path": path}) for path in ODD_FILES)


@pytest.fixture(scope="module")
def samples(tmp_path_factory):
    root = tmp_path_factory.mktemp("samples")
    for name in ("shop", "languages"):
        shutil.copytree(FIXTURES / name, root / name)
    return write_files(root, ODD_FILES)


@pytest.mark.parametrize(("seed", "stored_share"), [(0, 0), (1, 0.5), (2, 0.9)])
def test_answers_during_a_build_equal_those_after_it(
    samples, tmp_path, open_provider, seed, stored_share
):
    rng, root = random.Random(seed), shutil.copytree(samples, tmp_path / "repo")
    files = sorted(path for path in root.rglob("*") if path.is_file())
    if stored_share:
        pending = [path for path in files if rng.random() > stored_share]
        for path in pending:  # The store has these as they are not, or lacks them.
            shutil.copyfile(path, path.with_stem("gone"))
            path.write_bytes(b"def total(): ...\n") if rng.random() < 0.5 else path.unlink()
        build_index(root)
        for path in root.rglob("gone*"):
            path.unlink()
        for path in pending:
            shutil.copyfile(samples / path.relative_to(root), path)
    finished, building = open_provider(samples, tools=None), open_provider(root, tools=None)
    finished.repository.finish_indexing()
    calls = finished.repository.read(lambda snapshot: list(questions(snapshot, rng)))
    with building.repository.location.lock():
        for call in rng.sample(calls, len(calls)):
            assert reply(building, *call) == reply(finished, *call), call
        assert building.repository.is_building


def test_no_name_in_a_files_facts_is_missing_from_its_words():
    """Files are chosen for parsing by their words, so any other name would be overlooked."""
    paths = [str(path.relative_to(FIXTURES)) for path in FIXTURES.rglob("*") if path.is_file()]
    jobs = [Job(path, str(FIXTURES), Extent.FACTS) for path in paths]
    for record in shared_pool().run(jobs, lambda: None):
        words = set(record.words.decode().split())
        for name in (*record.defines, *(key.partition(":")[2] for key in record.links)):
            assert text_terms(name.encode()) <= words, (record.path, name)


@pytest.fixture
def in_a_long_build(make_repo, open_provider, monkeypatch):
    """A provider whose index lacks `late.py`, which seems to be hours of work."""
    root = make_repo({"early.py": 'def refund_early():\n    """Refund an order."""\n'})
    build_index(root)
    write_files(root, {"late.py": "def refund_late(): ...\n", "other.py": "def other(): ...\n"})
    monkeypatch.setattr(backlog, "_WORK_PER_CORE_SECOND", 0.1)
    provider = open_provider(root)
    with provider.repository.location.lock():
        yield provider


def test_a_call_parses_only_the_files_that_hold_its_names(in_a_long_build, monkeypatch):
    monkeypatch.setattr(on_demand, "_MOST_SECONDS", float("inf"))
    assert in_a_long_build.dispatch("find_symbol", {"name": "refund_late"}).startswith("late.py:1")
    pending = in_a_long_build.repository.barrier.tracker.state.backlog.files
    assert [path for path in pending if pending[path].has(Extent.FACTS)] == ["late.py"]


def test_explore_ranks_what_it_can_and_says_so_first(in_a_long_build):
    note, *hits = in_a_long_build.dispatch("explore", {"query": "refund an order"}).splitlines()
    assert note.startswith("Note: Still indexing: 2 files are pending (late.py, other.py)")
    assert "minutes left" in note or "being written by" in note
    assert any(hit.startswith("early.py:1") for hit in hits)


def test_a_name_that_would_take_too_long_is_not_answered_with_a_bare_none(in_a_long_build):
    answer = in_a_long_build.dispatch("find_symbol", {"name": "refund_late"})
    assert answer.startswith("Note: Still indexing")


@pytest.mark.skipif(not hasattr(signal, "SIGSTOP"), reason="no process can be suspended")
def test_a_suspended_index_run_costs_no_answer_and_is_named(
    make_repo, open_provider, faulty_parser, eventually
):
    root = make_repo({"a.py": "def old(): ...\n"})
    build_index(root)
    write_files(root, {"z.py": "# STALL"})
    with subprocess.Popen([*MCP_NIB, "index", root]) as process:
        try:
            eventually(faulty_parser.exists)
            process.send_signal(signal.SIGSTOP)
            write_files(root, {"a.py": "def fresh(): ...\n", "z.py": ""})
            provider = open_provider(root)
            assert provider.dispatch("find_symbol", {"name": "fresh"}).startswith("a.py:1")
            note = provider.dispatch("explore", {"query": "fresh"}).splitlines()[0]
            assert f"process {process.pid}" in note
            assert "suspended" in note
        finally:
            process.kill()
    provider.repository.finish_indexing()
    assert provider.dispatch("explore", {"query": "fresh"}).startswith("a.py:1")
