"""Tests that are calls with a title are symbols."""

import pytest

from hits import asker
from nib_indexer.workspace.repository import Repository
from nib_providers.core.call import Options
from nib_providers.nib import NibProvider
from support import write_files

FILES = r"""
#- src/cart.js
export function total() {}
export function check(test) { test("no test", () => total()) }
#- src/cart.test.js
import { total } from "./cart"
describe("total", () => {
  beforeEach(() => total())
  it('isn\'t negative', () => {
    class Store { load() {} }
    new Store().load()
  })
  it.skip("adds a.b > c", async () => {
    class Store { load() {} }
    new Store().load()
    total()
  })
  test.each([1, 2])("takes %i", (n) => {})
  it(`has ${total.name}`, () => {})
})
test("twice", () => {})
test("twice", () => {})
/a/.test("a")
#- e2e/pay.js
import { test } from "@playwright/test"
test("pays", async () => { await test.step("a step", () => {}) })
#- app/user.rb
class User
  def name; end
end
#- spec/user_spec.rb
RSpec.describe User do
  class Double; end
  context "with a name" do
    it "says it" do
      User.new.name
    end
    it { is_expected.to be_valid }
  end
end
#- sum_test.go
package sum
func TestSum(t *testing.T) {
	t.Run("small", func(t *testing.T) {
		t.Run(`zero`, func(t *testing.T) {})
	})
	t.Run(row.name, func(t *testing.T) {})
}
"""


@pytest.fixture(scope="module")
def ask(tmp_path_factory):
    root = write_files(tmp_path_factory.mktemp("titles"), FILES)
    with NibProvider(Repository.open(root), options=Options(lsp="off")) as provider:
        yield asker(provider)


OUTLINES = {
    "src/cart.js": [],
    "src/cart.test.js": [
        '"total"',
        '"total > isn\'t negative"',
        '"total > adds a.b > c"',
        '"total > takes %i"',
        '"total > has ${total.name}"',
        '"twice"',
        '"twice #2"',
    ],
    "e2e/pay.js": ['"pays"'],
    "spec/user_spec.rb": [
        '"User"',
        '"User > with a name"',
        '"User > with a name > says it"',
        '"User > with a name > is_expected.to be_valid"',
    ],
    "sum_test.go": ['TestSum."small"', 'TestSum."small > zero"'],
}


@pytest.mark.parametrize("path", OUTLINES)
def test_an_outline_lists_tests_by_their_titles(ask, path):
    hits = ask("outline", path=path).hits
    assert [hit.name for hit in hits if hit.kind == "test"] == OUTLINES[path]


def test_a_call_belongs_to_its_test_and_a_hook_to_its_group(ask):
    callers = ask("related", symbol="total", relation="callers").names
    assert callers == ["check", '"total"', '"total > adds a.b > c"']


def test_namesakes_in_two_tests_are_told_apart(ask):
    assert "ambiguous" in ask("references", symbol="src/cart.test.js::Store.load").notes
    uses = ask("references", symbol='src/cart.test.js::"total > adds a.b > c".Store.load')
    assert uses.locations == ["src/cart.test.js:10"]


@pytest.mark.parametrize("name", ["adds a.b > c", "total > adds a.b > c", '"total > adds a.b > c"'])
def test_titles_are_an_address(ask, name):
    assert ask("find_symbol", name=name).locations == ["src/cart.test.js:8-12"]
    read = ask("read_code", targets=[f"src/cart.test.js::{name}"])
    assert read.locations == ["src/cart.test.js:8-12"]


def test_a_title_hides_no_code_of_that_name(ask):
    assert ask("find_symbol", name="total").locations == ["src/cart.js:1"]
    assert ask("find_symbol", name="total", kind="test").locations == ["src/cart.test.js:2-15"]
    assert ask("references", symbol="User").locations == [f"spec/user_spec.rb:{n}" for n in (1, 5)]


def test_a_ruby_class_in_a_group_is_global(ask):
    assert ask("find_symbol", name="Double").names == ["Double"]
