"""`jump`, from the index alone."""

import pytest

from nib_indexer.workspace.repository import Repository
from nib_providers.core.call import Options
from nib_providers.reponavigator import RepoNavigatorProvider
from support import split_files, write_files

FILES = split_files('''
    #- shop/__init__.py
    from shop.tax import rate as vat
    #- shop/tax.py
    from functools import cache
    LIMIT = 9

    @cache
    def rate(region):
        return region

    class Rates:
        def lookup(self): return "rates"

    class Prices:
        def lookup(self): return "prices"
    #- cart.py
    from shop import vat, tax
    # lookup, in a comment
    def total(thing, mytax):
        """lookup, in a string"""
        net = tax.Rates().lookup(), "é日本😀", tax.Prices().lookup()
        thing.lookup(), mytax.LIMIT, len(net)
        return vat(tax.LIMIT), nowhere
    #- notes.txt
    lookup
    #- web/tax.ts
    export const rate = (n: number) => n * 2;
    export class Rates {
      #cached = 1;
      lookup() { return this.#cached; }
    }
    #- web/cart.ts
    import { rate as $vat, Rates } from "./tax";
    $vat(new Rates().lookup());
    #- go.mod
    module example.invalid/shop
    #- tax/tax.go
    package tax
    type Rates struct{}
    func (r *Rates) Lookup() int { return 1 }
    #- main.go
    package main
    import "example.invalid/shop/tax"
    func total(r *tax.Rates) int { return r.Lookup() }
    #- cart.rb
    def empty?
      true
    end
    #- till.rb
    puts cart.empty?
''') | {
    "min.js": "a();" * 10_000,
    "long.py": "def tall():\n" + "    x = 1\n" * 500 + f"def wide(): return '{'.' * 40_000}'\n",
}
RATE = "@cache\ndef rate(region):\n    return region"


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    with Repository.open(write_files(tmp_path_factory.mktemp("repo"), FILES)) as opened:
        yield opened


@pytest.fixture
def jump(repository):
    def jump_(file_path, symbol, index=0, **options):
        provider = RepoNavigatorProvider(repository, options=Options(lsp="off", **options))
        return provider.bindings()["jump"](file_path, symbol, index)

    return jump_


def answer(symbol, source, path):
    return f'The definition of symbol "{symbol}" is:\n{source}\n\nIt is defined in: {path}'


@pytest.mark.parametrize(
    ("path", "symbol", "index", "source", "home"),
    [
        ("cart.py", "vat", 0, RATE, "shop/tax.py"),
        ("cart.py", "vat", 1, RATE, "shop/tax.py"),
        ("shop/tax.py", "rate", 0, RATE, "shop/tax.py"),
        ("cart.py", "lookup", 0, '    def lookup(self): return "rates"', "shop/tax.py"),
        ("cart.py", "lookup", 1, '    def lookup(self): return "prices"', "shop/tax.py"),
        ("cart.py", "tax.LIMIT", 0, "LIMIT = 9", "shop/tax.py"),
        ("shop/tax.py", "region", 1, RATE, "shop/tax.py"),
        ("cart.py", "tax", 1, FILES["shop/tax.py"].rstrip(), "shop/tax.py"),
        ("web/cart.ts", "$vat", 1, "export const rate = (n: number) => n * 2;", "web/tax.ts"),
        ("web/cart.ts", "lookup", 0, "  lookup() { return this.#cached; }", "web/tax.ts"),
        ("web/tax.ts", "#cached", 1, "  #cached = 1;", "web/tax.ts"),
        ("main.go", "Lookup", 0, "func (r *Rates) Lookup() int { return 1 }", "tax/tax.go"),
    ],
)
def test_jump(jump, path, symbol, index, source, home):
    assert jump(path, symbol, index) == answer(symbol, source, home)


def test_the_symbol_is_trimmed_and_the_path_normalised(jump):
    assert jump("./cart.py", " vat\n") == answer("vat", RATE, "shop/tax.py")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("cart.py", " "), "on one line"),
        (("cart.py", "a\nb"), "on one line"),
        (("cart.py", "vat", True), "must be an integer"),
        (("cart.py", "vat", -1), "index"),
        (("cart.py", "lookup", 3), "has 3 occurrences"),
        (("cart.py", "tax.LIMIT", 1), "has 1 occurrence in"),
        (("cart.py", "look"), "does not occur"),
        (("cart.py", "comment"), "does not occur"),
        (("cart.py", "("), "does not occur"),
        (("cart.py", "len"), "defined outside"),
        (("shop/tax.py", "cache", 1), "defined outside"),
        (("cart.py", "nowhere"), "no definition"),
        (("notes.txt", "lookup"), "not in a language"),
        (("min.js", "a"), "min.js is minified"),
        (("absent.py", "vat"), "absent.py"),
        (("../cart.py", "vat"), "outside the repository"),
    ],
)
def test_a_failure_is_an_ordinary_reply(jump, arguments, cause):
    reply = jump(*arguments)
    assert reply.startswith("Jump failed: ")
    assert cause in reply


def test_a_match_by_name_lists_the_candidates(jump):
    reply = jump("cart.py", "lookup", 2)
    assert reply.startswith("Jump failed: ")
    assert "shop/tax.py:9 Rates.lookup" in reply
    assert "shop/tax.py:12 Prices.lookup" in reply


def test_an_allowed_guess_says_that_it_is_one(jump):
    expected = answer("empty?", "def empty?\n  true\nend", "cart.rb")
    note = "\nNote: This is a guess from the name alone."
    assert jump("till.rb", "empty?", allow_guess=True) == expected + note


def source_of(reply):
    return reply.partition(" is:\n")[2].rpartition("\n\nIt is defined in: long.py")[0]


def test_the_source_is_cut_at_the_contracts_limits(jump):
    *kept, mark = source_of(jump("long.py", "tall")).split("\n")
    assert len(kept) == 400
    assert mark.startswith("...[truncated")
    wide = source_of(jump("long.py", "wide"))
    assert len(wide) == 32_000
    assert wide.split("\n")[-1].startswith("...[truncated")


def test_max_chars_moves_the_cut(jump):
    short = jump("long.py", "tall", max_chars=500)
    assert len(short) <= 500
    assert "...[truncated" in source_of(short)
    assert len(source_of(jump("long.py", "tall", max_chars=0)).split("\n")) == 501


def test_the_provider_reports_the_backend(repository):
    provider = RepoNavigatorProvider(repository, options=Options(lsp="off"))
    provider.dispatch("jump", {"file_path": "cart.py", "symbol": "vat"})
    assert provider.last_backend == "index"
    provider.dispatch("jump", {"file_path": "cart.py"})
    assert provider.last_backend is None
