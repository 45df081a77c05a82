"""A write is visible to the next call. No test here sleeps between the two."""

import os
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from nib_indexer.base import limits
from nib_indexer.base.errors import NibError
from nib_indexer.files.watcher import SWITCH
from nib_indexer.workspace.build import build_index
from support import commit_all, git, write_files

QUEUE_LIMIT = Path("/proc/sys/fs/inotify/max_queued_events")


def function(name):
    return f"def {name}(): ...\n"


@pytest.fixture(params=["on", "off"])
def watching(request, monkeypatch):
    monkeypatch.setenv(SWITCH, request.param)


def test_each_kind_of_write(watching, make_repo, open_repo, defined, tmp_path):
    root = make_repo({"a.py": function("one"), "x/y/b.py": function("deep")})
    repository = open_repo(root)
    assert defined(repository) == {"one": ["a.py"], "deep": ["x/y/b.py"]}

    before = (root / "a.py").stat()
    write_files(root, {"a.py": function("two")})
    if os.name != "nt":  # There a stamp has no time that a program cannot set back.
        os.utime(root / "a.py", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert defined(repository) == {"two": ["a.py"], "deep": ["x/y/b.py"]}

    (write_files(root, {"a.py~": function("six")}) / "a.py~").replace(root / "a.py")
    (root / "x").rename(root / "z")
    assert defined(repository) == {"six": ["a.py"], "deep": ["z/y/b.py"]}

    write_files(root, {"z/y/b.py": function("moved"), "new/er/c.py": function("new")})
    (root / "a.py").unlink()
    assert defined(repository) == {"moved": ["z/y/b.py"], "new": ["new/er/c.py"]}

    shutil.rmtree(root / "z")
    (root / "new").rename(tmp_path / "away")
    (root / "new").symlink_to(tmp_path / "away")
    write_files(root, {"z": "a file now", "a.py/d.py": function("inner")})
    assert defined(repository) == {"inner": ["a.py/d.py"]}

    (root / "empty").mkdir()
    assert repository.read(lambda snapshot: snapshot.folders) == {"a.py", "empty"}
    shutil.rmtree(root)
    with pytest.raises(NibError, match="is gone"):
        defined(repository)
    write_files(root, {"again.py": function("again")})
    assert defined(repository) == {"again": ["again.py"]}


def test_each_change_of_the_ignore_rules(watching, make_repo, open_repo, defined):
    root = make_repo({"a.py": function("a"), "gen/b.py": function("b")})
    git(root, "init", "-q")
    repository = open_repo(root)
    assert defined(repository).keys() == {"a", "b"}
    write_files(root, {".gitignore": "gen/"})
    assert defined(repository).keys() == {"a"}
    git(root, "add", "-f", "gen/b.py")
    assert defined(repository).keys() == {"a", "b"}
    write_files(root, {".git/info/exclude": "a.py", "gen/b.py": function("c")})
    assert defined(repository).keys() == {"c"}
    git(root, "rm", "-qf", "--cached", "gen/b.py")
    assert not defined(repository)
    (root / ".gitignore").unlink()
    assert defined(repository).keys() == {"c"}


def test_checkout_stash_and_rebase(watching, make_repo, open_repo, defined):
    root = make_repo({"a.py": function("base")})
    commit_all(root)
    git(root, "checkout", "-qb", "topic")
    commit_all(write_files(root, {"pkg/b.py": function("topic")}))
    repository = open_repo(root)
    assert defined(repository).keys() == {"base", "topic"}
    git(root, "checkout", "-q", "main")
    assert defined(repository).keys() == {"base"}
    write_files(root, {"a.py": function("draft")})
    assert defined(repository).keys() == {"draft"}
    git(root, "stash", "-q")
    assert defined(repository).keys() == {"base"}
    git(root, "stash", "pop", "-q")
    commit_all(root)
    git(root, "rebase", "-q", "main", "topic")
    assert defined(repository).keys() == {"draft", "topic"}
    repository.finish_indexing()
    assert git(root, "rev-parse", "HEAD").strip() in repository.manifest_path.read_text()


@pytest.mark.skipif(not QUEUE_LIMIT.exists(), reason="there is no inotify")
@pytest.mark.parametrize("fault", ["overflow", "death"])
def test_a_failed_watcher_costs_no_freshness(make_repo, open_repo, defined, fault):
    root = make_repo({"a.py": function("old"), "x": "", "y": ""})
    repository = open_repo(root)
    assert defined(repository).keys() == {"old"}
    if fault == "death":
        repository.barrier.tracker.survey.close()
    else:
        for number in range(min(int(QUEUE_LIMIT.read_text()), 2**20) + 1):
            os.utime(root / "xy"[number % 2])
    for name in ("new", "newer"):
        write_files(root, {"a.py": function(name)})
        assert defined(repository).keys() == {name}


def test_a_write_through_a_hard_link_elsewhere_is_seen(make_repo, open_repo, defined, tmp_path):
    root = make_repo({"a.py": function("old")})
    os.link(root / "a.py", tmp_path / "twin.py")
    repository = open_repo(root)
    assert defined(repository).keys() == {"old"}
    write_files(tmp_path, {"twin.py": function("new")})
    assert defined(repository).keys() == {"new"}


def test_a_file_that_changes_during_a_call_reruns_it(make_repo, open_repo):
    root = make_repo({"a.py": function("old")})
    edits = ["\n" * 5 + function("new")]

    def question(snapshot):
        if edits:
            write_files(root, {"a.py": edits.pop()})
        file = snapshot.file("a.py")
        return file.excerpt(file.symbols[0].line, file.symbols[0].end_line), snapshot.notes

    assert open_repo(root).read(question) == ("def new(): ...", ())


def test_a_file_that_never_rests_is_left_out_with_a_note(make_repo, open_repo):
    root = make_repo({"a.py": "", "app.log": ""})

    def question(snapshot):
        snapshot.prefetch(snapshot.paths)
        with (root / "app.log").open("a") as log:
            log.write("more\n")
        return [snapshot.file(path).path for path in snapshot.paths], snapshot.notes

    paths, (note,) = open_repo(root).read(question)
    assert paths == ["a.py"]
    assert "keep changing" in note
    assert "app.log" in note


def test_a_change_too_large_for_a_call_is_answered_in_part(
    make_repo, open_provider, faulty_parser, monkeypatch, eventually
):
    root = make_repo({"a.py": function("kept"), "b.py": function("old")})
    provider = open_provider(root)
    assert provider.dispatch("find_symbol", {"name": "old"}).startswith("b.py:1")
    provider.repository.finish_indexing()
    write_files(root, {"b.py": function("new") + "# STALL: was old"})
    assert provider.dispatch("find_symbol", {"name": "kept"}).startswith("a.py:1")
    eventually(faulty_parser.exists)
    with monkeypatch.context() as patch:
        patch.setattr(limits, "WAIT_SECONDS", 0.5)
        outdated = provider.dispatch("find_symbol", {"name": "old"})
    assert outdated.startswith("Note: Still indexing: 1 file is pending (b.py)")
    assert "b.py:1" not in outdated
    write_files(root, {"b.py": function("new")})
    faulty_parser.unlink()
    assert provider.dispatch("find_symbol", {"name": "new"}).startswith("b.py:1")


def test_a_waiting_call_can_be_cancelled(make_repo, open_repo, faulty_parser):
    cancelled = threading.Event()
    cancelled.set()
    repository = open_repo(make_repo({"a.py": "# STALL"}))
    repository.start()
    with pytest.raises(NibError, match="cancelled"):
        repository.read(lambda snapshot: snapshot.facts("a.py"), cancelled=cancelled)


def test_each_of_many_threads_sees_its_own_writes(make_repo, open_repo):
    root = make_repo({})
    repository = open_repo(root)

    def write_then_ask(number):
        write_files(root, {f"f{number}.py": function(f"f{number}")})
        return repository.read(lambda snapshot: snapshot.files_defining(f"f{number}"))

    with ThreadPoolExecutor(6) as threads:
        assert list(threads.map(write_then_ask, range(30))) == [[f"f{n}.py"] for n in range(30)]


def test_a_second_run_parses_only_what_changed(make_repo):
    root = make_repo({f"{name}.py": function(name) for name in "abc"})
    assert build_index(root).parsed == 3
    write_files(root, {"a.py": function("a"), "b.py": function("changed")})
    assert build_index(root).parsed == 1
    assert build_index(root).parsed == 0


def test_every_tool_set_of_a_real_server_sees_a_write(watching, make_repo, serve):
    source = "class Cart:\n    def total(self):\n        return {}\n\n\nCart().total()\n"
    root = make_repo({"shop.py": source.format(1000)})
    server = serve(root)
    locations = {"shop.py": ["class: Cart"]}
    calls = {
        "read_code": {"targets": ["Cart.total"]},
        "get_entity_contents": {"entity_names": ["shop.py:Cart.total"]},
        "search_method_in_class": {"class_name": "Cart", "method_name": "total"},
        "get_code_of_class": {"file_name": "shop.py", "class_name": "Cart"},
        "construct_topn_file_context": {"file_to_locs": locations},
        "jump": {"file_path": "shop.py", "symbol": "Cart"},
    }
    for number, (tool, arguments) in enumerate(calls.items()):
        assert f"return {1000 + number}" in server.call(tool, arguments).text
        write_files(root, {"shop.py": "\n" * 5 * (number + 1) + source.format(1001 + number)})
        assert f"return {1001 + number}" in server.call(tool, arguments).text
        references = server.call("references", {"symbol": "Cart.total"}).text
        assert f"shop.py:{11 + 5 * number} call" in references
