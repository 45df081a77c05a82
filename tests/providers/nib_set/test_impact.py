import os

import pytest

from hits import Answer, asker
from nib_providers import ToolError
from support import commit_all, git, write_files

FILES = """
    #- lib/text.py
    import re

    class Slug:
        def make(self, value):
            return value.lower()

        def other(self):
            return 1

    def legacy():
        return 0
    #- lib/page.py
    from lib.text import Slug, legacy

    def url(title):
        return Slug().make(title)

    def old_url():
        return legacy()
    #- tests/test_page.py
    from lib.page import url

    def test_url():
        assert url("A") == "a"

    def test_unrelated():
        assert 1
"""


@pytest.fixture
def root(make_repo):
    root = make_repo(FILES)
    commit_all(root)
    return root


@pytest.fixture
def ask(root, open_provider):
    return asker(open_provider(root))


def replace(path, old, new):
    path.write_text(path.read_text().replace(old, new))


def sections(answer):
    """The names under each of the three headings."""
    changed, _, rest = answer.text.partition("\nNote: uses")
    users, _, tests = rest.partition("\nNote: tests")
    return [Answer(part).names for part in (changed, f"Note: {users}", f"Note: {tests}")]


def test_an_edit_names_the_symbol_its_users_and_its_tests(root, ask):
    replace(root / "lib/text.py", "lower", "upper")
    assert sections(ask("impact")) == [["Slug.make"], ["url"], ["test_url"]]
    commit_all(root)
    assert "no changes" in ask("impact").notes
    assert sections(ask("impact", base="HEAD~1"))[0] == ["Slug.make"]


def test_new_times_line_ends_and_moved_lines_change_no_symbol(root, ask):
    os.utime(root / "lib/page.py", (1, 1))
    replace(root / "tests/test_page.py", "\n", "\r\n")
    assert "no changes" in ask("impact").notes
    replace(root / "lib/text.py", "import re", "import os\nimport re")
    assert sections(ask("impact"))[0] == ["lib/text.py"]


def test_untracked_and_staged_files_count(root, ask):
    write_files(root, {"a.py": "def staged(): ...\n", "b.py": "def loose(): ...\n"})
    git(root, "add", "a.py")
    assert sections(ask("impact"))[0] == ["a.py", "staged", "b.py", "loose"]
    assert sections(ask("impact", path="b.py"))[0] == ["b.py", "loose"]


def test_what_still_uses_a_removed_symbol_is_listed(root, ask):
    replace(root / "lib/text.py", "def legacy():\n    return 0\n", "")
    answer = ask("impact")
    assert "removed symbols: legacy (from lib/text.py)" in answer.notes
    assert sections(answer)[1] == ["lib/page.py?", "old_url?"]


def test_a_deleted_file_is_named_but_is_no_location(root, ask):
    (root / "lib/page.py").unlink()
    answer = ask("impact")
    assert "deleted files: lib/page.py" in answer.notes
    assert {hit.path for hit in answer.hits} == {"tests/test_page.py"}
    assert "test_url?" in sections(answer)[2]


def test_a_folder_inside_the_work_tree(root, open_provider):
    replace(root / "lib/text.py", "lower", "upper")
    replace(root / "tests/test_page.py", "assert 1", "assert 2")
    answer = asker(open_provider(root / "lib"))("impact")
    assert (answer.hits[0].path, sections(answer)[0]) == ("text.py", ["Slug.make"])


def test_a_base_is_only_ever_a_revision(root, ask):
    for base in ("--output=written", "-h", "nope", "HEAD:lib/text.py", "HEAD..HEAD", "a\0b"):
        with pytest.raises(ToolError, match="Could not compare"):
            ask("impact", base=base)
    assert not (root / "written").exists()


def test_no_command_from_the_repository_runs(root, ask, tmp_path):
    mark = tmp_path / "ran"
    write_files(root, {".git/info/attributes": "* filter=x diff=x\n"})
    for key in ("filter.x.clean", "filter.x.smudge", "diff.x.textconv", "diff.external"):
        git(root, "config", key, f"touch {mark}; cat")
    replace(root / "lib/text.py", "lower", "upper")
    assert sections(ask("impact"))[0] == ["Slug.make"]
    assert not mark.exists()


def test_without_git_it_could_not_look(ask_about):
    with pytest.raises(ToolError, match="no git work tree"):
        ask_about(FILES)("impact")


@pytest.mark.parametrize(
    ("path", "kept", "gone", "user"),
    [
        ("a.py", "class C:\n    x = 1\n%s\ndef use(): C()\n", "    def __init__(s): ...", "use"),
        ("a.py", "def f():\n    def g():\n        h()\n%s\ndef use(): f()\n", "        i()", "use"),
        ("A.java", "class A { void p() {}\n%s\nvoid u() { p(1); } }", "void p(int a) {}", "A.u"),
    ],
    ids=["constructor", "inner function", "overload"],
)
def test_uses_that_do_not_name_what_changed(make_repo, open_provider, path, kept, gone, user):
    root = make_repo({path: kept % gone})
    commit_all(root)
    write_files(root, {path: kept % ""})
    text = asker(open_provider(root))("impact").text
    assert f" call {user} " in text.partition("uses of what changed")[2]


def test_a_branch_is_compared_with_where_it_began(root, ask):
    git(root, "branch", "trunk")
    git(root, "checkout", "-q", "trunk")
    replace(root / "lib/text.py", "return 1", "return 2")
    commit_all(root)
    git(root, "checkout", "-q", "-b", "work", "HEAD~1")
    replace(root / "lib/text.py", "lower", "upper")
    commit_all(root)
    for base in ("trunk...", "trunk...HEAD", "trunk...work", "HEAD~1"):
        answer = ask("impact", base=base)
        assert sections(answer)[0] == ["Slug.make"]
        assert "ancestor" not in answer.notes
    answer = ask("impact", base="trunk")
    assert sections(answer)[0] == ["Slug.make", "Slug.other"]
    assert answer.text.startswith("Note: `trunk` is no ancestor of HEAD")
    for base in ("work...trunk", "nope...", "--all...", "trunk...--all"):
        with pytest.raises(ToolError, match="Could not compare"):
            ask("impact", base=base)


def test_a_changed_import_is_followed_also_through_a_package(make_repo, open_provider):
    root = make_repo("""
        #- lib/__init__.py
        from lib.slow import sort
        #- lib/slow.py
        def sort(): ...
        #- lib/fast.py
        def sort(): ...
        #- app.py
        from lib import sort
        def main(): sort()
        def idle(): ...
        #- tests/test_app.py
        from app import idle, main
        def test_main(): main()
        def test_idle(): idle()
    """)
    commit_all(root)
    replace(root / "lib/__init__.py", "slow", "fast")
    answer = asker(open_provider(root))("impact")
    assert sections(answer) == [["lib/__init__.py"], ["main"], ["test_main"]]


def test_a_moved_file_is_compared_with_what_it_was(root, ask):
    (root / "lib/text.py").rename(root / "lib/words.py")
    replace(root / "lib/words.py", "return 1", "return 2")
    answer = ask("impact")
    assert "(moved from lib/text.py)" in answer.text
    assert "deleted" not in answer.notes
    changed, users, tests = sections(answer)
    assert changed == ["lib/words.py", "Slug.other"]
    assert {"url?", "old_url?"} <= set(users)
    assert tests[0] == "test_url?"


def test_a_small_change_gets_a_short_reply_unless_more_is_asked_for(root, ask):
    many = "".join(f"def test_case_{n}(): url('a')\n" for n in range(45))
    write_files(root, {"tests/test_many.py": f"from lib.page import url\n{many}"})
    commit_all(root)
    replace(root / "lib/text.py", "lower", "upper")
    answer = ask("impact")
    assert len(answer.text) < 1600
    assert "tests that reach it: 46." in answer.notes
    assert "tests/test_many.py" in answer.text.splitlines()[-1]
    assert len(sections(ask("impact", limit=100))[2]) == 46
