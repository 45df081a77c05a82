"""Stored runs, and the reports that are made of them."""

import csv
import io
import json
import platform
from html.parser import HTMLParser
from pathlib import Path

import pytest

from eval_support import evaluate, everything_in
from nib_harness.report.intervals import wilson
from nib_harness.results import Metric, Plan, Row, RunWriter, Trace, load_run, save_run
from nib_indexer.base.errors import NibError
from support import git

METRICS = [Metric(name="solved", kind="rate"), Metric(name="tokens", kind="cost")]
HOSTILE = '=1+1"><script>x()</script><img src=x>\x1b[2J[bold]/../\ud800'


def plan_of(count, arms=("native", "mcp"), **fields):
    cases = [f"case-{number}" for number in range(count)]
    return Plan(kind="agents", arms=list(arms), metrics=METRICS, cases=cases, **fields)


def store(folder, metric="solved", **values_by_arm):
    plan = plan_of(len(next(iter(values_by_arm.values()))), values_by_arm)
    rows = [
        Row(case=case, arm=arm, metrics={metric: value})
        for arm, values in values_by_arm.items()
        for case, value in zip(plan.cases, values, strict=True)
    ]
    return save_run(folder, plan, rows).folder


def table_of(*folders):
    (table,) = json.loads(evaluate("report", *folders, "--json=-").stdout)["tables"]
    return table


class Page(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.tags, self.attributes, self.text = set(), set(), ""
        self.feed(source)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.attributes |= {name for name, _ in attrs}

    def handle_data(self, data):
        self.text += data


def test_only_pairing_shows_that_one_arm_is_dearer_every_time(tmp_path):
    costs = {"native": [10**n for n in range(8)], "mcp": [10**n + n + 1 for n in range(8)]}
    assert "native is better" in evaluate("report", store(tmp_path, "tokens", **costs)).stdout


def test_a_run_names_the_code_and_the_system_that_made_it(tmp_path):
    made = json.loads((store(tmp_path, mcp=[1]) / "run.json").read_text())["provenance"]
    assert (len(made["source_digest"]), made["system"]["python"]) == (64, platform.python_version())
    if (checkout := Path(__file__).parents[2]).joinpath(".git").exists():
        assert made["commit"].startswith(git(checkout, "rev-parse", "HEAD").strip())


def test_repeats_do_not_narrow_an_interval(tmp_path):
    plan = plan_of(3, ["mcp"], repeats=10)
    save_run(
        tmp_path, plan, [Row(**cell._asdict(), metrics={"solved": 1}) for cell in plan.cells()]
    )
    assert table_of(tmp_path)["arms"]["mcp"]["metrics"]["solved"]["interval"] == list(wilson(1, 3))


def test_what_was_not_reported_is_unavailable_and_not_zero(tmp_path):
    folder = store(tmp_path, "tokens", native=[None, None], mcp=[10, None])
    assert table_of(folder)["arms"]["mcp"]["metrics"]["tokens"]["mean"] == 10
    assert evaluate("report", folder).stdout.count("unavailable") == 2
    lines = csv.DictReader(io.StringIO(evaluate("report", folder, "--csv=-").stdout))
    assert [line["tokens"] for line in lines] == ["unavailable"] * 2 + ["10.0", "unavailable"]


def test_runs_on_the_same_cases_are_compared_and_others_stand_apart(tmp_path):
    first, second = store(tmp_path / "a", mcp=[0, 1]), store(tmp_path / "b", mcp=[1, 1])
    table = table_of(first, second, first)
    assert (list(table["arms"]), table["differences"][0]["mean"]) == (["mcp", "mcp (b)"], 0.5)
    report = evaluate("report", first, store(tmp_path / "c", mcp=[1]), "--json=-")
    assert [table["cases"] for table in json.loads(report.stdout)["tables"]] == [2, 1]


def test_unlike_cases_are_never_averaged(tmp_path):
    rows = [
        Row(case="case-0", arm="native", metrics={"tokens": 1}),
        Row(case="case-1", arm="native", metrics={"tokens": 900}),
        Row(case="case-1", arm="mcp", metrics={"tokens": 800}),
    ]
    table = table_of(save_run(tmp_path, plan_of(2, unlike_cases=True), rows).folder)
    means = [[each["mean"] for each in arm["metrics"].values()] for arm in table["arms"].values()]
    assert (means, table["notes"], table["differences"]) == ([[1, 900], [None, 800]], [], [])


def test_foreign_text_stays_text_in_every_format(tmp_path):
    plan = Plan(kind="agents", arms=["native", HOSTILE], metrics=METRICS, cases=[HOSTILE])
    plan.titles = {HOSTILE: f"title {HOSTILE}"}
    with RunWriter(tmp_path / "run", plan) as writer:
        for number, cell in enumerate(plan.cells()):
            trace = Trace()
            trace.say(HOSTILE, f"transcript {number} {HOSTILE}")
            detail = {"calls_by_tool": {HOSTILE: 1}, "gold": {"files": [HOSTILE]}}
            writer.add(Row(**cell._asdict(), error=HOSTILE, flags=[HOSTILE], detail=detail), trace)
    outputs = [f"--{kind}={tmp_path}/report.{kind}" for kind in ("html", "csv")]
    printed = evaluate("report", tmp_path / "run", *outputs).stdout
    assert ("\x1b" in printed, "[bold]" in printed) == (False, True)

    page = Page((tmp_path / "report.html").read_text(encoding="utf-8"))
    assert "svg" in page.tags
    assert not {"script", "img", "link", "a"} & page.tags
    assert not {"src", "href"} & page.attributes
    assert f"title {HOSTILE[:-1]}" in page.text
    assert all(f"transcript {number} {HOSTILE[:-1]}" in page.text for number in (0, 1))

    with (tmp_path / "report.csv").open(newline="", encoding="utf-8") as file:
        fields = [field for line in csv.reader(file) for field in line if "script" in field]
    assert [field[:2] for field in fields] == ["'="] * 7


def test_a_newer_format_is_neither_read_nor_overwritten(tmp_path):
    (tmp_path / "run.json").write_text('{"format": 99}')
    for attempt in (lambda: load_run(tmp_path), lambda: save_run(tmp_path, plan_of(1), [])):
        with pytest.raises(NibError, match="format 99"):
            attempt()
    assert list(everything_in(tmp_path).values()) == [b'{"format": 99}']


def test_a_damaged_row_is_named(tmp_path):
    log = store(tmp_path, mcp=[1]) / "rows.jsonl"
    log.write_text(log.read_text() + "oops\n")
    with pytest.raises(NibError, match=r"rows\.jsonl, line 2"):
        evaluate("report", tmp_path)


def test_a_run_has_one_writer(tmp_path):
    with RunWriter(tmp_path, plan_of(1)), pytest.raises(NibError, match="Another process"):
        RunWriter(tmp_path, plan_of(1))


def test_a_report_does_not_overwrite_its_run(tmp_path):
    result = evaluate("report", store(tmp_path, mcp=[1]), "--json", tmp_path / "run.json")
    assert (result.exit_code, len(load_run(tmp_path).rows)) == (2, 1)
