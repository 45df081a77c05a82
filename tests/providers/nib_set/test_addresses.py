import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hits import asker
from nib_providers import ToolError

LOOKUP = "shop/tax.py:10-12"
RELATIONS = [
    "callers",
    "callees",
    "bases",
    "subclasses",
    "overrides",
    "imports",
    "importers",
    "tests",
]


@pytest.mark.parametrize(
    "address",
    [
        "shop/tax.py::Rates.lookup",
        "shop/tax.py:Rates.lookup",
        "shop/tax.py::Rates::lookup",
        "shop/tax.py:Rates:lookup",
        "./shop/tax.py::Rates.lookup()",
        ".\\shop\\tax.py::Rates.lookup",
        "tax.py::Rates.lookup",
        "Rates.lookup",
        "Rates::lookup",
        "Rates:lookup",
        " `Rates.lookup(self, region)` ",
        "shop.tax.Rates.lookup",
        "shop.tax:Rates.lookup",
        "shop.Rates.lookup",
        "tax.Rates.lookup",
        "ReducedRates.lookup",
        "shop/tax.py::ReducedRates.lookup",
        "shop/tax.py:10-12",
        "shop/tax.py::10-12",
        "shop/tax.py#L10-L12",
        "shop/tax.py:10-12 method Rates.lookup | def lookup(self, region: str) -> int",
    ],
)
def test_every_spelling_reaches_the_same_method(shop, address):
    answer = shop("read_code", targets=[address])
    assert (answer.locations, answer.names) == ([LOOKUP], ["Rates.lookup"])
    assert answer.source[0] == (10, "    @cache")


def test_absolute_path_inside_the_repository(shop, shop_provider):
    address = f"{shop_provider.repository.root}/shop/tax.py::Rates.lookup"
    assert shop("read_code", targets=[address]).locations == [LOOKUP]


@pytest.mark.parametrize(
    ("address", "location"),
    [
        ("shop/cart.py", "shop/cart.py:1-14"),
        ("shop.cart", "shop/cart.py:1-14"),
        ("shop/cart.py:9", "shop/cart.py:9"),
        ("shop/cart.py:9:15", "shop/cart.py:9"),
        ("shop/cart.py:13-900", "shop/cart.py:13-14"),
        ("shop/api/empty.py", "shop/api/empty.py:1"),
        ("docs/my notes/a b.txt:1", "docs/my notes/a b.txt:1"),
        ("README.md::Getting started", "README.md:3-4"),
    ],
)
def test_files_and_lines(shop, address, location):
    assert shop("read_code", targets=[address]).locations == [location]


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("read_code", {"targets": ["lookup"]}),
        ("references", {"symbol": "lookup"}),
        ("related", {"symbol": "lookup", "relation": "callers"}),
        ("related", {"symbol": "pay", "relation": "callers", "to": "lookup"}),
    ],
)
def test_an_ambiguous_address_lists_its_candidates(shop, tool, arguments):
    answer = shop(tool, **arguments)
    assert "ambiguous" in answer.notes
    owners = ["Directory", "Rates", "ExportRates", "FoodRates"]
    assert (answer.names, answer.source) == ([f"{owner}.lookup" for owner in owners], [])


def test_a_getter_and_its_setter_are_one_thing(shop):
    answer = shop("read_code", targets=["Rates.count"])
    assert answer.locations == ["shop/tax.py:14-16", "shop/tax.py:18-20"]


@pytest.mark.parametrize(
    ("address", "message"),
    [
        ("shop/tax.py::Rates.lokup", "Near names: Rates.lookup"),
        ("chekout", "Near names: checkout"),
        ("shop/gone.py::f", "shop/gone.py"),
        ("shop/tax.py:900", "has 34 lines"),
        ("shop/tax.py:9-3", "Bad range"),
        ("shop/tax.py:0", "count from 1"),
        ("shop/api", "is a folder"),
        ("  ", "not an address"),
    ],
)
def test_a_bad_address_says_what_is_wrong(shop, address, message):
    with pytest.raises(ToolError, match=message):
        shop("read_code", targets=[address])


def test_one_bad_target_does_not_lose_the_others(shop):
    answer = shop("read_code", targets=["nowhere_at_all", "checkout"])
    assert answer.names == ["checkout"]
    assert "nowhere_at_all" in answer.notes


def test_nothing_outside_the_repository_is_served(make_repo, open_provider):
    outside = make_repo({"secret.py": "def key(): ...\n"}) / "secret.py"
    root = make_repo({"a.py": "x = 1\n"})
    (root / "link.py").symlink_to(outside)
    ask = asker(open_provider(root))
    for path in ("link.py", f"../{outside.parent.name}/secret.py", str(outside)):
        for tool, arguments in [
            ("read_code", {"targets": [path]}),
            ("read_code", {"targets": [f"{path}::key"]}),
            ("outline", {"path": path}),
            ("find_symbol", {"name": "key", "path": path}),
            ("search_text", {"pattern": "key", "path": path}),
            ("definition", {"path": path, "line": 1, "symbol": "key"}),
            ("references", {"symbol": f"{path}:1"}),
            ("related", {"symbol": path, "relation": "imports"}),
            ("impact", {"path": path}),
        ]:
            with pytest.raises(ToolError, match=r"outside|link"):
                ask(tool, **arguments)


words = st.sampled_from(
    ["lookup", "Rates", "Cart.total", "checkout", "count", "pay", "Shop", "table"]
)
paths = st.sampled_from([".", "shop", "shop/api", "shop/tax.py", "README.md", "docs/my notes"])
calls = st.one_of(
    st.tuples(st.just("explore"), st.fixed_dictionaries({"query": words})),
    st.tuples(st.just("find_symbol"), st.fixed_dictionaries({"name": words})),
    st.tuples(st.just("search_text"), st.fixed_dictionaries({"pattern": words})),
    st.tuples(st.just("outline"), st.fixed_dictionaries({"path": paths})),
    st.tuples(st.just("references"), st.fixed_dictionaries({"symbol": words})),
    st.tuples(
        st.just("related"),
        st.fixed_dictionaries(
            {"symbol": words, "relation": st.sampled_from(RELATIONS), "depth": st.integers(1, 3)}
        ),
    ),
)


@settings(max_examples=150)
@given(calls)
def test_every_printed_location_is_an_address(shop, call):
    tool, arguments = call
    for hit in shop(tool, **arguments).hits:
        again = shop("read_code", targets=[hit.location])
        assert again.locations == [hit.location]
        if hit.path != "shop/api/empty.py":
            assert [number for number, _ in again.source] == list(range(hit.start, hit.end + 1))


pieces = st.sampled_from(["shop", "tax.py", "Rates", "/", "\\", ":", "::", ".", "-", "9", "(", ")"])


@settings(max_examples=200)
@given(st.lists(pieces | st.text(max_size=2), max_size=7).map("".join))
def test_any_text_gets_a_well_formed_reply_or_a_refusal(shop, text):
    for tool, arguments in [
        ("read_code", {"targets": [text]}),
        ("find_symbol", {"name": text}),
        ("outline", {"path": text}),
        ("references", {"symbol": text}),
        ("search_text", {"pattern": text, "regex": True, "path": text}),
        ("definition", {"path": "shop/tax.py", "line": 6, "symbol": text}),
    ]:
        try:
            said = shop(tool, **arguments).text
        except ToolError as refusal:
            said = str(refusal)
        assert said


def test_a_generic_type_beside_its_namesake_has_an_address_of_its_own(ask_about):
    nib = ask_about("""
        #- Store.cs
        class Store { public void Put() {} }
        class Store<T> : Store { public Store() {} public new void Put() {} public void Get() {} }
        #- Main.cs
        class Main { void Run(Store plain) { plain.Put(); }
        void Run() { new Store<int>().Put(); } }
    """)
    assert nib("references", symbol="Store.cs::Store.Put").locations == ["Main.cs:1"]
    assert nib("references", symbol="Store<T>.Put").locations == ["Main.cs:2"]
    assert nib("references", symbol="Store.cs::Store<T>.Store").locations == ["Main.cs:2"]
    assert nib("find_symbol", name="Store.Get").names == ["Store<T>.Get"]


def test_the_members_of_specializations_have_addresses_of_their_own(ask_about):
    ask = ask_about("""
        #- box.h
        template <class T> struct Box {
          int size;
          int get() { return size; }
        };
        template <> struct Box<std::string> {
          int size;
          int get() { return size; }
        };
    """)

    assert [hit.start for hit in ask("references", symbol="box.h::Box.size").hits] == [3]
    assert [hit.start for hit in ask("references", symbol="Box<string>.size").hits] == [7]
    assert [hit.start for hit in ask("find_symbol", name="Box::get").hits] == [3, 7]


def test_an_enums_method_is_not_confused_with_those_of_its_constants(ask_about):
    ask = ask_about("""
        #- State.java
        enum State {
            OPEN { void read() {} },
            SHUT { void read() {} };
            abstract void read();
            static void run(State state) { state.read(); }
        }
    """)
    assert ask("references", symbol="State.read").names == ["State.run"]


def test_a_method_of_a_primitive_type_is_named_after_it(ask_about):
    ask = ask_about({"src/lib.rs": "trait Loud { fn up(); }\nimpl Loud for &'_ str { fn up() {} }"})
    assert "str.up" in ask("outline", path="src/lib.rs").names
