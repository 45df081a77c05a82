"""A library and an application that uses it, served together."""

import pytest

from nib_indexer import Snapshot, View
from nib_providers import ToolError
from support import commit_all, write_files

PAIRS = {
    "python": """
        #- lib/pyproject.toml
        [project]
        name = "money"
        #- lib/src/money/__init__.py
        def convert(amount): ...
        #- app/pyproject.toml
        [project]
        name = "app"
        dependencies = ["money"]
        #- app/use.py
        from money import convert
        convert(1)
    """,
    "typescript": """
        #- lib/package.json
        {"name": "@acme/money", "main": "src/index.ts"}
        #- lib/src/index.ts
        export function convert(amount: number) {}
        #- app/package.json
        {"name": "app", "dependencies": {"@acme/money": "^1.0.0"}}
        #- app/use.ts
        import { convert } from "@acme/money";
        convert(1);
    """,
    "go": """
        #- lib/go.mod
        module example.com/money
        #- lib/money.go
        package money
        func Convert(amount int) {}
        #- app/go.mod
        module example.com/app
        require example.com/money v1.0.0
        #- app/use.go
        package app; import "example.com/money"
        func run() { money.Convert(1) }
    """,
    "rust": """
        #- lib/Cargo.toml
        [package]
        name = "money"
        #- lib/src/lib.rs
        pub fn convert(amount: u8) {}
        #- app/Cargo.toml
        [package]
        name = "app"
        [dependencies]
        money = "1"
        #- app/src/main.rs
        use money::convert;
        fn main() { convert(1); }
    """,
    "java": """
        #- lib/src/money/Money.java
        package money; public class Money { public static void convert(int amount) {} }
        #- app/src/app/Use.java
        package app; import money.Money;
        class Use { void run() { Money.convert(1); } }
    """,
}


@pytest.fixture
def both(tmp_path):
    """Under a folder called `tests`, which must not make tests of the second root's files."""
    return write_files(tmp_path / "tests", PAIRS["python"])


@pytest.mark.parametrize("order", [("lib", "app"), ("app", "lib")], ids="-".join)
@pytest.mark.parametrize("language", PAIRS)
def test_references_in_the_library_finds_its_users(tmp_path, serve, language, order):
    write_files(tmp_path, PAIRS[language])
    call = serve(*(tmp_path / name for name in order))
    reply = call("references", symbol="Convert" if language == "go" else "convert")
    [use] = [line for line in reply.splitlines() if ":2 call" in line]
    assert "[guess]" not in use
    assert use.startswith(tmp_path.as_posix()) == (order[0] == "lib")
    assert "onvert(1)" in call("read_code", targets=[use.partition(" ")[0]])


@pytest.mark.parametrize("order", [("lib", "app"), ("app", "lib")], ids="-".join)
def test_impact_of_an_edit_to_the_library_reaches_the_application(both, serve, order):
    for name in order:
        commit_all(both / name)
    call = serve(*(both / name for name in order))
    assert "no changes" in call("impact")
    write_files(both, {"lib/src/money/__init__.py": "def convert(amount, rate): ...\n"})
    changed, _, rest = call("impact").partition("uses of what changed")
    assert "function convert" in changed
    assert "use.py:2" in rest.partition("tests that reach it: none")[0]
    assert "tests that reach it: none" in rest


def test_every_search_covers_both(both, serve):
    call, lib = serve(both / "app", both / "lib"), (both / "lib").as_posix()
    module = f"{lib}/src/money/__init__.py"
    for reply in (call("search_text", pattern="convert"), call("explore", query="convert")):
        assert f"{module}:1" in reply
        assert "\nuse.py:" in f"\n{reply}"
    for path in (lib, f"{lib}/**/*.py", "src/**/*.py", "../lib/src", "!use.py"):
        reply = call("search_text", pattern="convert", path=path)
        assert module in reply
        assert "use.py" not in reply
    assert lib in call("outline")
    assert f"folder {lib}/src/" in call("outline", path=lib)
    assert call("find_symbol", name="convert", repo=lib).startswith("src/money/__init__.py:1 ")


def test_a_write_to_either_is_seen_and_nothing_between_them_is(both, serve):
    call = serve(both / "app", both / "lib")
    call("outline")
    write_files(both, {"lib/new.py": "def fresh(): ...\n", "secret.py": ""})
    write_files(both, {"lib/.gitignore": ".env", "lib/.env": "key"})
    assert "lib/new.py:1 function fresh" in call("find_symbol", name="fresh")
    for path, refusal in (("secret.py", "outside"), ("lib/.env", "ignored")):
        with pytest.raises(ToolError, match=refusal):
            call("read_code", targets=[str(both / path)])


@pytest.mark.parametrize("order", [("", "lib"), ("lib", ""), ("lib", "lib")], ids=repr)
def test_no_file_is_served_twice(both, serve, order):
    reply = serve(*(both / name for name in order))("find_symbol", name="convert")
    assert reply.count("function convert") == 1


def test_a_view_widens_every_question_about_files():
    """A method that is added to `Snapshot` alone would answer for the first root, in silence."""
    the_same_for_any_root = {
        "cached",
        "checkpoint",
        "definitions",
        "installed",
        "family_of",
        "out_of_time",
    }
    of_the_first_roots_store = {"path_of", "searcher"}
    public = {name for name in vars(Snapshot) if not name.startswith("_")}
    assert public - vars(View).keys() == the_same_for_any_root | of_the_first_roots_store
