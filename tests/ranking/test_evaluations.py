"""explore as a localizer, and `eval retrieval`."""

from contextlib import closing

import pytest
from click.testing import CliRunner

from nib_harness.localize.localizer import Case, Checkout, Location, Settings, open_localizer
from nib_harness.results import Trace, load_run
from nib_harness.retrieval.command import command
from nib_harness.retrieval.known_items import reciprocal_rank
from nib_indexer.base.errors import NibError
from support import commit_all, write_files

CASE = Case("1", "Cart.total() is a penny short\nI expected the Cart to be exact, and it was not.")


def localize(shop, **settings):
    shop.finish_indexing()
    checkout = Checkout(shop.root, shop.manifest_path)
    with closing(open_localizer(Settings(**{"policy": "auto"} | settings), checkout)) as localizer:
        return localizer.localize(CASE, Trace())


def retrieve(root, out):
    result = CliRunner().invoke(command, [str(root), "--out", str(out)], catch_exceptions=False)
    return result.output, {row.case: row.metrics for row in load_run(out).rows.values()}


def test_the_localizer_ranks_files_functions_and_regions_that_do_not_overlap(shop):
    prediction = localize(shop)
    assert prediction.files[0] == "shop/cart.py"
    assert prediction.locations[0] == Location("shop/cart.py", "Cart", "total")
    assert prediction.regions[0] == ("shop/cart.py", 6, 8)
    lines = [(path, n) for path, start, end in prediction.regions for n in range(start, end + 1)]
    assert len(lines) == len(set(lines))


def test_an_ablation_drops_the_signal(shop):
    callee = Location("shop/money.py", "", "quantize_cents")
    assert callee in localize(shop, options={"without": "frame"}).locations
    assert callee not in localize(shop, options={"without": "called"}).locations


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"options": {"depth": "3"}}, "Unknown option"),
        ({"options": {"without": "luck"}}, "Unknown signal"),
        ({"policy": "dense"}, "index --semantic"),
    ],
)
def test_bad_settings_are_refused(shop, settings, message):
    with pytest.raises(NibError, match=message):
        localize(shop, **settings)


def test_tied_ranks_are_averaged():
    scores = {"a": 3.0, "b": 2.0, "c": 2.0, "d": 2.0}
    assert [reciprocal_rank(scores, each) for each in "abdz"] == [1, 1 / 3, 1 / 3, 0]


def test_twins_score_alike_and_no_history_is_said(make_repo, tmp_path):
    twin = 'def weigh():\n    """Put the parcel on the scales."""\n'
    root = make_repo({"a/x.py": twin, "z/x.py": twin, "tax.go": "// Vat is due.\nfunc Vat() {}\n"})
    output, metrics = retrieve(root, tmp_path / "run")
    halves = {
        f"{query}_{name}": value
        for query in ("name", "doc_phrase")
        for name, value in {"mrr": 1 / 1.5, "recall@1": 0, "recall@5": 1, "recall@10": 1}.items()
    }
    assert metrics["a/x.py::weigh"] == metrics["z/x.py::weigh"] == halves
    assert metrics["tax.go::Vat"] == {
        f"{query}_{name}": 1
        for query in ("name", "unique_name")
        for name in ("mrr", "recall@1", "recall@5", "recall@10")
    }
    assert "Co-change was not measured" in output


def test_co_change_recall_comes_from_history(make_repo, tmp_path):
    root = make_repo({"cart.py": "import money\n", "money.py": "RATE = 1\n"})
    linked = commit_all(root)
    unrelated = commit_all(write_files(root, {"left.py": "", "right é.py": ""}))
    commit_all(write_files(root, {f"far/{number}.py": "" for number in range(17)}))
    _, metrics = retrieve(root, tmp_path / "run")
    floors = {"random_floor": 10 / 20, "same_folder_floor": 1}
    assert metrics[linked] == {"co_change_recall": 1, **floors}
    assert metrics[unrelated] == {"co_change_recall": 0, **floors}
