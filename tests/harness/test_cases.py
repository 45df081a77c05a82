"""Case files: their formats, their faults, and sampling."""

import json
import re
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from eval_support import write_rows
from nib_harness.cases.selection import Selection, share_of
from nib_harness.cases.tasks import digest_of, read_entries
from nib_harness.results import Shard
from nib_indexer.base.errors import NibError

ROWS = [
    {"instance_id": "a", "issue": "Caf\u00e9\u2028\r\nbroken", "gold_files": ["a.py"]},
    {"instance_id": "b", "issue": "Slow", "gold_files": ["b.py"], "gold_functions": ["b.py::f"]},
]
LINES = [json.dumps(row, ensure_ascii=False) for row in ROWS]
SOURCE = {"instance_id": "x-1", "repo": "o/x", "base_commit": "a" * 40, "problem_statement": "Bug"}
EXPLORED = {
    "instance_id": "x-1",
    "dataset": "pro",
    "repo_dir": "repos/x-1",
    "ground_truth": {
        "read_core_files": ["a.py"],
        "read_core_regions": [{"path": "a.py", "start": 1, "end": -1}],
    },
}


@pytest.mark.parametrize(
    "saved",
    [
        "\r\n".join(LINES).encode(),
        "\r".join(LINES).encode(),
        "\n".join(LINES).encode("utf-8-sig"),
        "\r\n".join(LINES).encode("utf-16"),
        ("\n \n" + "\n\n\t".join(LINES) + "\n\n").encode(),
        json.dumps(ROWS, indent=2).encode(),
        json.dumps(ROWS[::-1], sort_keys=True).encode(),
    ],
)
def test_however_a_file_was_saved_it_has_the_same_digest(tmp_path, saved):
    (tmp_path / "saved").write_bytes(saved)
    plain = read_entries(write_rows(tmp_path / "plain", ROWS))
    assert digest_of(read_entries(tmp_path / "saved")) == digest_of(plain)
    assert digest_of(plain[:1]) != digest_of(plain)


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        ('{"instance_id": "c", ', "not valid JSON"),
        ("42", "expected a JSON object"),
        (LINES[0], "duplicate"),
        ({"issue": " "}, "`issue`: it is empty"),
        ({"gold_files": []}, "`gold_files`"),
        ({"gold_files": "a.py"}, "`gold_files`"),
        ({"gold_files": ["../a.py"]}, "not a relative path"),
        ({"gold_functions": ["f"]}, "path::name"),
        ({"repo": "/elsewhere"}, "not a relative path"),
        ({"base_commit": "--help"}, "`base_commit`"),
        ({"package": "p", "release": 1.10}, "in quotes"),
        ({"kind": "fix"}, "a fix task needs"),
        ({"format": 2}, "Upgrade mcp-nib"),
        (json.dumps(SOURCE), "`patch`: Field required"),
        (json.dumps(SOURCE | {"patch": "prose"}), "changes no file"),
        (json.dumps(SOURCE | {"patch": "--- a/x\n+++ b/x\n@@ -1,9 +1,9 @@\n"}), "cannot be read"),
        (json.dumps(EXPLORED | {"repo_dir": "../x"}), "not a relative path"),
        (json.dumps(EXPLORED), "--source pro=FILE"),
    ],
)
def test_a_malformed_row_is_named_by_its_line(tmp_path, bad, message):
    line = bad if isinstance(bad, str) else json.dumps(ROWS[0] | {"instance_id": "c"} | bad)
    path = tmp_path / "cases.jsonl"
    path.write_text(f"{LINES[0]}\r\n\r\n{line}\r\n{LINES[1]}\r\n", encoding="utf-8", newline="")
    with pytest.raises(NibError, match=f"line 3: .*{re.escape(message)}"):
        read_entries(path)


def test_a_grade_can_be_required(tmp_path):
    grades = ("poor", "fair", "good", None)
    rows = [ROWS[0] | {"instance_id": str(grade), "grade": grade} for grade in grades]
    entries = read_entries(write_rows(tmp_path / "cases.jsonl", rows))
    assert {each.id for each in Selection(min_grade="fair").apply(entries)} == {
        "fair",
        "good",
        "None",
    }


def test_an_empty_file_is_refused(tmp_path):
    with pytest.raises(NibError, match="holds no cases"):
        read_entries(write_rows(tmp_path / "cases.jsonl", []))


def join(tmp_path, dataset, *sources):
    source = write_rows(tmp_path / "source.jsonl", sources)
    return read_entries(write_rows(tmp_path / "rows.jsonl", [EXPLORED]), [f"{dataset}={source}"])


def test_swe_explore_rows_are_joined_past_the_prefix_of_pro(tmp_path):
    (entry,) = join(tmp_path, "pro", SOURCE | {"instance_id": "instance_x-1"})
    assert (entry.id, entry.issue, entry.origin.commit) == ("x-1", "Bug", "a" * 40)


@pytest.mark.parametrize(
    ("dataset", "sources", "message"),
    [
        ("verified", [SOURCE], "its dataset is 'pro'"),
        ("pro", [SOURCE, SOURCE | {"repo": "o/y"}], "conflict"),
        ("pro", [SOURCE | {"problem_statement": ""}], "`problem_statement`"),
    ],
)
def test_a_doubtful_join_is_an_error(tmp_path, dataset, sources, message):
    with pytest.raises(NibError, match=message):
        join(tmp_path, dataset, *sources)


def test_sampling_is_seeded_even_and_blind_to_the_files_order(tmp_path):
    repos = ["big"] * 30 + ["small"] * 4 + ["tiny"]
    rows = [ROWS[0] | {"instance_id": str(n), "repo": repo} for n, repo in enumerate(repos)]
    entries = read_entries(write_rows(tmp_path / "cases.jsonl", rows))
    drawn = Selection(sample=7).apply(entries)
    assert Counter(entry.project for entry in drawn) == {"big": 3, "small": 3, "tiny": 1}
    assert Selection(sample=7).apply(entries[::-1]) == drawn
    assert Selection(sample=7, seed=1).apply(entries) != drawn
    assert len(Selection(per_repo=2).apply(entries)) == 5
    assert len(Selection(only=["s*", "0"]).apply(entries)) == 5


@given(st.integers(0, 40), st.integers(1, 9))
def test_shards_cover_every_case_once(count, shards):
    parts = [share_of(range(count), Shard(number + 1, shards)) for number in range(shards)]
    assert [case for part in parts for case in part] == list(range(count))
    assert max(map(len, parts)) - min(map(len, parts)) <= 1
