"""Whatever diff a model writes, the result is one that plain `git apply` takes, or a refusal."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nib_assistant.debug.patch import FileChange, Patch, PatchError, read_patch
from support import commit_all, git, write_files

HUNK = "@@ -1 +1 @@\n-one\n+two\n"
NEW = "@@ -0,0 +1 @@\n+new\n"


def read(diff, root):
    return read_patch(diff, root, lambda path: path != "unread.py")


def git_apply(patch, root):
    (root.parent / "fix.diff").write_bytes(patch.text.encode())
    git(root, "apply", "../fix.diff")


@pytest.fixture
def root(tmp_path):
    root = write_files(tmp_path / "repo", dict.fromkeys(["a.py", "unread.py"], "one\n"))
    (root / "link.py").symlink_to("a.py")
    (root / "out").symlink_to(tmp_path)
    return root


@pytest.mark.parametrize(
    ("diff", "problem"),
    [
        (f"--- a/gone.py\n+++ b/gone.py\n{HUNK}", "there is no file gone.py"),
        (f"--- a/unread.py\n+++ b/unread.py\n{HUNK}", "was not read"),
        (f"--- a/a.py\n+++ b/b.py\n{HUNK}", "renames"),
        ("diff --git a/a.py b/b.py\nrename from a.py\nrename to b.py\n", "renames"),
        ("diff --git a/x b/x\nGIT binary patch\nliteral 0\n", "binary"),
        (f"diff --git a/x b/x\nnew file mode 120000\n--- /dev/null\n+++ b/x\n{NEW}", "link"),
        (f"--- a/link.py\n+++ b/link.py\n{HUNK}", "link"),
        (f"--- /dev/null\n+++ b/out/x.py\n{NEW}", "link"),
        (f"--- /dev/null\n+++ b/../x.py\n{NEW}", "not a path inside"),
        (f"--- /dev/null\n+++ /x.py\n{NEW}", "not a path inside"),
        (f"--- /dev/null\n+++ b/.git/hooks/pre-commit\n{NEW}", "not a path inside"),
        (f"--- /dev/null\n+++ b/a.py\n{NEW}", "exists already"),
        (f"--- /dev/null\n+++ b/a.py/x.py\n{NEW}", "a.py"),
        (f"--- /dev/null\n+++ b/{'x' * 300}\n{NEW}", "too long"),
        ("--- a/a.py\n+++ b/a.py\n@@ -1 +1 @@\n-three\n+two\n", "a.py:1"),
        (f"--- a/a.py\n+++ b/a.py\n{HUNK}...\n{HUNK}", "starts with no space"),
        ("--- a/a.py\n+++ b/a.py\n@@ -1 +1 @@\n-one\n+one\n", "changes nothing"),
        ("Change one to two.", "no unified diff"),
    ],
)
def test_what_is_not_allowed_or_does_not_apply_is_refused(root, diff, problem):
    with pytest.raises(PatchError, match=problem):
        read(diff, root)


def test_a_careless_diff_comes_out_exact_in_a_folder_below_the_top(tmp_path):
    files = {"win dows.py": b"\xef\xbb\xbfone\r\n\r\nend\r\nrest\r\n", "old.py": "old\n"}
    root = write_files(tmp_path / "package", files)
    commit_all(tmp_path)
    diff = (
        "--- win dows.py\n+++ win dows.py\n@@ -7,9 +7,2 @@\n-one\n+two\n\n end\n\n"
        "diff --git a/old.py b/old.py\ndeleted file mode 100644\n"
        "--- a/old.py\n+++ /dev/null\n@@ -1 +0,0 @@\n-old\n"
        f"--- /dev/null\n+++ b/neu/é.py\n{NEW}"
    )
    git_apply(read(diff, root), root)
    assert (root / "win dows.py").read_bytes() == files["win dows.py"].replace(b"one", b"two")
    assert (root / "neu/é.py").read_text() == "new\n"
    assert not (root / "old.py").exists()


TEXTS = st.lists(st.sampled_from(["a", "b\n", "\n", "-- c\n", "\f", "é\n"]), min_size=1).map(
    "".join
)


@settings(max_examples=15)
@given(TEXTS, TEXTS)
def test_git_makes_of_a_patch_what_was_verified(tmp_path_factory, before, after):
    root = write_files(tmp_path_factory.mktemp("patch") / "repo", {"a": before})
    change = FileChange("a", before.encode(), f"{after}!".encode())
    patch = read(Patch([change]).text, root)
    git_apply(patch, root)
    assert (patch.changes, (root / "a").read_bytes()) == ([change], change.after)
