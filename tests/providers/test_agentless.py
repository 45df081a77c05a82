"""Agentless's skeleton, tree and windows, beyond the shared contract cases."""

from itertools import pairwise
from textwrap import dedent

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nib_indexer.workspace.build import build_index
from nib_providers import ToolError
from nib_providers.agentless import AgentlessProvider
from nib_providers.agentless.skeleton import Shortening, skeleton
from nib_providers.agentless.windows import widen

SKELETONS = {
    "comments go with the statement below": (
        "#!shebang\nimport a\n# of b\nimport b\n\n# of X\nX = 1  # one\ny: int = 2\n# footer\n",
        "#!shebang\n\n# of X\nX = 1  # one\n# footer\n",
    ),
    "comments that trail a body go with it": (
        "def f():  # why\n    pass\n    # inner\n\n# outer\nasync def g(\n    a,\n) -> int: pass\n",
        "def f():\n...\n\n# outer\nasync def g(\n    a,\n) -> int:\n...\n",
    ),
    "an emptied class gets pass": ('class A:\n    """Doc."""\n', "class A:\n    pass\n"),
    "a class keeps all but bare strings": (
        'class A:\n  "doc"\n  x: int\n  f"{x}"\n'
        "  if x:\n    def f(s):\n      1\n  else:\n    y = 1\n",
        'class A:\n  x: int\n  f"{x}"\n  if x:\n    def f(s):\n...\n  else:\n    y = 1\n',
    ),
    "a class takes the file's first indentation, its strings do not": (
        'if a:\n  b\nclass A:\n    x = """\n    kept"""\n    y = (\n        1)\n',
        'class A:\n  x = """\n    kept"""\n  y = (\n      1)\n',
    ),
    "a one-line class loses its line end": (
        "class A: pass\n\nclass B: pass",
        "class A:\npass\nclass B:\n",
    ),
    "non-ASCII text before the colon": ('def é(a="日本"): return 1\n', 'def é(a="日本"):\n...\n'),
    "type parameters": (
        "def first[T](a: list[T]):\n    pass\n",
        "def first[T](a: list[T]):\n...\n",
    ),
    "nothing to keep": ("import a\n", "\n"),
    "broken text is unchanged": ("def a(:\n    pass\n", "def a(:\n    pass\n"),
    "so is Python 2": ('def a():\n    print "x"\n', 'def a():\n    print "x"\n'),
    "so is a missing body": ("def a():\nclass B:\n", "def a():\nclass B:\n"),
}


@pytest.mark.parametrize(("text", "expected"), SKELETONS.values(), ids=SKELETONS)
def test_skeleton(text, expected):
    assert skeleton(text) == expected


def test_only_assignments_beyond_the_limit_are_shortened():
    text = "A = [\n1,\n2,\n]\nclass C:\n    B = [\n1,\n2,\n3,\n4,\n]"
    assert skeleton(text, shorten=Shortening(3, 2, 1)) == text.replace("2,\n3,\n4,", "...") + "\n"
    assert skeleton(text, keep_constant=False).startswith("class C:\n    B = [")


def test_shortening_ends_the_text_in_exactly_one_line_end():
    assert skeleton("#!shebang\n\nimport a", shorten=Shortening(3, 2, 1)) == "#!shebang\n"


@given(
    st.lists(st.sampled_from([*"():=;\\#'", "\n", "\n  ", "def f", "class C", "if x", "@d", "x"]))
)
def test_no_text_breaks_the_skeleton(pieces):
    text = "".join(pieces)
    assert set(skeleton(text, shorten=Shortening(0, 1, 1))) <= set(text + "\n .pass")


@given(st.lists(st.integers(-5, 60), min_size=1), st.integers(0, 9))
def test_windows_are_apart_and_cover_exactly_the_widened_lines(lines, margin):
    windows = widen([(line, line) for line in lines], margin, 50)
    wanted = {min(max(n, 0), 50) for line in lines for n in range(line - margin, line + margin + 1)}
    assert {n for start, end in windows for n in range(start, end + 1)} == wanted
    assert all(one[1] < other[0] for one, other in pairwise(windows))


SOURCE = dedent("""\
    A, *B = 1, 2
    C = D = 3
    E: int = 4
    class One:
        def run(self):
            x = 1
            y = 2
            z = 3
        def stop(self):
            x = 1
            y = 2
            z = 3
    class Two:
        def run(self): ...
        async def stop(self): ...
    A = 5
    """)


@pytest.fixture
def agentless(make_repo, open_provider):
    hidden = dict.fromkeys(["testing.py", "pkg/tests/a.py", "docs/a.md"], "")
    files = {"m.py": SOURCE, "broken.py": "def a(:\n", "v1.2/a.py": "X = 1\n", "conftest.py": ""}
    return open_provider(make_repo(files | hidden), "agentless")


def context(provider, locations, **options):
    arguments = {"file_to_locs": {"m.py": locations}, "context_window": 0, **options}
    return provider.dispatch("construct_topn_file_context", arguments)


def test_location_lines(agentless):
    def lines(*locations):
        rows = context(agentless, locations).splitlines()
        return [int(row.split("|")[0]) for row in rows if "|" in row]

    assert lines("variable: A B C D E") == [1, 2, 16]
    assert lines("function: run") == []
    assert lines("function: stop") == [9, 10, 11, 12], "an async namesake must not hide it"
    assert lines("class: Two\nfunction: run") == [13, 14, 15]
    assert lines("function: Two.stop.extra", "line: 3 and more", "line: ", "nonsense") == [3, 15]
    assert lines("line: 999") == [16]


def test_sticky_scroll_leaves_out_scopes_already_shown(agentless):
    assert context(agentless, ["line: 7", "line: 10"], sticky_scroll=True, add_space=True) == (
        "### m.py\n...\n4| class One: \n5|     def run(self): \n...\n7|         y = 2 \n"
        "...\n9|     def stop(self): \n10|         x = 1 \n...\n\n\n"
    )


def test_a_folder_that_held_only_tests_stays_in_the_tree(make_repo):
    paths = ("a/b/test_it.py", "a/c/tests/it.py", "a/d/notes.txt", "a/z.py", "tests/it.py")
    manifest = build_index(make_repo(dict.fromkeys(paths, ""))).manifest_path
    with AgentlessProvider.from_manifest(manifest) as provider:
        assert provider.dispatch("show_project_structure") == "a/\n    z.py\n    b/\n    c/"


def test_the_tree_hides_more_than_the_tools_do(agentless):
    assert agentless.dispatch("show_project_structure") == "broken.py\nconftest.py\nm.py\npkg/"
    assert agentless.dispatch("get_skeleton", {"file_name": "v1.2/a.py"}) == "X = 1"
    assert agentless.dispatch("get_skeleton", {"file_name": "broken.py"}) == ""


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("testing.py", "starts with 'test'"),
        ("docs/a.md", "Only .py files"),
        ("./m.py", "pass 'm.py'"),
        ("nope.py", "does not exist"),
    ],
)
def test_a_file_that_is_not_served_gets_its_reason(agentless, name, reason):
    with pytest.raises(ToolError, match=f"file not found.*{reason}"):
        agentless.dispatch("get_skeleton", {"file_name": name})
