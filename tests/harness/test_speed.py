import sys

import pytest
from click.testing import CliRunner

from nib_harness.results import load_run
from nib_harness.speed import trial
from nib_harness.speed.command import command
from nib_harness.speed.figures import FIGURES, Arm, Samples, p95
from nib_harness.speed.mapping import SHIPPED, fill, load_server
from nib_harness.speed.workload import draw_workload
from nib_indexer.base.errors import NibError
from nib_indexer.workspace.repository import Repository

FILES = {
    f"pkg/m{n}.py": f"from pkg.m{n - 1} import step_{n - 1}\n\n"
    f'def step_{n}(value):\n    """Move the value on."""\n    return step_{n - 1}(value)\n'
    for n in range(1, 7)
}
# Answers `find` with the same text whatever is asked or edited, and refuses all else.
PEER = """
import json, sys
for line in sys.stdin:
    message = json.loads(line)
    if "id" in message:
        content = [{"type": "text", "text": "step_1 step_2 step_3 step_4 step_5 step_6"}]
        result = {"content": content, "isError": message["params"].get("name") != "find"}
        print(json.dumps({"id": message["id"], "result": result}), flush=True)
"""
MAPPING = f"""
name = "parrot"
serve = ["{sys.executable}", "{{home}}/peer.py"]
files = {{ "peer.py" = '''{PEER}''' }}
calls.find_symbol = {{ tool = "find", arguments = {{ name = "{{name}}" }} }}
calls.outline = {{ tool = "missing" }}
"""


def test_a_run_measures_every_figure_and_leaves_the_checkout_alone(
    make_repo, tmp_path, monkeypatch
):
    monkeypatch.setattr("nib_harness.speed.bench._STARTS_PER_ROUND", 1)
    monkeypatch.setattr(trial, "EDITS", 2)
    root = make_repo(FILES)
    before = {path: path.stat().st_mtime_ns for path in root.rglob("*")}
    (tmp_path / "peer.toml").write_text(MAPPING)
    options = ["--queries=3", "--rounds=1", "--scale=2", f"--peer={tmp_path / 'peer.toml'}"]

    result = CliRunner().invoke(command, [str(root), *options, f"--out={tmp_path / 'run'}"])

    assert result.exit_code == 0, result.output
    assert {path: path.stat().st_mtime_ns for path in root.rglob("*")} == before
    rows = {(row.arm, row.case): row for row in load_run(tmp_path / "run").rows.values()}
    for arm in ("mcp-nib", "mcp-nib x2"):
        assert [name for name in FIGURES if rows[arm, name].metrics["failures"]] == []
    assert len(rows["mcp-nib", "references"].detail["repeats"]) == 3
    assert rows["floors", "call"].metrics["p50"] > 0
    assert rows["parrot", "find_symbol"].status == "ok"
    assert rows["parrot", "outline"].metrics["p50"] is None
    assert "stale" in rows["parrot", "edit"].error
    assert "3 of 3 failed" in result.stdout


def test_the_seed_fixes_the_queries_and_none_comes_twice(make_repo):
    with Repository.open(make_repo(FILES)) as repository:
        first, again, other = (
            repository.read(lambda snapshot, seed=seed: draw_workload(snapshot, 4, seed, None, []))
            for seed in (1, 1, 2)
        )
    assert first == again != other
    for queries in first.queries.values():
        assert len({repr(query) for query in queries}) == len(queries) > 0


def test_a_peer_that_cannot_start_is_an_error_and_no_figure(make_repo, tmp_path):
    server = load_server("serena").model_copy(update={"index": [str(tmp_path / "absent")]})
    root, arm = make_repo(FILES), Arm("absent")
    with Repository.open(root) as repository:
        work = repository.read(lambda snapshot: draw_workload(snapshot, 1, 0, None, []))
    with pytest.raises(NibError, match="Is it on PATH"):
        trial.Trial(server, arm, root, tmp_path / "home", work).index()
    assert arm.samples["index"] == Samples()


@pytest.mark.parametrize("path", sorted(SHIPPED.glob("*.toml")), ids=lambda path: path.stem)
def test_shipped_mappings_load_as_windows_saves_them_too(path, tmp_path):
    saved = tmp_path / "saved.toml"
    saved.write_text(path.read_text(), encoding="utf-8-sig", newline="\r\n")
    assert load_server(str(saved)) == load_server(path.stem)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("format = 2", "Upgrade mcp-nib"),
        ("name = ", "not TOML"),
        ('name = "a"\nserve = ["a"]\ncalls.grep = {tool = "g"}', "calls.grep"),
    ],
)
def test_a_bad_mapping_is_refused(tmp_path, text, message):
    (tmp_path / "peer.toml").write_text(text)
    with pytest.raises(NibError, match=message):
        load_server(str(tmp_path / "peer.toml"))


def test_placeholders_keep_types_and_are_filled_once():
    template = {"line": "{line}", "at": ["{text}:{line} {other}"], "flag": True}
    filled = fill(template, {"line": 3, "text": "{line}"})
    assert filled == {"line": 3, "at": ["{line}:3 {other}"], "flag": True}


def test_p95_is_a_value_that_was_seen():
    assert (p95(list(range(1, 101))), p95([7]), p95([])) == (95, 7, None)
