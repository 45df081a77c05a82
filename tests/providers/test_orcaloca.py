"""OrcaLoca's rules that a sample repository would not meet, and its search manager."""

import ast
import inspect
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nib_indexer.workspace.build import build_index
from nib_providers import NibError, ToolError
from nib_providers.orcaloca import OrcaLocaProvider
from nib_providers.orcaloca.distance import NO_PATH
from support import split_files, write_files

PADDING = "    pass\n" * 210
FILES = split_files("""
    #- setup.py
    NAME = "shop"
    #- shop/__init__.py
    #- shop/names.py
    PLAIN = CHAINED = 1
    TYPED: int = 2
    LEFT, RIGHT = 3, 4
    try:
        GUARDED = 5
    except OSError:
        pass
    class Outer:
        attribute = 6
        class Inner:
            def method(self):
                def helper():
                    return "needle"
        @property
        def size(self):
            return 1
        @size.setter
        def size(self, value):
            self._size = value
    async def fetch():
        local = "needle"
    #- shop/flow.py
    from shop.tax import rate
    def checkout():
        return total()
    def total():
        return rate() + order.discount() + len([])
    def discount():
        pass
    def outer():
        def inner():
            pass
        discount()
    #- shop/tax.py
    def rate():
        pass
    #- legacy/prices.py
    def rate():
        pass
    #- legacy/__init__.py
    #- shop/broken.py
    def torn(:
        pass

    def sound():
        pass
    #- tests/unit/test_flow.py
    def test_total():
        assert total()
    #- docs/notes.txt
    text
""") | {
    "shop/long.py": (
        "LIMIT = 1\n"
        "class Long:\n"
        "    '''First.\n\n    Second \\u00e9.\n    '''\n"
        "    def run(self, a, /, b, c: int = (1, 2), *rest, d, **more):  # comment\n"
        "        # a comment before the docstring\n"
        "        'Runs ' 'twice.'\n"
        "    def quiet(self):\n"
        "        'not a docstring'.strip()\n" + PADDING
    )
}


@pytest.fixture(scope="module")
def provider(tmp_path_factory):
    root = write_files(tmp_path_factory.mktemp("repo"), FILES)
    with OrcaLocaProvider.from_manifest(build_index(root).manifest_path) as opened:
        yield opened


@pytest.fixture
def manager(provider):
    return provider.make_search_manager(provider.repository.root)


@pytest.mark.parametrize(
    ("name", "node_type"),
    [
        ("PLAIN", "global_variable"),
        ("CHAINED", "global_variable"),
        ("GUARDED", "global_variable"),
        ("Inner", "class"),
        ("Inner::helper", "method"),
        ("fetch", "function"),
        *((name, None) for name in ("TYPED", "LEFT", "RIGHT", "attribute", "local", "helper")),
    ],
)
def test_what_counts_as_a_node(manager, name, node_type):
    found = manager._get_exact_loc(f"shop/names.py::{name}")
    assert (found and found.type) == node_type


def test_a_property_pair_is_ambiguous_and_its_last_definition_counts(manager):
    assert manager.search_callable("size", "shop/names.py").count("Containing Class: Outer") == 2
    assert manager.search_method_in_class("Outer", "size", "shop/names.py") == (
        "File Path: shop/names.py \nMethod Content: \n"
        "    def size(self, value):\n        self._size = value\n"
    )


def test_a_long_class_is_a_skeleton_with_plain_positional_parameters(manager):
    assert manager.search_class("Long") == (
        "File Path: shop/long.py \nClass Skeleton: \n"
        "Class Signature: Long\nDocstring: First.\n\nSecond é.\n"
        "\nMethod: run\nMethod Signature: run(b, c)\nDocstring: Runs twice.\n"
        "\nMethod: quiet\nMethod Signature: quiet(self)\nDocstring: None\n"
    )


def test_variables_have_a_signature_only_when_the_directory_is_given(manager):
    assert "Signature: LIMIT" in manager.search_file_contents("long.py", "shop")
    assert "Global_variable: LIMIT\n\nClass: Long" in manager.search_file_contents("long.py")


def test_source_search_prefers_the_outermost_function(manager):
    assert "async def fetch" in manager.search_source_code("shop/names.py", '  "needle"\n')


def test_what_crashes_upstream_is_answered(manager):
    assert manager.search_class("Nothing") == "Cannot find the class Nothing"
    assert manager.search_file_contents("none.py") == "Cannot find the file none.py"
    assert manager.search_file_contents("shop", ".") == "Cannot find the file shop in ."
    assert "def sound():" in manager.search_callable("sound")
    with pytest.raises(ToolError, match="does not exist"):
        manager.search_source_code("none.py", "x")


@pytest.mark.parametrize("directory", [None, "", "."])
def test_a_root_file_is_reached(manager, directory):
    assert manager.search_file_contents("setup.py", directory).endswith('NAME = "shop"\n')


def test_the_tree_keeps_empty_folders_and_leaves_out_tests(manager):
    assert manager.search_file_tree(max_depth=0) == (
        ".\n├── setup.py\n├── docs\n├── legacy\n├── shop\n└── tests"
    )
    assert manager.search_file_tree("tests") == "tests"


def test_history_has_rows_for_hits_and_belongs_to_one_run(provider, manager):
    text = manager.search_callable("Inner")
    manager.search_callable("rate")
    manager.search_callable("nothing")
    assert manager.get_frame_from_history("search_callable", "Inner") == {
        "search_action": "search_callable",
        "search_input": "Inner",
        "search_query": "shop/names.py::Inner",
        "search_content": text,
        "query_type": "class",
        "file_path": "shop/names.py",
        "is_skeleton": False,
    }
    assert manager.get_query_from_history("search_class", "Inner") == "shop/names.py::Inner"
    assert (
        manager.get_frame_from_history("search_callable", "rate")["query_type"] == "disambiguation"
    )
    assert manager.get_frame_from_history("search_callable", "nothing") is None
    other = provider.make_search_manager(str(provider.repository.root))
    assert other.get_frame_from_history("search_callable", "Inner") is None


def test_only_nodes_are_remembered_as_seen(manager):
    checks = [manager.check_and_add_query(each) for each in ("shop", "shop", "x", "x", None)]
    assert checks == [False, True, False, False, False]
    assert [manager.get_node_existence(each) for each in (".", "x", None)] == [True, False, False]


@pytest.mark.parametrize(
    ("one", "other", "hops"),
    [
        ("shop/flow.py::checkout", "shop/tax.py::rate", 2),
        ("shop/flow.py::checkout", "legacy/prices.py::rate", NO_PATH),
        ("shop/flow.py::total", "shop/flow.py::discount", NO_PATH),
        ("shop/flow.py::outer", "shop/flow.py::discount", NO_PATH),
        ("shop/flow.py", "shop/tax.py::rate", 2),
        (".", "shop/names.py::Inner::helper", 4),
        ("shop", "shop", 0),
        ("shop", None, -1),
    ],
)
def test_distances_are_directed_and_follow_bare_calls(manager, one, other, hops):
    assert manager.get_distance_between_queries(one, other) == hops
    assert manager.get_distance_between_queries(query1=other, query2=one) == hops


def test_hooks_list_members_and_namesakes(manager):
    rate = "def rate():\n    pass\n"
    assert manager._get_file_functions("shop/tax.py") == (["shop/tax.py::rate"], [rate])
    assert manager._get_file_functions("shop/long.py") == ([], [])
    assert manager._get_class_methods("shop/names.py::Outer")[0] == ["shop/names.py::Outer::size"]
    assert manager._get_disambiguous_files("__init__.py") == [
        "legacy/__init__.py",
        "shop/__init__.py",
    ]
    assert manager._get_disambiguous_classes("Outer") == []
    assert manager._get_disambiguous_methods("rate")[1] == [rate, rate]
    assert manager._get_disambiguous_methods("rate", file_path="shop/tax.py")[1] == [rate]
    assert manager._get_exact_loc("shop/tax.py").loc == ("shop/tax.py", "shop/tax.py", 1, 2)
    with pytest.raises(NibError, match="not a node"):
        manager._get_class_methods("shop/tax.py::Nothing")


def test_search_functions_carry_what_a_schema_needs(manager):
    first, *_, last = functions = manager.get_search_functions()
    assert [each.__name__ for each in functions] == [
        "search_file_contents",
        "search_source_code",
        "search_class",
        "search_method_in_class",
        "search_callable",
        "search_file_tree",
    ]
    assert list(inspect.signature(first).parameters) == ["file_name", "directory_path"]
    assert "tree" in last.__doc__


def test_the_factory_refuses_another_repository(provider, tmp_path):
    with pytest.raises(NibError, match="mcp-nib index"):
        provider.make_search_manager(tmp_path)


def test_the_hook_set_shares_the_history_of_its_server(provider, open_provider):
    served = open_provider(provider.repository.root, "orcaloca,orcaloca-hooks")
    asked = {"action": "search_class", "input": "Outer"}
    served.dispatch("search_class", {"class_name": "Outer"})
    assert json.loads(served.dispatch("get_query_from_history", asked)) == "shop/names.py::Outer"
    served.dispatch("reset_history")
    assert served.dispatch("get_query_from_history", asked) == "null"


_LITERALS = st.builds(
    "{0}{1}{2}{1}".format,
    st.sampled_from(["", "r", "u", "b", "f"]),
    st.sampled_from(["'", '"', "'''", '"""']),
    st.sampled_from(["", "a", "\\\\", "\\n  b", "# c", "\\'d", 'e\\" ']),
)
_STATEMENTS = st.builds(
    str.format,
    st.sampled_from(["{}", "{} {}", "({}\n  # x\n {})", "{}; y = 1", "{} + {}", "{}  # z", "{},"]),
    _LITERALS,
    _LITERALS,
)


def _parses(statement):
    try:
        return bool(ast.parse(statement))
    except SyntaxError:
        return False


@settings(max_examples=5)
@given(st.lists(_STATEMENTS.filter(_parses), min_size=30, max_size=30))
def test_docstrings_agree_with_the_standard_library(provider, statements):
    source = "".join(f"def f{n}():\n    {each}\n{PADDING}" for n, each in enumerate(statements))
    docstrings = map(ast.get_docstring, ast.parse(source).body)
    expected = "".join(
        f"\nFunction: f{n}\nSignature: f{n}()\n" + (f"Docstring: {text}\n" if text else "")
        for n, text in enumerate(docstrings)
    )
    write_files(provider.repository.root, {"shop/drawn.py": source})
    reply = provider.dispatch("search_file_contents", {"file_name": "drawn.py"})
    assert reply == f"File Path: shop/drawn.py \nFile Skeleton: \n{expected}"
