"""`related` with `tests`: which tests reach some code, and the command that runs them."""

import shlex
import subprocess
import sys

import pytest

from hits import asker
from nib_indexer.analysis import walk
from nib_indexer.workspace.repository import Repository
from nib_providers.core.call import Options
from nib_providers.nib import NibProvider
from support import write_files

FILES = r"""
#- py/pytest.ini
[pytest]
pythonpath = .
#- py/vault.py
class Vault:
    def lock(self): ...
def by_fixture(): return Vault()
def by_autouse(): ...
def by_set_up(): ...
def by_mixin(): ...
def by_override(): ...
def untested(): ...
#- py/tests/conftest.py
import pytest
from vault import by_fixture
@pytest.fixture
def safe(): return by_fixture()
@pytest.fixture(name="bank")
def make_bank(safe): return safe
#- py/tests/test_safe.py
import pytest
def test_direct(safe): safe.lock()
def test_renamed(bank): ...
@pytest.mark.usefixtures("safe")
class TestMarked:
    def test_marked(self): ...
@pytest.mark.parametrize("safe", [1])
def test_own_value(safe): ...
class TestShadowed:
    @pytest.fixture
    def safe(self): ...
    def test_shadowed(self, safe): ...
#- py/tests/it's $(here)/conftest.py
import pytest
from vault import by_autouse
@pytest.fixture(autouse=True)
def always(): by_autouse()
#- py/tests/it's $(here)/test_below.py
def test_below(): ...
#- py/tests/test_classes.py
import unittest
from vault import by_mixin, by_override, by_set_up
class Checks:
    def test_shared(self):
        by_mixin()
        self.make()
    def make(self): ...
class Base(unittest.TestCase):
    def setUp(self): by_set_up()
class One(Checks, Base):
    def test_own(self): ...
class Two(Checks, unittest.TestCase):
    def make(self): by_override()
class Three(Checks, unittest.TestCase):
    def test_shared(self): ...
#- web/manage.py
#- web/api.py
from fastapi import FastAPI
from pydantic import BaseModel, field_validator
app = FastAPI()
class Order(BaseModel):
    @field_validator("size")
    def check_size(cls, size): ...
def store(): ...
@app.post("/orders")
def create(): store()
@app.get("/orders")
def index(): ...
#- web/tests/urls.py
ORDERS = "/orders"
#- web/tests/test_api.py
from api import Order
from tests.urls import ORDERS
class Api(TestCase):
    def test_create(self): self.client.post(ORDERS)
    def test_index(self): self.client.get(ORDERS)
    def test_as_json(self): self.client.post("/orders.json")
    def test_page(self): self.page.goto("/orders")
    def test_order(self): Order()
#- js/package.json
{"devDependencies": {"vitest": "1"}}
#- js/cart.js
export function inHook() {}
export function inTitle() {}
export function inHandler() {}
#- js/server.js
import express from "express"
import { inHandler } from "./cart"
const app = express()
app.get("/cart", (request, response) => inHandler())
#- js/cart.test.js
import { inHook, inTitle } from "./cart"
describe("cart", () => {
  beforeEach(() => inHook())
  describe("inner", () => { it("is empty", () => {}) })
})
test("it's $(a.b); `c`", () => { inTitle(); inTitle() })
test("is served", () => request.get("/cart"))
#- go/go.mod
module shop
#- go/sum/sum.go
package sum
func InMain() {}
func InSubtest() {}
#- go/sum/sum_test.go
package sum
func TestMain(m *testing.M) { InMain() }
func TestSum(t *testing.T) { t.Run("small", func(t *testing.T) { InSubtest() }) }
#- rs/Cargo.toml
[package]
name = "shop"
#- rs/src/lib.rs
pub fn in_helper() {}
#[cfg(test)]
mod tests {
    fn helper() { super::in_helper() }
    #[tokio::test]
    async fn adds() { helper() }
}
#- mvn/pom.xml
<project><modules><module>core</module></modules></project>
#- mvn/core/pom.xml
<project/>
#- mvn/core/src/main/java/shop/Till.java
package shop;
public class Till { public static void inBefore() {} }
#- mvn/core/src/test/java/shop/TillTest.java
package shop;
class TillTest {
    @BeforeEach void open() { Till.inBefore(); }
    @Nested class Closed { @Test void rings() {} }
}
#- gradle/build.gradle.kts
#- gradle/src/main/kotlin/Bell.kt
package bell
fun inKotlin() {}
#- gradle/src/test/kotlin/BellTest.kt
package bell
class BellTest {
    @Test fun `rings twice`() { inKotlin() }
}
#- cs/Shop.Tests/Shop.Tests.csproj
<Project/>
#- cs/Shop.Tests/DeskTests.cs
class Desk { public static void InConstructor() {} }
public class DeskTests {
    public DeskTests() { Desk.InConstructor(); }
    [Fact] public void Opens() {}
}
#- rb/Gemfile
#- rb/lib/user.rb
class User
  def self.in_let; end
  def self.in_before; end
end
#- rb/spec/user_spec.rb
describe "user" do
  let(:name) { User.in_let }
  before { User.in_before }
  it("reads it") { name }
  it("does not") { 1 }
end
#- php/composer.json
{}
#- php/src/Safe.php
<?php class Safe { static function inSetUp() {} }
#- php/tests/SafeTest.php
<?php class SafeTest extends TestCase {
    function setUp(): void { Safe::inSetUp(); }
    /** @test */
    function opens() {}
    function helper() {}
}
"""


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    return write_files(tmp_path_factory.mktemp("projects"), FILES)


@pytest.fixture(scope="module")
def ask(root):
    with NibProvider(Repository.open(root), options=Options(lsp="off")) as provider:
        yield asker(provider)


@pytest.fixture
def reaching(ask):
    return lambda symbol, **rest: ask("related", symbol=symbol, relation="tests", **rest)


def command_of(answer):
    return answer.text.splitlines()[-1].partition(" with: ")[2]


@pytest.mark.parametrize(
    ("symbol", "names"),
    [
        ("by_fixture", {"test_direct", "test_renamed", "TestMarked.test_marked"}),
        ("Vault.lock", {"test_direct"}),
        ("by_autouse", {"test_below"}),
        ("by_set_up", {"One.test_own", "One.test_shared"}),
        ("by_mixin", {"One.test_shared", "Two.test_shared"}),
        ("by_override", {"Two.test_shared?"}),
        ("untested", set()),
        ("store", {"Api.test_create?", "Api.test_as_json?"}),
        ("inHook", {'"cart > inner > is empty"'}),
        ("inHandler", {'"is served"?'}),
        ("InMain", {"TestSum", 'TestSum."small"'}),
        ("in_helper", {"tests.adds"}),
        ("inBefore", {"TillTest.Closed.rings"}),
        ("InConstructor", {"DeskTests.Opens"}),
        ("in_let", {'"user > reads it"'}),
        ("in_before", {'"user > reads it"', '"user > does not"'}),
        ("inSetUp", {"SafeTest.opens"}),
    ],
)
def test_each_test_that_reaches_it_is_listed_once(reaching, symbol, names):
    assert sorted(reaching(symbol).names) == sorted(names)


@pytest.mark.parametrize(
    ("symbol", "folder", "words"),
    [
        ("Order", "web", "python manage.py test tests.test_api.Api.test_order"),
        ("inHook", "js", "npx vitest run '--testNamePattern=is empty' cart.test.js"),
        ("InSubtest", "go", "go test ./sum -run '^(TestSum)$'"),
        ("in_helper", "rs", "cargo test -- tests::adds"),
        (
            "inBefore",
            "mvn",
            "mvn test '-Dtest=TillTest$Closed#rings' -pl core -am "
            "-Dsurefire.failIfNoSpecifiedTests=false",
        ),
        ("inKotlin", "gradle", "gradle test --tests 'bell.BellTest.rings twice'"),
        (
            "InConstructor",
            "cs/Shop.Tests",
            "dotnet test --filter 'FullyQualifiedName~DeskTests.Opens'",
        ),
        ("in_let", "rb", "bundle exec rspec spec/user_spec.rb:4"),
        ("inSetUp", "php", "vendor/bin/phpunit --filter /SafeTest::opens/"),
    ],
)
def test_the_reply_ends_with_the_command(reaching, symbol, folder, words):
    assert command_of(reaching(symbol)) == f"(cd {folder} && {words})"


def test_a_title_stays_text_to_the_shell_and_to_the_runner(reaching):
    words = shlex.split(command_of(reaching("inTitle")))
    assert r"--testNamePattern=it's \$\(a\.b\); `c`" in words


@pytest.mark.skipif(sys.platform == "win32", reason="The command is for a POSIX shell.")
def test_the_command_runs_those_tests_and_no_others(reaching, root):
    line = command_of(reaching("by_autouse"))
    line = line.replace("pytest", f"{shlex.quote(sys.executable)} -B -m pytest -p no:cacheprovider")
    done = subprocess.run(["sh", "-c", line], cwd=root, capture_output=True, text=True, check=False)
    assert "1 passed" in done.stdout


def test_asking_for_a_fixture_is_a_use_of_it(ask):
    uses = ask("references", symbol="py/tests/conftest.py::safe")
    assert uses.names == ["make_bank", "test_direct", "TestMarked"]
    assert ask("references", symbol="make_bank").names == ["test_renamed"]


def test_those_past_the_page_are_counted_by_file_and_still_run(reaching):
    answer = reaching("by_fixture", limit=1)
    assert "the others, by file: test_safe.py 2." in answer.notes
    assert command_of(answer).count("test_safe.py::") == 3


def test_a_walk_that_ends_at_what_a_framework_calls_says_so(reaching):
    answer = reaching("check_size")
    assert answer.names == ["Api.test_order?"]
    assert "the walk ended at Order.check_size, which a framework may call" in answer.notes
    assert "the walk ended" not in reaching("store").notes


def test_at_the_deadline_what_was_found_stands(ask_about, monkeypatch):
    ask = ask_about("""
        #- a.py
        def low(): ...
        def high(): low()
        #- test_a.py
        from a import high, low
        def test_low(): low()
        def test_high(): high()
    """)
    assert ask("related", symbol="low", relation="tests").names == ["test_low", "test_high"]
    monkeypatch.setattr(walk, "_SECONDS", -1)
    answer = ask("related", symbol="low", relation="tests")
    assert answer.text.startswith("Note: partial answer")
    assert answer.names == ["test_low"]
