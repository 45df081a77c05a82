"""A server lives for days, so a call must leave nothing of its own behind."""

import gc

import pytest

from nib_indexer.resolve.syntax.engine import Engine


def live_engines():
    gc.collect()
    return sum(type(each) is Engine for each in gc.get_objects())


@pytest.mark.parametrize("relation", ["callers", "callees", "tests"])
def test_a_call_lets_go_of_its_resolver(shop, relation):
    before = live_engines()
    assert shop("related", symbol="Rates.lookup", relation=relation).text
    live_engines()  # The first collection frees a resolver, and only the next its engine.
    assert live_engines() <= before
