"""The file set is git's, with or without git, and every absence has a reason."""

import os
import shutil
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nib_indexer.base import limits
from nib_indexer.base.errors import NibError
from nib_indexer.files.project import default_root
from nib_indexer.files.rules import Rules, Selection
from nib_indexer.files.survey import Survey
from nib_indexer.workspace.build import build_index
from nib_indexer.workspace.status import explain
from support import as_home, commit_all, git, needs_unix, write_files


def file_set(root, **selection):
    survey = Survey(root, Rules(root, Selection(**selection), ()), watch=False)
    survey.refresh()
    return set(survey.files)


def gits_file_set(root):
    return set(git(root, "ls-files", "-z", "-co", "--exclude-standard").split("\0")[:-1])


def empty(*paths):
    return dict.fromkeys(paths, "")


ODD = "[a]" if os.name == "nt" else "***"
"""A folder's name that must not be read as a glob."""
NAMES = ["a", "b", "ab", "a.x", "b b", "B", "[a]", "#a", "!"]
GLOBS = [
    *("a", "b", "a", "b", "*", "**", "a*", "*.x", "?", "*b*", "b b", "b\\ b", "[ab]", "[!a]"),
    *("[a-b]*", "[[:upper:]]", "\\[a]", "[a", "\\#a", "#a", "\\!", "[]a]", "***", "a\\"),
]
patterns = st.builds(
    "{}{}{}{}".format,
    st.sampled_from(["", "", "!"]),
    st.sampled_from(["", "", "/"]),
    st.lists(st.sampled_from(GLOBS), min_size=1, max_size=3).map("/".join),
    st.sampled_from(["", "", "/", "  ", "\r"]),
)


@pytest.fixture(scope="module")
def thicket(tmp_path_factory):
    folders = ["", "a/", "b/", "a/a/", "a/b/", "b/a/", "a/b/a/", "b/ab/"]
    files = {f"{folder}{name}" for folder in folders for name in NAMES}
    root = write_files(
        tmp_path_factory.mktemp("thicket"), empty(*(f for f in files if f"{f}/" not in folders))
    )
    git(root, "init", "-q")
    return root


@needs_unix
@settings(max_examples=100)
@given(st.lists(patterns, max_size=5), st.lists(patterns, max_size=3))
def test_any_ignore_rules_give_gits_file_set(thicket, outer, inner):
    write_files(thicket, {".gitignore": "\n".join(outer) + "\n", "a/.gitignore": "\n".join(inner)})
    assert file_set(thicket) == gits_file_set(thicket)


@pytest.mark.parametrize("has_git", [True, False])
def test_only_gitignore_rules_leave_files_out(make_repo, has_git):
    kept = empty("plugins/app/a.py", "src/routes/coverage/a.ts", "proto/gen.go", f"{ODD}/a.py")
    kept |= empty("cmd/protoc-gen-x/main.go", "node_modules/kept.js", ".github/ci.yml")
    kept |= {".gitignore": "plugins/*\n!plugins/app\n*.log\n", ".prettierignore": "*\n"}
    kept |= {f"{ODD}/.gitignore": "b.py\n"}
    root = make_repo(kept | empty("plugins/other/a.py", "plugins/app/a.log", f"{ODD}/b.py"))
    if has_git:
        commit_all(root)
    assert file_set(root) == set(kept)


def test_ignore_rules_hold_when_git_is_not_installed(make_repo, monkeypatch):
    root = make_repo({".gitignore": "*.log", "a.py": "", "b.log": "", "c.tmp": ""})
    git(root, "init", "-q")
    write_files(root, {".git/info/exclude": "*.tmp"})
    monkeypatch.setenv("PATH", "")
    assert file_set(root) == {".gitignore", "a.py"}


def test_tracked_files_count_though_ignored_and_the_users_excludes_hold(make_repo, tmp_path):
    root = make_repo(empty("build/deep/kept.py", "kept.log"))
    commit_all(root)
    write_files(root, {".gitignore": "build/\n*.log", ".git/info/exclude": "local.py"})
    write_files(root, empty("build/deep/new.py", "new.log", "local.py", "mine.swp"))
    git(root, "config", "core.excludesFile", str(write_files(tmp_path, {"i": "*.swp"}) / "i"))
    assert file_set(root) == gits_file_set(root) == {".gitignore", "build/deep/kept.py", "kept.log"}


def test_a_folder_of_a_work_tree_obeys_the_rules_above_it(make_repo):
    root = make_repo({".gitignore": "*.log\n/sub/gen\nscratch/", "sub/a.py": "", "sub/a.log": ""})
    write_files(root, empty("sub/gen/a.py", "scratch/project/a.py", "scratch/project/a.log"))
    commit_all(root)
    assert file_set(root / "sub") == {"a.py"}
    assert file_set(root / "scratch/project") == {"a.py", "a.log"}


def test_the_default_repository(make_repo, monkeypatch):
    root = make_repo({".gitignore": "scratch/", "sub/a.py": "", "scratch/a.py": ""})
    commit_all(root)
    monkeypatch.chdir(root / "sub")
    assert default_root() == root
    monkeypatch.chdir(root / "scratch")
    assert default_root() == root / "scratch"
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(root / "sub"))
    assert default_root() == root / "sub"


def test_a_gitlink_is_in_and_an_ignored_clone_is_out_until_asked_for(make_repo):
    root = make_repo({".gitignore": "ref/\n*.txt", "y/a.txt": "", "ref/b.py": "", "ref/c.log": ""})
    write_files(root, {"ref/.gitignore": "*.log"})
    commit_all(root / "y")
    commit_all(root / "ref")
    commit_all(root)
    assert file_set(root) == {".gitignore", "y/a.txt"}
    assert file_set(root, include=("ref",)) - file_set(root) == {"ref/.gitignore", "ref/b.py"}


def test_a_submodule_is_indexed_under_its_own_rules(make_repo):
    library = make_repo({"lib.py": "", ".gitignore": "out/"})
    commit_all(library)
    root = make_repo(empty("app.py"))
    commit_all(root)
    git(root, "-c", "protocol.file.allow=always", "submodule", "add", "-q", str(library), "lib")
    write_files(root, empty("lib/out/a.py"))
    assert file_set(root) == {"app.py", ".gitmodules", "lib/lib.py", "lib/.gitignore"}


@pytest.mark.parametrize(
    ("include", "exclude", "added", "removed"),
    [
        ((), ("vendor",), [], ["vendor/ours/a.py", "vendor/theirs/a.py"]),
        (("vendor/ours",), ("vendor",), [], ["vendor/theirs/a.py"]),
        (("gen",), ("*.md",), ["gen/a.py"], ["src/a.md"]),
        (("deps/lib/**",), (), ["deps/lib/a.py"], []),
        (("src",), (), [], []),
        (("*.pb.py",), (), ["src/a.pb.py"], []),
        (("**", ".git"), ("src", "deps", "gen"), [], ["src/a.md"]),
    ],
)
def test_selection(make_repo, include, exclude, added, removed):
    root = make_repo(empty("vendor/ours/a.py", "vendor/theirs/a.py", "src/a.md", "src/a.pb.py"))
    write_files(root, empty("gen/a.py", "gen/a.md", "deps/lib/a.py", "deps/b.pb.py", "src/.env"))
    write_files(root, {".gitignore": "gen/*\ndeps/\n.env\n*.pb.py"})
    git(root, "init", "-q")
    expected = file_set(root).union(added).difference(removed)
    assert file_set(root, include=include, exclude=exclude) == expected


def test_links_and_special_files_are_counted_and_never_followed(make_repo):
    root = make_repo({".gitignore": "cache/", "pkg/a.py": "def a(): ...", "cache/x": ""})
    links = {"cache/pkg": root / "pkg", "dangling": "gone", "loop": ".", "self": "self"}
    for name, target in (links | {"alias": root / "pkg", "b.py": "pkg/a.py"}).items():
        (root / name).symlink_to(target)
    os.mkfifo(root / "pipe.py")
    summary = build_index(root)
    assert summary.files == 2
    assert summary.skipped == {
        **dict.fromkeys(["alias", "b.py", "dangling", "loop", "self"], "symbolic link"),
        "pipe.py": "not a regular file",
    }


@needs_unix
def test_every_absence_is_explained(make_repo, open_repo, monkeypatch):
    monkeypatch.setattr(limits, "MAX_FOLDER_DEPTH", 3)
    root = make_repo({".gitignore": "dist/", "a.py": "", "logo.png": b"\x89PNG\0\0", "a\nb": ""})
    write_files(root, empty("dist/app.js", "docs/a.md", "a/b/c/d/e.py"))
    write_files(root, {"big.txt": b"x" * (limits.MAX_FILE_BYTES + 1)})
    commit_all(root)
    build_index(root, exclude=["docs"])
    write_files(root, empty("new.py"))
    expected = {
        "./a.py": "indexed as python",
        "dist/app.js": "ignored by a rule in .gitignore",
        "docs/a.md": "excluded by --exclude 'docs'",
        "logo.png": "binary",
        "big.txt": "larger than 4 MB",
        "a\nb": "line break",
        "a/b/c/d/e.py": "more than 3 folders deep",
        ".git/config": "private to version control",
        "typo.py": "does not exist",
        "new.py": "not indexed yet",
        "a": "is a folder",
    }
    repository = open_repo(root)
    for path, reason in expected.items():
        assert reason in explain(repository, path)


def test_too_many_files_are_refused_until_some_go(make_repo, open_repo, monkeypatch):
    monkeypatch.setattr(limits, "MAX_FILES", 3)
    root = make_repo(empty("a", "many/b", "many/c", "many/d"))
    repository = open_repo(root)
    for _ in range(2):
        with pytest.raises(NibError, match=r"over 3 files.*--exclude"):
            repository.read(lambda snapshot: snapshot.paths)
    shutil.rmtree(root / "many")
    assert repository.read(lambda snapshot: snapshot.paths) == ["a"]
    write_files(root, empty("more/b", "more/c", "more/d"))
    for _ in range(2):
        with pytest.raises(NibError, match="over 3 files"):
            repository.read(lambda snapshot: snapshot.paths)


def test_the_home_folder_and_the_root_are_refused(open_repo, monkeypatch, tmp_path):
    for name, value in as_home(tmp_path).items():
        monkeypatch.setenv(name, value)
    for folder in (tmp_path, Path(tmp_path.anchor)):
        repository = open_repo(folder)
        repository.start()
        with pytest.raises(NibError, match="not a project"):
            repository.read(lambda snapshot: snapshot.paths)
        with pytest.raises(NibError, match="not a project"):
            build_index(folder)
        assert not repository.manifest_path.parent.exists()


@pytest.mark.skipif(
    getattr(os, "geteuid", lambda: 1)() != 0, reason="only the superuser can give files away"
)
def test_another_users_repository_is_indexed_like_ones_own():
    with tempfile.TemporaryDirectory() as folder:
        root = write_files(Path(folder).resolve(), empty("kept.log"))
        commit = commit_all(root)
        write_files(root, {".gitignore": "*.log", "new.log": ""})
        for path in (root, *root.rglob("*")):
            os.chown(path, 54321, 54321)
        assert file_set(root) == {".gitignore", "kept.log"}
        assert commit in build_index(root).manifest_path.read_text()
