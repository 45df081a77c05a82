"""Live code that no resolver sees in use must not get the reply that dead code gets."""

import pytest

USE_F = "import {{ f }} from '{}';\nf();\n"
F = "export function f() {}\n"
ALIAS = '{{"compilerOptions": {{"paths": {{"@/*": ["{}/*"]}}}}}}'

# The symbol, the line that uses it, and the repository.
UNPLACED_IMPORTS = {
    "SvelteKit's $lib": (
        "f",
        "src/page.ts:2",
        {
            ".gitignore": ".svelte-kit\n",
            "tsconfig.json": '{"extends": "./.svelte-kit/tsconfig.json"}',
            "src/lib/util.ts": F,
            "src/page.ts": USE_F.format("$lib/util"),
        },
    ),
    "a referenced tsconfig": (
        "f",
        "src/page.ts:2",
        {
            "tsconfig.json": '{"files": [], "references": [{"path": "./tsconfig.web.json"}]}',
            "tsconfig.web.json": ALIAS.format("./src"),
            "src/util.ts": F,
            "src/page.ts": USE_F.format("@/util"),
        },
    ),
    "configDir": (
        "f",
        "src/page.ts:2",
        {
            "tsconfig.json": ALIAS.format("${configDir}/src"),
            "src/util.ts": F,
            "src/page.ts": USE_F.format("@/util"),
        },
    ),
    "a file: dependency": (
        "f",
        "app/page.ts:2",
        {
            "app/package.json": '{"dependencies": {"p": "file:../p"}}',
            "p/package.json": '{"name": "other"}',
            "p/index.ts": F,
            "app/page.ts": USE_F.format("p"),
        },
    ),
    "a Go replace": (
        "Do",
        "app/main.go:3",
        {
            "app/go.mod": "module app\nrequire x.io/lib v1.0.0\nreplace x.io/lib => ../lib\n",
            "lib/go.mod": "module x.io/fork\n",
            "lib/lib.go": "package lib\nfunc Do() {}\n",
            "app/main.go": 'package main\nimport "x.io/lib"\nfunc main() { lib.Do() }\n',
        },
    ),
}
OTHER_USES = {
    "Java importing Kotlin": (
        "Till",
        "app/Shop.java:3",
        {
            "core/Till.kt": "package core\nclass Till\n",
            "app/Shop.java": "package app;\nimport core.Till;\nclass Shop { Till till; }\n",
        },
    ),
    "a getter in a template": (
        "Visit.getDescription",
        "templates/visit.html:2",
        {
            "Visit.java": "class Visit { String getDescription() { return null; } }\n",
            "templates/visit.html": '<th>description</th>\n<td th:text="${visit.description}">\n',
        },
    ),
    "a setting": ("hook", "app.yaml:1", {"a.py": "def hook(): ...\n", "app.yaml": "on: a.hook\n"}),
    "narrowing": (
        "Mine.msg",
        "a.py:5",
        {
            "a.py": "class Mine(Exception):\n    def msg(self): ...\n"
            "def f(v: BaseException):\n    if isinstance(v, Mine):\n        v.msg()\n"
        },
    ),
}
CASES = UNPLACED_IMPORTS | OTHER_USES


@pytest.mark.parametrize(("symbol", "use", "files"), CASES.values(), ids=CASES)
def test_a_use_that_is_hard_to_follow_is_pointed_to(ask_about, symbol, use, files):
    assert use in ask_about(files)("references", symbol=symbol).text


FRAMEWORKS = """
#- app.py
import flask, json
app = flask.Flask("a")
@app.errorhandler(404)
def home(): ...
class Encoder(json.JSONEncoder):
    def default(self, value): ...
class Plain:
    def __len__(self): ...
    @staticmethod
    def dead(): ...
#- web.ts
export function load() {}
export class Page {}
#- Pets.java
import org.springframework.data.jpa.repository.JpaRepository;
interface Owners extends JpaRepository<Pets, Integer> {}
class Pets {
    Owners owners;
    @Scheduled
    void show() {}
    void create(Runnable done) { owners.save(this); show2(); }
    void show2() {}
}
class Base {}
#- Kid.kt
class Kid : Base()
#- tests/conftest.py
import pytest
@pytest.fixture
def user(): ...
#- tests/test_a.py
def test_a(user):
    patch("app.home")
"""


@pytest.fixture
def frameworks(ask_about):
    return ask_about(FRAMEWORKS)


def test_what_a_framework_may_call_says_so(frameworks):
    for symbol, said in [
        ("home", "marked with app.errorhandler"),
        ("Pets.show", "marked with Scheduled"),
        ("Encoder.default", "may override a member of json.JSONEncoder"),
        ("Encoder", "extends json.JSONEncoder"),
        ("Plain.__len__", "the language may call it"),
        ("load", "it is exported"),
        ("test_a", "a test runner may call it"),
    ]:
        assert said in frameworks("references", symbol=symbol).notes
        assert said in frameworks("related", symbol=symbol, relation="callers").notes
    fixture = frameworks("references", symbol="tests/conftest.py::user")
    assert "tests/test_a.py:1" in fixture.locations or "pytest.fixture" in fixture.notes
    assert "may reach home" in frameworks("related", symbol="app.py", relation="callers").notes
    assert "may" not in frameworks("references", symbol="Plain.dead").text


def test_a_handler_that_only_tests_call_says_so_too(ask_about):
    test = "from a import home\ndef test_home(): home()\n"
    ask = ask_about({"a.py": "@route\ndef home(): ...\n", "tests/test_a.py": test})
    assert "marked with route" in ask("references", symbol="home").notes
    assert "marked with route" in ask("related", symbol="home", relation="callers").notes


def test_an_empty_relation_says_what_it_may_have_missed(frameworks):
    def related(symbol, relation):
        return frameworks("related", symbol=symbol, relation=relation)

    assert related("Base", "subclasses").locations == ["Kid.kt:1"]
    assert "exported" in related("Page", "subclasses").notes
    assert "json.JSONEncoder" in related("Encoder.default", "overrides").notes
    assert related("home", "tests").locations == ["tests/test_a.py:1-2"]
    assert "which a framework may call" in related("home", "tests").notes


def test_a_call_that_leaves_the_repository_is_listed_at_the_call(frameworks):
    ours, external = frameworks("related", symbol="Pets.create", relation="callees").hits
    assert ours.name == "Pets.show2"
    assert (external.location, external.kind) == ("Pets.java:7", "external")
    assert external.name.endswith(".save")


def test_each_external_callee_is_listed_once_and_a_called_parameter_is_named(ask_about):
    source = "import json\ndef f(done):\n    json.dumps(len(''))\n    json.dumps(2)\n    done()\n"
    answer = ask_about({"a.py": source})("related", symbol="f", relation="callees")
    assert [(hit.start, hit.name.rpartition(".")[2]) for hit in answer.hits] == [
        (3, "dumps"),
        (3, "len"),
    ]
    assert "what is held in done" in answer.notes
