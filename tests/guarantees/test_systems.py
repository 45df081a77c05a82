"""What differs on macOS and Windows, and with old git: on that system, or through a seam."""

import os
import sys
import unicodedata
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nib_indexer import find_on_path, run_git
from nib_indexer.files import spelling, survey
from nib_indexer.files.content import read_if_stamped
from nib_indexer.files.rules import Rules, Selection
from nib_indexer.files.watcher.marker import MarkerWatcher
from nib_indexer.files.watcher.sweep import SweepWatcher
from nib_providers.lsp.dependencies import is_dependency
from support import commit_all, git, needs_unix, write_files

NFC, NFD = (unicodedata.normalize(form, "caf\u00e9") for form in ("NFC", "NFD"))


def surveyed(root, *, watch):
    found = survey.Survey(root, Rules(root, Selection(), ()), watch=watch)
    found.refresh()
    return found


@pytest.fixture
def folding(monkeypatch):
    """Make names be looked up as on macOS, whatever their case and the form of their accents."""

    def exists(path):
        names = os.listdir(path.parent) if path.parent.is_dir() else ()
        return spelling.folded(path.name) in map(spelling.folded, names)

    if sys.platform != "linux":
        return  # The file system does so itself, at least for letter case.
    seen = SimpleNamespace(listdir=os.listdir, path=SimpleNamespace(lexists=exists))
    monkeypatch.setattr(spelling, "os", seen)


@pytest.mark.usefixtures("folding")
def test_another_spelling_of_a_path_is_the_same_file(make_repo, open_provider):
    root = make_repo({f"Src/{NFD}.py": "def brew(): ...\n"})
    provider = open_provider(root)
    for typed in (f"src/{NFD.upper()}.PY", f"{str(root).upper()}/Src/{NFC}.py"):
        assert f"Src/{NFD}.py:1 function brew" in provider.dispatch("outline", {"path": typed})


def test_names_stay_apart_where_the_file_system_keeps_them_apart(make_repo):
    root = make_repo({"a.py": ""})
    expected = "a.py" if (root / "A.PY").exists() else "A.PY"
    assert spelling.as_on_disk(root / "A.PY").name == expected


@pytest.mark.parametrize(
    ("uri", "on_windows", "elsewhere"),
    [
        ("file:///C:/a%20b/c.py", "C:/a b/c.py", "/C:/a b/c.py"),
        ("file:///c%3A/a", "c:/a", "/c:/a"),
        ("file://host/share/a", "//host/share/a", None),
        ("jdt://contents/A.class", None, None),
    ],
)
def test_a_uri_is_read_as_its_system_writes_paths(uri, on_windows, elsewhere):
    expected = on_windows if sys.platform == "win32" else elsewhere
    assert spelling.path_of_uri(uri) == (expected and Path(expected))


def test_a_path_as_the_system_writes_it_is_an_address(make_repo, open_provider):
    root = make_repo({"src/a.py": "def a(): ...\n"})
    provider, path = open_provider(root), root / "src" / "a.py"
    for tool, arguments in (
        ("outline", {"path": str(path)}),
        ("read_code", {"targets": [f"{path}:1"]}),
        ("find_symbol", {"name": f"{path}::a"}),
    ):
        assert provider.dispatch(tool, arguments).startswith("src/a.py:1 function a")


def test_site_packages_is_known_whichever_way_its_slashes_lean(tmp_path):
    assert is_dependency(tmp_path / "Lib" / "site-packages" / "a.py", tmp_path / "repo")


def test_a_listed_stamp_is_that_of_the_open_file(make_repo):
    root = make_repo({"a.py": "text"})
    stamp = surveyed(root, watch=False).files["a.py"]
    assert read_if_stamped(f"{root}/a.py", stamp) == b"text"


def test_no_program_is_taken_from_the_current_folder(tmp_path, monkeypatch):
    name = "git.bat" if sys.platform == "win32" else "git"
    (write_files(tmp_path, {name: ""}) / name).chmod(0o755)
    monkeypatch.chdir(tmp_path)
    assert find_on_path("git", ["", "."]) is None
    assert Path(find_on_path("git", [str(tmp_path)])) == tmp_path / name


@needs_unix
def test_git_that_ignores_settings_in_variables_runs_nothing(make_repo, tmp_path, monkeypatch):
    root = make_repo({"a.py": "old", ".gitattributes": "* filter=f"})
    commit_all(root)
    programs = {
        "git": f'#!/bin/sh\nunset GIT_CONFIG_COUNT\nexec "{find_on_path("git")}" "$@"\n',
        "planted": f"#!/bin/sh\n: > '{tmp_path}/ran'\n",
    }
    for name in programs:
        (write_files(tmp_path, programs) / name).chmod(0o755)
    for setting in ("core.fsmonitor", "filter.f.clean"):
        git(root, "config", setting, str(tmp_path / "planted"))
    monkeypatch.setenv("PATH", str(tmp_path))

    assert b"a.py" in run_git(write_files(root, {"a.py": "new"}), "status", "--porcelain")
    assert not (tmp_path / "ran").exists()


NAMES = st.sampled_from(["a", "b", "d/a", "d/e/a", "d", "d/.gitignore", ".gitignore"])
WRITES = st.lists(st.tuples(NAMES, st.sampled_from(["a", "e/", "*", None]) | NAMES), max_size=10)


@pytest.mark.parametrize("watcher", [SweepWatcher, MarkerWatcher])
@settings(max_examples=15)
@given(writes=WRITES)
def test_a_watched_survey_equals_a_new_one(tmp_path_factory, watcher, writes):
    root = write_files(tmp_path_factory.mktemp("repo"), {".git/config": "", "d/e/a": ""})
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(survey, "open_watcher", watcher)
        watched = surveyed(root, watch=True)
    for name, text in writes:
        try:
            if text is None:
                (root / name).rename(root / f"{name}-moved")
            else:
                write_files(root, {name: text})
        except OSError:
            continue
        assert not watched.is_current()
        watched.refresh()
        assert watched.files == surveyed(root, watch=False).files
    watched.close()


def test_a_marker_proves_that_nothing_has_changed_and_leaves_no_trace(make_repo):
    root = make_repo({".git/config": "", "a": ""})
    watcher = MarkerWatcher(root)
    watcher.watch("")
    watcher.drain()
    if sys.platform == "win32" and not watcher.is_alive:
        pytest.skip("Wine reports no change below a watched folder")
    assert watcher.is_quiet()
    write_files(root, {"b": ""})
    assert not watcher.is_quiet()
    assert "b" in watcher.drain()
    assert watcher.is_quiet()
    assert os.listdir(root / ".git") == ["config"]
    watcher.close()


@pytest.mark.parametrize(
    ("kind", "options", "git_file", "suits"),
    [
        ("apfs", "rw,local", ".git/HEAD", True),
        ("smbfs", "rw", ".git/HEAD", False),
        ("NTFS", "rw,remote", ".git/HEAD", False),
        ("NTFS", "rw,fixed", ".git", False),
    ],
)
def test_a_marker_is_trusted_only_on_a_local_disk_inside_the_root(
    make_repo, monkeypatch, kind, options, git_file, suits
):
    root = make_repo({git_file: ""})
    mounts = [
        SimpleNamespace(mountpoint=root.anchor, fstype="apfs", opts=""),
        SimpleNamespace(mountpoint=str(root), fstype=kind, opts=options),
    ]
    monkeypatch.setattr(psutil, "disk_partitions", lambda all: mounts)
    assert MarkerWatcher.suits(root) == suits
