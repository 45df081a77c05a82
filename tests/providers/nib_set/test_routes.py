"""Each file of fixtures/frameworks is a small application, with the routes that it serves."""

import random

import pytest

from nib_indexer.frameworks.reader import Reader
from nib_indexer.frameworks.urls import fit
from nib_indexer.workspace.repository import Repository
from nib_providers.core.call import Options
from nib_providers.nib import NibProvider
from support import FIXTURES, split_files, write_files

APPLICATIONS = {
    path.stem: split_files(path.read_text(encoding="utf-8"))
    for path in sorted((FIXTURES / "frameworks").glob("*.txt"))
}


@pytest.fixture(scope="module")
def ask(tmp_path_factory):
    """All in one repository, where no framework may take another's routes for its own."""
    root = tmp_path_factory.mktemp("applications")
    for name, files in APPLICATIONS.items():
        write_files(root / f"{name}_app", {k: v for k, v in files.items() if k != "routes"})
    provider = NibProvider(Repository.open(root), options=Options(lsp="off", max_chars=0))
    yield lambda tool, **arguments: provider.answer(tool, arguments)
    provider.close()


def names(result):
    return [hit.name for hit in result.hits]


@pytest.mark.parametrize("name", APPLICATIONS)
def test_all_routes_are_listed_with_their_handlers(ask, name):
    found = ask("find_symbol", name="*", kind="route", path=f"{name}_app", limit=100)
    assert "partial" not in str(found)
    listed = [
        f"{e.name} {e.text if e.text.replace('.', '').isidentifier() else '-'}" for e in found.hits
    ]
    assert sorted(listed) == sorted(APPLICATIONS[name]["routes"].splitlines())


@pytest.mark.parametrize(
    ("url", "best"),
    [
        ("GET /api/v1/items/newest", "GET /api/v1/items/newest"),
        ("get https://example.com/api/v1/items/7?full=1", "GET /api/v1/items/{item_id}"),
        ("PUT /api/v1/items/:id", "PUT /api/v1/items/{item_id}"),
        ("PUT /any/tenant/items/7", "PUT /{?TENANT}/items/{item_id}"),
        ("POST /blog/7", "ANY /blog/<int:pk>/"),
        ("/top", "GET /top(/:length)"),
        ("/docs/api/a/b", "ANY /docs/api/[...rest]"),
        ("/shop/browse", "ANY /Shop/Browse/{id?}"),
    ],
)
def test_a_url_finds_its_best_route_first(ask, url, best):
    assert names(ask("find_symbol", name=url))[0] == best


def test_a_miss_says_what_there_is(ask):
    assert "only GET /health" in str(ask("find_symbol", name="POST /health"))
    assert "fits" in str(ask("find_symbol", name="/blog/7/8"))
    assert "these end like" in str(ask("find_symbol", name="/users/7"))


def test_explore_shows_the_handler_of_a_url(ask):
    result = ask("explore", query="What serves `POST /zoo/owners/7/pets`?")
    assert names(result) == ["POST /zoo/owners/{id}/pets"]
    assert "void add()" in str(result)


def test_callers_are_the_routes_and_the_code_whose_url_fits_best(ask):
    hits = ask("related", symbol="read_item", relation="callers").hits
    assert [(each.kind, each.name, each.guess) for each in hits] == [
        ("route", "GET /api/v1/items/{item_id}", False),
        ("route", "GET /{?TENANT}/items/{item_id}", False),
        ("call", "loadItem", True),
        ("call", "test_read", True),
    ]


@pytest.mark.parametrize(
    ("handler", "client"),
    [("PostView.post", "test_by_name"), ("StoriesController.hide", "hide_one")],
)
def test_code_that_names_a_route_is_a_caller(ask, handler, client):
    assert client in names(ask("related", symbol=handler, relation="callers"))


def test_a_url_is_the_address_of_its_handler_even_if_that_has_no_name(ask):
    assert "def write_item" in str(ask("read_code", targets=["PUT /api/v1/items/7"]))
    assert "describe" in names(ask("related", symbol="GET /health", relation="callees"))
    assert (
        names(ask("related", symbol="POST /v1/auth/login", relation="callers"))[0]
        == "POST /v1/auth/login"
    )


def test_an_outline_has_each_route_after_its_handler(ask):
    listed = names(ask("outline", path="express_app/controller.js"))
    assert listed[:2] == ["list", "GET /v1/users"]


def test_a_pattern_fits_its_urls_in_every_spelling_and_no_longer_one():
    rng = random.Random(7)
    for _ in range(300):
        words = [rng.choice(["a", "b-c", "v1", None]) for _ in range(rng.randint(1, 5))]
        spelling = rng.choice(["{id}", ":id", "<int:id>", "[id]", r"{id:\d+}", r":id(\d+)"])
        pattern = "/" + "/".join(word or spelling for word in words)
        url = "/" + "/".join(word or str(rng.randrange(99)) for word in words)
        assert fit(url, url) >= fit(pattern, url)
        assert fit(pattern, f"{url}/more") is None


def test_a_message_leads_to_its_handler_and_back(ask):
    assert "AdoptHandler.execute" in names(
        ask("related", symbol="PATCH /api/cats/1", relation="callees")
    )
    assert (
        names(ask("related", symbol="AdoptHandler.execute", relation="callers"))[0]
        == "CatsController.change"
    )


def test_a_url_with_a_prefix_that_no_route_has_finds_those_that_end_like_it(ask):
    for result in (
        ask("find_symbol", name="GET /gateway/fleet/ports/7"),
        ask("explore", query="What serves GET /gateway/fleet/ports/7?"),
    ):
        assert names(result) == ["GET /fleet/ports/{id}"]
        assert str(result).startswith("Note: no route fits it")


def test_a_file_that_trips_a_reader_costs_only_its_own_routes(ask_about, monkeypatch):
    def own_paths(self, match):
        return {"a.py": self.texts(match, "path") or [""]}[match.code.file.path]

    monkeypatch.setattr(Reader, "own_paths", own_paths)
    source = "from fastapi import FastAPI\napp = FastAPI()\n@app.get('/x')\ndef x(): ..."
    answer = ask_about({"a.py": source, "b.py": source})("find_symbol", name="/x")
    assert answer.locations == ["a.py:3-4"]
    assert answer.text.startswith("Note: partial answer: not all routes of b.py")


def test_the_routes_of_vendored_code_are_not_the_applications(ask_about):
    app = "from flask import Flask\napp = Flask('a')\n@app.get('/%s')\ndef show(): ...\n"
    ask = ask_about({"app.py": app % "ours", "vendor/kit/app.py": app % "theirs"})
    assert ask("find_symbol", name="*", kind="route").locations == ["app.py:3-4"]
