"""`index --scip`. The files are written byte by byte, not with the schema that reads them."""

import json
import re

import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

from hits import asker
from nib_harness.references.command import command as evaluate
from nib_indexer import ENCODINGS, NibError, column_after, read_scip
from nib_server.cli.indexing import index, status

FILES = """
    #- rates.py
    class Rates:
        def lookup(self): return "right"
    #- decoy.py
    class Decoy:
        def lookup(self): return "decoy"
    #- use.py
    def total(rates, table):
        print("é日本😀", rates.lookup())
        table.lookup()
"""
RATES = "scip-python python shop 1 rates/Rates#lookup()."
DECOY = "scip-python python shop 1 decoy/Decoy#lookup()."
TABLE = "scip-python python pandas 2 frame/Frame#lookup()."
GUESSES = ["total?", "total?"]


def varint(number):
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def field(number, value):
    if isinstance(value, int):
        return varint(number << 3) + varint(value)
    value = value.encode() if isinstance(value, str) else value
    return varint(number << 3 | 2) + varint(len(value)) + value


def scip_of(folder, *, table=TABLE, encoding="utf-16", typed=False, made_in="file:///ci/shop"):
    """Index each `lookup` of the three files."""

    def occurrence(text, found, symbol):
        before = text[: found.start()]
        line, start = before.count("\n"), column_after(before.rpartition("\n")[2], encoding)
        span = line, start, start + len("lookup")
        if typed:
            where = field(8, b"".join(field(n, each) for n, each in enumerate(span, 1)))
        else:
            where = field(1, bytes(span))
        return field(2, where + field(2, symbol) + field(3, int(before.endswith("def "))))

    def document(path, *symbols):
        text = (folder / path).read_text(encoding="utf-8")
        uses = zip(re.finditer("lookup", text), symbols, strict=True)
        return field(2, field(1, path) + b"".join(occurrence(text, *each) for each in uses))

    metadata = field(1, field(2, field(1, "scip-python")) + field(3, made_in))
    documents = ("rates.py", RATES), ("decoy.py", DECOY), ("use.py", RATES, table)
    return metadata + b"".join(document(*each) for each in documents)


def run(command, *arguments):
    return CliRunner().invoke(command, list(map(str, arguments)), catch_exceptions=False).output


@pytest.fixture
def repo(make_repo):
    return make_repo(FILES)


@pytest.fixture
def scip(repo, tmp_path_factory):
    path = tmp_path_factory.mktemp("scip") / "index.scip"
    path.write_bytes(scip_of(repo))
    return path


@pytest.fixture
def users(open_provider, repo):
    ask = asker(open_provider(repo))
    return lambda symbol="Rates.lookup": ask("references", symbol=symbol).names


@pytest.mark.parametrize("form", [{"typed": True}, *({"encoding": each} for each in ENCODINGS)])
def test_guesses_are_settled_for_a_running_server_too(repo, scip, users, form):
    scip.write_bytes(scip_of(repo, **form))
    assert users() == GUESSES
    assert "applies to 3 of 3 files, and 100% of 2 uses" in run(index, repo, "--scip", scip)
    assert (users(), users("Decoy.lookup")) == (["total"], [])


def test_jump_uses_it(repo, scip, open_provider):
    run(index, repo, "--scip", scip)
    jump = {"file_path": "use.py", "symbol": "lookup"}
    assert '"right"' in open_provider(repo, "reponavigator").dispatch("jump", jump)


@pytest.mark.parametrize(("path", "left"), [("use.py", GUESSES), ("rates.py", ["total?"])])
def test_a_verdict_needs_both_of_its_files_as_they_were(repo, scip, users, path, left):
    run(index, repo, "--scip", scip)
    before = (repo / path).read_bytes()
    (repo / path).write_bytes(before + b"# edited\n")
    assert users() == left
    run(index, repo, "--scip", scip)
    assert users() == left
    assert "applies to 2 of 3 files" in run(status, repo)
    [coverage] = json.loads(run(status, repo, "--json"))["scip"]
    assert coverage["applicable_uses"] == 2 - len(left)
    (repo / path).write_bytes(before)
    assert users() == ["total"]


def test_a_file_edited_before_the_import_is_left_out(repo, scip, users):
    (repo / "rates.py").write_bytes(b"\n" + (repo / "rates.py").read_bytes())
    assert "applies to 2 of 3 files" in run(index, repo, "--scip", scip)
    assert users() == ["total?"]


@pytest.mark.parametrize(
    "table",
    [
        "scip-python python shop 1 gone/Gone#lookup().",
        "npm . built 1 dist/Rates#lookup().",
        "local 1",
    ],
)
def test_what_may_be_ours_is_not_called_external(repo, scip, users, table):
    scip.write_bytes(scip_of(repo, table=table))
    run(index, repo, "--scip", scip)
    assert users() == ["total", "total?"]


def test_it_is_kept_refreshed_and_cleared(repo, scip, users):
    run(index, repo, "--scip", scip)
    scip.write_bytes(scip_of(repo, table=RATES))
    run(index, repo)
    assert users() == ["total", "total"]
    scip.unlink()
    run(index, repo)
    assert users() == ["total", "total"]
    run(index, repo, "--scip", "")
    assert users() == GUESSES


def test_a_damaged_store_is_passed_over_and_made_again(repo, scip, users, open_provider):
    run(index, repo, "--scip", scip)
    [store] = open_provider(repo).repository.location.folder.glob("scip-*")
    store.write_bytes(b"rubbish" * 1000)
    assert users() == GUESSES
    assert "its data is lost" in run(status, repo)
    run(index, repo)
    assert users() == ["total"]


def test_an_indexer_may_have_run_in_a_folder(make_repo, scip, open_provider):
    root = make_repo(FILES.replace("#- ", "#- apps/shop/"))
    scip.write_bytes(scip_of(root / "apps/shop", made_in="file:///ci/build/apps/shop"))
    run(index, root, "--scip", scip)
    assert asker(open_provider(root))("references", symbol="Rates.lookup").names == ["total"]


@pytest.mark.parametrize(
    ("spoil", "error"),
    [
        (lambda raw: raw[:-5], "cut short"),
        (lambda raw: b"", "holds no occurrences"),
        (lambda raw: b'{"documents": []}', "not a SCIP index"),
        (lambda raw: raw.replace(b".py", b".go"), "of another repository"),
        (lambda raw: raw.replace(b"\n\x03\x01", b"\n\x03\x09"), "another repository or commit"),
    ],
)
def test_a_bad_file_is_refused_and_changes_nothing(repo, scip, users, spoil, error):
    run(index, repo, "--scip", scip)
    before, bad = run(status, repo, "--json"), scip.with_name("bad.scip")
    bad.write_bytes(spoil(scip.read_bytes()))
    with pytest.raises(NibError, match=error):
        run(index, repo, "--scip", bad)
    assert json.loads(run(status, repo, "--json"))["scip"] == json.loads(before)["scip"]
    assert users() == ["total"]


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.binary(max_size=60))
def test_any_bytes_get_a_clear_error(tmp_path_factory, raw):
    path = tmp_path_factory.getbasetemp() / "random.scip"
    path.write_bytes(raw)
    with pytest.raises(NibError, match="not a SCIP index"):
        read_scip(path)


def test_it_can_judge_an_index_that_it_is_no_part_of(repo, scip):
    report = run(evaluate, repo, "--scip", scip, "--show-misses")
    assert "use.py:2 true use, guessed" in report
    assert "use.py:3 false guess" in report
    run(index, repo, "--scip", scip)
    with pytest.raises(NibError, match="its own judge"):
        run(evaluate, repo, "--scip", scip)
