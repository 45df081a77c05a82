"""Long answers come a page at a time, and no work is thrown away."""

import threading

import pytest

from nib_indexer.analysis import references, usage
from nib_providers.core.result import Hit, More
from nib_providers.core.tool import ToolError
from nib_providers.locagent import keywords
from nib_providers.nib import popularity
from support import commit_all, write_files

USERS = {
    f"app{n:02}/use.py": "from shop import Cart\n\n\ndef run(other):\n"
    + "    other.total()  # total\n"
    + "    Cart().total()\n" * (n % 3)
    + "    # no total here\n"
    for n in range(20)
}
FILES = USERS | {"shop.py": "class Cart:\n    def total(self): ...\n", "README": "total\n"}


@pytest.fixture
def short_rounds(monkeypatch):
    monkeypatch.setattr(usage, "ROUND_WORK", 20)
    monkeypatch.setattr(references, "_ACCOUNT_SECONDS", 0)
    monkeypatch.setattr(references, "_LEAST_WORK_TO_KEEP", 0)


def page(provider, offset, limit=5):
    result = provider.answer(
        "references", {"symbol": "Cart.total", "limit": limit, "offset": offset}
    )
    hits = [str(part) for part in result.parts if isinstance(part, Hit)]
    more = next((part for part in result.parts if isinstance(part, More)), None)
    return hits, more, str(result)


def test_a_full_page_comes_before_the_search_ends_and_the_account_still_adds_up(
    make_repo, open_provider, short_rounds
):
    hits, more, text = page(open_provider(make_repo(FILES)), 0)
    assert len(hits) == 5
    assert text.startswith("Note: partial answer")
    assert "not yet checked" in text
    with_the_word = sum("total" in line for each in FILES.values() for line in each.splitlines())
    assert f'"total" is on {with_the_word - more.total} other lines' in text


@pytest.mark.parametrize("has_memory", [True, False])
def test_pages_list_each_use_once_whoever_serves_them(
    make_repo, open_provider, short_rounds, has_memory
):
    root = make_repo(FILES)
    provider, listed, more = open_provider(root), [], More(0, 0, 0)
    provider.repository.finish_indexing()
    while more:
        hits, more, text = page(provider if has_memory else open_provider(root), more.offset)
        assert hits == sorted(hits, key=lambda hit: "[guess]" in hit)
        assert len(hits) == 5 or not more
        listed += hits
    assert "not yet checked" not in text
    assert sorted(listed) == sorted(page(open_provider(root), 0, limit=200)[0])
    assert len(listed) == 20 + 19


def test_a_search_that_the_deadline_cut_goes_on_when_asked_again(
    make_repo, open_provider, short_rounds, monkeypatch
):
    provider = open_provider(make_repo(FILES))
    provider.repository.finish_indexing()
    check, checked = references.References._check_next, []

    def check_until_late(self, found, subject):
        checked.append(found.unchecked[0][0])
        check(self, found, subject)
        if len(checked) == 8:
            self.stop_after(0)

    monkeypatch.setattr(references.References, "_check_next", check_until_late)
    question = {"symbol": "Cart.total", "relation": "callers"}
    first = provider.dispatch("related", question)
    assert first.startswith("Note: partial answer")
    assert "app01/use.py" in first
    assert "partial" not in provider.dispatch("related", question)
    assert sorted(checked) == sorted([*USERS, "shop.py"])


def test_impact_compares_every_file_of_a_wide_change(make_repo, open_provider):
    files = {f"m{n:03}.py": f"def f{n}(): return 0\n" for n in range(230)}
    root = make_repo(files)
    commit_all(root)
    write_files(root, {path: text.replace("return 0", "return 1") for path, text in files.items()})
    answer = open_provider(root, max_chars=0).dispatch("impact", {"limit": 1000})
    assert [path for path in files if f"{path}:1" not in answer] == []


@pytest.mark.parametrize("is_stored", [True, False])
def test_a_search_that_ignores_case_misses_no_file(make_repo, open_provider, is_stored):
    texts = ["myBASKETs", "basket", "bas\u212aet", "x" * 300 + "Basket", "bucket"]
    provider = open_provider(make_repo({f"{n}.txt": text for n, text in enumerate(texts)}))
    if is_stored:
        provider.repository.finish_indexing()
    answer = provider.dispatch("search_text", {"pattern": "(?i)bAsket", "regex": True})
    assert [line[0] for line in answer.splitlines() if ".txt:" in line] == list("0123")


def test_a_runaway_regex_ends_when_its_caller_leaves(make_repo, open_provider):
    provider = open_provider(make_repo({"a.txt": ("a" * 22 + "!\n") * 5000}))
    provider.repository.finish_indexing()
    cancelled = threading.Event()
    threading.Timer(0.2, cancelled.set).start()
    with pytest.raises(ToolError, match="cancelled"):
        provider.dispatch(
            "search_text", {"pattern": "a(a|aa)+$", "regex": True}, cancelled=cancelled
        )


@pytest.mark.parametrize("term", ["totals", "app03", "run total"])
def test_locagent_ranks_identities_of_a_huge_repository_without_a_table_of_all(
    make_repo, open_provider, monkeypatch, term
):
    provider = open_provider(make_repo(FILES), tools="locagent")
    expected = provider.dispatch("search_code_snippets", {"search_terms": [term]})
    monkeypatch.setattr(keywords, "_is_huge", lambda entities: True)
    monkeypatch.setattr(keywords, "_SAMPLED_FILES", 21)
    monkeypatch.delattr(keywords, "_identities")
    provider = open_provider(provider.repository.root, tools="locagent")
    assert provider.dispatch("search_code_snippets", {"search_terms": [term]}) == expected


def test_the_most_used_symbols_are_found_from_a_sample_of_a_common_name(
    make_repo, open_provider, monkeypatch
):
    monkeypatch.setattr(popularity, "_TOO_MANY_TO_LIST", 10)
    answer = open_provider(make_repo(FILES)).dispatch("outline")
    assert answer.partition("most used")[2].splitlines()[1].startswith("shop.py:1-2 class Cart")
