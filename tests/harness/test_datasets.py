"""Rows in the files that researchers have."""

import csv
import gzip
import io
import json

import pyarrow
import pyarrow.parquet
import pytest

from eval_support import write_rows
from nib_harness.cases.tasks import digest_of, read_entries
from nib_harness.references.cases import Line, read_cases
from nib_indexer.base.errors import NibError

ROWS = [
    {"instance_id": "a", "issue": 'Caf\u00e9, "x";\r\nbroken', "gold_files": ["a.py", "it's.py"]},
    {"instance_id": "b", "issue": "Slow", "gold_files": ["b.py"], "gold_functions": ["b.py::f"]},
]
COLUMNS = ["instance_id", "issue", "gold_files", "gold_functions"]
JSON_LINES = "\n".join(map(json.dumps, ROWS)).encode()


def as_parquet(rows):
    table = pyarrow.Table.from_pylist([dict.fromkeys(COLUMNS) | row for row in rows])
    pyarrow.parquet.write_table(table, file := io.BytesIO())
    return file.getvalue()


def packed(pack):
    return [{k: pack(v) if isinstance(v, list) else v for k, v in row.items()} for row in ROWS]


def as_csv(pack=json.dumps, above="", encoding="utf-8", **dialect):
    writer = csv.DictWriter(text := io.StringIO(), COLUMNS, **dialect)
    writer.writeheader()
    writer.writerows(packed(pack))
    return (above + text.getvalue()).encode(encoding)


def as_numpy_prints(items):
    return "[" + "\n ".join(map(repr, items)) + "]"


SAVED = {
    "parquet": as_parquet(ROWS),
    "gzip": gzip.compress(JSON_LINES),
    "csv": as_csv(),
    "gzipped csv": gzip.compress(as_csv()),
    "csv from pandas": as_csv(repr),
    "csv from numpy": as_csv(as_numpy_prints),
    "csv from excel": as_csv(above="Cases\r\n\r\n", encoding="utf-8-sig", delimiter=";"),
    "tsv": as_csv(encoding="utf-16", delimiter="\t"),
    "lists as text": json.dumps(packed(json.dumps)).encode(),
    "keyed": json.dumps(
        {row["instance_id"]: {k: v for k, v in row.items() if k != "instance_id"} for row in ROWS}
    ).encode(),
}


@pytest.mark.parametrize("form", SAVED)
def test_every_format_gives_the_same_cases(tmp_path, form):
    (tmp_path / "saved").write_bytes(SAVED[form])
    plain = read_entries(write_rows(tmp_path / "plain", ROWS))
    assert digest_of(read_entries(tmp_path / "saved")) == digest_of(plain)


@pytest.mark.parametrize(
    ("saved", "message"),
    [
        (SAVED["parquet"][:-20], "damaged Parquet"),
        (SAVED["gzip"][:-9], "damaged gzip"),
        (as_parquet([ROWS[0], ROWS[1] | {"issue": None}]), "row 2: `issue`"),
        (b"id,issue\n1,Slow\n", "CSV with a column 'instance_id'"),
        (as_csv() + b'c,Slow,"[""c.py"",\n', "line 5: `gold_files`"),
        (as_csv() + b"c,Slow, very,['c.py'],['c.py::f']\n", "line 5: more cells"),
        (b'{"a": {"issue": "Slow"}}', "'a': `gold_files`"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_fault_is_named_with_its_place(tmp_path, saved, message):
    (tmp_path / "saved").write_bytes(saved)
    with pytest.raises(NibError, match=message):
        read_entries(tmp_path / "saved")


def test_only_lines_that_the_oracle_can_judge_are_scored(tmp_path):
    symbol = {"repo": "o/x", "path": "a.py", "line": 1, "name": "f"}
    write_rows(tmp_path / "repositories.jsonl", [{"repo": "o/x", "uncovered": ["skipped.py"]}])
    rows = [symbol | {"uses": ["b.py:2"], "either": ["b.py:1"]}]
    (case,) = read_cases(write_rows(tmp_path / "symbols.jsonl", rows))
    unscored = [Line("a.py", 1), Line("b.py", 1), Line("skipped.py", 3), Line("README.md", 1)]
    scored = {Line("b.py", 2), Line("b.py", 9)}
    assert case.scored([*unscored, *scored]) == scored
