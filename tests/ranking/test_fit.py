"""`eval fit`, on repositories whose fixes land where the shipped weights do not look."""

import json

import numpy as np
import pytest
from click.testing import CliRunner
from scipy.optimize import approx_fprime
from scipy.special import log_softmax

from nib_harness.fit.command import command
from nib_harness.fit.model import Model, vector_of
from nib_harness.fit.samples import Sample
from nib_harness.fit.validation import folds_of
from nib_indexer.base.errors import NibError
from nib_indexer.ranking.query.weights import ISSUE
from support import write_files

TOPICS = ["ledger", "parcel", "coupon", "invoice", "refund", "basket"]


def project(root, name, gold):
    """Each issue names one file by its path. `gold` is the folder of the file that is fixed."""
    for topic in TOPICS:
        source = f"def sum_{topic}(price):\n    return price\n"
        write_files(root / name, {f"{folder}/{topic}.py": source for folder in ("said", "unsaid")})
    return [
        {
            "instance_id": f"{name}-{topic}",
            "repo": name,
            "issue": f"The {topic} price is off\nI see it in the file said/{topic}.py every day.",
            "gold_files": [f"{gold}/{topic}.py"],
            "gold_functions": [f"{gold}/{topic}.py::sum_{topic}"],
        }
        for topic in TOPICS
    ]


def fit(root, rows, *options):
    cases = write_files(root, {"cases.jsonl": "\n".join(map(json.dumps, rows))}) / "cases.jsonl"
    arguments = [str(cases), "--repos", str(root), "--signals", str(root / "signals"), *options]
    return CliRunner().invoke(command, arguments, catch_exceptions=False)


def file_at_1(result):
    rows = [line.split("|") for line in result.stdout.splitlines() if "cases.jsonl" in line]
    return {row[3].strip(): float(row[5]) for row in rows}


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    root = tmp_path_factory.mktemp("fit")
    golds = {"a": "unsaid", "b": "unsaid", "contrary": "said"}
    rows = {name: project(root, name, gold) for name, gold in golds.items()}
    fit(root, [row for each in rows.values() for row in each])
    return root, rows


@pytest.fixture(scope="module")
def samples(world):
    return list(map(Sample.model_validate_json, (world[0] / "signals").read_text().splitlines()))


def test_what_repositories_share_is_learnt(world):
    root, rows = world
    result = fit(root, rows["a"] + rows["b"])
    assert file_at_1(result) == {"as shipped": 0, "held out": 100}
    assert json.loads(result.stdout[result.stdout.index("{") :])["files"]["mentioned"] < 0


def test_a_repository_has_no_say_in_its_own_score(world):
    root, rows = world
    assert file_at_1(fit(root, rows["a"] + rows["contrary"]))["held out"] == 0


def test_a_signal_that_is_left_out_gets_no_weight(world, samples):
    assert "mentioned" not in Model(samples, ISSUE).fit(without=["mentioned"]).files
    root, rows = world
    result = fit(root, rows["a"] + rows["b"], "--without", "mentioned,text")
    assert "held out, without mentioned,text" in file_at_1(result)


def test_the_loss_is_that_of_the_ranker_and_the_slope_is_that_of_the_loss(samples):
    model, vector, say = Model(samples, ISSUE), vector_of(ISSUE), np.ones(len(samples))
    loss, slope = model.loss(vector, say)
    expected = model.loss(vector, 0 * say)[0]
    for sample in samples:
        ranking = sample.rank(ISSUE)
        for scores, paths, share in (
            (ranking.files, list(ranking.files), 1),
            (ranking.symbols, [symbol.path for symbol in ranking.symbols], 0.7),
        ):
            labels = [getattr(each, "name", "") for each in scores]
            gold = paths.index(sample.gold_files[0])
            assert labels[gold] in sample.gold_functions[0]
            expected -= share * log_softmax(list(scores.values()))[gold]
    assert loss == pytest.approx(expected)
    measured = approx_fprime(vector, lambda each: model.loss(each, say)[0], 1e-6)
    assert slope == pytest.approx(measured, abs=1e-3)


def test_a_weight_that_is_set_by_hand_stays(samples):
    assert Model(samples, ISSUE).fit().files["plain_text"] == ISSUE.files["plain_text"]


def test_folds_hold_whole_projects(samples):
    assert folds_of(samples, 2) == [["a", "contrary"], ["b"]]
    assert folds_of(samples, 9) == [["a"], ["b"], ["contrary"]]


def test_what_cannot_be_fitted_is_refused(world):
    root, rows = world
    with pytest.raises(NibError, match="at least two repositories"):
        fit(root, rows["a"])
    with pytest.raises(NibError, match="1 of 7 cases cannot run"):
        fit(root, [*rows["a"], rows["b"][0] | {"repo": "gone"}])
    assert "'luck' is not one of" in fit(root, rows["a"], "--without", "luck").output
