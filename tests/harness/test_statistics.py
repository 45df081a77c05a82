"""Verdicts and rankings: what a report may claim from its rows."""

import json
import random
from itertools import combinations, product
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from eval_support import evaluate
from nib_harness.report.comparisons import compare
from nib_harness.report.intervals import bonett_price, student, wilson
from nib_harness.report.ranking import pass_all, pass_at
from nib_harness.report.significance import holm, sign_flip_test
from nib_harness.report.tables import arrange
from nib_harness.results import Metric, Plan, Row, Run, save_run
from nib_indexer import NibError

SOLVED, COST = Metric(name="solved", kind="rate"), Metric(name="cost_usd", kind="cost")


def store(folder, solved_by_arm, *, repeats=1, metrics=None, model=None):
    """Store a run from each arm's outcomes, case by case and then repeat by repeat."""
    count = len(next(iter(solved_by_arm.values()))) // repeats
    plan = Plan(
        kind="agents",
        arms=list(solved_by_arm),
        repeats=repeats,
        model=model,
        metrics=[SOLVED, COST],
        cases=list(map(str, range(count))),
    )
    rows = [
        Row(case=case, arm=arm, repeat=repeat, metrics={"solved": solved, **(metrics or {})})
        for arm, outcomes in solved_by_arm.items()
        for (case, repeat), solved in zip(
            product(plan.cases, range(repeats)), outcomes, strict=False
        )
    ]
    return save_run(folder, plan, rows).folder


def table_of(*arguments):
    (table,) = json.loads(evaluate("report", *arguments, "--json=-").stdout)["tables"]
    return table


def test_intervals_match_published_values():
    assert wilson(81 / 263, 263) == pytest.approx((0.2553, 0.3662), abs=5e-5)
    assert wilson(0, 20) == pytest.approx((0, 0.1611), abs=5e-5)
    assert student([1, 2, 3]) == pytest.approx((-0.4841, 4.4841), abs=5e-5)
    low, high = bonett_price([1] * 4 + [0] * 46)
    assert low < 0 < 4 / 50 < high


@settings(max_examples=25, deadline=None)
@given(st.lists(st.integers(-3, 3), max_size=7))
def test_the_p_value_is_the_share_of_sign_flips_as_extreme(gaps):
    sums = [abs(sum(flipped)) for flipped in product(*((gap, -gap) for gap in gaps))]
    share = sum(each >= abs(sum(gaps)) for each in sums) / len(sums)
    assert sign_flip_test(gaps) == pytest.approx(share)


def test_holm_steps_down():
    assert holm([0.04, 0.01, 0.03, 0.005]) == pytest.approx([0.06, 0.03, 0.06, 0.02])


@pytest.mark.parametrize(
    ("wins", "ties", "p_value", "winner"),
    [(3, 3, 0.25, None), (4, 46, 0.125, None), (0, 9, 1, None), (8, 2, 2 / 256, "mcp")],
)
def test_a_few_wins_among_ties_are_no_finding(tmp_path, wins, ties, p_value, winner):
    folder = store(tmp_path, {"native": [0] * (wins + ties), "mcp": [1] * wins + [0] * ties})
    assert ("is better" in evaluate("report", folder).stdout) == bool(winner)
    (found,) = table_of(folder)["differences"]
    assert (found["winner"], found["p_value"]) == (winner, pytest.approx(p_value))


def test_repeats_of_a_task_are_one_piece_of_evidence(tmp_path):
    outcomes = {"native": [0] * 60, "mcp": [1] * 30 + [0] * 30}
    (found,) = table_of(store(tmp_path, outcomes, repeats=10))["differences"]
    assert (found["wins"], found["p_value"], found["winner"]) == (3, 0.25, None)


def test_more_comparisons_need_more_evidence_unless_one_metric_is_chosen(tmp_path):
    first = store(tmp_path / "a", {"a": [0] * 6}, metrics={"cost_usd": 1})
    second = store(tmp_path / "b", {"b": [1] * 6}, metrics={"cost_usd": 2})
    for options, winners in [((), [None, None]), (("--metric=solved",), ["b", None])]:
        found = table_of(first, second, *options)["differences"]
        assert [each["winner"] for each in found] == winners
    with pytest.raises(NibError, match="Choose from: solved, cost_usd"):
        table_of(first, "--metric=sovled")


def test_a_finished_run_does_not_beat_one_that_is_under_way(tmp_path):
    (found,) = table_of(store(tmp_path, {"done": [1] * 20, "begun": [1] * 2}))["differences"]
    assert (found["pairs"], found["winner"]) == (2, None)


def equal_arms(draw, cases, arms, repeats):
    """Tasks differ in how hard they are, and each suits some arm by luck in all its repeats."""
    metrics = [SOLVED, Metric(name="other", kind="rate")]
    plan = Plan(kind="agents", arms=list(arms), repeats=repeats, metrics=metrics, cases=cases)
    ease = {case: draw.betavariate(0.3, 0.3) for case in cases}
    suits = {(case, arm): draw.random() < ease[case] for case, arm in product(cases, arms)}
    rows = {}
    for cell in plan.cells():
        figures = {"solved": suits[cell.case, cell.arm], "other": draw.random() < 0.5}
        rows[cell] = Row.model_construct(**cell._asdict(), metrics=figures, flags=[], detail={})
    return Run(Path("simulated"), plan, rows)


@pytest.mark.parametrize(("count", "arms"), [(6, "ab"), (50, "ab"), (30, "abcd")])
def test_equal_arms_are_called_different_in_at_most_one_run_in_twenty(count, arms):
    draw, cases, runs = random.Random(0), list(map(str, range(count))), 300
    tables = (arrange([equal_arms(draw, cases, arms, 1)])[0] for _ in range(runs))
    assert sum(any(each.winner for each in compare(table)) for table in tables) <= runs / 20


@given(st.lists(st.booleans(), min_size=1, max_size=6), st.data())
def test_pass_at_k_and_pass_all_k_count_the_subsets_of_the_tries(tries, data):
    k = data.draw(st.integers(1, len(tries)))
    subsets = list(combinations(tries, k))
    for estimator, holds in ((pass_at, any), (pass_all, all)):
        share = sum(map(holds, subsets)) / len(subsets)
        assert estimator(k, sum(tries), len(tries)) == pytest.approx(share)


def test_set_ups_of_several_models_are_ranked_and_priced(tmp_path):
    tokens = {"input_tokens": 1e6, "cached_tokens": 2e6, "output_tokens": 1e5, "cost_usd": None}
    setups = {
        "weak": ([1, 0] + [0] * 22, {"cost_usd": 0.001}),
        "dear": ([1] * 24, tokens | {"cost_usd": 9}),
        "fair": ([1] * 21 + [0] * 3, tokens),
    }
    folders = [
        store(tmp_path / model, {"mcp": solved}, repeats=2, metrics=metrics, model=model)
        for model, (solved, metrics) in setups.items()
    ]
    (tmp_path / "prices.csv").write_text("model,input,cached,output\nfair,1,0.1,3\ndear,1,,1\n")
    assert "No cost per solve is known for fair/mcp" in evaluate("report", *folders).stdout

    ranking = table_of(*folders, "--prices", tmp_path / "prices.csv")["ranking"]
    dear, fair, weak = ranking["standings"]
    assert (dear["cost_per_solve"], fair["cost_per_solve"]) == (9, pytest.approx(1.5 * 24 / 21))
    assert (fair["pass_at"]["2"], fair["pass_all"]["2"]) == pytest.approx((11 / 12, 10 / 12))
    assert (fair["worse_than"], weak["worse_than"]) == ([], ["dear/mcp", "fair/mcp"])
    assert ranking["cheapest_not_clearly_worse"] == "fair/mcp"
