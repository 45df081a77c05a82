"""The languages whose uses are matched by name, each on its sample in `fixtures/languages`."""

import pytest

from nib_indexer.extract import extract
from nib_indexer.languages import LANGUAGES, language_in, language_of
from nib_indexer.model.source import SourceFile
from support import FIXTURES

OUTLINES = {
    "cs": """
        6-9 interface IPriced; 8-8 method IPriced.Total; 11-11 enum Unit; 11-11 constant Unit.Piece;
        11-11 constant Unit.Kilo; 13-13 class Line; 13-13 field Line.Name; 13-13 field Line.Count;
        15-15 struct Point; 15-15 field Point.X; 15-15 field Point.Y; 17-17 type Changed;
        19-36 class Cart; 22-22 constant Cart.Limit; 23-23 field Cart.rates;
        24-24 field Cart.Updated; 25-25 field Cart.Owner; 27-27 method Cart.Cart;
        29-35 method Cart.Total; 32-32 function Cart.Total.Round""",
    "rb": """
        4-4 constant LIMIT; 6-33 module Shop; 7-32 class Shop.Cart; 9-9 field Shop.Cart.owner;
        9-9 field Shop.Cart.lines; 11-13 method Shop.Cart.initialize; 12-12 field Shop.Cart.@owner;
        15-17 method Shop.Cart.build; 19-21 method Shop.Cart.empty?; 23-25 method Shop.Cart.owner=;
        28-28 method Shop.Cart.reset!; 31-31 method Shop.Cart.blank?; 35-39 class Shop.Till;
        36-38 method Shop.Till.open""",
    "php": """
        7-7 constant LIMIT; 9-12 interface Priced; 11-11 method Priced.total; 14-17 trait Counts;
        16-16 method Counts.count; 19-22 enum Unit; 21-21 constant Unit.Piece; 24-39 class Cart;
        29-29 constant Cart.MAX; 30-30 field Cart.lines; 32-32 method Cart.__construct;
        32-32 field Cart.rates; 34-38 method Cart.total; 41-44 function checkout""",
    "kt": """
        6-6 constant LIMIT; 8-8 type Lines; 10-12 interface Priced; 11-11 method Priced.total;
        14-14 enum Measure; 14-14 constant Measure.PIECE; 14-14 constant Measure.KILO;
        16-28 class Cart; 17-17 field Cart.rates; 18-18 field Cart.owner; 20-23 method Cart.total;
        26-26 method Cart.build; 30-32 class Till; 31-31 method Till.open;
        34-34 function describe""",
    "swift": """
        4-4 variable limit; 6-6 type Lines; 8-11 interface Priced; 9-9 field Priced.currency;
        10-10 method Priced.total; 13-15 enum Unit; 14-14 constant Unit.piece;
        14-14 constant Unit.kilo; 17-19 struct Line; 18-18 field Line.name; 21-33 class Cart;
        23-23 field Cart.owner; 25-27 method Cart.init; 29-32 method Cart.total;
        36-36 method Cart.describe; 39-39 class Till; 41-43 function checkout""",
    "scala": """
        6-9 trait Priced; 7-7 field Priced.currency; 8-8 method Priced.total; 11-13 enum Measure;
        12-12 constant Measure.Piece; 12-12 constant Measure.Kilo; 15-15 class Line;
        15-15 field Line.name; 15-15 field Line.count; 17-26 class Cart; 18-18 field Cart.rates;
        19-19 type Cart.Lines; 20-20 field Cart.owner; 22-25 method Cart.total; 28-32 class Till;
        29-29 field Till.Limit; 31-32 method Till.open; 34-34 function checkout""",
    "sh": """
        5-5 constant LIMIT; 6-6 variable region; 8-12 function tally;
        14-16 function cart::check-out""",
    "lua": """
        2-2 variable rates; 4-4 constant LIMIT; 5-5 variable Cart; 7-10 method Cart.new;
        12-14 method Cart.total; 16-18 method Cart.empty; 20-22 function checkout;
        24-26 variable handlers; 25-25 function handlers.open; 28-28 function close;
        29-29 field Cart.size; 30-30 variable count""",
    "dart": """
        4-4 variable limit; 5-5 type Lines; 6-6 enum Unit; 6-6 constant Unit.piece;
        6-6 constant Unit.kilo; 8-10 trait Priced; 9-9 method Priced.total; 12-23 class Cart;
        13-13 field Cart.owner; 14-14 field Cart.max; 15-15 method Cart.Cart;
        16-16 method Cart.empty; 17-17 method Cart.isEmpty; 18-22 method Cart.total;
        25-27 class Describe; 26-26 method Describe.describe; 29-31 function checkout""",
    "ex": """
        2-13 module Shop.Cart; 3-3 constant Shop.Cart.limit; 6-8 function Shop.Cart.total;
        10-10 function Shop.Cart.empty?; 12-12 macro Shop.Cart.priced; 15-17 interface Priced;
        16-16 method Priced.price""",
    "zig": """
        2-2 variable std; 3-3 variable limit; 5-5 enum Unit; 5-5 constant Unit.piece;
        5-5 constant Unit.kilo; 6-6 union Value; 6-6 field Value.small; 8-15 struct Cart;
        9-9 field Cart.owner; 11-14 method Cart.total; 17-17 function checkout""",
    "mm": """
        3-3 macro LIMIT; 5-7 interface Priced; 6-6 method Priced.total; 9-12 class Cart;
        10-10 field Cart.owner; 11-11 method Cart.add; 14-18 class Cart; 15-17 method Cart.total;
        20-20 type Unit; 20-20 constant Unit.Piece; 20-20 constant Unit.Kilo;
        21-21 function checkout""",
    "sql": """
        2-5 struct carts; 3-3 field carts.id; 4-4 field carts.owner; 6-6 variable by_owner;
        7-7 type unit; 8-8 struct totals; 9-11 function checkout; 12-12 struct sums;
        13-13 function audit; 14-14 field carts.note""",
    "proto": """
        5-7 enum Unit; 6-6 constant Unit.PIECE; 9-14 struct Cart; 10-10 struct Cart.Line;
        10-10 field Cart.Line.unit; 11-11 field Cart.lines; 12-12 field Cart.rates;
        13-13 field Cart.owner; 16-18 interface Till; 17-17 method Till.Checkout""",
    "graphql": """
        2-2 type Money; 3-3 enum Unit; 3-3 constant Unit.PIECE; 3-3 constant Unit.KILO;
        4-4 interface Priced; 4-4 field Priced.total; 5-7 struct Cart; 6-6 field Cart.total;
        8-8 struct Line; 8-8 field Line.count; 9-9 union Payer; 10-10 field Query.cart;
        11-11 function Sum; 12-12 function Checkout; 13-13 function audited""",
    "tf": """
        2-4 variable region; 7-7 variable limit; 10-12 struct carts; 14-14 struct base;
        16-18 module till; 20-22 variable total""",
    "md": """
        3-23 heading Shop é日本😀; 7-13 heading Install `shop`; 13-13 heading From source;
        15-23 heading Use; 17-18 heading Billing; 20-21 heading Taxes""",
}
CALLS_OF_TALLY = {
    "cs": [31, 33],
    "rb": [20, 37],
    "php": [36, 37, 37, 43],
    "kt": [21, 31],
    "swift": [30, 42],
    "scala": [23, 32],
    "sh": [15, 18],
    "lua": [13, 17, 21],
    "dart": [20, 21],
    "ex": [7, 10],
    "zig": [12, 13],
    "mm": [16, 16],
    "sql": [8, 10],
    "tf": [7],
}
BASES_OF_CART = {
    "cs": ["Basket<Line>", "IPriced"],
    "rb": ["Basket", "Comparable"],
    "php": ["Basket", "Priced", "Counts"],
    "kt": ["Basket", "Priced"],
    "swift": ["Basket", "Priced"],
    "scala": ["Basket[Line]", "Priced"],
}


def parse(suffix, text=None):
    path = f"sample.{suffix}"
    data = (FIXTURES / "languages" / path).read_bytes() if text is None else text.encode()
    return SourceFile(path, data, extract(language_of(path), path, data), language_of(path))


def test_every_language_has_a_sample():
    assert {language_of(f"sample.{suffix}") for suffix in OUTLINES} >= {
        each for each in LANGUAGES if not (each.resolves or each.layout)
    }


@pytest.mark.parametrize("suffix", OUTLINES)
def test_outline(suffix):
    file = parse(suffix)
    found = [f"{s.start_line}-{s.end_line} {s.kind} {s.qualified}" for s in file.symbols]
    assert found == [entry.strip() for entry in OUTLINES[suffix].split(";")]
    assert not file.has_errors


@pytest.mark.parametrize("suffix", OUTLINES)
def test_names_after_non_ascii_text_are_exact(suffix):
    file = parse(suffix)
    assert "é日本😀" in file.span(0, file.symbols[0].start)
    assert all(file.data.startswith(s.name.encode(), s.name_start) for s in file.symbols)


@pytest.mark.parametrize(("suffix", "lines"), CALLS_OF_TALLY.items())
def test_calls_are_found_and_comments_and_strings_are_not(suffix, lines):
    uses = [use for use in parse(suffix).uses_of("tally") if use.kind != "definition"]
    assert [(use.line, use.kind) for use in uses] == [(line, "call") for line in lines]


@pytest.mark.parametrize(("suffix", "bases"), BASES_OF_CART.items())
def test_bases(suffix, bases):
    file = parse(suffix)
    cart = next(symbol for symbol in file.symbols if symbol.name == "Cart")
    assert [file.span(*span) for span in file.base_spans(cart)] == bases


def test_a_php_variable_is_no_use_of_the_function_of_its_name():
    file = parse("php", "<?php\n$total = 1;\necho total($total);\necho Cart::$total;\n")
    assert [(use.line, use.kind) for use in file.uses_of("total")] == [(3, "call"), (4, "use")]


@pytest.mark.parametrize(
    ("suffix", "text"),
    [
        ("cs", "class A {\n  void Broken(int {\n  }\n  void sound() {}\n}\n"),
        ("rb", "def broken(a,\nend\n\ndef sound\nend\n"),
        ("php", "<?php\nfunction broken( {\n}\nfunction sound() {}\n"),
        ("kt", "fun broken( {\n}\n\nfun sound() {}\n"),
        ("swift", "func broken( {\n}\n\nfunc sound() {}\n"),
        ("scala", "def broken( = {\n}\n\ndef sound() = 1\n"),
        ("sh", "broken( {\n}\n\nsound() { :; }\n"),
        ("lua", "function broken(\nend\n\nfunction sound() end\n"),
    ],
)
def test_a_function_after_a_syntax_error_is_kept(suffix, text):
    file = parse(suffix, text)
    assert file.has_errors
    assert ("sound", 4) in [(symbol.name, symbol.line) for symbol in file.symbols]


@pytest.mark.parametrize(
    ("path", "text", "name"),
    [
        ("a.h", "#import <b.h>\n@interface A\n@end\n", "objc"),
        ("a.h", "/// @interface of a\nint a();\n", "cpp"),
        ("a.m", "#import <b.h>\n", "objc"),
        ("a.m", "function y = f(x)\n", None),
        ("a.inc", "<?php\n", "php"),
        ("a.INC", "X(a)\n", "cpp"),
        ("v1.2/run", "#!/usr/bin/env -S node --x\n", "javascript"),
        ("run", "#!/bin/fish\n", None),
        ("run", "see\n#!/bin/sh\n", None),
        ("a.html", '<script src="a.js"></script>\n', None),
        ("Rakefile", "", "ruby"),
    ],
)
def test_the_text_decides_where_the_name_cannot(path, text, name):
    language = language_in(path, text.encode())
    assert (language and language.name) == name
