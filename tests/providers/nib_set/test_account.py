"""`references` accounts for every line that `grep -w` would show."""

import re
from random import Random

import pytest

from nib_providers import ToolError

# What a line may hold, for each sort of file. Every Python line is a statement.
LINES = {
    "py": [
        "sign()",
        "x = sign(sign)",
        "seal()",
        "row.sign()",
        "Other().sign()",
        "# sign it",
        "x = 'sign'; sign()",
        "x = 'sign-in', Other.sign",
        "def f(sign): return sign",
        "class Other:\n    def sign(self): ...",
        "signed = resign = sign_ = sign2 = ésign = signé = 1",
        "x = '—sign—'",
        "",
    ],
    "js": ["sign();", "function sign() {}", "const $sign = 1;", "// sign", "a.sign = 'sign';"],
    "md": ["# sign", "sign sign", "signs", "`lib.sign`", "Sign"],
    "html": ["{{ a.sign }}", "<b>design</b>", "sign"],
}
HEADS = [
    "from lib import sign\n",
    "from lib import sign as seal\n",
    "from nowhere import sign\n",
    "",
]


def generated(random):
    files = {"lib.py": 'def sign(): """Use sign."""\n'}
    for number in range(random.randint(1, 9)):
        suffix = random.choice(["py", *LINES])
        head = random.choice(HEADS) if suffix == "py" else ""
        body = "\n".join(random.choices(LINES[suffix], k=random.randint(1, 8)))
        text = (head + body + random.choice(["", "\n"])).replace(
            "\n", random.choice(["\n", "\r\n"])
        )
        files[f"{random.choice(['a', 'b', 'tests'])}/f{number}.{suffix}"] = text
    return files


def grep(files, word):
    return {
        f"{path}:{number}"
        for path, text in files.items()
        for number, line in enumerate(text.split("\n"), 1)
        if word in re.findall(r"\w+", line)
    }


def account(answer):
    """The total of the last note, which its parts must add up to."""
    last = answer.text.split("\n")[-1]
    total, *parts = map(int, re.findall(r"\d+", last))
    assert re.match(rf'Note: "sign" is on {total} other lines?[:.]', last)
    assert sum(parts) == total
    return total


@pytest.mark.parametrize("seed", range(8))
def test_the_account_is_a_word_count_less_the_lines_listed(ask_about, seed):
    files = generated(Random(seed))
    ask, holders = ask_about(files), grep(files, "sign")
    for path in (None, "lib.py", "!*.md", "{*.py,*.js}"):
        for text in (False, True):
            listed, totals, more = [], set(), True
            while more:
                arguments = {"path": path, "text": text, "limit": 4, "offset": len(listed)}
                answer = ask("references", symbol="lib.py::sign", **arguments)
                listed += answer.locations
                totals.add(account(answer))
                more = "for more" in answer.notes
            assert len(set(listed)) == len(listed)
            assert totals == {len(holders - set(listed))}
            assert not (text and "other text" in answer.notes)


def test_the_account_says_what_the_other_lines_are(shop):
    assert shop("references", symbol="Rates.lookup").text.endswith(
        'Note: "lookup" is on 8 other lines: 1 means something else, 1 defines it, '
        "3 define namesakes, 3 are comments, strings or other text."
    )


def test_text_is_listed_on_request_after_the_code(shop):
    hits = shop("references", symbol="Rates.lookup", text=True).hits
    assert [hit.kind for hit in hits] == ["call", "call", "text", "text", "text"]
    assert (hits[2].location, hits[2].guess) == ("notes.xyz:1", True)


def test_without_a_use_ten_lines_of_text_are_listed(ask_about):
    ask = ask_about({"a.py": "def sign(): ...\n", "README.md": "sign\n" * 9, "z.ini": "sign\n" * 3})
    answer = ask("references", symbol="a.py::sign")
    assert [hit.path for hit in answer.hits] == ["z.ini"] * 3 + ["README.md"] * 7
    assert account(answer) == 3


@pytest.mark.parametrize(
    ("path", "found"),
    [
        ("tests", ["paid"]),
        ("!tests", ["pay"]),
        ("{tests,shop/api}", ["pay", "paid"]),
        ("!{tests,docs}", ["pay"]),
        ("{*.py,!views.py}", ["paid"]),
        ("shop\\{api,none}", ["pay"]),
        ("**/*.{py,ts}", ["pay", "paid"]),
    ],
)
def test_path_takes_braces_and_negation(shop, path, found):
    assert shop("related", symbol="checkout", relation="callers", path=path).names == found
    hits = shop("references", symbol="checkout", path=path).hits
    assert [hit.name for hit in hits if hit.kind == "call"] == found
    assert shop("search_text", pattern="checkout(Cart", path=path).names == found


def test_what_a_path_hides_is_said(shop):
    answer = shop("related", symbol="checkout", relation="callers", path="docs")
    assert answer.text == "Note: none of 2 under that path."
    assert "`tpyo`" in shop("find_symbol", name="pay", path="{shop,tpyo}").notes


@pytest.mark.parametrize("path", ["{x,y}", "!*", "!", "{1..999999}", "{shop,../..}", "{" * 3000])
def test_a_filter_that_covers_nothing_or_leads_out_is_refused(shop, path):
    with pytest.raises(ToolError):
        shop("references", symbol="checkout", path=path)


def test_braces_and_marks_are_first_part_of_a_name(ask_about):
    ask = ask_about({"{{a,b}}/x.py": "f = 1\n", "!c/x.py": "f = 2\n", "a/x.py": "f = 3\n"})
    assert ask("find_symbol", name="f", path="{{a,b}}").locations == ["{{a,b}}/x.py:1"]
    assert ask("find_symbol", name="f", path="!c").locations == ["!c/x.py:1"]
