"""One server answers for every linked work tree, and says when it may have the wrong one."""

import os
import unicodedata

import pytest

from nib_providers import ToolError
from support import commit_all, git, write_files

OLD = {"src/till.py": "def ring():\n    return 1\n", "src/cart.py": "def add(): ...\n"}
NEW = {"src/till.py": "def ring():\n    return 2\n\n\ndef refund():\n    ring()\n"}


@pytest.fixture
def root(make_repo):
    commit_all(root := make_repo(OLD))
    return root


@pytest.fixture(params=["inside", "beside"])
def tree(request, root, tmp_path):
    tree = root / ".claude/worktrees/w" if request.param == "inside" else tmp_path / "w"
    git(root, "worktree", "add", "-q", str(tree))
    return tree


def test_repo_or_an_absolute_path_selects_it(root, tree, serve):
    call = serve(root)
    write_files(tree, NEW)
    assert call("find_symbol", name="refund", repo=str(tree)).startswith("src/till.py:5-6 ")
    assert "refund" in call("impact", repo=str(tree))
    address = f"{tree.as_posix()}/src/till.py"
    assert f"{address}:6 call refund" in call("references", symbol=f"{address}::ring")
    assert "return 2" in call("read_code", targets=[f"{address}:1-2"])
    assert "return 1" in call("read_code", targets=["ring"])


def test_a_reply_that_may_describe_the_wrong_tree_names_the_newer_one(root, tree, serve):
    call, note = serve(root), f"work tree {tree} has newer edits"
    assert note not in call("find_symbol", name="refund"), "a new checkout is no edit"
    write_files(tree, NEW)
    for _ in ("edited", "committed"):
        assert note in call("find_symbol", name="refund").splitlines()[0]
        assert note in call("impact")
        assert note in call("read_code", targets=["ring"])
        with pytest.raises(ToolError, match="has newer edits"):
            call("read_code", targets=["refund"])
        commit_all(tree)
    assert note not in call("read_code", targets=["add"])
    assert note not in call("impact", repo=str(root))
    later = (tree / "src/till.py").stat().st_mtime + 60
    os.utime(write_files(root, {"notes.txt": ""}) / "notes.txt", (later, later))
    assert note not in call("find_symbol", name="refund")


def test_the_newer_tree_of_a_second_repository_is_named_too(root, tree, make_repo, serve):
    call, note = serve(make_repo({"app.py": "def main(): ...\n"}), root), f"{tree} has newer edits"
    write_files(tree, NEW)
    assert note in call("find_symbol", name="refund")
    assert note in call("find_symbol", name="ring")
    assert note not in call("find_symbol", name="main")


def test_a_server_in_a_work_tree_answers_for_the_main_one(root, tree, serve):
    write_files(root, NEW)
    assert "function refund" in serve(tree)("find_symbol", name="refund", repo=str(root))


def test_any_other_folder_is_refused(root, make_repo, serve):
    commit_all(secret := make_repo({"key.py": "def key(): ...\n"}))
    claim = {".git/worktrees/x/gitdir": f"{secret}/.git", ".git/worktrees/x/commondir": "../.."}
    write_files(root, {**claim, ".git/worktrees/x/HEAD": "0" * 40})
    git(secret, "worktree", "add", "-q", str(secret / "linked"))
    impostor = make_repo({".git": f"gitdir: {secret}/.git/worktrees/linked", "a.py": ""})
    for call in (serve(root), serve(impostor)):
        for folder in (secret, secret / "linked", root / "src", root.parent):
            with pytest.raises(ToolError, match="is not served here"):
                call("outline", repo=str(folder))
        with pytest.raises(ToolError, match="outside"):
            call("read_code", targets=[f"{secret}/key.py"])


def test_of_a_named_folder_only_that_folder_is_served_in_a_work_tree(root, tree, serve):
    write_files(tree, {**NEW, "above.py": "def above(): ...\n"})
    call = serve(root / "src")
    assert call("find_symbol", name="refund", repo=str(tree)).startswith("till.py:5-6 ")
    with pytest.raises(ToolError, match="outside"):
        call("read_code", targets=[f"{tree}/above.py"])


def test_a_sparse_checkout_has_deleted_nothing(root, serve):
    commit_all(write_files(root, {"far/a.py": "def far(): ...\n"}))
    commit_all(write_files(root, {"far/a.py": "def farther(): ...\n"}))
    git(root, "sparse-checkout", "set", "src")
    call = serve(root)
    assert "no changes" in call("impact")
    reply = call("impact", base="HEAD~1")
    assert "far/a.py (outside the sparse checkout)" in reply
    assert "deleted" not in reply
    assert "sparse checkout lacks 1 " in call("find_symbol", name="farther")


@pytest.mark.parametrize("flag", ["--assume-unchanged", "--skip-worktree"])
def test_an_edit_that_git_is_told_to_overlook_is_a_change(root, serve, flag):
    git(root, "update-index", flag, *OLD)
    reply = serve(write_files(root, NEW))("impact")
    assert "function refund" in reply
    assert "cart.py" not in reply


def test_a_shallow_clone_is_called_one(root, tmp_path, serve):
    commit_all(write_files(root, NEW))
    git(tmp_path, "clone", "-q", "--depth=1", root.as_uri(), "clone")
    with pytest.raises(ToolError, match="shallow clone") as refusal:
        serve(tmp_path / "clone")("impact", base="HEAD~1")
    assert "such as HEAD~1" not in str(refusal.value)


def test_a_name_that_git_composes_and_the_disk_does_not_is_one_file(make_repo, serve):
    in_git, on_disk = (unicodedata.normalize(form, "caf\u00e9.py") for form in ("NFC", "NFD"))
    commit_all(root := make_repo({in_git: "def brew(): ...\n"}))
    (root / in_git).rename(root / on_disk)
    call = serve(root)
    assert "no changes" in call("impact")
    write_files(root, {on_disk: "def brew(hot): ...\n"})
    assert "function brew | (changed)" in call("impact")
