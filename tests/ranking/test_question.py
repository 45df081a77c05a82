"""Reading a query."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nib_indexer.ranking.index.roles import Role, role_of
from nib_indexer.ranking.index.terms import count_terms
from nib_indexer.ranking.query.question import MAX_CHARS, Question, Shape

PYTHON_TRACE = """Traceback (most recent call last):
  File "/srv/app/main.py", line 3, in run
  File "C:\\app\\shop\\tax.py", line 12, in lookup
KeyError: 'no such region'"""


@pytest.mark.parametrize(
    ("text", "shape"),
    [
        ("Cart.total()", Shape.NAME),
        ("`shop::tax::rate`", Shape.NAME),
        ("shop/cart.py::Cart.total", Shape.NAME),
        ("where is tax added", Shape.PHRASE),
        (PYTHON_TRACE, Shape.TRACEBACK),
        ("src/cart.c:12:3: error: no member", Shape.TRACEBACK),
        (f"Checkout fails\n{PYTHON_TRACE}", Shape.ISSUE),
    ],
)
def test_shape(text, shape):
    assert Question.read(text).shape is shape


@pytest.mark.parametrize(
    ("trace", "path", "line"),
    [
        (PYTHON_TRACE, "C:/app/shop/tax.py", 12),
        ("Error\n  at lookup (/app/tax.js:12:5)\n  at run (/app/main.js:3:1)", "/app/tax.js", 12),
        ("NPE\n\tat shop.Tax.lookup(Tax.java:12)\n\tat shop.Main.run(Main.java:3)", "Tax.java", 12),
        ("panic: nil\nshop.lookup(...)\n\t/app/tax.go:12 +0x1d", "/app/tax.go", 12),
        ("panicked\n 0: shop::lookup\n      at ./src/tax.rs:12:9", "./src/tax.rs", 12),
        ("boom\nlib/tax.rb:12:in `lookup'\nmain.rb:3:in `run'", "lib/tax.rb", 12),
        ("boom\n   at Shop.Tax.lookup() in /app/Tax.cs:line 12", "/app/Tax.cs", 12),
    ],
)
def test_the_innermost_frame_comes_first_in_any_language(trace, path, line):
    frame = Question.read(trace).frames[0]
    assert (frame.path.removeprefix("C:"), frame.line) == (path.removeprefix("C:"), line)
    assert "lookup" in frame.context


def test_a_bare_traceback_is_titled_by_its_message():
    assert Question.read(PYTHON_TRACE).title == "KeyError: 'no such region'"


def test_line_ends_byte_order_marks_and_template_comments_do_not_matter():
    saved = "\ufeffTitle\r\n<!-- Describe\r\nthe bug -->\r\nBody\r\n"
    assert Question.read(saved).text == "Title\n\nBody"


@pytest.mark.parametrize(
    ("text", "asks"),
    [
        ("which tests cover the cart", True),
        ("cart tests", True),
        ("where is rounding tested", True),
        ("test_total fails\nSince today.", True),
        ("how does the test runner create databases", False),
        ("Runner skips a test class\nIt has tests for nothing.", False),
        ("Runner crashes on parallel tests\nSince today.", False),
    ],
)
def test_asking_for_tests(text, asks):
    assert Question.read(text).asks_for(Role.TEST) is asks


@pytest.mark.parametrize("piece", ["a", "a.", "a/", "<!--", "```", "where ", "A_", " ", "a:1\n"])
def test_a_huge_repetitive_query_is_cut_and_read(piece):
    question = Question.read(f"x{piece * 100_000}x")
    assert len(question.text) <= MAX_CHARS + 1
    assert len(question.mentions) + len(question.paths) < 10
    assert len(question.prose) <= len(question.text)


@given(st.lists(st.sampled_from(["user", "cache", "token", "line"]), min_size=2, max_size=4))
def test_naming_styles_give_the_same_terms(parts):
    camel = parts[0] + "".join(part.title() for part in parts[1:])
    spellings = [camel, "_".join(parts), "_".join(parts).upper(), f"__{camel}__"]
    assert len({frozenset(count_terms(each.encode()).items()) for each in spellings}) == 1


@pytest.mark.parametrize(
    ("path", "role"),
    [
        ("src/com/example/Cart.java", Role.SOURCE),
        ("shop/cart_test.go", Role.TEST),
        ("docs/conf.py", Role.OTHER),
        ("static/vendor/jquery.js", Role.OTHER),
        ("README.md", Role.OTHER),
    ],
)
def test_roles(path, role):
    assert role_of(path) is role
