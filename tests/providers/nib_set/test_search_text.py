import pytest
import regex
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from nib_providers import ToolError
from nib_providers.nib import patterns


def test_matches_name_their_symbol_and_code_comes_first(shop):
    answer = shop("search_text", pattern="lookup is")
    assert answer.text.split("\n") == [
        "shop/cart.py:9 match Cart.total | vat = rates.lookup(region)  # lookup is cached",
        "notes.xyz:1 match | lookup is slow",
    ]


@pytest.mark.parametrize(
    ("pattern", "is_regex", "locations"),
    [
        ("TANDAR", False, ["shop/tax.py:3", "shop/tax.py:12"]),
        ("({})", False, ["shop/cart.py:8"]),
        ("@cache\n    def", False, ["shop/tax.py:10"]),
        (r"^def (pay|staff)\(", True, ["shop/admin.py:10", "shop/api/views.py:4"]),
        (r"(?i)MYSTERY|GETTING", True, ["README.md:3", "notes.xyz:2"]),
        (r"\d\d$", True, ["shop/tax.py:3"]),
        (r"@cache\n\s+def", True, ["shop/tax.py:10"]),
        (r"@cache\s+def", True, []),
    ],
)
def test_patterns(shop, pattern, is_regex, locations):
    assert shop("search_text", pattern=pattern, regex=is_regex).locations == locations


@pytest.mark.parametrize("path", ["shop/api", "api", "api/", "views.py", "**/v*.py", "shop\\api"])
def test_path_filters(shop, path):
    assert {hit.path for hit in shop("search_text", pattern="Cart", path=path).hits} == {
        "shop/api/views.py"
    }


def test_no_match_reads_differently_from_could_not_look(shop):
    assert "no line matches" in shop("search_text", pattern="absent").notes
    assert "regex=true" in shop("search_text", pattern="pay|staff").notes
    for arguments in (
        {"pattern": "(", "regex": True},
        {"pattern": "((a{999}){999}){999}", "regex": True},
        {"pattern": "Cart", "path": "nowhere"},
        {"pattern": "Cart", "path": "*.rs"},
    ):
        with pytest.raises(ToolError, match="Nothing was searched"):
            shop("search_text", **arguments)


def test_a_runaway_regex_ends_with_a_partial_answer(ask_about, monkeypatch):
    monkeypatch.setattr(patterns, "REGEX_SECONDS", 0.5)
    ask = ask_about({"a.txt": "aa\n", "b.txt": "a" * 60 + "b\n"})
    answer = ask("search_text", pattern=r"^(a|aa)+$", regex=True)
    assert answer.locations == ["a.txt:1"]
    assert "partial answer: out of time after 1 of 2 files" in answer.notes


def test_a_long_line_is_shown_around_its_match(ask_about):
    ask = ask_about({"a.txt": "é" * 900 + "needle\u2028" + "y" * 900})
    (hit,) = ask("search_text", pattern="needle").hits
    assert "éneedle y" in hit.text
    assert len(hit.text) <= 200


def test_files_that_were_not_searched_are_named(ask_about):
    ask = ask_about({"huge.log": "needle\n" * 700_000, "logo.png": b"\0\1", "a.txt": "hay\n"})
    notes = ask("search_text", pattern="needle").notes
    assert "1 file not searched: huge.log" in notes


ATOMS = r"""a b A é . | ? * + ^ $ ab \. \b \s \Z [^a] []a] {0} {,2} {2} {
    (a|b) (?:ab) (?!a) (?!\s) (?i) \x61 {e<=1} [[:alpha:]]"""
atoms = st.sampled_from([" ", *ATOMS.split()])


@settings(max_examples=600)
@given(st.lists(atoms, min_size=1, max_size=5).map("".join), st.text("abAé. \n", max_size=14))
def test_narrowing_never_changes_which_lines_match(source, text):
    try:
        plain = regex.compile(source)
    except regex.error:
        assume(False)
    lines = text.removesuffix("\n").split("\n") if text else []
    expected = [number for number, line in enumerate(lines) if plain.search(line)]
    pattern, data = patterns.Regex(source, lambda: None), text.encode()
    assert [data.count(b"\n", 0, offset) for offset in pattern.matches(data)] == expected
    if expected and pattern.literals:
        assert any(literal in text for literal in pattern.literals)
