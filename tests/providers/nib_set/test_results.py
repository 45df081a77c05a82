"""Results, and the order and size of their parts."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nib_indexer.base import limits
from nib_providers.core.result import Excerpt, Hit, More, Note, Result

WORDS = st.text("ab.:|()[]# é", min_size=1, max_size=12).map(lambda text: f"a{text}a")
NUMBERS = st.integers(1, 99)
HITS = st.builds(
    lambda path, start, length, *rest: Hit(path, start, start + length, "call", *rest),
    st.sampled_from(["a.py", "my notes/a:b.txt"]),
    NUMBERS,
    st.integers(0, 2),
    st.sampled_from(["", "Cart.total", "Getting started"]),
    WORDS | st.just(""),
    st.booleans(),
)


@given(
    st.lists(HITS | st.builds(Note, WORDS) | st.builds(More, NUMBERS, NUMBERS, NUMBERS), min_size=1)
)
def test_a_result_is_read_back_from_its_text(parts):
    result = Result(tuple(parts))
    assert Result.read(str(result)) == result


def test_a_tool_gives_its_structure(shop_provider):
    [_, guess] = shop_provider.answer("references", {"symbol": "Rates.lookup"}).hits
    assert guess.text.strip() == 'return row.lookup("key")'
    assert guess.remarks == ("receiver `row` has no known type",)
    source = shop_provider.answer("read_code", {"targets": ["STANDARD"]})
    assert source.excerpts == [Excerpt("shop/tax.py", 3, ("STANDARD = 20",))]
    assert Result.read(str(source)).excerpts == source.excerpts


def test_the_tool_list_is_short(shop_provider):
    assert len(json.dumps(shop_provider.tool_schemas("mcp"))) < 8000


def test_a_partial_answer_says_so_first_and_never_says_none(shop, monkeypatch):
    shop("outline")
    monkeypatch.setattr(limits, "PARTIAL_ANSWER_SECONDS", 0)
    first, last = shop("references", symbol="checkout").text.split("\n")
    assert first.startswith("Note: partial answer")
    assert last.endswith("are not yet checked.")
    assert shop("search_text", pattern="lookup").text.startswith("Note: partial answer")


@pytest.mark.parametrize(("length", "shown"), [(82, 82), (90, 80)])
def test_source_is_not_cut_to_save_a_line_or_two(ask_about, length, shown):
    ask = ask_about({"a.py": "f()\ndef f():\n" + "    pass\n" * (length - 1)})
    answer = ask("definition", path="a.py", line=1, symbol="f")
    assert len(answer.source) == shown
    assert ("has the rest" in answer.notes) == (shown < length)


def test_a_field_and_a_method_of_one_name_are_told_apart(ask_about):
    ask = ask_about("""
        #- src/lib.rs
        struct Arg {
            action: u8,
        }
        impl Arg { fn action(&self) -> u8 { self.action } }
        fn run(arg: Arg) { arg.action(); }
    """)
    candidates = ask("references", symbol="src/lib.rs::Arg.action")
    assert "is ambiguous" in candidates.notes
    uses = {hit.kind: ask("references", symbol=hit.location).names for hit in candidates.hits}
    assert uses == {"field": ["Arg.action"], "method": ["run"]}
    assert ask("related", symbol="Arg.action", relation="callers").names == ["run"]
    assert len(ask("read_code", targets=["Arg.action"]).source) == 2


def test_a_property_from_a_constructor_is_told_from_a_method(ask_about):
    ask = ask_about("""
        #- a.kt
        package shop.next
        class Cursor(val last: Int, var next: Int) {
            fun next() = 1
            fun peek() = next
        }
        fun advance(cursor: Cursor) = cursor.next()
    """)
    candidates = ask("references", symbol="Cursor.next")
    assert "is ambiguous" in candidates.notes
    uses = {hit.kind: ask("references", symbol=hit.location).names for hit in candidates.hits}
    assert uses == {"field": ["Cursor.peek"], "method": ["advance"]}
    assert "about Cursor.next, one of 2 symbols" in ask("references", symbol="a.kt:2").notes


def test_an_unplaced_default_import_is_a_guess_only_for_a_file_of_its_name(ask_about):
    ask = ask_about("""
        #- ui/Card.vue
        <script>export default define({ props: { tags: { default: () => [] } } });</script>
        #- page.js
        import Card from "bundler-alias/Card.vue";
        #- clean.js
        import purify from "undeclared";
        export default purify;
    """)
    assert [hit.path for hit in ask("references", symbol="ui/Card.vue").hits] == ["page.js"]
