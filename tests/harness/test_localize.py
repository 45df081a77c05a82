"""`eval localize`, from a case file to its results."""

import json

import pytest

from eval_support import (
    SHOP,
    commit,
    evaluate,
    everything_in,
    means_of,
    read_rows,
    rows_of,
    shop_with_a_fix,
    swe_bench_row,
    write_rows,
)
from nib_harness.api import run_localizer, score_predictions
from nib_indexer import __version__
from nib_indexer.base.errors import NibError
from scripted_chat import Raw, ScriptedChat, calls, fenced
from support import git, write_files

RELEASE = {"package": "shop", "release": "1.0"}
TOTAL = RELEASE | {
    "instance_id": "total",
    "issue": "Cart.total is one too high",
    "gold_files": ["shop/cart.py"],
    "gold_functions": ["shop/cart.py::Cart.total"],
}
VAT = RELEASE | {"instance_id": "vat", "issue": "Wrong VAT rate", "gold_files": ["shop/tax.py"]}
ABSENT = TOTAL | {"instance_id": "absent", "release": "9.9"}
AUTO = "auto/direct"
LOCAGENT = ("--policy=locagent", "--option=samples=1", "--option=lsp=off")
SEARCH = calls(("get_entity_contents", {"entity_names": ["shop/cart.py:Cart.total"]}))
FINISH = calls(("finish", {}), text=fenced("shop/cart.py", "function: Cart.total"))


@pytest.fixture
def repos(tmp_path):
    return write_files(tmp_path / "repos/shop-1.0", SHOP).parent


@pytest.fixture
def localize(tmp_path, repos):
    def run(rows, *options, out="run"):
        cases = write_rows(tmp_path / "cases.jsonl", rows)
        return evaluate("localize", cases, "--repos", repos, "--out", tmp_path / out, *options)

    return run


@pytest.fixture
def with_model(localize, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setenv("OPENAI_API_KEY", "sk-not-a-real-key")
    with ScriptedChat([]) as chat:

        def run(rows, turns, *options, model="scripted", **where):
            chat.turns += turns
            endpoint = ("--model", model, "--base-url", chat.url)
            return localize(rows, *LOCAGENT, *endpoint, *options, **where)

        run.requests = chat.requests
        yield run


def test_a_failed_case_stays_in_the_denominator(localize, tmp_path):
    result = localize([TOTAL, VAT, ABSENT])
    means = means_of(tmp_path / "run", AUTO)
    assert (means["file@1"], means["function@10"]) == ((2 / 3, 3), (0.5, 2))
    assert "shop-9.9" in rows_of(tmp_path / "run")["absent", AUTO].error
    assert "66.7%" in result.stdout
    assert "1 of 3 cells failed" in result.stdout
    assert "[3/3]" in result.stderr
    plan = json.loads((tmp_path / "run/run.json").read_text())
    assert (plan["version"], len(plan["cases_digest"])) == (__version__, 64)


def test_a_gold_file_that_the_code_lacks_is_flagged(localize):
    result = localize([TOTAL, VAT | {"gold_files": ["shop/Tax.pyc"]}])
    assert "1 of 2 cells flagged gold_not_found" in result.stdout


def test_no_code_at_all_is_an_error_and_no_run(localize, tmp_path):
    with pytest.raises(NibError, match=r"absent: There is no folder .*shop-9\.9"):
        localize([ABSENT])
    assert not (tmp_path / "run").exists()


def test_a_run_resumes_after_a_torn_row_and_retries_failures_on_request(localize, repos, tmp_path):
    localize([TOTAL, VAT, ABSENT])
    log = tmp_path / "run/rows.jsonl"
    first, second, third = log.read_text().splitlines(keepends=True)
    log.write_text(third + first + second[:20])
    assert "[1/1] vat" in localize([TOTAL, VAT, ABSENT]).stderr
    assert [row["case"] for row in read_rows(log)] == ["absent", "total", "vat"]

    write_files(repos / "shop-9.9", SHOP)
    assert "[1/1] absent" in localize([TOTAL, VAT, ABSENT], "--retry-failed").stderr
    assert means_of(tmp_path / "run", AUTO)["file@1"] == (1, 3)


def test_a_resumed_run_records_the_cases_that_still_have_no_code(localize, tmp_path):
    localize([TOTAL, ABSENT])
    log = tmp_path / "run/rows.jsonl"
    log.write_text(log.read_text().splitlines(keepends=True)[0])
    localize([TOTAL, ABSENT])
    assert rows_of(tmp_path / "run")["absent", AUTO].status == "failed"


@pytest.mark.parametrize(
    ("rows", "options", "named"),
    [
        ([TOTAL | {"issue": "Other"}], [], "cases"),
        ([TOTAL], ["--policy=bm25"], "arms"),
        ([TOTAL], ["--top-k=3"], "option top_k"),
    ],
)
def test_resuming_another_run_is_refused(localize, tmp_path, rows, options, named):
    localize([TOTAL])
    before = everything_in(tmp_path / "run")
    with pytest.raises(NibError, match=f"differs in: {named}"):
        localize(rows, *options)
    assert everything_in(tmp_path / "run") == before


@pytest.mark.parametrize("second", ["run", "other"])
def test_shards_add_up_to_the_whole(localize, tmp_path, second):
    assert "holds 1 of 2 cases" in localize([TOTAL, VAT], "--shard=1/2").stdout
    assert "1 of 2 cells have not run" in evaluate("report", tmp_path / "run").stdout
    localize([TOTAL, VAT], "--shard=2/2", out=second)
    report = evaluate("report", tmp_path / "run", tmp_path / second, "--json=-")
    (arm,) = json.loads(report.stdout)["tables"][0]["arms"].values()
    assert (arm["cells"], arm["missing"], arm["metrics"]["file@1"]["mean"]) == (2, 0, 1)


def test_swe_bench_rows_run_at_their_base_commit_and_leave_the_clone_alone(localize, repos):
    clone = shop_with_a_fix(repos / "acme__shop")
    old = swe_bench_row(clone)
    commit(clone, "Add refunds", {"shop/refund.py": "def refund(order):\n    return 1\n"})
    commit(clone, "Mend refunds", {"shop/refund.py": "def refund(order):\n    return 2\n"})
    new = swe_bench_row(clone, instance_id="acme__shop-0", problem_statement="refund is wrong")
    early = old | {"instance_id": "acme__shop-2", "problem_statement": "refund of an order, total"}
    lost = old | {"instance_id": "acme__shop-3", "base_commit": "f" * 40}
    write_files(clone, {"shop/cart.py": "unsaved work"})
    before = everything_in(clone)

    localize([old, new, early, lost])
    rows = {case[-1]: row for (case, _), row in rows_of(repos.parent / "run").items()}
    assert rows["1"].detail["gold"]["functions"] == ["shop/cart.py::Cart.total"]
    assert rows["0"].metrics["function@10"] == rows["1"].metrics["function@10"] == 1
    assert "shop/refund.py" not in rows["2"].detail["prediction"]["files"]
    assert ("lacks commit" in rows["3"].error, rows["3"].metrics["function@10"]) == (True, 0)
    assert everything_in(clone) == before


def test_a_clones_cases_run_oldest_first(localize, repos, tmp_path, monkeypatch):
    clone, rows = repos / "shop", []
    for year in range(2020, 2024):
        monkeypatch.setenv("GIT_COMMITTER_DATE", f"{year}-01-01T00:00:00Z")
        code = {"repo": "shop", "base_commit": commit(clone, "Change it", SHOP)}
        rows.append(
            VAT | code | {"instance_id": str(9999 - year), "package": None, "release": None}
        )
    localize(rows)
    ran = [row["case"] for row in read_rows(tmp_path / "run/rows.jsonl")]
    assert ran == [row["instance_id"] for row in rows]


def test_swe_explore_is_scored_by_regions_alone(localize, repos, tmp_path):
    source = write_rows(tmp_path / "s.jsonl", [swe_bench_row(shop_with_a_fix(repos / "shop"))])
    core = {"path": "shop/cart.py", "start": 2, "end": -1}
    truth = {"read_core_files": ["shop/cart.py"], "read_core_regions": [core]}
    named = {"instance_id": "acme__shop-1", "repo_dir": "repos/acme__shop-1"}
    rows = [named | {"dataset": "verified", "ground_truth": truth}]
    localize(rows, f"--source=verified={source}", "--top-k=1")
    (predicted,) = read_rows(tmp_path / "run/predictions.jsonl")
    assert (predicted["num_regions"], len(predicted["metrics"])) == (1, 17)
    assert predicted["metrics"]["recall"] > 0
    assert "file@1" not in means_of(tmp_path / "run", AUTO)

    localize(rows, "--source", source, "--predictions", tmp_path / "run/predictions.jsonl", out="b")
    assert read_rows(tmp_path / "b/predictions.jsonl") == [predicted]


def test_swe_explore_rows_as_its_readme_has_them_are_scored_at_each_k(localize, repos, tmp_path):
    core, noise = ({"path": f"shop/{name}.py", "start": 1, "end": 2} for name in ("tax", "cart"))
    truth = {"read_core_files": ["shop/tax.py"], "read_core_regions": [core]}
    truth["read_optional_regions_map"] = {"model": [], "as Arrow pads a map": None}
    row = {"instance_id": "x", "repo_path": "/testbed", "repo_dir": "repos/shop-1.0"}
    issues = write_rows(tmp_path / "issue_map.json", [{"x": "Wrong VAT rate"}])
    answers = write_rows(tmp_path / "a.jsonl", [{"instance_id": "x", "regions": [noise, core]}])
    options = ("--source", issues, "--predictions", answers, "--top-k=1,2")
    localize([row | {"ground_truth": truth}], *options)
    means = means_of(tmp_path / "run", "predictions")
    assert [means[f"swe_explore.top{k}.recall"] for k in (1, 2)] == [(0, 1), (1, 1)]
    (first,) = read_rows(tmp_path / "run/predictions-top1.jsonl")
    assert (first["regions"], first["metrics"]["recall"]) == ([noise], 0)


CART_PY, TAX_PY = "shop/cart.py", "shop/tax.py"
RELATED = ["function: gone\nclass: Cart\nfunction: total\nvariable: RATE"]


@pytest.mark.parametrize(
    "found",
    [
        {"found_entities": [f"{CART_PY}:gone", f"{CART_PY}:Cart.total"], "found_modules": []},
        {
            "found_files": [[TAX_PY, CART_PY], [CART_PY], [CART_PY]],
            "found_entities": [[f"{CART_PY}:gone", f"{CART_PY}:Cart.total"], []],
        },
        {"found_related_locs": {CART_PY: RELATED, TAX_PY: [""]}},
        {"found_related_locs": [RELATED, [""]]},
        {"found_related_locs": json.dumps({CART_PY: ["function: gone", "line: 3"]})},
    ],
)
def test_the_agents_own_result_files_are_predictions(localize, tmp_path, found):
    row = {"instance_id": "total", "found_files": [CART_PY, TAX_PY]} | found
    localize([TOTAL], "--predictions", write_rows(tmp_path / "loc_outputs.jsonl", [row]))
    predicted = rows_of(tmp_path / "run")["total", "predictions"].detail["prediction"]
    assert predicted["files"] == [CART_PY, TAX_PY]
    assert predicted["functions"] == [f"{CART_PY}::gone", f"{CART_PY}::Cart.total"]


def test_repeats_and_jobs_fill_every_cell(localize, tmp_path):
    localize([TOTAL, VAT], "--repeats=2", "--jobs=2")
    assert [row["metrics"]["file@1"] for row in read_rows(tmp_path / "run/rows.jsonl")] == [1] * 4


def test_python_runs_a_localizer_and_scores_predictions(repos, tmp_path):
    def by_word(issue, folder):
        files = (path for path in folder.rglob("*.py") if "one too high" in issue)
        return {
            "files": [next(str(p.relative_to(folder)) for p in files if "+ 1" in p.read_text())]
        }

    rows = [swe_bench_row(shop_with_a_fix(repos / "shop")), VAT]
    cases = write_rows(tmp_path / "cases.jsonl", rows)
    results = run_localizer(by_word, cases, repos=repos, name="mine", out=tmp_path / "run")
    assert results.means["mine"]["file@1"] == 0.5
    assert [row["status"] for row in results.rows] == ["ok", "failed"]
    answers = [{"instance_id": "vat", "files": [TAX_PY]}]
    scored = score_predictions(answers, cases, repos=repos, out=tmp_path / "scored")
    assert scored.means["predictions"]["file@1"] == 0.5
    assert "1. mine" in evaluate("report", results.folder, scored.folder).stdout


def test_a_file_of_predictions_is_scored_and_its_gaps_count(localize, tmp_path):
    answers = [{"instance_id": "total", "functions": ["./shop/cart.py:Cart.total"]}]
    localize([TOTAL, VAT], "--predictions", write_rows(tmp_path / "answers.jsonl", answers))
    means = means_of(tmp_path / "run", "predictions")
    assert (means["file@1"], means["function@10"]) == ((0.5, 2), (1, 1))


def test_a_paired_run_logs_its_events_and_never_the_key(with_model, tmp_path):
    refusal = Raw(401, "Incorrect key: sk-not-a-real-key")
    result = with_model([TOTAL], [SEARCH, FINISH, refusal], "--surface=direct,mcp")
    rows = rows_of(tmp_path / "run")
    direct, mcp = rows["total", "locagent/direct"], rows["total", "locagent/mcp"]
    assert [direct.metrics[name] for name in ("function@10", "input_tokens")] == [1, 200]
    assert (mcp.status, mcp.metrics["function@10"]) == ("failed", 0)
    (call,) = (row for row in read_rows(tmp_path / "run/events.jsonl") if row["event"] == "tool")
    assert (call["tool"], call["outcome"]) == ("get_entity_contents", "ok")
    assert call["chars"] > 0 < call["seconds"]
    stored = b"".join(everything_in(tmp_path / "run").values())
    assert b"not-a-real-key" not in stored + result.output.encode()
    assert "script, not a model" in result.stdout


def test_a_replay_needs_no_model_and_shows_the_first_difference(with_model, localize, repos):
    with_model([TOTAL], [SEARCH, FINISH])
    replay = (*LOCAGENT, "--replay", repos.parent / "run")
    localize([TOTAL], *replay, "--surface=mcp", out="same")
    assert means_of(repos.parent / "same", "locagent/mcp")["function@10"] == (1, 1)

    write_files(repos / "shop-1.0", {"shop/cart.py": SHOP["shop/cart.py"].replace("+ 1", "+ 7")})
    with pytest.raises(NibError, match="observation of get_entity_contents"):
        localize([TOTAL], *replay, out="changed")
    assert rows_of(repos.parent / "changed")["total", "locagent/direct"].flags == ["replay_differs"]
    with pytest.raises(NibError, match="recorded with scripted, not other"):
        localize([TOTAL], *replay, "--model=other", out="renamed")


def test_a_run_has_one_model_and_a_report_may_have_several(with_model, tmp_path):
    with_model([TOTAL], [FINISH])
    with pytest.raises(NibError, match="differs in: model"):
        with_model([TOTAL], [], model="other")
    with_model([TOTAL], [FINISH], model="other", out="other")
    printed = evaluate("report", tmp_path / "run", tmp_path / "other").stdout
    assert "1. scripted/locagent/direct" in printed
    assert "1. other/locagent/direct" in printed


@pytest.mark.parametrize(("fault", "message"), [("commit", "is at"), ("edit", "is not clean")])
def test_the_preflight_stops_a_run_before_any_model_call(with_model, repos, fault, message):
    checkout = shop_with_a_fix(repos / "acme__shop-1")
    row = swe_bench_row(checkout)
    if fault == "edit":
        git(checkout, "checkout", "-q", "HEAD~")
        write_files(checkout, {"notes.py": ""})
    with pytest.raises(NibError, match=f"(?s)--keep-going.*{message}"):
        with_model([TOTAL, row], [])
    assert not with_model.requests

    with_model([TOTAL, row], [FINISH], "--keep-going")
    assert means_of(repos.parent / "run", "locagent/direct")["file@1"] == (0.5, 2)


def test_a_model_policy_has_no_default_endpoint(localize, monkeypatch):
    monkeypatch.delenv("OPENAI_BASE_URL", raising=False)
    result = localize([TOTAL], "--policy=cited", "--model=any")
    assert (result.exit_code, "--base-url" in result.stderr) == (2, True)
