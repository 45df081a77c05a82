"""Gold labels from two versions of a file, and from a patch."""

import difflib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nib_harness.cases.gold import FileChange, gold_of_change, gold_of_labels
from nib_harness.cases.patches import Patch
from nib_indexer.base.errors import NibError

MODULE = """\
LIMIT = 1


class Cart:
    size = 2

    class Meta:
        def order(self):
            return 3

    @property
    def total(self):
        def add(x):
            return 4
        return 5

    @total.setter
    def total(self, value):
        return 6


def report():
    return 7
"""


def names(labels):
    return [label.partition("::")[2] for label in labels]


@pytest.mark.parametrize(
    ("old", "new", "innermost", "outer", "orcaloca"),
    [
        ("LIMIT = 1", "LIMIT = 0", [], [], []),
        ("size = 2", "size = 0", [], [], ["Cart"]),
        ("return 3", "return 0", ["Cart.Meta.order"], ["Cart.Meta.order"], []),
        ("return 4", "return 0", ["Cart.total.add"], ["Cart.total"], ["Cart.total"]),
        ("return 6", "return 0", ["Cart.total"], ["Cart.total"], ["Cart.total"]),
        ("@property", "@cached", ["Cart.total"], ["Cart.total"], ["Cart.total"]),
        ("return 7", "return 7\n    done()", ["report"], ["report"], ["report"]),
        ("return 7", "def new(): ...\n    return 7", ["report"], ["report"], ["report"]),
        ("def report():\n    return 7", "", ["report"], ["report"], ["report"]),
        ("return 7", "return 7\n\n\ndef new():\n    return 7", [], [], []),
        ("@property", "@property\n    def new(self): ...\n\n    @property", [], [], ["Cart"]),
        ("\n", "\r\n", [], [], []),
    ],
)
def test_what_a_change_belongs_to(old, new, innermost, outer, orcaloca):
    gold = gold_of_change([FileChange("a.py", MODULE.encode(), MODULE.replace(old, new).encode())])
    assert gold.files == ["a.py"]
    assert names(gold.functions) == innermost
    assert names(gold.outer_functions) == outer
    assert names(gold.orcaloca_functions) == orcaloca


@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        ("a.go", "package a\n\nfunc (c *Cart) Total() int {\n\treturn 1\n}\n", ["Cart.Total"]),
        ("a.ts", "export const total = () => {\n  return 1;\n};\n", ["total"]),
        ("a.rs", "struct C;\nimpl C {\n    fn total() -> u8 {\n        1\n    }\n}\n", ["C.total"]),
        ("A.java", "class A {\n  int total() {\n    return 1;\n  }\n}\n", ["A.total"]),
        ("a.unknown", "proc total = 1\n", []),
    ],
)
def test_other_languages(path, text, expected):
    gold = gold_of_change([FileChange(path, text.encode(), text.replace("1", "2").encode())])
    assert (gold.files, names(gold.functions)) == ([path], expected)


def test_given_labels_are_put_in_orcalocas_terms_by_the_source():
    given = ["a.py::Cart.total.add", "a.py::Cart.Meta.order", "a.py::Gone.away"]
    gold = gold_of_labels(["a.py"], given, lambda _: MODULE.encode())
    assert (gold.functions, names(gold.orcaloca_functions)) == (given, ["Cart.total", "Gone.away"])


lines = st.lists(st.sampled_from(["a\n", "b\n", "\n", "-- c\n", "++ d\n", "\f\n"]), max_size=12)


@given(lines, lines, st.integers(0, 3))
def test_a_patch_turns_one_text_into_the_other(before, after, context):
    after = [*after, "end\n"]
    patch = Patch("".join(difflib.unified_diff(before, after, "a/x", "b/x", n=context)))
    (change,) = patch.apply(lambda _: "".join(before).encode())
    assert change.after == "".join(after).encode()


def test_a_patch_is_placed_by_its_context_and_refused_if_that_is_absent():
    patch = Patch("--- a/x\n+++ b/x\n@@ -1,2 +1,2 @@\n a\n-b\n+c\n")
    assert patch.apply(lambda _: b"0\r\na\r\nb\r\n")[0].after == b"0\na\nc\n"
    with pytest.raises(NibError, match="does not fit x"):
        patch.apply(lambda _: b"other\n")


def test_new_renamed_and_quoted_paths():
    patch = Patch(
        "diff --git a/new.py b/new.py\nnew file mode 100644\n--- /dev/null\n+++ b/new.py\n"
        "@@ -0,0 +1 @@\n+x\n"
        "diff --git a/old.py b/moved.py\nsimilarity index 100%\nrename from old.py\n"
        "rename to moved.py\n"
        'diff --git "a/\\303\\251.py" "b/\\303\\251.py"\n--- "a/\\303\\251.py"\n'
        '+++ "b/\\303\\251.py"\n@@ -1 +1 @@\n-x\n+y\n'
        "diff --git a/a b.py b/a b.py\n--- a/a b.py\t\n+++ b/a b.py\t\n@@ -1 +1 @@\n-x\n+y\n"
    )
    assert patch.paths == ["new.py", "old.py", "é.py", "a b.py"]
