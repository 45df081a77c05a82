"""Names that a repository uses and does not define, with nothing installed."""

import pytest

from hits import asker
from nib_indexer.workspace.repository import Repository
from nib_providers import ToolError
from nib_providers.core.call import Options
from nib_providers.nib import NibProvider
from support import write_files

FILES = """
#- requirements.txt
requests
#- examples/demo.py
import requests

requests.get("demo")
#- feeds.py
import requests as http
from requests import get as download, post


def get(): ...


def refresh(cache):
    get()
    http.get("a")  # get it
    download("b")
    post("c")
#- src/zoo/Keepers.java
package zoo;

import org.springframework.data.jpa.repository.JpaRepository;
import org.springframework.web.bind.annotation.GetMapping;

interface Keepers extends JpaRepository<String, Long> {}

interface NightKeepers extends Keepers {}

interface Hiring { void hire(); }

class DirectHiring implements Hiring {
    Keepers keepers;
    public void hire() { keepers.save("Ann"); }
}

class Desk {
    Hiring hiring;
    @GetMapping("/hire") void open() { hiring.hire(); }
    void save() {}
}
#- web/package.json
{"dependencies": {"react": "19", "@tanstack/query": "5"}}
#- web/app.ts
import React, { useState as state } from "react";
import { query } from "@tanstack/query/core";

export function View() { state(0); React.useState(1); query(); }
#- go.mod
module example.com/zoo

require github.com/labstack/echo/v4 v4.0.0
#- main.go
package main

import "github.com/labstack/echo/v4"

func main() { echo.New() }
"""


@pytest.fixture(scope="module")
def ask(tmp_path_factory):
    root = write_files(tmp_path_factory.mktemp("libraries"), FILES)
    with NibProvider(Repository.open(root), options=Options(lsp="off")) as provider:
        yield asker(provider)


@pytest.mark.parametrize(
    ("name", "locations"),
    [
        ("requests.get", ["feeds.py:2", "feeds.py:10", "feeds.py:11", "examples/demo.py:3"]),
        ("GetMapping", ["src/zoo/Keepers.java:4", "src/zoo/Keepers.java:19"]),
        ("react.useState", ["web/app.ts:1", "web/app.ts:4"]),
        ("echo.New", ["main.go:5"]),
    ],
)
def test_uses_are_found_under_any_alias(ask, name, locations):
    answer = ask("references", symbol=name)
    assert answer.locations == locations
    assert not any(hit.guess for hit in answer.hits)
    assert "not defined in this repository" in answer.notes


def test_the_account_covers_our_namesake_and_the_other_text(ask):
    assert '"get" is on 2 other lines' in ask("references", symbol="requests.get").notes


@pytest.mark.parametrize(
    ("name", "relation", "depth", "names"),
    [
        ("JpaRepository", "subclasses", 1, ["Keepers"]),
        ("JpaRepository", "subclasses", 2, ["Keepers", "NightKeepers"]),
        ("requests", "importers", 1, ["feeds.py", "feeds.py", "examples/demo.py"]),
        ("@tanstack/query", "importers", 1, ["web/app.ts"]),
        ("echo", "importers", 1, ["main.go"]),
        ("org.springframework.data", "importers", 1, ["src/zoo/Keepers.java"]),
        ("requests.post", "callers", 1, ["refresh"]),
        ("Keepers.save", "callers", 2, ["DirectHiring.hire", "Desk.open?"]),
    ],
)
def test_relations_lead_in_from_a_library(ask, name, relation, depth, names):
    assert ask("related", symbol=name, relation=relation, depth=depth).names == names


def test_callees_go_through_an_interface_and_out_of_the_repository(ask):
    hits = ask("related", symbol="GET /hire", relation="callees", depth=3).hits
    assert [(each.kind, each.name.split(".")[-2:], each.guess) for each in hits] == [
        ("method", ["Hiring", "hire"], False),
        ("method", ["DirectHiring", "hire"], False),
        ("external", ["JpaRepository", "save"], False),
    ]


@pytest.mark.parametrize("goal", ["Keepers.save", "save"])
def test_a_route_may_end_in_a_library_even_if_we_have_a_namesake(ask, goal):
    answer = ask("related", symbol="Desk.open", relation="callees", to=goal)
    assert (answer.hits[-1].kind, answer.hits[-1].start) == ("external", 14)


def test_find_symbol_says_where_a_name_comes_from(ask):
    assert "data.jpa.repository.JpaRepository" in ask("find_symbol", name="JpaRepository").notes


def test_a_name_that_nothing_uses_is_still_an_error(ask):
    with pytest.raises(ToolError, match="head"):
        ask("references", symbol="requests.head")


def test_a_route_ends_at_the_nearest_of_several_namesakes(shop):
    answer = shop("related", symbol="pay", relation="callees", to="lookup")
    assert answer.names[-1] == "Rates.lookup"
    assert "names 4 things" in answer.notes


def test_a_variable_that_many_files_import_is_among_the_most_used(ask_about):
    files = {f"use{n}.py": "from kit import builder\nlog = builder\nprint(log)" for n in range(20)}
    answer = ask_about({**files, "kit.py": "builder = object()"})("outline")
    assert answer.text.partition("most used")[2].splitlines()[1].startswith("kit.py:1 variable")


def test_an_exclamation_mark_is_part_of_a_method_but_not_of_a_macro(ask_about):
    ask = ask_about("""
        #- story.rb
        class Story < ActiveRecord::Base
          def gently = save
          def loudly = save!
        end
        #- src/lib.rs
        fn greet() { println!("hello"); }
    """)
    assert ask("references", symbol="save!").locations == ["story.rb:3"]
    assert ask("references", symbol="println!").locations == ["src/lib.rs:1"]
