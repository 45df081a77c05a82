"""references and related."""

import re

import pytest

from nib_providers import ToolError


def test_proven_uses_come_first_and_namesakes_are_left_out(shop):
    answer = shop("references", symbol="Rates.lookup")
    assert answer.text.split("\n")[:2] == [
        "shop/cart.py:9 call Cart.total | vat = rates.lookup(region)  # lookup is cached",
        "shop/admin.py:7 call report [guess] | (receiver `row` has no known type) "
        'return row.lookup("key")',
    ]
    assert len(answer.hits) == 2
    assert "1 proven, 1 guess" in answer.notes


@pytest.mark.parametrize("address", ["shop/tax.py:10-12", "shop/tax.py:11", "shop/tax.py:12"])
def test_a_location_stands_for_its_symbol(shop, address):
    assert shop("references", symbol=address).names == ["Cart.total", "report?"]


def test_no_uses_is_said(shop):
    assert shop("references", symbol="staff").text.split("\n") == [
        "Note: no uses of staff in the indexed code.",
        'Note: "staff" is on 1 other line: 1 defines it.',
    ]


@pytest.mark.parametrize(
    ("symbol", "relation", "depth", "names"),
    [
        ("checkout", "callers", 1, ["pay", "paid"]),
        ("Rates.lookup", "callers", 2, ["Cart.total", "checkout", "report?"]),
        ("Rates.count", "callers", 1, ["Cart.total"]),
        ("Rates.__init__", "callers", 1, ["Cart.total"]),
        ("checkout", "callees", 1, ["Cart.total", "json.dumps"]),
        (
            "checkout",
            "callees",
            3,
            [
                "Cart.total",
                "Rates",
                "Rates.lookup",
                "Rates.__init__",
                "json.dumps",
                "self.table.get?",
            ],
        ),
        ("Cart", "callees", 1, ["Rates", "Rates.lookup"]),
        ("FoodRates", "bases", 1, ["ReducedRates"]),
        ("FoodRates", "bases", 5, ["ReducedRates", "Rates"]),
        ("Rates", "subclasses", 1, ["ExportRates", "ReducedRates"]),
        ("Rates", "subclasses", 2, ["ExportRates", "ReducedRates", "FoodRates"]),
        ("Rates.lookup", "overrides", 1, ["ExportRates.lookup", "FoodRates.lookup"]),
        ("FoodRates.lookup", "overrides", 3, ["Rates.lookup"]),
        ("shop/api/views.py", "imports", 1, ["shop/cart.py"]),
        ("shop.cart", "importers", 1, ["shop/api/views.py", "tests/test_cart.py"]),
        ("checkout", "tests", 1, ["test_checkout"]),
        ("Rates.lookup", "tests", 1, ["test_checkout"]),
    ],
)
def test_relations(shop, symbol, relation, depth, names):
    assert shop("related", symbol=symbol, relation=relation, depth=depth).names == names


def test_what_a_relation_leaves_out_is_said(shop):
    assert (
        "not in the index: json" in shop("related", symbol="shop/cart.py", relation="imports").notes
    )
    assert "1 use without a call" in shop("related", symbol="STANDARD", relation="callers").notes
    assert "not a type" in shop("related", symbol="pay", relation="bases").notes


def test_a_call_that_could_mean_too_many_things_is_named(ask_about):
    files = {f"m{number}.py": "class A:\n    def get(self): ...\n" for number in range(30)}
    ask = ask_about(files | {"a.py": "def f(x):\n    return x.get()\n"})
    assert "also calls get" in ask("related", symbol="f", relation="callees").notes


def test_a_route_lists_both_ends_and_all_between(shop):
    down = shop("related", symbol="pay", relation="callees", to="Rates.lookup")
    assert down.names == ["pay", "checkout", "Cart.total", "Rates.lookup"]
    up = shop("related", symbol="Rates.lookup", relation="callers", to="pay")
    assert up.names == down.names[::-1]
    none = shop("related", symbol="staff", relation="callees", to="pay")
    assert none.hits == []
    assert "no route from staff to pay" in none.notes


def test_cycles_end_and_a_guess_taints_what_lies_behind_it(ask_about):
    ask = ask_about("""
        #- a.py
        class Job:
            def run(self): ...
        def ping(job):
            job.run()
            pong()
        def pong():
            ping(None)
    """)
    answer = ask("related", symbol="Job.run", relation="callers", depth=20)
    assert answer.names == ["ping?", "pong?", "ping?"]


def test_subclasses_of_namesakes_are_not_mixed(ask_about):
    ask = ask_about("""
        #- db/__init__.py
        from db.fields import *
        #- db/fields.py
        class Field: ...
        class CharField(Field): ...
        #- forms/fields.py
        class Field: ...
        class CharField(Field): ...
        #- app.py
        import db
        from forms.fields import Field
        class Column(db.Field): ...
        class Input(Field): ...
    """)
    answer = ask("related", symbol="db/fields.py::Field", relation="subclasses")
    assert answer.locations == ["app.py:3", "db/fields.py:2"]


@pytest.mark.parametrize("max_chars", [None, 3000])
def test_two_thousand_uses_come_in_bounded_pages(ask_about, max_chars):
    ask = ask_about({"a.py": "def f(): ...\n" + "f()\n" * 2000}, max_chars=max_chars)
    assert "50 of 2000 shown; pass offset=50" in ask("references", symbol="f").notes
    lines, offset = [], 0 if max_chars is None else 1500
    expected = list(range(offset + 2, 2002))
    while offset is not None:
        answer = ask("references", symbol="f", limit=1000, offset=offset)
        assert len(answer.text) <= (max_chars or 24_000)
        lines += [hit.start for hit in answer.hits]
        offset = (more := re.search(r"offset=(\d+) for more", answer.notes)) and int(more[1])
    assert lines == expected


@pytest.mark.parametrize("idle_heirs", [0, 20])
def test_overrides_are_the_same_however_many_heirs_there_are(ask_about, idle_heirs):
    idle = "".join(f"class Idle{number}(Base): ...\n" for number in range(idle_heirs))
    source = (
        f"class Base:\n    def save(self): ...\nclass Middle(Base): ...\n{idle}"
        "class Leaf(Middle):\n    def save(self): ...\nclass Other:\n    def save(self): ...\n"
    )
    files = {"a.py": source, "b.py": "class Unsure(Base):\n    def save(self): ...\n", "c.py": ""}
    spare = {f"{name}.py": "def save(): ...\n" for name in "defg"}
    answer = ask_about(files | spare)("related", symbol="Base.save", relation="overrides")
    assert answer.names == ["Leaf.save", "Unsure.save?"]


def test_a_call_that_fits_several_overloads_is_proven_for_their_name_alone(ask_about):
    ask = ask_about("""
        #- Shop.java
        class Reader {
            static void parse(String text) {}
            static void parse(File file) {}
        }
        class Other { void parse(String text) {} void parse(File file) {} }
        class Shop {
            void ours() { Reader.parse(source()); }
            void theirs(Other other) { other.parse(source()); }
        }
    """)
    assert ask("references", symbol="Reader.parse").names == ["Shop.ours"]
    assert ask("references", symbol="Shop.java:2").names == ["Shop.ours?"]


def test_a_foreign_rust_type_has_only_the_methods_that_our_traits_give_it(ask_about):
    ask = ask_about("""
        #- src/lib.rs
        trait Make { fn new() -> Self; }
        struct Cart;
        impl Cart { fn new() -> Cart { Cart } }
        fn ours() { Cart::new(); }
        fn theirs() { std::io::Error::new(); }
    """)
    assert ask("references", symbol="Cart::new").names == ["ours"]
    assert ask("references", symbol="Make::new").names == ["theirs?"]


def test_anonymous_classes_override_and_overloads_do_not(ask_about):
    ask = ask_about("""
        #- Shop.java
        class Base { Base(int size) {} void put(int a) {} void save() {} }
        class Cart extends Base { void put(int a, int b) {} }
        class Shop {
            void save() {}
            Base make() { return new Base(1) { void put(int a) { save(); } }; }
        }
    """)
    assert ask("related", symbol="Base.put", relation="overrides").names == ["Shop.make.put"]
    assert ask("references", symbol="Base.save").names == ["Shop.make.put"]
    assert ask("references", symbol="Shop.save").names == []
    assert "a subtype" in ask("related", symbol="Base.Base", relation="callers").notes


def test_declaring_a_cpp_object_calls_its_constructor(ask_about):
    ask = ask_about("""
        #- pen.cc
        struct Pen {
          Pen(int width = 1) {}
        };
        void plain() { Pen pen; }
        void round() { Pen pen(2); }
        void curly() { Pen pen{3}; }
        void borrows(Pen& pen) { Pen* same = &pen; }
    """)
    callers = ask("related", symbol="pen.cc:2", relation="callers")
    assert callers.names == ["plain", "round", "curly"]


@pytest.mark.parametrize(
    ("path", "source", "written"),
    [
        ("a.cs", "namespace App.Core; class User {}", "App.Core.User"),
        ("a.php", r"<?php namespace App\Core; class User {}", r"App\Core\User"),
        ("a.kt", "package app.core\nclass User", "app.core.User"),
        ("a.scala", "package app.core\nclass User", "app.core.User"),
    ],
)
def test_a_name_may_start_with_its_package(ask_about, path, source, written):
    assert ask_about({path: source})("find_symbol", name=written).names == ["User"]


def test_a_ruby_symbol_is_a_use(ask_about):
    ask = ask_about("""
        #- a.rb
        class Page
          before_action :check!
          memoize :check!
          def check!; end
        end
    """)
    assert ask("references", symbol="check!").names == ["Page", "Page?"]


def test_a_ruby_block_outside_of_classes_reaches_only_those_that_evaluate_blocks(ask_about):
    ask = ask_about("""
        #- lib/a.rb
        class Builder
          def initialize(&block) = instance_eval(&block)
          def create = 1
        end
        #- lib/b.rb
        class Controller; def create = 1; end
        #- use.rb
        describe { create }
    """)
    assert "use.rb:1 call [guess]" in ask("references", symbol="Builder.create").text
    assert "use.rb:1 call" not in ask("references", symbol="Controller.create").text


def test_a_swift_type_conforms_through_an_extension(ask_about):
    ask = ask_about("""
        #- a.swift
        protocol Named {}
        struct Cat: Named {}
        struct Dog {}
        #- b.swift
        extension Dog: Named {}
    """)
    assert ask("related", symbol="Named", relation="subclasses").names == ["Cat", "Dog"]


def test_a_go_call_with_type_arguments_is_a_call(ask_about):
    ask = ask_about("""
        #- go.mod
        module m
        #- a/a.go
        package a
        func Map[T any](x T) {}
        func near() { Map[int](1) }
        #- main.go
        package main
        import "m/a"
        func one() { a.Map[int](1) }
        func none() { a.Map[int]() }
    """)
    assert ask("related", symbol="Map", relation="callers").names == ["near", "one", "none"]


def test_what_may_use_a_symbol_unseen_is_named(ask_about):
    ask = ask_about("""
        #- cart.js
        export function total() {}
        #- cart.mdx
        {total()}
    """)
    assert "cart.mdx" in ask("references", symbol="total").notes


def test_an_attribute_that_a_subclass_assigns_too_keeps_its_uses(ask_about):
    ask = ask_about("""
        #- a.py
        class Base:
            def __init__(self): self.size = 1
        class Kid(Base):
            def grow(self): self.size = 2
            def get(self): return self.size
    """)
    assert ask("references", symbol="Base.size").names == ["Kid.get"]


@pytest.mark.parametrize(
    "path", ["[user-id]", "app/[user-id]/*.ts", "[user-id]/p.ts", "app/[b-c]/*"]
)
def test_brackets_in_a_filter_are_first_part_of_a_name(ask_about, path):
    folder = "b" if path.endswith("*") else "[user-id]"
    ask = ask_about({f"app/{folder}/p.ts": "function f() {}", "q.ts": "function f() {}"})
    assert ask("find_symbol", name="f", path=path).text.split(":")[0] == f"app/{folder}/p.ts"


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("find_symbol", {"name": "f", "path": "[z-a]"}),
        ("outline", {"path": "x" * 300}),
        ("outline", {"depth": 10**30}),
    ],
)
def test_an_impossible_argument_is_refused(shop, tool, arguments):
    with pytest.raises(ToolError):
        shop(tool, **arguments)


def test_a_static_field_is_the_same_where_it_gets_its_storage(ask_about):
    ask = ask_about("""
        #- pen.h
        struct Pen { static const int most = 1; int left() { return most; } };
        #- pen.cc
        #include "pen.h"
        const int Pen::most;
    """)
    assert ask("references", symbol="pen.cc:2").names == ["Pen.left"]


def test_a_conversion_into_a_foreign_rust_type_may_be_ours(ask_about):
    ask = ask_about("""
        #- src/lib.rs
        struct Cart;
        impl From<Cart> for String { fn from(_: Cart) -> String { String::new() } }
        fn ours(cart: Cart) { String::from(cart); }
        fn theirs() { String::from("text"); }
    """)
    assert ask("references", symbol="src/lib.rs::String.from").names == ["ours?"]
