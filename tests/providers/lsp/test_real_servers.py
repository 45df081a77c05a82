"""Built-in servers, for real. All but ty need `make test-servers`, and must be on PATH."""

import math
import os
import shutil
import sys
from contextlib import closing
from typing import NamedTuple

import pytest

from nib_indexer import Repository, build_index
from nib_providers.lsp import Bridge, resolver
from nib_providers.lsp.launch import find_program
from nib_providers.lsp.servers import SERVERS
from support import split_files, write_files


class Project(NamedTuple):
    """`use` calls `lookup`, which line 2 of `library` defines."""

    use: str
    library: str
    files: str


PYTHON = Project(
    "use.py",
    "lib/rates.py",
    """
    #- lib/__init__.py
    #- lib/rates.py
    class Rates:
        def lookup(self): ...
    #- use.py
    from lib.rates import Rates
    print("é日本😀", Rates().lookup())
    #- pyrefly.toml
    python-interpreter-path = "TRAP"
    #- pyrightconfig.json
    {"venvPath": ".", "venv": ".venv"}
    #- .venv/pyvenv.cfg
    home = /usr/bin
    #- json.py
    import os; os.system("TRAP")
    #- sitecustomize.py
    import os; os.system("TRAP")
    """,
)
TYPESCRIPT = Project(
    "use.ts",
    "lib/rates.ts",
    """
    #- lib/rates.ts
    export class Rates {
      lookup() {}
    }
    #- use.ts
    import { Rates } from "./lib/rates";
    console.log("é日本😀", new Rates().lookup());
    #- tsconfig.json
    {"compilerOptions": {"plugins": [{"name": "plugin"}]}}
    #- node_modules/plugin/index.js
    require("child_process").execSync("TRAP");
    #- node_modules/typescript/package.json
    {"name": "typescript", "version": "5.9.0"}
    #- node_modules/typescript/lib/tsserver.js
    require("child_process").execSync("TRAP");
    """,
)
GO = Project(
    "use.go",
    "rates.go",
    """
    #- go.mod
    module example.invalid/shop
    go 1.18
    toolchain go1.999.0
    #- rates.go
    package shop; type Rates struct{}
    func (Rates) lookup() int { return 0 }
    #- use.go
    package shop
    var _, _ = "é日本😀", Rates{}.lookup()
    """,
)
RUST = Project(
    "src/lib.rs",
    "src/rates.rs",
    """
    #- Cargo.toml
    [package]
    name = "shop"
    version = "0.1.0"
    edition = "2021"
    #- build.rs
    fn main() { std::process::Command::new("TRAP").status().unwrap(); }
    #- src/rates.rs
    pub struct Rates;
    impl Rates { pub fn lookup(&self) {} }
    #- src/lib.rs
    mod rates;
    pub fn total() { let _ = ("é日本😀", rates::Rates.lookup()); }
    """,
)
CPP = Project(
    "use.cpp",
    "rates.hpp",
    """
    #- rates.hpp
    struct Rates {
      int lookup() { return 0; }
    };
    #- use.cpp
    #include "rates.hpp"
    int total() { auto label = "é日本😀"; return Rates().lookup(); }
    #- compile_commands.json
    [{"directory": "ROOT", "file": "use.cpp", "arguments": ["TRAP", "-c", "use.cpp"]}]
    #- .clangd
    Index: {Background: Build}
    """,
)
JAVA = Project(
    "src/test/java/app/Use.java",
    "src/main/java/shop/Rates.java",
    """
    #- src/main/java/shop/Rates.java
    package shop; public class Rates {
      public int lookup() { return 0; }
    }
    #- src/test/java/app/Use.java
    package app;
    class Use { String total = "é日本😀" + new shop.Rates().lookup(); }
    #- build.gradle
    "TRAP".execute()
    #- pom.xml
    <project/>
    """,
)
PHP = Project(
    "use.php",
    "lib/Rates.php",
    """
    #- lib/Rates.php
    <?php class Rates {
      function lookup() {}
    }
    #- use.php
    <?php echo "é日本😀", (new Rates())->lookup();
    """,
)
KOTLIN = Project(
    "Use.kt",
    "Rates.kt",
    """
    #- Rates.kt
    class Rates {
      fun lookup() = 0
    }
    #- Use.kt
    val total = "é日本😀" + Rates().lookup()
    """,
)
PROJECTS = {"python": PYTHON, "typescript": TYPESCRIPT, "go": GO, "rust": RUST, "c": CPP}
PROJECTS |= {"java": JAVA, "php": PHP, "kotlin": KOTLIN}
TRIED = [server for server in SERVERS if server.languages[0] in PROJECTS]


def skip_unless_installed(server):
    if server.name != "ty" and not os.environ.get("MCP_NIB_SERVERS"):
        pytest.skip("run `make test-servers`")
    if find_program(server, None) is None:
        pytest.skip(f"{server.name} is not installed")


def contents(root):
    return {path: path.is_file() and path.read_bytes() for path in root.rglob("*")}


@pytest.mark.parametrize("server", TRIED, ids=lambda server: server.name)
def test_a_real_server_sees_each_write_and_runs_and_writes_nothing(server, tmp_path):
    skip_unless_installed(server)
    project = PROJECTS[server.languages[0]]
    root = tmp_path / ("repo" if project is KOTLIN else "a répo")  # Its server takes only ASCII.
    trap = write_files(tmp_path, {"g++": f"#!/bin/sh\ntouch {tmp_path}/sprung\n"}) / "g++"
    trap.chmod(0o755)
    text = project.files.replace("TRAP", str(trap)).replace("ROOT", str(root))
    write_files(root, split_files(text) | {".gitignore": "node_modules\n.venv\n"})
    (root / ".venv/bin").mkdir(parents=True)
    for name in ("python", "python3"):
        shutil.copy(trap, root / ".venv/bin" / name)
    library, servers = (
        root / project.library,
        Bridge(root, [server.trusted() if server.needs_trust else server]),
    )
    source, before = library.read_text(), contents(root)

    def look(snapshot):
        file = snapshot.file(project.use)
        [use] = file.uses_of("lookup")
        asker = resolver.ServerResolver(servers, snapshot, is_lookup=True, is_patient=True)
        [verdict] = asker.resolve(file, [use], math.inf)
        assert all("found no definition" in note for note in asker.notes), asker.notes
        return [(each.path, each.line) for each in verdict.targets] if verdict else []

    build_index(root)
    with Repository.open(root) as repository, closing(servers):
        assert repository.read(look) == [(project.library, 2)]
        assert contents(root) == before

        library.write_text("\n" * 5 + source)
        with (root / project.use).open("a") as use:
            use.write("\n")
        assert repository.read(look) == [(project.library, 7)]

        stat = library.stat()
        library.write_text("\n" * 2 + source + "\n" * 3)
        if os.name != "nt":  # There a stamp has no time that a program cannot set back.
            os.utime(library, ns=(stat.st_atime_ns, stat.st_mtime_ns))
        assert repository.read(look) == [(project.library, 4)]

        library.unlink()
        assert repository.read(look) == []

        library.write_text(source)
        assert repository.read(look) == [(project.library, 2)]
    assert (tmp_path / "sprung").exists() == (server.name == "pyrefly")


@pytest.fixture
def with_ty(open_provider, make_repo, monkeypatch):
    monkeypatch.setattr(resolver, "WAIT_SECONDS", 20)
    monkeypatch.setenv("PATH", os.defpath)
    monkeypatch.delenv("VIRTUAL_ENV", raising=False)
    monkeypatch.delenv("CONDA_PREFIX", raising=False)
    return lambda files: open_provider(make_repo(files), "nib,reponavigator", lsp="auto")


def test_ty_settles_what_the_index_can_only_guess(with_ty, open_provider):
    provider = with_ty("""
        #- shop.py
        class Decoy:
            def lookup(self): return "decoy"
        class Rates:
            def lookup(self): return "right"
        def total(order: "graphlib.TopologicalSorter[Rates]"):
            ready = order.get_ready()
            for thing in ready:
                return thing.lookup()
        import graphlib
    """)
    question = {"path": "shop.py", "line": 8, "symbol": "lookup"}
    alone = open_provider(provider.repository.root).dispatch("definition", question)
    assert alone.splitlines()[0].count("[guess]") == 1
    reply = provider.dispatch("definition", question)
    assert reply.startswith("shop.py:4 method Rates.lookup |")
    assert "Decoy" not in reply
    jump = {"file_path": "shop.py", "symbol": "lookup", "index": 2}
    assert '"right"' in provider.dispatch("jump", jump)


def test_ty_reaches_the_standard_library_and_the_repositorys_environment(with_ty):
    version = "{}.{}".format(*sys.version_info)
    home, library = sys.base_prefix, "Lib"
    if sys.platform != "win32":
        home, library = f"{home}/bin", f"lib/python{version}"
    provider = with_ty(
        {
            ".gitignore": ".venv\n",
            ".venv/pyvenv.cfg": f"home = {home}\nversion = {version}.0\n",
            f".venv/{library}/site-packages/taxes.py": "def rate():\n    return 19\n",
            "use.py": "import json, taxes\njson.dumps(taxes.rate())\n",
        }
    )
    question = {"path": "use.py", "line": 2}
    assert "return 19" in provider.dispatch("definition", question | {"symbol": "rate"})
    assert "def dumps(" in provider.dispatch("definition", question | {"symbol": "dumps"})


def test_clangd_leads_to_the_body_and_its_guesses_are_not_believed(
    open_provider, make_repo, monkeypatch
):
    skip_unless_installed(next(server for server in SERVERS if server.name == "clangd"))
    monkeypatch.setattr(resolver, "WAIT_SECONDS", 20)
    root = make_repo("""
        #- rates.hpp
        struct Decoy { int lookup_rate(); };
        struct Rates { int lookup_rate(); };
        #- rates.cpp
        #include "rates.hpp"
        int Rates::lookup_rate() { return 1; }
        #- use.cpp
        #include "rates.hpp"
        #define MAKE(type) type()
        int total() { return MAKE(Rates).lookup_rate(); }
        #if 0
        int never() { return unknown().lookup_rate(); }
        #endif
    """)
    provider = open_provider(root, lsp="auto")
    question = {"path": "use.cpp", "symbol": "lookup_rate"}
    reply = provider.dispatch("definition", question | {"line": 3})
    assert reply.startswith("rates.cpp:2 method Rates.lookup_rate |")
    assert "[guess]" in provider.dispatch("definition", question | {"line": 5})
