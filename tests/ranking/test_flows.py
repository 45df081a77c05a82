"""Call paths, and the lines that are shown of long functions."""

import pytest

from hits import asker
from nib_indexer.ranking.query.ranker import rank
from nib_indexer.workspace.repository import Repository
from nib_providers import Provider
from nib_providers.core.call import Options
from support import split_files, write_files


def padding(count):
    return "".join(f"    x = x + {n}\n" for n in range(count))


POST = split_files("""
    #- post/vans.py
    def load_van(x):
        return x

    def wash(x):
        return x
    #- post/stamps.py
    def frank_letter(x):
        return x
    #- src/Courier.java
    interface Courier { void ride(); }
    class Cyclist implements Courier {
      public void ride() { pedal(); }
      void pedal() {}
    }
    class Office {
      void hire(Courier courier) { courier.ride(); }
    }
""") | {
    "post/counter.py": "from post.depot import weigh\n\ndef accept_parcel(x):\n"
    f"{padding(40)}    weigh(x)\n{padding(40)}",
    "post/depot.py": "from post.sorting import route_parcel\n\ndef weigh(x):\n"
    "    return route_parcel(x)\n",
    "post/sorting.py": "from post.vans import load_van\n\ndef route_parcel(x):\n"
    f"{padding(60)}    customs_form = x\n{padding(30)}    load_van(x)\n",
}
PATH = ["accept_parcel", "weigh", "route_parcel", "load_van"]


@pytest.fixture(scope="module")
def ask(tmp_path_factory):
    with Repository.open(write_files(tmp_path_factory.mktemp("post"), POST)) as repository:
        yield asker(Provider(repository, "nib", Options(lsp="off")))


def symbols(answer):
    return [hit.name for hit in answer.hits if hit.kind != "file"]


def source(answer):
    return [text.strip() for _, text in answer.source]


@pytest.mark.parametrize(
    "query",
    [
        "how does accept_parcel reach load_van?",
        "load_van accept_parcel",
        "from `accept_parcel` through route_parcel to load_van",
        "how does an accepted parcel get routed and loaded on a van",
    ],
)
def test_a_path_comes_first_in_call_order_with_each_call(ask, query):
    answer = ask("explore", query=query)
    assert symbols(answer)[:4] == PATH
    assert {"weigh(x)", "return route_parcel(x)", "load_van(x)"} <= set(source(answer))
    assert "the first 4 symbols are a call path" in answer.notes
    assert len(answer.source) < 50


def test_a_step_through_an_interface_is_a_guess(ask):
    hits = [h for h in ask("explore", query="how does hire reach pedal").hits if h.kind != "file"]
    assert [(hit.name, hit.guess) for hit in hits[:4]] == [
        ("Office.hire", False),
        ("Courier.ride", False),
        ("Cyclist.ride", True),
        ("Cyclist.pedal", False),
    ]


def test_names_without_a_path_are_said_to_be_unconnected(ask):
    notes = ask("explore", query="how does frank_letter reach wash").notes
    assert "no call path between `frank_letter` and `wash`" in notes
    assert "are a call path" not in notes


def test_a_path_keeps_within_limit_and_path(ask):
    query = "how does accept_parcel reach load_van"
    short = ask("explore", query=query, limit=2)
    assert symbols(short) == PATH[:2]
    assert "raise limit" in short.notes
    assert "weigh" not in symbols(ask("explore", query=query, path="!post/depot.py"))


def test_a_long_function_is_shown_by_its_matching_lines(ask):
    answer = ask("explore", query="customs form", limit=1)
    assert [number for number, _ in answer.source] == [3, 62, 63, 64, 65, 66]
    assert "read_code post/sorting.py:3-95" in answer.notes


def test_a_name_gets_its_definition_from_the_start_and_little_else(ask):
    answer = ask("explore", query="route_parcel")
    assert [number for number, _ in answer.source] == list(range(3, 43))
    assert len(symbols(answer)) <= 3


@pytest.mark.parametrize(
    ("start", "relation", "end"),
    [("accept_parcel", "callees", "load_van"), ("load_van", "callers", "accept_parcel")],
)
def test_a_route_shows_each_call_under_its_caller(ask, start, relation, end):
    text = ask("related", symbol=start, relation=relation, to=end).text
    under = {block.split()[2]: block for block in text.split("post/")[1:]}
    assert "  44|     weigh(x)\n  45|" in under["accept_parcel"]
    assert "  95|     load_van(x)" in under["route_parcel"]
    assert "\n  " not in under["load_van"]


@pytest.mark.parametrize(
    "gate", ["interface Gate { open(): void }", "type Gate = { open: () => void };"]
)
def test_a_path_goes_on_into_an_object_literal_of_a_type(make_repo, gate):
    source = """
        #- gate.ts
        GATE
        function unlock() {}
        export const side: Gate = { open() { unlock(); } };
        export function enter(gate: Gate) { gate.open(); }
    """
    with Repository.open(make_repo(split_files(source.replace("GATE", gate)))) as repository:
        ask = asker(Provider(repository, "nib", Options(lsp="off")))
        hits = [
            h for h in ask("explore", query="how does enter reach unlock").hits if h.kind != "file"
        ]
    assert [(hit.name, hit.guess) for hit in hits] == [
        ("enter", False),
        ("Gate.open", False),
        ("side.open", True),
        ("unlock", False),
    ]


def test_what_several_matches_call_leads_though_it_shares_no_word(make_repo):
    adapters = {
        f"{name}.py": f"from core import settle\n\ndef {name}_parcel(x):\n    return settle(x)\n"
        for name in ("air", "rail", "road", "sea")
    }
    core = {"core.py": f"def settle(x):\n{padding(100)}"}
    with Repository.open(make_repo(adapters | core)) as repository:
        ranking = repository.read(
            lambda snapshot: rank(snapshot, "how does a parcel get handled", 5, without=["called"])
        )
    assert ranking.best_symbols(1)[0].name == "settle"
