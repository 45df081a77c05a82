"""Edits to settings files keep everything else, and can be undone to the byte."""

import json
import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nib_server.clients import jsonc, toml

ENTRY = {"command": "/opt/caf\u00e9/mcp-nib", "args": ["serve"]}

awkward_text = st.text(alphabet='a"\\/*,]}{[: \n#\u00e9', max_size=6)
json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | awkward_text,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(awkward_text, inner, max_size=3),
    max_leaves=8,
)


@given(st.dictionaries(awkward_text, json_values, max_size=4), st.sampled_from([None, 2, 4, "\t"]))
def test_json_put_adds_one_member_and_remove_undoes_it(value, indent):
    before = json.dumps(value, indent=indent)
    after = jsonc.put(before, ("nib",), ENTRY)
    assert json.loads(after) == value | {"nib": ENTRY}
    assert jsonc.remove(after, ("nib",)) == before


@given(st.lists(json_values, min_size=1, max_size=4), st.sampled_from([None, 2]), st.data())
def test_json_remove_takes_any_item(items, indent, data):
    index = data.draw(st.integers(0, len(items) - 1))
    after = jsonc.remove(json.dumps({"allow": items}, indent=indent), ("allow", index))
    assert json.loads(after) == {"allow": items[:index] + items[index + 1 :]}


@pytest.mark.parametrize(
    "before",
    [
        '// top\n{\n  "a": 1 // why\n}\n',
        '{\n  "a": 1, // why\n}\n',
        '{\n  "a": "http://x/*", /* b, c */\n  // "d": 2\n}',
        "{\n  // nothing yet\n}\n",
        '{ "a": 1 /* one */ }',
        '{"a": [1, 2,],}',
    ],
)
def test_json_comments_and_trailing_commas_stay(before):
    after = jsonc.put(before, ("nib",), ENTRY)
    assert jsonc.parse(after) == jsonc.parse(before) | {"nib": ENTRY}
    assert jsonc.remove(after, ("nib",)) == before


def test_json_remove_does_not_pull_code_into_a_comment():
    assert jsonc.parse(jsonc.remove('{ // note\n "nib": 1, "a": 2}', ("nib",))) == {"a": 2}


@pytest.mark.parametrize(
    "text", ["{", "[1,,]", '{"a": 1 "b": 2}', '{"a": 1, "a": 2}', "{} /* open"]
)
def test_broken_json_is_refused(text):
    with pytest.raises(ValueError, match=r"line|twice"):
        jsonc.parse(text)


@pytest.mark.parametrize(
    "before",
    [
        '[mcp_servers.a]\ncommand = "a" # why\n\n# about b\n[b]\nx = 1\n',
        '[mcp_servers.a]\ncommand = "a"',
        '[mcp_servers.a]\ncommand = "a"\n\n\n# the end\n',
        "[mcp_servers]\n",
        '[mcp_servers.a]\nx = 1\n[b]\n[mcp_servers.nibble]\nx = "[mcp_servers.nib]"\n',
        'mcp_servers.a.command = "a"\n',
    ],
)
def test_toml_table_is_added_and_removed_to_the_byte(before):
    after = toml.put(before, ("mcp_servers", "nib"), ENTRY)
    assert tomllib.loads(after)["mcp_servers"]["nib"] == ENTRY
    assert toml.remove(after, ("mcp_servers", "nib")) == before


def test_toml_inline_table_is_extended():
    before = 'mcp_servers = { a = { command = "a" } } # why\n'
    after = toml.put(before, ("mcp_servers", "nib"), ENTRY)
    assert tomllib.loads(after)["mcp_servers"] == {"a": {"command": "a"}, "nib": ENTRY}
    assert "# why" in after
    assert tomllib.loads(toml.remove(after, ("mcp_servers", "nib"))) == tomllib.loads(before)


def test_toml_remove_keeps_the_comment_above_the_next_table():
    text = '[mcp_servers.nib]\nargs = [\n  "a",\n]\n\n[mcp_servers.nib.env]\nA = "1"\n\n# b\n[b]\n'
    assert toml.remove(text, ("mcp_servers", "nib")).strip() == "# b\n[b]"
