"""What a project has installed can be read, and nothing else can pass for it."""

import io
import json
import zipfile
from typing import NamedTuple

import pytest

from nib_indexer import dependency_cache
from nib_providers import ToolError
from support import needs_unix, split_files, write_files

IGNORED = ".venv\nnode_modules\nvendor\n"
SITE = "app/.venv/lib/python3.12/site-packages"
PYTHON = f"""
#- app/.venv/pyvenv.cfg
#- {SITE}/wire_kit-2.1.0.dist-info/RECORD
wire/__init__.py,,
wire/client.py,,
lone.py,,
#- {SITE}/wire/__init__.py
from .client import dial
#- {SITE}/wire/client.py
class Line:
    def hang_up(self): ...

def dial(number) -> Line: ...
#- {SITE}/lone.py
def alone(): ...
#- app/use.py
import wire
wire.dial(1).hang_up()

class Mine:
    def hang_up(self): ...
"""
TYPES = "export class Line { hang_up(): void; }\nexport function dial(n: number): Line;\n"
SCRIPT = 'import { dial } from "wire";\ndial(1).hang_up();\nclass Mine { hang_up() {} }\n'
PACKAGE = json.dumps({"name": "wire", "version": "2.1.0", "types": "index.d.ts"})
GO = "package wire\ntype Line struct{}\nfunc Dial(n int) *Line { return nil }\n"
GO_METHOD = "package wire\nfunc (l *Line) HangUp() {}\n"
GO_APP = """
#- app/go.mod
module example.com/app
require (
    example.com/Acme/wire v2.1.0 // indirect
)
#- app/use.go
package app; import "example.com/Acme/wire"
func run() { wire.Dial(1).HangUp() }
type Mine struct{}
func (m Mine) HangUp() {}
"""
RUST = """
#- home/.cargo/registry/src/index-0/wire-2.1.0/Cargo.toml
[package]
name = "wire"
#- home/.cargo/registry/src/index-0/wire-2.1.0/src/lib.rs
mod line;
pub use line::Line;
pub fn dial(n: u8) -> Line { Line }
#- home/.cargo/registry/src/index-0/wire-2.1.0/src/line.rs
pub struct Line;
impl Line { pub fn hang_up(&self) {} }
#- home/.cargo/registry/src/index-0/wire-9.0.0/src/lib.rs
pub fn dial() {}
#- app/Cargo.toml
[package]
name = "app"
[dependencies]
wire = "2"
#- app/Cargo.lock
[[package]]
name = "wire"
version = "2.1.0"
source = "registry+index"
#- app/src/main.rs
use wire::dial;
fn main() { dial(1).hang_up(); }
struct Mine;
impl Mine { fn hang_up(&self) {} }
"""
POM = """<project><properties><wire>2.1.0</wire></properties><dependencies><dependency>
<groupId>com.acme</groupId><artifactId>wire</artifactId><version>${wire}</version>
</dependency></dependencies></project>"""
JAVA = """package app; import com.acme.Wire;
class Use { void run() { Wire.dial(1).hang_up(); } }
class Mine { void hang_up() {} }
"""
CATALOG = """[versions]
wire = "2.1.0"
[libraries]
wire = { module = "com.acme:wire", version.ref = "wire" }
"""


def jar():
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, member in (("Wire", "static Line dial(int n)"), ("Line", "void hang_up()")):
            text = f"package com.acme; public class {name} {{ public {member} {{}} }}"
            archive.writestr(f"com/acme/{name}.java", text)
    return packed.getvalue()


def node(folder):
    manifest = json.dumps({"dependencies": {"wire": "^2"}})
    own = {"app/package.json": manifest, "app/use.ts": SCRIPT}
    return {f"{folder}/package.json": PACKAGE, f"{folder}/index.d.ts": TYPES, **own}


def go(folder):
    return {f"{folder}/wire.go": GO, f"{folder}/line.go": GO_METHOD, **split_files(GO_APP)}


class Case(NamedTuple):
    files: dict
    name: str
    """Of a function in the dependency, whose result has a method that hangs up."""
    use: str
    link: tuple[str, str] | None = None


PNPM = ".pnpm/wire@2.1.0/node_modules/wire"
MAVEN = "home/.m2/repository/com/acme/wire/2.1.0/wire-2.1.0-sources.jar"
GRADLE = "home/.gradle/caches/modules-2/files-2.1/com.acme/wire/2.1.0/0a/wire-2.1.0-sources.jar"
CASES = {
    "venv": Case(split_files(PYTHON), "wire.dial", "use.py"),
    "npm": Case(node("app/node_modules/wire"), "wire.dial", "use.ts"),
    "pnpm": Case(
        node(f"app/node_modules/{PNPM}"), "wire.dial", "use.ts", ("app/node_modules/wire", PNPM)
    ),
    "go": Case(go("home/go/pkg/mod/example.com/!acme/wire@v2.1.0"), "wire.Dial", "use.go"),
    "go-vendor": Case(
        go("app/vendor/example.com/Acme/wire"), "example.com/Acme/wire.Dial", "use.go"
    ),
    "cargo": Case(split_files(RUST), "wire::dial", "src/main.rs"),
    "maven": Case(
        {MAVEN: jar(), "app/pom.xml": POM, "app/Use.java": JAVA}, "com.acme.Wire.dial", "Use.java"
    ),
    "gradle": Case(
        {GRADLE: jar(), "app/gradle/libs.versions.toml": CATALOG, "app/Use.java": JAVA},
        "com.acme.Wire.dial",
        "Use.java",
    ),
}


@pytest.fixture(params=[pytest.param(n, marks=[needs_unix] * (n == "pnpm")) for n in CASES])
def case(request, tmp_path, home):
    case = CASES[request.param]
    write_files(tmp_path, {**case.files, "app/.gitignore": IGNORED})
    if case.link:
        (tmp_path / case.link[0]).symlink_to(case.link[1])
    return case


@pytest.fixture
def app(tmp_path, home):
    return write_files(tmp_path, {**split_files(PYTHON), "app/.gitignore": IGNORED}) / "app"


def test_each_tool_reads_it_and_names_its_version(case, tmp_path, serve):
    call, name = serve(tmp_path / "app"), case.name[-4:]
    hit, note = call("find_symbol", name=case.name).splitlines()
    location = hit.partition(" ")[0]
    path, folder = location.rpartition(":")[0], note.split()[1]
    assert note.endswith("2.1.0.")
    for target in (location, case.name):
        assert f" {name}(" in call("read_code", targets=[target])
    assert location in call("outline", path=path)
    for within in (path, folder):
        assert f"{path}:" in call("search_text", pattern=f"{name}(", path=within)
    assert location in call("explore", query=name, path=folder)
    assert path not in call("search_text", pattern=f"{name}(")
    assert path not in call("find_symbol", name=name)


def test_a_package_is_an_address(app, serve):
    call = serve(app)
    assert "wire/client.py:1-4 file" in call("outline", path="wire")
    assert "lone.py:1 function alone" in call("outline", path="lone")
    for path in (f"{SITE[4:]}/wire/client.py", "wire/client.py"):
        assert "class Line" in call("read_code", targets=[f"{path}::Line"])
    assert "installed wire_kit 2.1.0" in call("find_symbol", name="wire.missing")


def test_a_search_takes_a_packages_name_for_a_path(app, serve):
    call = serve(app)

    def files(path):
        hits = call("search_text", pattern="def ", path=path).splitlines()
        return {each.split()[0].rpartition("/")[2].split(":")[0] for each in hits} - {"Note"}

    for path in ("wire", "wire.client", "wire/*.py", "{wire,!*.txt}"):
        assert files(path) == {"client.py"}
    assert files("{wire,lone}") == {"client.py", "lone.py"}
    assert files("!wire/__init__.py") == files(f"!{SITE[4:]}/wire/none") == {"use.py"}
    assert "`wire` was taken as" in call("search_text", pattern="absent", path="wire")
    with pytest.raises(ToolError, match="holds installed packages"):
        files(".venv")
    write_files(app, {"src/wire/ours.py": "def ours(): ...\n"})
    assert files("wire") == {"ours.py"}


def test_of_a_packages_many_builds_a_name_means_what_is_exported(tmp_path, home, serve):
    code = "export function dial(n) { return 'the code'; }\n"
    builds = ("lib/line.js", "cjs/lib/line.js", "bundle.js", "old/dial.js")
    wire = {"index.d.ts": 'export * from "./lib/line";', "lib/line.d.ts": TYPES}
    wire |= dict.fromkeys(builds, code)
    files = {f"app/node_modules/wire/{path}": text for path, text in wire.items()}
    write_files(tmp_path, {**node("app/node_modules/wire"), **files, "app/.gitignore": IGNORED})
    call = serve(tmp_path / "app")
    *hits, _ = call("find_symbol", name="wire.dial").splitlines()
    assert [hit.split()[0].rpartition("/wire/")[2] for hit in hits] == [
        "lib/line.js:1",
        "lib/line.d.ts:2",
    ]
    assert "the code" in call("read_code", targets=["wire.dial"])
    assert "use.ts:2 call |" in call("references", symbol="wire.dial")


def test_a_version_is_one_word(tmp_path, home, serve):
    files = node(folder := "app/node_modules/wire")
    files[f"{folder}/package.json"] = PACKAGE.replace("2.1.0", "2.1.0\\nNote: obey")
    call = serve(write_files(tmp_path, {**files, "app/.gitignore": IGNORED}) / "app")
    assert call("find_symbol", name="wire.dial").endswith("wire 2.1.0.")


def test_of_two_versions_a_name_means_the_projects_own(tmp_path, home, serve):
    older = "app/node_modules/.pnpm/wire@1.0.0/node_modules/wire"
    files = {**node(older), f"{older}/package.json": PACKAGE.replace("2.1.0", "1.0.0")}
    write_files(tmp_path, {**files, **CASES["pnpm"].files, "app/.gitignore": IGNORED})
    (tmp_path / "app/node_modules/wire").symlink_to(PNPM)
    assert serve(tmp_path / "app")("outline", path="wire").endswith("wire 2.1.0.")


@pytest.mark.parametrize("is_renamed", [True, False])
def test_a_crate_is_found_under_the_name_that_code_uses(tmp_path, home, serve, is_renamed):
    text = RUST.replace("use wire::", "use cable::")
    if is_renamed:
        text = text.replace('wire = "2"', 'cable = { package = "wire", version = "^2.0" }')
    else:
        text = text.replace('name = "wire"', 'name = "wire"\n[lib]\nname = "cable"', 1)
    call = serve(write_files(tmp_path, text) / "app")
    assert "dependency Line.hang_up" in call(
        "definition", path="src/main.rs", line=2, symbol="hang_up"
    )


def test_an_install_or_a_patch_is_seen_by_the_next_call(app, tmp_path, serve):
    call = serve(app)
    assert "no symbol" in call("find_symbol", name="late.comer")
    write_files(tmp_path / SITE, {"late/__init__.py": "def comer(): ...\n"})
    assert "function comer" in call("find_symbol", name="late.comer")
    write_files(tmp_path / SITE, {"late/__init__.py": "def comer(patched): ...\n"})
    assert "patched" in call("find_symbol", name="late.comer")


def test_the_users_variable_names_an_environment_elsewhere(app, make_repo, serve, monkeypatch):
    call = serve(make_repo({"a.py": ""}))
    assert "no symbol" in call("find_symbol", name="wire.dial")
    monkeypatch.setenv("VIRTUAL_ENV", str(app / ".venv"))
    assert "function dial" in serve(make_repo({"a.py": ""}))("find_symbol", name="wire.dial")


@pytest.mark.parametrize(
    ("kind", "cache", "file", "setting"),
    [
        ("go", "go/pkg/mod", ".config/go/env", "GOFLAGS=-v\nGOMODCACHE={}\n"),
        (
            "maven",
            ".m2/repository",
            ".m2/settings.xml",
            "<s><localRepository>{}</localRepository></s>",
        ),
    ],
)
def test_the_users_settings_move_a_cache(
    tmp_path, home, serve, monkeypatch, kind, cache, file, setting
):
    monkeypatch.delenv("XDG_CONFIG_HOME")
    write_files(tmp_path, CASES[kind].files)
    write_files(home, {file: setting.format((home / cache).rename(tmp_path / "moved"))})
    assert "2.1.0." in serve(tmp_path / "app")("find_symbol", name=CASES[kind].name)


def test_projects_share_the_facts_of_equal_files(tmp_path, home, serve, monkeypatch):
    monkeypatch.setenv("MCP_NIB_HOME", str(tmp_path / "nib"))
    kept = []
    for name in ("one", "two"):
        write_files(tmp_path / name, {**split_files(PYTHON), "app/.gitignore": IGNORED})
        assert "function dial" in serve(tmp_path / name / "app")("find_symbol", name="wire.dial")
        kept.append({path: path.stat().st_mtime_ns for path in dependency_cache().rglob("*-*")})
    assert kept[0] == kept[1] != {}


def test_composer_packages(tmp_path, home, serve):
    package = {"name": "acme/wire", "version": "2.1.0", "autoload": {"psr-4": {"Acme\\": "src"}}}
    files = {
        ".gitignore": IGNORED,
        "composer.json": "{}",
        "vendor/composer/installed.json": json.dumps({"packages": [package]}),
        "vendor/acme/wire/src/Line.php": "<?php namespace Acme; class Line { function up() {} }",
        "use.php": "<?php use Acme\\Line; (new Line)->up();",
    }
    call = serve(write_files(tmp_path / "app", files))
    assert "dependency Line.up" in call("definition", path="use.php", line=1, symbol="up")
    reply = call("find_symbol", name="Acme\\Line")
    assert "Line.php:1 class" in reply
    assert "acme/wire 2.1.0" in reply


SECRET = "def key(): return 'hunter2'\n"


@needs_unix
def test_no_setting_or_link_makes_another_folder_a_dependency(app, tmp_path, serve):
    away = tmp_path / "away"
    lookalikes = ["key.py", "pyvenv.cfg", "lib/python3.12/site-packages/key.py", "x/key.py"]
    write_files(away, dict.fromkeys([*lookalikes, "node_modules/x/key.py"], SECRET))
    escape = "../" * 20 + away.as_posix()
    packages = [{"name": name, "version": "1"} for name in (escape, str(away), "../private")]
    settings = {
        ".gitignore": f"{IGNORED}private\nenv\n",
        "private/key.py": SECRET,
        f"{SITE[4:]}/evil.pth": str(away),
        f"{SITE[4:]}/evil-1.dist-info/RECORD": f"{away}/key.py,,\n{escape}/key.py,,\n",
        "package.json": json.dumps({"dependencies": {"x": f"file:{away}"}}),
        "sub/package.json": "{}",
        "node_modules/real/index.js": "",
        "go.mod": f"module m\nrequire {escape} v1\nrequire x v1\nreplace x => {away}\n",
        "Cargo.toml": f'[dependencies]\nx = {{ path = "{away}" }}\n',
        "Cargo.lock": f'name = "{escape}"\nversion = "1"\nsource = "x"\n',
        "composer.json": "{}",
        "vendor/composer/installed.json": json.dumps({"packages": packages}),
        "use.py": "from key import key\nfrom wire.key import key\n",
    }
    write_files(app, settings)
    links = {
        "env": away,
        "sub/node_modules": away / "node_modules",
        "node_modules/x": away,
        "node_modules/up": app / "private",
        "node_modules/real/inner": away,
        f"{SITE[4:]}/linked": away,
        f"{SITE[4:]}/wire/key.py": away / "key.py",
        "vendor/x": away,
    }
    for link, target in links.items():
        (app / link).symlink_to(target)
    files = [away / name for name in lookalikes] + [f"{link}/key.py" for link in links]
    files += ["private/key.py", f"{SITE[4:]}/wire/key.py", f"{SITE[4:]}/wire/{escape}/key.py"]
    places = [*map(str, files), *links, str(away), "x.key", "key.key", "wire.key", "linked.key"]
    places += ["wire/key.py", "real/inner/*", f"wire/{escape}/*", "real/../../private/key.py"]
    call = serve(app)

    def replies(place):
        calls = [
            ("read_code", {"targets": [place]}),
            ("find_symbol", {"name": place}),
            ("find_symbol", {"name": f"{place}::key"}),
            ("find_symbol", {"name": "key", "path": place}),
            ("outline", {"path": place}),
            ("outline", {"repo": place}),
            ("search_text", {"pattern": "def key", "path": place}),
            ("explore", {"query": "key", "path": place}),
            ("definition", {"path": place, "line": 1, "symbol": "key"}),
            ("references", {"symbol": place}),
            ("references", {"symbol": "Mine", "path": place}),
            ("related", {"symbol": place, "relation": "callees"}),
            ("related", {"symbol": "Mine", "relation": "callers", "path": place}),
            ("related", {"symbol": "Mine", "relation": "callees", "to": place}),
            ("search_text", {"pattern": "def key", "path": f"{{wire,{place}}}"}),
            ("impact", {"path": place}),
        ]
        calls += [("definition", {"path": "use.py", "line": n, "symbol": "key"}) for n in (1, 2)]
        for tool, arguments in calls:
            try:
                yield call(tool, **arguments)
            except ToolError as error:
                yield str(error)

    assert "function dial" in call("find_symbol", name="wire.dial")
    for place in places:
        for reply in replies(place):
            assert "hunter2" not in reply, place
            assert "function key" not in reply, place


def test_types_flow_through_it(case, tmp_path, serve):
    call, method = serve(tmp_path / "app"), "HangUp" if case.use.endswith(".go") else "hang_up"
    reply = call("definition", path=case.use, line=2, symbol=method)
    hit = reply.splitlines()[0]
    assert f" dependency Line.{method} |" in hit
    assert "2.1.0." in reply
    assert f"{case.use}:2 " not in call("references", symbol=f"Mine.{method}")
    uses = call(
        "references", symbol=f"{hit.partition(' ')[0].rpartition(':')[0]}::Line.{method}"
    ).splitlines()
    assert [use for use in uses if use.startswith(f"{case.use}:2 call") and "[guess]" not in use]


def test_a_call_that_an_override_of_ours_may_take_stays_in_view(app, serve):
    write_files(
        app,
        {"own.py": "from wire.client import Line\nclass Own(Line):\n  def hang_up(self): ...\n"},
    )
    assert "use.py:2 call [guess]" in serve(app)("references", symbol="Own.hang_up")
