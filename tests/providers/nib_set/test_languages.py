"""Cases on which similar tools have failed their users, asked through the tools."""

import pytest

from hits import asker
from nib_indexer.workspace.repository import Repository
from nib_providers.core.call import Options
from nib_providers.nib import NibProvider
from support import write_files

FILES = """
#- py/pkg/__init__.py
#- py/pkg/kit.py
def sync(): ...
#- py/callers.py
import pkg.kit as m
from pkg import kit
from pkg import kit as k
def plain(): kit.sync()
def aliased(): k.sync()
def dotted(): m.sync()
#- web/tsconfig.json
{ // paths
  "compilerOptions": {"baseUrl": ".", "paths": {"@lib/*": ["src/lib/*"],},},
}
#- web/src/lib/index.ts
export * from './real';
#- web/src/lib/real.ts
export function real() {}
export const twice = (n: number) => n * 2;
function o() {
  const i = () => {};
}
#- web/src/main.ts
import { real } from '@lib/index';
export function start() { real(); }
#- web/src/app.tsx
const Header = () => <h1/>;
function fn(x: number) { return x; }
function set(i: number) { return i; }
const App = () => <Header/>;
function mapped(xs: number[]) { return xs.map(x => fn(x)); }
const store = { add: (i: number) => set(i) };
#- package.json
{"workspaces": ["packages/*"]}
#- packages/a/package.json
{"name": "@org/a", "main": "index.js"}
#- packages/a/index.js
export function shared() {}
#- packages/b/package.json
{"name": "@org/b"}
#- packages/b/index.js
import { shared } from '@org/a';
export function consumer() { shared(); }
#- Cargo.toml
[workspace]
members = ["crates/a", "crates/b"]
#- crates/a/Cargo.toml
[package]
name = "crate-a"
#- crates/a/src/lib.rs
pub fn helper() {}
#[cfg(x)]
fn f() -> u8 { 1 }
#[cfg(not(x))]
fn f() -> u8 { 2 }
#[cfg(test)]
mod tests {
    #[test]
    fn helps() { super::helper(); }
}
#- crates/b/Cargo.toml
[package]
name = "crate-b"
[dependencies]
crate-a = { path = "../a" }
#- crates/b/src/lib.rs
pub fn borrower() { crate_a::helper(); }
#- native/n.h
namespace geo { int area(int side); }
#- native/n.cpp
#include "n.h"
namespace geo { int area(int side) { return side * side; } }
int room() { return geo::area(3); }
#- native/checks.cpp
TEST(A, b) { first(); }
TEST(A, c) { second(); }
#- web/src/box.ts
class Box {
  #size = 1;
  size() { return this.#size; }
}
#- store/save.go
package store
func (s *Store) Save() int { return Use(s) }
func (s *Store) Store() {}
#- go.mod
module example.invalid/app
#- store/store.go
package store
type Store struct{}
func (s *Store) Load() int { return 1 }
func Use(s *Store) int { return s.Load() }
#- src/main/java/com/acme/Till.java
package com.acme;
public class Till {
    public Till() {}
    static Till open() { return new Till(); }
}
#- script.lua
function greet() end
function run()
  greet()
end
"""


@pytest.fixture(scope="module")
def ask(tmp_path_factory):
    root = write_files(tmp_path_factory.mktemp("languages"), FILES)
    with NibProvider(Repository.open(root), options=Options(lsp="off")) as provider:
        yield asker(provider)


@pytest.mark.parametrize(
    ("symbol", "callers"),
    [
        ("sync", ["plain", "aliased", "dotted"]),
        ("real", ["start"]),
        ("shared", ["consumer"]),
        ("crate_a::helper", ["tests.helps", "borrower"]),
        ("Header", ["App"]),
        ("fn", ["mapped"]),
        ("set", ["store.add"]),
        ("geo::area", ["room"]),
        ("store.Store.Load", ["Use"]),
        ("(*Store).Load", ["Use"]),
        ("com.acme.Till", ["Till.open"]),
        ("Till", ["Till.open"]),
    ],
)
def test_callers_are_proven(ask, symbol, callers):
    assert ask("related", symbol=symbol, relation="callers").names == callers


def test_an_import_through_a_path_alias_and_a_barrel(ask):
    found = ask("definition", path="web/src/main.ts", line=2, symbol="real")
    assert (found.locations, found.names) == (["web/src/lib/real.ts:1"], ["real"])
    assert "web/src/main.ts" in ask("related", symbol="real.ts", relation="importers").names


def test_namesakes_each_keep_their_body_and_address(ask):
    variants = ask("find_symbol", name="f").locations
    assert variants == ["crates/a/src/lib.rs:2-3", "crates/a/src/lib.rs:4-5"]
    assert ask("read_code", targets=variants[1:]).source[-1] == (5, "fn f() -> u8 { 2 }")
    assert ask("find_symbol", name="area").locations == ["native/n.cpp:2", "native/n.h:1"]
    macros = ask("outline", path="native/checks.cpp").locations
    assert macros == ["native/checks.cpp:1", "native/checks.cpp:2"]


def test_a_span_is_the_whole_statement_and_no_more(ask):
    twice = ask("read_code", targets=["twice"])
    assert twice.source == [(2, "export const twice = (n: number) => n * 2;")]
    assert ask("read_code", targets=["o.i"]).source == [(4, "  const i = () => {};")]


def test_a_private_name_is_not_its_public_twin(ask):
    assert ask("read_code", targets=["Box.#size", "Box#size"]).names == ["Box.#size", "Box.size"]


def test_a_type_has_the_methods_written_beside_it(ask):
    assert ask("related", symbol="Store", relation="callees").names == ["Use"]


def test_tests_among_the_source_are_tests(ask):
    assert ask("related", symbol="helper", relation="tests").names == ["tests.helps"]


def test_a_language_without_resolution_says_so(ask):
    answer = ask("references", symbol="greet")
    assert answer.names == ["run?"]
    assert "by their spelling alone" in answer.notes
