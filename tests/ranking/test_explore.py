"""The explore tool, on a real index."""

import json
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nib_indexer.ranking.query.ranker import rank
from nib_indexer.workspace.repository import Repository
from nib_providers.core.tool import ToolError
from nib_providers.nib.explore import EXPLORE
from support import write_files

CALLER_ISSUE = "Cart.total() is a penny short\nI expected it to be exact, and it was not."


def files(answer):
    return [hit.path for hit in answer.hits if hit.kind == "file"]


def symbols(answer):
    return [hit.name for hit in answer.hits if hit.kind != "file"]


def test_files_come_first_then_symbols_with_the_source_of_the_best(explore):
    answer = explore("cart total", limit=2)
    assert [hit.kind == "file" for hit in answer.hits] == [True, True, False, False]
    assert answer.locations[0] == "shop/cart.py:1-11"
    assert answer.locations[2] == "shop/cart.py:6-8"
    assert answer.source[0] == (6, "    def total(self):")


@pytest.mark.parametrize(
    ("query", "symbol"),
    [
        ("Coupon.total", "Coupon.total"),
        ("shop/coupons.py::total", "Coupon.total"),
        ("shop.money.symbol_of()", "symbol_of"),
        ("quantizeCents", "quantize_cents"),
        ("where is coupon expiry checked", "Coupon._expiry_verified"),
        ("that currency has no known sign", "symbol_of"),
        ("idle sessions", "sweep"),
        ("widest part of a parcel", "Girth"),
        ("which tests cover the cart total", "test_cart_total_adds_prices"),
        ("The total of a cart adds up its prices, to the very last", "test_cart_total_adds_prices"),
    ],
)
def test_the_best_symbol(explore, query, symbol):
    assert symbols(explore(query))[0] == symbol


def test_source_outranks_a_test_with_more_of_the_words(explore):
    query = "cart total adds prices"
    assert symbols(explore(query, policy="bm25"))[0] == "test_cart_total_adds_prices"
    assert symbols(explore(query))[0] == "Cart.total"


def test_every_definition_of_a_name_leads_and_source_comes_first(explore):
    leading = [hit for hit in explore("total").hits if hit.kind != "file"][:3]
    assert {hit.name for hit in leading[:2]} == {"Cart.total", "Coupon.total"}
    assert leading[2].location == "tests/test_cart.py:1-2"


def test_a_path_leads_to_its_file_and_what_that_imports(explore):
    found = files(explore("shop/cart.py"))
    assert found[0] == "shop/cart.py"
    assert "shop/money.py" in found


def test_plain_text_is_found(explore):
    assert files(explore("when are refunds paid"))[0] == "docs/refunds.txt"


@pytest.mark.parametrize(
    ("trace", "symbol"),
    [
        ('Traceback (most recent call last):\n File "/a/shop/cart.py", line 99, in empty', "empty"),
        ("TypeError: boom\n    at renew (/srv/web/session.ts:400:3)", "renew"),
        ("TypeError: boom\n    at /srv/web/session.ts:7:3", "renew"),
    ],
)
def test_a_frame_is_found_by_its_name_or_else_its_line(explore, trace, symbol):
    assert symbols(explore(trace))[0].endswith(symbol)


@pytest.mark.parametrize("policy", ["auto", "graph"])
def test_links_reach_a_callee_that_shares_no_word_with_the_issue(explore, policy):
    assert "quantize_cents" not in symbols(explore(CALLER_ISSUE, policy="bm25"))
    assert "quantize_cents" in symbols(explore(CALLER_ISSUE, policy=policy))


def test_path_bounds_every_hit(explore):
    assert {hit.path for hit in explore(CALLER_ISSUE, path="shop/cart.py").hits} == {"shop/cart.py"}
    with pytest.raises(ToolError, match="Nothing was searched"):
        explore("cart", path="nowhere")


def test_no_match_and_no_query_read_differently(explore):
    assert "nothing matches" in explore("the").notes
    with pytest.raises(ToolError, match="empty"):
        explore(" ")


def test_a_tight_reply_drops_source_before_hits_and_says_what_is_cut(explore):
    whole = explore("cart total prices")
    snug = explore("cart total prices", max_chars=len(whole.text))
    assert snug.hits == whole.hits
    assert len(snug.source) < len(whole.source)
    tight = explore("cart total prices", max_chars=400)
    assert len(tight.text) <= 400
    assert files(tight)
    assert symbols(tight)
    assert "cut to" in tight.notes


def test_a_query_that_is_read_in_part_says_so(explore):
    assert "only the first and last" in explore("cart " * 10_000).notes


@settings(max_examples=60)
@given(st.lists(st.sampled_from([*"./\\:`()*\n\x00é日 ", "cart", "shop", ".py", "12", "test"])))
def test_any_text_gets_a_well_formed_reply(explore, pieces):
    answer = explore(f"{''.join(pieces)}x", limit=3)
    assert len(answer.hits) <= 6
    assert answer.hits or "nothing matches" in answer.notes


def test_the_schema_stays_short():
    assert len(json.dumps(EXPLORE.input_schema)) + len(EXPLORE.description) < 900


def test_an_updated_index_scores_exactly_as_a_fresh_one(make_repo, shop_files):
    def rankings(repository):
        queries = ["total", "cart total prices", CALLER_ISSUE]
        return [
            [list(part.items()) for part in repository.read(lambda s: rank(s, q, 3, policy))[:2]]  # noqa: B023
            for q in queries
            for policy in ("auto", "bm25")
        ]

    twins = {f"shop/twin{n}.py": "def cart_total(prices): ...\n" for n in range(12)}
    final = shop_files | twins
    root = make_repo(dict.fromkeys(final, "def total(): return cart, prices, penny\n"))
    with Repository.open(root) as updated, Repository.open(make_repo(final)) as fresh:
        order = random.Random(0).sample(sorted(final), len(final))
        for start in range(0, len(order), 7):
            rankings(updated)
            write_files(root, {path: final[path] for path in order[start : start + 7]})
        assert rankings(updated) == rankings(fresh)


def test_a_failing_test_leads_to_the_source_too(explore):
    found = files(explore("test_cart_total_adds_prices fails\nThe total is off by a cent."))
    assert set(found[:2]) == {"shop/cart.py", "tests/test_cart.py"}
