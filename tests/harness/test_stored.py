"""What release 2292b64 stored opens whole, and is left as it is."""

import csv
import io
import json
import shutil
from pathlib import Path

import pytest

from eval_support import evaluate, everything_in, means_of, read_rows, rows_of, shop_with_a_fix
from nib_harness.cases.tasks import digest_of, read_entries
from nib_harness.speed.mapping import load_server

STORED = Path(__file__).parents[2] / "fixtures/stored/harness"
CASE = "shop-6d057ea15f26"


@pytest.fixture
def shop(tmp_path, monkeypatch):
    """The clone that the samples were mined from, commit for commit."""
    for name in ("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"):
        monkeypatch.setenv(name, "2020-01-01T00:00:00Z")
    return shop_with_a_fix(tmp_path / "shop")


@pytest.mark.parametrize("kind", ["agents", "localize"])
def test_a_run_opens_with_all_its_rows_figures_and_transcripts(tmp_path, kind):
    run = shutil.copytree(STORED / kind, tmp_path / kind)
    before = everything_in(run)
    (table,) = json.loads(evaluate("report", run, "--json=-").stdout)["tables"]
    rows = [row for arm in table["arms"].values() for row in arm["rows"]]
    assert rows == read_rows(run / "rows.jsonl")
    for label, arm in table["arms"].items():
        means = {name: (each["mean"], each["cases"]) for name, each in arm["metrics"].items()}
        assert means == means_of(run, label)
    assert "<pre>" in (page := evaluate("report", run, "--html=-").stdout)
    assert page.count('data-role="user"') == len(rows)
    lines = csv.DictReader(io.StringIO(evaluate("report", run, "--csv=-").stdout))
    assert [line["arm"] for line in lines] == [row["arm"] for row in rows]
    assert everything_in(run) == before


@pytest.mark.parametrize(("tasks", "run"), [("fix", "agents"), ("locate", "localize")])
def test_a_task_set_keeps_its_digest_so_that_old_and_new_runs_compare(tasks, run):
    plan = json.loads((STORED / run / "run.json").read_text())
    assert digest_of(read_entries(STORED / f"{tasks}.jsonl")) == plan["cases_digest"]


def test_fix_tasks_still_judge(shop, tmp_path):
    agent = ("--agent", "sed -i.old 's/ + 1//' shop/cart.py", "--arm=native", "--no-sandbox")
    evaluate("agents", STORED / "fix.jsonl", *agent, "--repos", shop, "--out", tmp_path / "run")
    assert rows_of(tmp_path / "run")[CASE, "native"].metrics["solved"] == 1


def test_a_recording_replays(shop, tmp_path):
    policy = ("--policy=locagent", "--option=samples=1", "--option=lsp=off")
    replay = ("--replay", STORED / "localize", "--repos", shop, "--out", tmp_path / "run")
    evaluate("localize", STORED / "locate.jsonl", *policy, *replay)
    row = rows_of(tmp_path / "run")[CASE, "locagent/direct"]
    assert (row.flags, row.metrics["function@10"]) == ([], 1)


def test_a_peer_file_opens():
    server = load_server(str(STORED / "peer.toml"))
    assert (server.name, len(server.calls)) == ("mcp-nib", 9)


def test_saved_definition_cases_still_judge(copy_fixture, tmp_path):
    cases = ("--cases", STORED / "definitions.jsonl", "--out", tmp_path / "run")
    report = evaluate("definitions", copy_fixture("shop"), *cases).stdout
    assert "1 of 1" in report
    assert "2 of 2" in report
