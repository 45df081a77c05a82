"""Each signal, on files that nothing else tells apart."""

import pytest

from nib_indexer.ranking.query.ranker import rank
from nib_indexer.workspace.repository import Repository
from support import commit_all, git, write_files


def best_file(make_repo, sources, query, without=()):
    with Repository.open(make_repo(sources)) as repository:
        return next(iter(repository.read(lambda s: rank(s, query, 3, without=without)).files))


FILLER = {f"app/filler{n}.py": f"def filler{n}(): ...\n" for n in range(8)}
ROUNDS = "def round_price(price):\n    return price\n"
ISSUE = "Prices are rounded down\nEach price that I round comes out too low."


@pytest.mark.parametrize(
    ("signal", "loser", "winner", "issue"),
    [
        (
            "off_topic",
            {"app/atlas/prices.py": ROUNDS + "# atlas"},
            {"app/prices.py": ROUNDS + "# atlas"},
            ISSUE,
        ),
        (
            "file_name",
            {"app/a.py": ROUNDS + "# ledger"},
            {"app/ledger.py": ROUNDS + "# ledger"},
            "Prices are rounded down\nEach price in the ledger comes out too low.",
        ),
        (
            "on_topic",
            {"app/atlas/prices.py": ROUNDS + "# atlas ledger"},
            {"app/ledger/prices.py": ROUNDS + "# atlas ledger"},
            "Ledger prices are rounded down\nEach price in the atlas comes out too low.",
        ),
        (
            "other_name",
            {"app/base_bulk.py": ROUNDS},
            {"app/core.py": ROUNDS},
            ISSUE,
        ),
        ("copy", {"contrib/prices.py": ROUNDS}, {"library/prices.py": ROUNDS}, ISSUE),
        (
            "copy",
            {"single_include/prices.py": ROUNDS},
            {"src_lib/prices.py": ROUNDS},
            "round price",
        ),
        ("copy", {"app/prices.gen.py": ROUNDS}, {"app/prices.own.py": ROUNDS}, "round_price"),
        ("tooling", {"scripts/prices.py": ROUNDS}, {"src/prices.py": ROUNDS}, ISSUE),
        (
            "holds",
            {"app/a.py": ROUNDS + "# halfUp"},
            {"app/b.py": ROUNDS + "# half_up"},
            "Prices are rounded down\nEach price comes out too low with `half_up` set.",
        ),
        (
            "said",
            {"app/a.py": "def rounds(price):\n    return price\n"},
            {"app/b.py": "def round(prices):\n    return price\n"},
            "It is too low\nEach one that I round comes out too low.",
        ),
        (
            "phrased",
            {"app/a.py": "def run(x):\n    return x.tax_day, x.rate_limit\n"},
            {"app/b.py": "def run(x):\n    return x.tax_rate, x.day_limit\n"},
            "Totals are off\nIt seems to me that the rate of tax, or taxes at the rate, is low.",
        ),
    ],
)
def test_a_signal_settles_what_words_alone_leave_tied(make_repo, signal, loser, winner, issue):
    sources = FILLER | loser | winner
    assert best_file(make_repo, sources, issue, [signal, "named"]) in loser
    assert best_file(make_repo, sources, issue, ["named"]) in winner


def test_a_quoted_doc_beats_a_crowd_of_names_with_its_words(make_repo):
    crowd = {f"app/m{n}.py": f"def day_of_year_{n}(): ...\n" for n in range(60)}
    quoted = {"app/z.py": 'def z():\n    """Count the day of the year."""\n'}
    assert best_file(make_repo, crowd | quoted, "Count the day of the year") == "app/z.py"


def test_a_copy_is_not_held_back_from_a_query_that_names_it(make_repo):
    sources = FILLER | {"contrib/prices.py": ROUNDS, "library/prices.py": ROUNDS}
    assert best_file(make_repo, sources, "round price in contrib") == "contrib/prices.py"


def committed(root, messages):
    """Commit files with the same code one by one."""
    for path, message in messages.items():
        commit_all(write_files(root, {path: ROUNDS}), message)
    return root


def leader(repository):
    return repository.read(lambda snapshot: rank(snapshot, ISSUE, 3).best_files(1))


@pytest.mark.parametrize("folder", ["", "inner/"])
def test_a_commit_like_the_issue_speaks_for_its_files(make_repo, folder):
    messages = {
        "a.py": "Add a module",
        "b é.py": "Stop rounding down\n\nIt was low.",
        "c.py": "Tidy",
    }
    root = committed(make_repo({}), {folder + path: text for path, text in messages.items()})
    commit_all(root, "Change nothing")
    with Repository.open(root / folder) as repository:
        assert leader(repository) == ["b é.py"]


def test_history_follows_head(make_repo):
    root = committed(make_repo({}), {"a.py": "Add a module", "b.py": "Tidy"})
    with Repository.open(root) as repository:
        assert leader(repository) == ["a.py"]
        git(root, "commit", "--amend", "-m", "Stop rounding down")
        assert leader(repository) == ["b.py"]


def test_a_history_that_cannot_be_read_is_done_without(make_repo):
    root = committed(make_repo({}), {"a.py": "Add a module", "b.py": "Stop rounding down"})
    tree = git(root, "rev-parse", "HEAD~^{tree}").strip()
    (root / ".git/objects" / tree[:2] / tree[2:]).unlink()
    with Repository.open(root) as repository:
        assert leader(repository) == ["a.py"]
