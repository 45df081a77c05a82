"""A client's project is one folder of a work tree."""

import pytest

from nib_providers import ToolError

FILES = """
#- .git/HEAD
ref: refs/heads/main
#- go.mod
module example.com/shop
#- main.go
package main

import "example.com/shop/app/tax"

func main() { tax.Rate() }
#- app/main.go
package app

import "example.com/shop/app/tax"

func Run() { tax.Rate() }
#- app/tax/tax.go
package tax

func Rate() int { return 1 }
#- tsconfig.json
{"compilerOptions": {"baseUrl": ".", "paths": {"@/*": ["app/*"]}}}
#- app/price.ts
export function price() {}
#- app/page.ts
import { price } from "@/price";
price();
#- app/__init__.py
#- app/money.py
def cents(): ...
#- app/till.py
from app.money import cents

cents()
"""


@pytest.fixture
def top(make_repo):
    return make_repo(FILES)


@pytest.fixture
def call(top, serve, monkeypatch):
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(top / "app"))
    return serve(tools="nib,agentless")


def plain(reply):
    lines = (line for line in reply.splitlines() if " call" in line and "[guess]" not in line)
    return sorted(line.partition(" ")[0] for line in lines if not line.startswith("Note"))


def test_what_lies_above_it_resolves_and_is_searched(call, top):
    assert plain(call("references", symbol="Rate")) == [f"{top.as_posix()}/main.go:5", "main.go:5"]
    assert plain(call("references", symbol="price.ts::price")) == ["page.ts:2"]
    assert plain(call("references", symbol="cents")) == ["till.py:3"]


def test_paths_are_read_as_they_are_shown(call, top):
    assert "func Run" in call("read_code", targets=["main.go"])
    for above in (f"{top}/main.go:5", "../main.go::main"):
        assert "func main" in call("read_code", targets=[above])
    assert plain(call("references", symbol="Rate", path=".")) == ["main.go:5"]
    assert call("search_text", pattern="Rate", path="tax/*.go").startswith("tax/tax.go:3 ")
    outline = call("outline")
    assert "folder tax/ has 1 file" in outline
    assert "go.mod" not in outline
    with pytest.raises(ToolError, match=r"No symbol `nothing` in tax/tax\.go\."):
        call("read_code", targets=["tax/tax.go::nothing"])


def test_a_contract_sees_the_folder_alone(call):
    assert call.provider.workspace.project_repository.root.name == "app"
    assert call.provider.repository.root.name != "app"


def test_a_folder_that_is_named_is_all_that_is_served(top, serve):
    call = serve(top / "app")
    with pytest.raises(ToolError, match="outside"):
        call("read_code", targets=["../main.go"])


@pytest.mark.parametrize("repos", [(), ("${workspaceFolder}",)])
def test_an_unexpanded_variable_gives_way_to_the_next_source(top, serve, monkeypatch, repos):
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", "${workspaceFolder}")
    monkeypatch.chdir(top)
    assert serve(*repos)("find_symbol", name="cents").startswith("app/money.py:1 ")
