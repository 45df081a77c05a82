"""Work trees, checkouts and processes share indexes without seeing each other's files."""

import json
import shutil
import subprocess
import sys

import pytest

from nib_indexer.base.errors import NibError
from nib_indexer.workspace.build import build_index
from nib_indexer.workspace.status import cached_indexes, status
from support import MCP_NIB, commit_all, git, needs_unix, write_files

FILES = {f"{name}.py": f"def {name}(): ...\n" for name in "abc"}


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_the_manifest_says_what_was_indexed_and_nothing_is_written_in_the_repository(make_repo):
    root = make_repo(FILES)
    commit = commit_all(root)
    before = contents(root)
    manifest = json.loads(build_index(root, exclude=["./c.py"]).manifest_path.read_text())
    assert manifest["repo"] == {"path": str(root), "commit": commit}
    assert manifest["selection"] == {"include": [], "exclude": ["/c.py"]}
    assert {view["status"] for view in manifest["views"].values()} == {"ready"}
    assert manifest["format_version"] == 1
    assert manifest["extractor_version"]
    assert contents(root) == before
    assert build_index(root).files == 2
    assert build_index(root, exclude=[""]).files == 3
    assert root in [index.root for index in cached_indexes()]


def test_status_follows_the_index_and_builds_none(make_repo, open_repo):
    root = make_repo(FILES)
    repository = open_repo(root)
    assert status(repository)["state"] == "absent"
    assert not repository.manifest_path.parent.exists()
    build_index(root)
    assert status(repository).items() >= {"state": "ready", "languages": {"python": 3}}.items()
    (root / "a.py").unlink()
    assert status(repository).items() >= {"state": "stale", "pending": 1}.items()


def test_a_nested_work_tree_starts_from_its_sibling_and_sees_only_itself(
    make_repo, open_repo, defined
):
    root = make_repo(FILES)
    commit_all(root)
    main = open_repo(root)
    assert defined(main).keys() == set("abc")
    main.finish_indexing()
    git(root, "worktree", "add", "-q", ".claude/worktrees/w")
    nested = write_files(root / ".claude/worktrees/w", {"a.py": "def only_here(): ...\n"})
    summary = build_index(nested)
    assert summary.parsed == 1
    theirs = {path.stat().st_ino for path in main.manifest_path.parent.glob("store-*/*.store")}
    ours = {path.stat().st_ino for path in summary.manifest_path.parent.glob("store-*/*.store")}
    assert theirs < ours
    assert defined(open_repo(nested)) == {"only_here": ["a.py"], "b": ["b.py"], "c": ["c.py"]}
    assert defined(main) == {name: [f"{name}.py"] for name in "abc"}


def test_an_index_from_ci_serves_another_checkout_from_a_read_only_folder(
    make_repo, open_repo, defined, tmp_path
):
    built = make_repo(FILES)
    manifest = build_index(built, out=tmp_path / "ci", exclude=["c.py"]).manifest_path
    shutil.rmtree(built)
    assert all(path.stat().st_mode & 0o044 for path in manifest.parent.glob("store-*/*.json"))
    for path in (*manifest.parent.rglob("*"), manifest.parent):
        path.chmod(path.stat().st_mode & ~0o222)
    before = contents(manifest.parent)
    repository = open_repo(make_repo(FILES | {"a.py": "def changed(): ...\n"}), manifest)
    assert defined(repository).keys() == {"changed", "b"}
    repository.finish_indexing()
    assert repository.builder.writer.parsed == {"a.py"}
    assert contents(manifest.parent) == before
    with pytest.raises(NibError, match="does not exist here"):
        open_repo(manifest=manifest)


def test_an_index_inside_the_repository_is_not_indexed(make_repo, open_repo):
    root = make_repo(FILES)
    manifest = build_index(root, out=root / "build/index").manifest_path
    assert open_repo(manifest=manifest).read(lambda each: (each.paths, each.skipped)) == (
        sorted(FILES),
        {},
    )


def test_codenibs_manifest_names_the_repository_and_is_left_alone(
    make_repo, open_repo, defined, tmp_path
):
    root = make_repo(FILES)
    theirs = {"version": "1.1", "repo": {"path": str(root), "commit": "0"}, "indexes": {"bm25": {}}}
    write_files(tmp_path, {"repo_manifest.json": json.dumps(theirs)})
    before = contents(tmp_path)
    assert defined(open_repo(manifest=tmp_path / "repo_manifest.json")).keys() == set("abc")
    with pytest.raises(NibError, match="another tool"):
        build_index(root, out=tmp_path)
    assert contents(tmp_path) == before


@pytest.mark.parametrize("text", [None, "", "[]", '{"repo": 3}', '{"repo": {"path": 3}}'])
def test_what_is_no_manifest_is_refused_with_the_next_step(open_repo, tmp_path, text):
    write_files(tmp_path, {} if text is None else {"m.json": text})
    with pytest.raises(NibError, match="mcp-nib index"):
        open_repo(manifest=tmp_path / "m.json")


@needs_unix  # Windows lets nobody delete the files of an index that is open.
def test_deleting_or_rebuilding_the_index_needs_no_restart(make_repo, open_repo, defined):
    root = make_repo(FILES)
    folder = build_index(root, exclude=["c.py"]).manifest_path.parent
    repository = open_repo(root)
    assert defined(repository).keys() == {"a", "b"}
    repository.finish_indexing()
    shutil.rmtree(folder)
    write_files(root, {"d.py": "def d(): ...\n"})
    assert defined(repository).keys() == {"a", "b", "d"}
    repository.finish_indexing()
    shutil.rmtree(folder)
    build_index(root, exclude=["a.py"])
    assert defined(repository).keys() == {"b", "c", "d"}
    build_index(root, exclude=["b.py"])
    assert defined(repository).keys() == {"a", "c", "d"}


ASKER = """
import sys
from pathlib import Path
from nib_indexer.workspace.repository import Repository

root, me = Path(sys.argv[1]), sys.argv[2]
with Repository.open(root) as repository:
    for turn in range(4):
        (root / f"{me}.py").write_text(f"def {me}_{turn}(): ...")
        found = repository.read(lambda s: (s.file(f"{me}.py").symbols[0].name, s.notes))
        assert found == (f"{me}_{turn}", ()), found
    repository.finish_indexing()
    assert repository.barrier.tracker.store.is_in_memory is False
"""


def test_eight_processes_and_an_index_run_write_at_once(make_repo):
    root = make_repo(FILES)
    commands = [[sys.executable, "-c", ASKER, root, f"p{number}"] for number in range(8)]
    processes = [
        subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
        for command in [*commands, [*MCP_NIB, "index", root]]
    ]
    for process in processes:
        errors = process.communicate()[1]
        assert process.returncode == 0, errors
    summary = build_index(root)
    assert (summary.files, summary.parsed) == (11, 0)


def test_two_servers_both_see_an_edit(make_repo, serve):
    root = make_repo(FILES)
    servers = [serve(root), serve(root)]
    for name in ("first", "second"):
        write_files(root, {"a.py": f"def {name}(): ...\n"})
        calls = [(each, each.start_call("outline", {"path": "a.py"})) for each in servers]
        assert all(f"function {name}" in each.finish_call(call).text for each, call in calls)
