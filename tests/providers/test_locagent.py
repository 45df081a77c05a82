"""LocAgent's entities, edges and search steps, in Python and in other languages."""

import re

import pytest

from nib_indexer.workspace.repository import Repository
from nib_providers import ToolError
from nib_providers.locagent import LocAgentProvider
from support import split_files, write_files

PYTHON = split_files('''
    #- manage.py
    from shop import api
    def main():
        api.serve()
    #- shop/__init__.py
    from .base import Model as Record
    #- shop/base.py
    class Model:
        def save(self):
            return "#"  # type: ignore
        def close(self): ...
    class Generic: ...
    def register(): ...
    #- shop/cart.py
    try:
        from shop import tax
    except ImportError:
        from shop.base import Generic
    from shop import base
    from .base import Model, register as enrol
    import shop

    class Cart(base.Model, Generic[int]):
        def __init__(self):
            from shop.tax import rate
            def hidden():
                rate()
        @property
        def total(self):
            return 0
        @total.setter
        def total(self, value):
            self.save()
        @enrol()
        async def pay(self):
            def later():
                enrol()
            self.close()
        def close(self): ...
    def make():
        return shop.Record()
    #- shop/tax.py
    """Rates come from the treasury."""
    STANDARD_PERCENT = 20
    def rate():
        return thing.close()
    #- shop/api.py
    def serve(): ...
    class Stream:
        def close(self): ...
    class Socket:
        def close(self): ...
    #- shop/empty.py
    #- shop/broken.py
    def torn(:
        pass
    def sound(): ...
    #- shop/testing.py
    def client(): ...
    #- static/app.js
    function serve() {}
''') | {"shop/long.py": "class Long:\n" + "    def step(self):\n        pass\n\n" * 40}

POLYGLOT = """
    #- go.mod
    module example.com/shop
    #- store/store.go
    package store

    import "example.com/shop/util"

    type Store struct{ items []string }

    func (s *Store) Add(item string) {
        s.items = append(s.items, clean(item))
    }
    #- store/clean.go
    package store

    func clean(item string) string { return item }
    #- util/util.go
    package util

    func clean(item string) string { return item }
    #- store/store_test.go
    package store

    func TestAdd() { clean("") }
    #- main.go
    package main

    import "example.com/shop/store"

    func main() { new(store.Store).Add("x") }
    #- web/base.ts
    export class Base<T> {
      render(): void {}
    }
    export const format = (n: number) => `${n}`;
    #- web/index.ts
    export { Base as View } from "./base";
    #- web/cart.ts
    import { View } from "./index";
    import { format as show } from "./base";

    export class Cart extends View<number> {
      total(): string {
        return show(release());
      }
    }
    #- web/cart.spec.ts
    import { format } from "./base";
    function check() { format(1); }
    #- scripts/release.py
    def release(): ...
"""


class Tools:
    def __init__(self, provider):
        self.search, self.contents, self.explore = provider.bindings().values()

    def edges(self, start, edge_type, direction="downstream"):
        tree = self.explore([start], direction, 1, dependency_type_filter=[edge_type])
        root, *branches = tree.split("\n")
        assert root == start
        return [line.rpartition("── ")[2] for line in branches]

    def found(self, *terms, **more):
        return re.findall(r"^Found \w+ `(.+)`", self.search(list(terms), **more), re.MULTILINE)


def _tools_on(files):
    @pytest.fixture(scope="module")
    def tools(tmp_path_factory):
        root = write_files(tmp_path_factory.mktemp("repo"), files)
        with LocAgentProvider(Repository.open(root)) as provider:
            yield Tools(provider)

    return tools


python = _tools_on(PYTHON)
polyglot = _tools_on(POLYGLOT)


def test_the_last_definition_wins_and_loses_its_decorator_and_indentation(python):
    assert python.contents([" shop/cart.py:Cart.total. "]) == (
        "##Searching for entity `shop/cart.py:Cart.total`...\n### Search Result:\n"
        "Found function `shop/cart.py:Cart.total`.\n"
        "Source: Exact match found for entity name `shop/cart.py:Cart.total`.\n"
        "```\n18 | def total(self, value):\n19 |         self.save()\n```"
    )


def test_a_definition_ends_with_its_last_token(python):
    assert python.contents(["shop/base.py:Model.save"]).endswith('return "#"\n```')


@pytest.mark.parametrize(
    "name",
    [
        "shop/cart.py:Cart.__init__",
        "shop/cart.py:Cart.__init__.hidden",
        "shop/tax.py:STANDARD_PERCENT",
        "shop/testing.py:client",
        "shop/broken.py:sound",
        "static/app.js",
        "static",
    ],
)
def test_what_is_no_entity_in_a_python_repository(python, name):
    assert "Invalid name." in python.contents([name])


def test_a_broken_file_is_readable_but_has_no_parent(python):
    assert "3 | def sound" in python.contents(["shop/broken.py"])
    assert "shop/broken.py" not in python.edges("shop", "contains")
    assert python.edges("shop/broken.py", "contains", "upstream") == []


def test_imports_come_outermost_first(python):
    assert python.edges("shop/cart.py", "imports") == [
        "shop/base.py",
        "shop/base.py:Model",
        "shop/base.py:register",
        "shop/__init__.py",
        "shop/tax.py",
        "shop/base.py:Generic",
        "shop/tax.py:rate",
    ]


@pytest.mark.parametrize(
    ("start", "edge_type", "expected"),
    [
        ("shop/cart.py:Cart", "inherits", ["shop/base.py:Model"]),
        ("shop/cart.py:Cart", "imports", ["shop/tax.py:rate"]),
        ("shop/cart.py:Cart", "invokes", ["shop/tax.py:rate"]),
        ("shop/cart.py:Cart.pay.later", "invokes", ["shop/base.py:register"]),
        ("shop/cart.py:make", "invokes", ["shop/base.py:Model"]),
        (
            "shop/cart.py:Cart.pay",
            "invokes",
            ["shop/cart.py:Cart.close", "shop/base.py:Model.close"],
        ),
    ],
)
def test_edges_go_by_name_through_scopes_imports_and_aliases(python, start, edge_type, expected):
    assert python.edges(start, edge_type) == expected


def test_a_name_with_no_candidate_links_to_every_namesake(python):
    assert len(python.edges("shop/tax.py:rate", "invokes")) == 4


@pytest.mark.parametrize("repository", ["python", "polyglot"])
@pytest.mark.parametrize("edge_type", ["contains", "imports", "invokes", "inherits"])
def test_upstream_edges_are_exactly_the_downstream_ones_reversed(request, repository, edge_type):
    tools = request.getfixturevalue(repository)
    tree = tools.explore(["/"], traversal_depth=-1, dependency_type_filter=["contains"])
    everything = [line.rpartition("── ")[2] for line in tree.split("\n")]
    forward = {(one, other) for one in everything for other in tools.edges(one, edge_type)}
    backward = {
        (one, other) for other in everything for one in tools.edges(other, edge_type, "upstream")
    }
    assert forward
    assert forward == backward


def test_both_ways_prints_each_edge_once(python):
    assert python.explore(["/shop/api.py:serve/"], "both") == (
        "shop/api.py:serve\n"
        "├── contains-by ── shop/api.py\n"
        "│                  ├── contains-by ── shop\n"
        "│                  └── imports-by ── manage.py\n"
        "└── invokes-by ── manage.py:main\n"
        "                  └── contains-by ── manage.py"
    )


def test_a_start_that_gives_no_tree_gets_a_hint(python):
    reply = python.explore(["Stream", "shop/testing.py", "shop/cart.py:Cart.__init__"], "both", 0)
    assert reply.startswith("shop/cart.py:Cart\n\nThe entity name `Stream` is invalid.")
    assert "class: `shop/api.py:Stream`\n" in reply
    assert "No results for the test entity: `shop/testing.py`" in reply


@pytest.mark.parametrize(
    "arguments", [{"direction": "up"}, {"traversal_depth": -2}, {"dependency_type_filter": ["x"]}]
)
def test_bad_choices_are_refused(python, arguments):
    with pytest.raises(ToolError, match=r"direction|depth|edge type"):
        python.explore(["/"], **arguments)


def test_a_tree_longer_than_the_reply_says_so(make_repo, open_provider):
    provider = open_provider(make_repo(PYTHON), "locagent", max_chars=400)
    reply = provider.dispatch("explore_tree_structure", {"start_entities": ["/"]})
    assert len(reply) <= 400
    assert reply.startswith("/\n├── contains ── manage.py\n")
    assert reply.split("\n")[-1].startswith("Note: cut, as the tree is longer")


def test_many_namesakes_are_folded_unless_a_filter_or_a_qualifier_narrows_them(python):
    folded = python.search(["close"])
    assert folded.count("Found function") == 4
    assert "```" not in folded
    assert python.found("close", file_path_or_pattern="base") == ["shop/base.py:Model.close"]
    qualified = python.search(["api.close"])
    assert qualified.count("Source: Match found for entity name `close`.\n```") == 2


def test_an_entity_found_by_two_terms_appears_once_under_both(python):
    reply = python.search(["shop/api.py:serve", "def SERVE"])
    assert reply.startswith('##Searching for term "shop/api.py:serve", "def SERVE"...')
    assert reply.count("Found function `shop/api.py:serve`") == 1


def test_unsettled_terms_are_also_searched_together(python):
    reply = python.search(["treasury", "shop/api.py", "unit tests", "enrol"])
    assert reply.startswith("No results for test files: `unit tests`.")
    assert '"treasury enrol"' in reply


@pytest.mark.parametrize("term", ["treasury", "STANDARD_PERCENT"])
def test_text_outside_any_entity_comes_as_a_snippet(python, term):
    reply = python.search([term])
    assert "Found code snippet in file `shop/tax.py`." in reply
    assert "2 | STANDARD_PERCENT = 20" in reply


def test_a_long_class_is_previewed_as_a_skeleton(python):
    reply = python.search(["shop/long.py:Long.__init__"])
    assert "```\nclass Long:\n    def step(self):\n...\n    def step(self):\n" in reply
    assert reply.endswith(
        "    def step(self):\n\n```\n"
        "Hint: Search `shop/long.py:Long` to get the full content if needed."
    )


def test_an_empty_file_can_be_previewed(python):
    assert "shop/empty.py" in python.found("empty.py")


def test_lines_give_members_or_windows_but_only_in_one_exact_file(python):
    reply = python.search(line_nums=[1, 2, 23], file_path_or_pattern="shop/cart.py")
    assert reply.count("Found code snippet") == 1
    assert "Found function `shop/cart.py:Cart.pay`." in reply
    assert python.search(line_nums=[1], file_path_or_pattern="shop/c*.py") == ""


def test_a_path_outside_is_refused_and_a_mixed_list_still_answered(python):
    with pytest.raises(ToolError, match="outside the repository"):
        python.contents(["../secret.py"])
    assert "Found file `manage.py`" in python.contents(["../secret.py", "manage.py"])


def test_edges_follow_an_edit(make_repo, open_provider):
    root = make_repo(PYTHON)
    tools = Tools(open_provider(root, "locagent"))
    assert tools.edges("shop/api.py:serve", "invokes", "upstream") == ["manage.py:main"]
    write_files(root, {"manage.py": "def start():\n    serve()\n"})
    assert tools.edges("shop/api.py:serve", "invokes", "upstream") == ["manage.py:start"]


@pytest.mark.parametrize(
    ("start", "edge_type", "expected"),
    [
        ("/", "contains", ["main.go", "scripts", "store", "util", "web"]),
        ("web", "contains", ["web/base.ts", "web/cart.ts", "web/index.ts"]),
        ("web/cart.ts", "imports", ["web/base.ts:Base", "web/base.ts:format"]),
        ("web/cart.ts:Cart", "inherits", ["web/base.ts:Base"]),
        ("web/cart.ts:Cart.total", "invokes", ["web/base.ts:format"]),
        ("store/store.go:Store", "contains", ["store/store.go:Store.Add"]),
        ("store/store.go:Store.Add", "invokes", ["store/clean.go:clean", "util/util.go:clean"]),
        ("main.go", "imports", ["store/clean.go", "store/store.go"]),
        ("main.go:main", "invokes", ["store/store.go:Store.Add"]),
    ],
)
def test_typescript_and_go_have_every_edge(polyglot, start, edge_type, expected):
    assert polyglot.edges(start, edge_type) == expected


def test_the_default_pattern_covers_other_languages(polyglot):
    reply = polyglot.search(["Add"])
    assert reply.startswith('##Searching for term "Add"')
    assert "7 | func (s *Store) Add(item string) {" in reply
    assert "web/base.ts:format" in polyglot.found("format")
    assert "1 | export class Base<T> {" in polyglot.contents(["web/base.ts:Base"])


def test_a_long_typescript_class_is_previewed_by_its_signatures(make_repo, open_provider):
    methods = "".join(f"  step{n}(): void {{\n    work();\n  }}\n" for n in range(40))
    tools = Tools(open_provider(make_repo({"a.ts": f"class Long {{\n{methods}}}\n"}), "locagent"))
    assert "```\nclass Long\n    step0(): void\n    step1" in tools.search(["a.ts:Long.__init__"])


def test_assets_that_outnumber_a_python_project_stay_out(make_repo, open_provider):
    files = {"pyproject.toml": "", "app/a.py": "", "app/b.js": "", "app/c.js": ""}
    assert Tools(open_provider(make_repo(files), "locagent")).edges("app", "contains") == [
        "app/a.py"
    ]
