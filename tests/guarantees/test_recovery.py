"""Crashes and damage cost nothing but time, and nothing is left behind."""

import gc
import json
import os
import random
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from textwrap import dedent

import psutil
import pytest

import nib_indexer
from nib_indexer.base import limits
from nib_indexer.base.errors import NibError
from nib_indexer.store import schema
from nib_indexer.workspace.build import build_index
from nib_indexer.workspace.repository import Repository
from support import MCP_NIB, needs_unix, write_files

FILES = {f"{name}.py": f"def {name}(): ...\n" for name in "abc"}
SELECTED = {"a": ["a.py"], "b": ["b.py"]}


def flip_bytes(data, rng):
    damaged = bytearray(data)
    for _ in range(3):
        damaged[rng.randrange(len(data))] ^= 1 << rng.randrange(8)
    return bytes(damaged)


DAMAGE = {
    "truncated": lambda data, _: data[: len(data) // 2],
    "emptied": lambda data, _: b"",
    "noise": lambda data, rng: rng.randbytes(len(data)),
    "flipped": flip_bytes,
}


@pytest.mark.parametrize("seed", range(3))
def test_damage_to_any_one_file_is_mended_and_the_selection_kept(make_repo, defined, seed):
    root, rng = make_repo(FILES), random.Random(seed)
    folder = build_index(root, exclude=["c.py"]).manifest_path.parent
    patterns = ["repo_manifest.json", "*.spare", "*/meta.json", "*/.managed.json"]
    patterns += [f"*/*.{part}" for part in ("store", "term", "idx", "fast", "fieldnorm", "pos")]
    for number, pattern in list(enumerate(patterns))[seed % 2 :: 2]:
        victim = next(folder.glob(pattern))
        kind = list(DAMAGE)[(number + seed) % len(DAMAGE)]
        gc.collect()  # Windows lets no one write to a file that is still mapped.
        victim.write_bytes(DAMAGE[kind](victim.read_bytes(), rng))
        with Repository.open(root) as repository:
            assert defined(repository) == SELECTED, (pattern, kind)
            assert repository.read(lambda each: each.file("b.py").symbols[0].name) == "b"
            repository.finish_indexing()
            assert not repository.barrier.tracker.store.is_in_memory
        del repository


def test_damage_to_every_file_at_once_is_mended(make_repo, open_repo, defined):
    root = make_repo(FILES)
    folder = build_index(root).manifest_path.parent
    for path in filter(os.path.isfile, folder.rglob("*")):
        path.write_bytes(b"garbage")
    assert defined(open_repo(root)).keys() == set("abc")


def test_what_a_killed_writer_left_behind_does_not_stop_the_next(make_repo):
    root = make_repo(FILES)
    (store,) = build_index(root).manifest_path.parent.glob("store-*")
    committed = {name: (store / name).read_bytes() for name in ("meta.json", ".managed.json")}
    write_files(root, {"a.py": "def d(): ...\n"})
    build_index(root)
    assert list(store.glob("*.del"))
    for name, data in committed.items():
        (store / name).write_bytes(data)
    assert build_index(root).parsed == 1


def test_files_truncated_under_a_running_server_do_not_crash_it(make_repo, serve):
    root = make_repo(FILES)
    folder = build_index(root).manifest_path.parent
    server = serve(root)
    assert server.call("find_symbol", {"name": "a"}).text.startswith("a.py:1")
    for path in folder.glob("store-*/*"):
        os.truncate(path, 0)
    assert server.call("find_symbol", {"name": "b"}).text.startswith("b.py:1")


@pytest.mark.parametrize("version", [0, 2])
def test_another_format_is_rebuilt_and_a_newer_one_never_overwritten(
    make_repo, open_repo, defined, monkeypatch, version
):
    root = make_repo(FILES)
    with monkeypatch.context() as patch:
        patch.setattr(schema, "LAYOUT_VERSION", version)
        path = build_index(root, exclude=["c.py"]).manifest_path
    theirs = json.dumps(json.loads(path.read_text()) | {"format_version": version})
    path.write_text(theirs)
    assert defined(open_repo(root)) == defined(open_repo(manifest=path)) == SELECTED
    assert json.loads(build_index(root).manifest_path.read_text())["format_version"] == 1
    assert (path.read_text() == theirs) == (version == 2)
    if version == 2:
        with pytest.raises(NibError, match="newer mcp-nib"):
            build_index(root, out=path.parent)


@needs_unix
def test_a_full_disk_fails_an_index_run_clearly_but_no_call(make_repo):
    root = make_repo(FILES)
    build_index(root, exclude=["c.py"])
    write_files(root, {"d.py": "def d(): ...\n"})
    # Past this limit, a write fails as it does on a full disk.
    cramped = ["/bin/sh", "-c", 'ulimit -f 1; exec "$@"', "sh", sys.executable, "-B", *MCP_NIB[1:]]
    failed = subprocess.run([*cramped, "index", root], capture_output=True, text=True)
    assert failed.returncode == 1
    assert "Cannot write the index" in failed.stderr
    assert "Traceback" not in failed.stderr
    call = [*cramped, "call", "outline", "--repo", root]
    answer = subprocess.run(call, capture_output=True, text=True, check=True).stdout
    assert "d.py" in answer
    assert "c.py" not in answer
    summary = build_index(root)
    assert (summary.files, summary.parsed) == (3, 1)


def test_workers_of_another_version_give_an_error_and_no_hang(make_repo, faulty_parser):
    with pytest.raises(NibError, match="upgraded while it ran"):
        build_index(make_repo({"upgraded.py": "x = 1\n"}))


@pytest.mark.parametrize(
    ("word", "limit", "fault"),
    [
        ("CRASH", None, "crashed on it"),
        ("SPIN", "PARSE_SECONDS", "took over 2 s on it"),
        ("STALL", "STALL_SECONDS", "stalled on it"),
    ],
)
def test_a_parser_that_fails_costs_one_file_its_symbols_until_the_next_try(
    make_repo, faulty_parser, open_provider, monkeypatch, word, limit, fault
):
    root = make_repo(FILES | {"a0.py": f"def lost(): ...  # {word}"})
    with monkeypatch.context() as patch:
        if limit:
            patch.setattr(limits, limit, 2)
        summary = build_index(root)
        assert summary.remarks == {
            "a0.py": f"could not be parsed, so its symbols are skipped (the parser {fault})"
        }
        with open_provider(root) as provider:
            assert "a0.py:1" in provider.dispatch("search_text", {"pattern": word})
            assert "def lost" in provider.dispatch("read_code", {"targets": ["a0.py"]})
    monkeypatch.delenv("PYTHONPATH")
    assert build_index(root).remarks == {}


@needs_unix  # Its sums need the CPU time of another process, which fails under Wine.
def test_a_parse_that_waits_for_the_processor_is_not_cut_short(
    make_repo, faulty_parser, monkeypatch, eventually
):
    monkeypatch.setattr(limits, "PARSE_SECONDS", 1)
    with ThreadPoolExecutor() as threads:
        building = threads.submit(build_index, make_repo({"a.py": "# STALL"}))
        eventually(faulty_parser.exists)
        time.sleep(1.5)
        faulty_parser.unlink()
        assert building.result().remarks == {}


def test_a_query_that_no_longer_fits_its_grammar_costs_that_language_its_symbols(
    make_repo, new_parsers, tmp_path, monkeypatch
):
    copy = shutil.copytree(nib_indexer.__path__[0], tmp_path / "nib_indexer")
    write_files(copy, {"languages/go/go.scm": "(no_such_node) @use"})
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    summary = build_index(make_repo(FILES | {"a.go": "package a"}))
    assert summary.files == 4
    assert list(summary.remarks) == ["a.go"]
    assert "query cannot be loaded" in summary.remarks["a.go"]


KILLED = 1 if sys.platform == "win32" else -9


@pytest.mark.parametrize("end", ["kill", "close"])
def test_ending_a_server_in_mid_build_leaves_no_child_and_no_lock(
    make_repo, serve, faulty_parser, eventually, open_repo, defined, end
):
    root = make_repo(FILES)
    build_index(root, exclude=["c.py"])
    write_files(root, {"a.py": "def d(): ...\n", "z.py": "# STALL"})
    server = serve(root)
    eventually(faulty_parser.exists)
    children = psutil.Process(server.pid).children(recursive=True)
    assert children
    if end == "kill":
        server.process.kill()
    server.close()
    assert server.process.returncode == (KILLED if end == "kill" else 0)
    eventually(lambda: all(map(has_ended, children)))
    (root / "z.py").unlink()
    assert defined(open_repo(root)) == {"d": ["a.py"], "b": ["b.py"]}


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@needs_unix
def test_memory_descriptors_and_threads_stay_flat(make_repo, serve):
    root = make_repo({f"pkg{n}/m.py": f"def f{n}(): ...\n" for n in range(30)})
    server = serve(root)
    process = psutil.Process(server.pid)

    def work(numbers):
        for start in numbers[::50]:
            write_files(root, {"edited.py": f"def g{start}(): ...\n"})
            for number in range(start, start + 50):
                server.call("find_symbol", {"name": f"f{number % 30}", "limit": 1 + number % 999})
        return process.memory_info().rss, process.num_fds(), process.num_threads()

    memory, descriptors, threads = work(range(200))
    later = work(range(200, 800))
    assert later[0] < memory + 10 * 2**20
    assert later[1] <= descriptors < 30
    assert later[2] <= threads + 2


@needs_unix
def test_indexing_needs_no_call_that_only_unix_has(make_repo, tmp_path, serve):
    script = """
        import os, select, signal, subprocess, asyncio
        del os.O_NOFOLLOW, os.setpgid, os.killpg, select.poll, signal.setitimer, signal.SIGPROF
    """
    write_files(tmp_path, {"sitecustomize.py": dedent(script)})
    root = make_repo(FILES)
    client = serve(root, PYTHONPATH=str(tmp_path), MCP_NIB_WATCH="off")
    assert "c.py" in client.call("outline").text
    write_files(root, {"d.py": "def late(): ...\n"})
    assert client.call("find_symbol", {"name": "late"}).text.startswith("d.py:1 function late")
