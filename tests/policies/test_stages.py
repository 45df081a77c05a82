"""Each policy keeps to the stages, budgets and answer format of its agent."""

import pytest

from nib_harness.localize.localizer import Location
from nib_harness.policies.orcaloca.actions import FOLLOW_UP, REQUESTED, Action, ActionQueue
from nib_indexer.base.errors import NibError
from policies.scripts import ANSWER, CART, SCRIPTS, TAX, read_method, report, step, xml
from scripted_chat import calls, fenced

LOOKUP = Location(TAX, "Rates", "lookup")
FINISH = ("finish", {})
SEARCH = calls(("get_entity_contents", {"entity_names": [f"{TAX}:Rates"]}))


def column(chat, field):
    return [request.get(field) for request in chat.requests]


def searches(trace):
    return [t.text for t in trace.transcript if t.role == "call" and t.text.startswith("search_")]


def test_locagent_merges_its_samples_by_reciprocal_rank(run):
    first = fenced("nope.py", "function: main", CART, "lines: 30-39", TAX, "function: lookup")
    second = fenced(TAX, "class: Rates", "method: lookup()", "function: unknown", "manage.py")
    prediction, chat, _ = run("locagent", [calls(FINISH, text=text) for text in (first, second)])
    assert prediction.files == [TAX, CART, "manage.py"]
    assert [(each.class_name, each.function) for each in prediction.locations] == [
        ("Cart", "add"),
        ("Rates", ""),
        ("Rates", "lookup"),
        ("Cart", "total"),
        ("Cart", "total.gross"),
    ]
    assert column(chat, "temperature") == [1, 1]


def test_locagent_is_asked_to_verify_and_goes_on_past_the_demand(run):
    turns = [ANSWER, *[SEARCH] * 20, calls(FINISH)]
    prediction, chat, _ = run("locagent", turns, samples=1)
    assert prediction.locations == [LOOKUP]
    assert "call `finish`" in chat.last_message(1)
    assert chat.last_message(2).startswith("OBSERVATION:\n##Searching")
    assert [n for n in range(22) if "long enough" in chat.last_message(n)] == [19]


def test_locagent_gives_up_on_a_model_that_never_finishes(run):
    assert run("locagent", [ANSWER] * 3, samples=1).prediction.locations == [LOOKUP]


def test_a_models_mistakes_are_shown_to_it(run):
    mistakes = calls(("explore", {"query": "tax"}), ("jump", "{broken"), ("jump", {"symbol": "x"}))
    _, chat, trace = run("reponavigator", [mistakes, ANSWER])
    unknown, broken, incomplete = (each["content"] for each in chat.requests[1]["messages"][-3:])
    assert "no tool 'explore'" in unknown
    assert "JSON object" in broken
    assert "file_path is required" in incomplete
    assert trace.calls_by_tool() == {"explore": 1, "read_code": 1, "jump": 1}


def test_reponavigator_starts_from_explore_and_has_twelve_rounds(run):
    prediction, chat, _ = run("reponavigator", [*SCRIPTS["reponavigator"][:1] * 12, ANSWER])
    assert prediction.detail == {"start": TAX}
    assert "def default_rates" in chat.last_message(0)
    assert [tool["function"]["name"] for tool in chat.requests[0]["tools"]] == ["jump"]
    assert column(chat, "tool_choice") == [None] * 12 + ["none"]


def test_agentless_narrows_in_three_stages_and_retries_warmer(run):
    files = [TAX, "tests/test_cart.py", CART, "manage.py", "shop/payments/models.py"]
    elements = ["no block", fenced(TAX, "function: nope"), fenced(TAX, "function: lookup")]
    prediction, chat, _ = run("agentless", [fenced(*files), *elements, f"```\n{TAX}\nline: 26"])
    assert prediction.files == [TAX, CART, "manage.py", "shop/payments/models.py"]
    assert prediction.locations == [LOOKUP]
    assert column(chat, "temperature") == [0, 0, 1, 1, 0]
    assert column(chat, "max_tokens") == [300] * 5
    assert chat.last_message(1).count("### File: ") == 3
    assert f"### {TAX}\n...\n14|" in chat.last_message(4)


def test_agentless_drops_files_that_do_not_fit_and_stops_after_five_attempts(run):
    turns = [fenced(TAX, CART), *[fenced(CART, "class: Cart")] * 5]
    prediction, chat, _ = run("agentless", turns, context_tokens=10)
    assert chat.last_message(1).count("### File: ") == 1
    assert (prediction.files, prediction.locations) == ([TAX, CART], [])


def test_cosil_reflects_on_imports_and_summarizes_what_survives_pruning(run):
    _, chat, _ = run("cosil", SCRIPTS["cosil"])
    assert "from shop.tax import DEFAULT_REGION" in chat.last_message(1)
    assert "Rates: ['__init__', 'lookup']" in chat.last_message(2)
    assert "not related" in chat.last_message(5)
    summary = chat.last_message(6)
    assert '<code from="get_code_of_class_function">\n    def lookup' in summary
    assert "def add(" not in summary
    assert "tools" not in chat.requests[6]


def test_cosil_snaps_near_paths_and_reads_a_malformed_answer(run):
    places = xml((CART, "class", "Cart"), (TAX, "?", "add_tax"), (TAX, "class", "Rates"))
    turns = [f"```\n{TAX}", fenced("shop/taxes.py"), fenced(TAX), "Done.", f"<a>{places}<location>"]
    prediction, *_ = run("cosil", turns)
    assert prediction.detail == {"first_ranking": [TAX]}
    assert prediction.locations == [Location(TAX, "", "add_tax"), Location(TAX, "Rates")]


@pytest.mark.parametrize(("context_tokens", "rounds"), [(128_000, 10), (12_000, 1)])
def test_cosil_stops_inspecting_at_its_round_or_token_budget(run, context_tokens, rounds):
    turns = [fenced(TAX), fenced(TAX), *[calls(read_method("Rates", "lookup"))] * rounds, xml()]
    trace = run("cosil", turns, prune=False, context_tokens=context_tokens).trace
    assert trace.calls_by_tool()["get_code_of_class_function"] == rounds


def test_orcaloca_follows_up_what_scores_above_the_mark(run):
    _, chat, trace = run("orcaloca", SCRIPTS["orcaloca"])
    assert [call.split()[0] for call in searches(trace)] == [
        "search_class",
        "search_method_in_class",
        "search_file_contents",
    ]
    assert column(chat, "tools") == [None] * len(chat.requests)
    conclusion = chat.last_message(-1)
    assert conclusion.index("Method Content") < conclusion.index("Class Content")
    assert "File Content" not in conclusion


def test_orcaloca_takes_the_best_namesake_and_falls_back_on_its_context(run):
    turns = [step(("search_callable", {"query_name": "total", "file_path": None})), "76", "75"]
    prediction, *_ = run("orcaloca", [*turns, step(), "not JSON"], rounds=2)
    assert prediction.locations == [Location(CART, "Cart", "total")]


def test_orcaloca_reads_every_namesake_class_and_mends_its_answer(run):
    first = step(("search_class", {"class_name": "Meta"}), ("nope", {}))
    answer = report((f"/checkout/{TAX}", "Rates", "nope"), (CART, "", ""))
    prediction, _, trace = run("orcaloca", [first, step(), step(), answer], rounds=3)
    assert [call.count("models.py") for call in searches(trace)] == [0, 1, 1]
    assert (prediction.files, prediction.locations) == ([TAX, CART], [Location(TAX, "Rates")])


def test_repeats_raise_an_actions_priority_but_never_run_it_again():
    queue = ActionQueue()
    once, thrice, follow_up = (Action.of("search_class", class_name=name) for name in "ABC")
    for action in (once, thrice, thrice, thrice):
        queue.push(action, REQUESTED)
    queue.push(follow_up, FOLLOW_UP)
    assert [queue.pop() for _ in range(3)] == [thrice, follow_up, once]
    queue.push(once, REQUESTED)
    assert not queue


@pytest.mark.parametrize(
    ("policy", "arguments", "message"),
    [
        ("cosil", {"samples": 3}, "`samples`.*It takes: .*prune"),
        ("cited", {"rounds": 0}, "`rounds`"),
        ("cited", {"surface": "upstream"}, "no upstream code"),
        ("cosil", {"surface": "upstream"}, "--upstream cosil=DIR"),
    ],
)
def test_bad_settings_are_refused(run, policy, arguments, message):
    with pytest.raises(NibError, match=message):
        run(policy, [], **arguments)
