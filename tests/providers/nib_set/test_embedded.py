"""Components, notebooks and templates, as the tools show them."""

import json
import subprocess
import sys

import pytest

from nib_indexer.base import limits


def test_a_component_is_a_symbol_that_tags_use(ask_about):
    ask = ask_about("""
        #- PriceTag.vue
        <template><b /></template>
        #- a.vue
        <template><Tag /></template>
        <script setup>import Tag from "./PriceTag.vue";</script>
        #- b.vue
        <template>
          <price-tag />
        </template>
    """)
    text = ask("references", symbol="PriceTag").text
    assert "a.vue:1" in text
    assert "b.vue:2" in text
    assert "1 guess" in text


def notebook(*cells, output="", indent=1):
    outputs = [{"output_type": "stream", "text": [output], "source": ["hidden()"]}]
    return json.dumps(
        {
            "cells": [
                {"cell_type": kind, "outputs": outputs, "source": code.splitlines(keepends=True)}
                for kind, code in cells
            ],
            "metadata": {},
        },
        indent=indent,
    )


CELLS = [
    ("markdown", "Call snapshot()."),
    ("code", "%matplotlib inline\nfrom backup import snapshot\nif True:\n    !ls snapshot"),
    ("code", "%%bash\nsnapshot (("),
    ("code", 'def nightly():\n    return "é"\n%time snapshot("x")'),
]


def test_a_notebook_shows_code_at_the_lines_of_its_json(ask_about):
    text = notebook(*CELLS, output="noise " * (limits.MAX_FILE_BYTES // 20))
    ask = ask_about({"backup.py": "def snapshot(): ...\n", "a.ipynb": text})
    line = text.count("\n", 0, text.index("%time")) + 1
    found = ask("references", symbol="snapshot").text
    assert f"a.ipynb:{line} " in found
    assert '%time snapshot("x")' in found
    assert "2 proven" in found or "guess" not in found
    assert "syntax errors" not in found
    assert 'return "é"' in ask("read_code", targets=["a.ipynb::nightly"]).text
    assert "a.ipynb" not in ask("search_text", pattern="noise").text
    assert "a.ipynb" not in ask("search_text", pattern="hidden").text


def test_a_notebook_on_one_line_or_broken(ask_about):
    ask = ask_about({"a.ipynb": notebook(*CELLS, indent=None), "b.ipynb": '{"cells": ['})
    assert "a.ipynb:1" in ask("find_symbol", name="nightly").text
    assert "not a valid notebook" in ask("outline", path="b.ipynb").text


@pytest.mark.parametrize(
    ("path", "source", "name", "template", "line"),
    [
        ("a.py", "class A:\n  def total(self): ...", "total", "a.html", "{% if cart.total %}"),
        ("a.py", "def euro(n): ...", "euro", "a.jinja", "{{ price|euro }}"),
        ("A.java", "class A { int getTotal() {} }", "getTotal", "a.html", 'th:field="*{total}"'),
        ("a.php", "<?php class A { function isPaid() {} }", "isPaid", "a.twig", "{{ a.paid }}"),
        (
            "a.php",
            "<?php class A { function getFullNameAttribute() {} }",
            "getFullNameAttribute",
            "a.blade.php",
            "@if($user->full_name)",
        ),
        ("a.go", "package a\ntype A struct{ Total int }", "Total", "a.tmpl", "{{ .Total }}"),
    ],
)
def test_a_name_in_a_template_is_a_guess(ask_about, path, source, name, template, line):
    ask = ask_about({path: source, template: f"<b>{name}</b>\n{{{{ '{name}' }}}}\n{line}\n"})
    text = ask("references", symbol=name).text
    assert [each.split()[0] for each in text.splitlines() if "[guess]" in each] == [f"{template}:3"]


@pytest.mark.parametrize(
    ("setting", "expected"),
    [('".BZL" = "python"', "rule.bzl:1"), ('".bzl" = "starlark"', "'starlark', which is none of")],
)
def test_a_setting_maps_a_suffix_to_a_language(make_repo, tmp_path, monkeypatch, setting, expected):
    (tmp_path / "mcp-nib").mkdir()
    (tmp_path / "mcp-nib" / "config.toml").write_text(f"[suffixes]\n{setting}\n")
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    root = make_repo({"rule.bzl": "def build(): ...\n"})
    command = [sys.executable, "-m", "nib_server", "call", "find_symbol", '{"name": "build"}']
    done = subprocess.run(command, cwd=root, capture_output=True, text=True, check=False)
    assert expected in done.stdout + done.stderr
    assert "Traceback" not in done.stderr
