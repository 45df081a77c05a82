"""Files as they really are give the answers of clean ones, or a note that names the cause."""

import codecs

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nib_indexer.files.decoding import NotTextError, decode, decode_with_doubt
from nib_indexer.workspace.repository import Repository
from nib_providers.core.tool import ToolError
from support import write_files

MODULE = '# coding: {}\n"""Caf\xe9."""\n\x0c\ndef first():\n    return "na\xefve"\n'
MODULE += "\n\ndef second(): ...\n"
SAVED_AS = {
    "bom": codecs.BOM_UTF8 + MODULE.format("utf-8").encode(),
    "crlf": MODULE.format("utf-8").replace("\n", "\r\n").encode(),
    "cr": MODULE.format("utf-8").replace("\n", "\r").encode(),
    "latin": MODULE.format("latin-1").encode("latin-1"),
    "mac": MODULE.format("mac-roman").encode("mac-roman"),
    "converted": MODULE.format("latin-1").encode(),
    "utf16": MODULE.format("utf-16").replace("\n", "\r\n").encode("utf-16"),
    "utf16be": codecs.BOM_UTF16_BE + MODULE.format("utf-16").encode("utf-16-be"),
    "utf32": MODULE.format("utf-32").encode("utf-32"),
    "sp ace \xe9\u65e5\U0001f600": MODULE.format("utf-8").encode(),
}


def test_one_module_saved_in_many_ways_gives_one_answer(make_repo, open_provider):
    files = {f"{name}.py": data for name, data in SAVED_AS.items()}
    provider = open_provider(make_repo(files | {"clean.py": MODULE.format("utf-8")}), None)

    def answers(path):
        replies = [
            provider.dispatch("outline", {"path": path}),
            provider.dispatch("read_code", {"targets": [f"{path}::first", f"{path}:2-8"]}),
            provider.dispatch("search_text", {"pattern": "a\xefv", "path": path}),
            provider.dispatch("search_callable", {"query_name": "first", "file_path": path}),
            provider.dispatch("get_entity_contents", {"entity_names": [f"{path}:first"]}),
        ]
        return [reply.replace(path, "PATH") for reply in replies]

    expected = answers("clean.py")
    assert "PATH:4-5 function first" in expected[0]
    assert all("na\xefve" in reply for reply in expected[1:])
    for path in files:
        assert answers(path) == expected, path


def test_callers_in_other_encodings_are_found_and_read(make_repo, open_provider):
    caller = "from lib import f\nf()  # \u3053\u3093\u306b\u3061\u306f\n"
    files = {"lib.py": "def f(): ...\n", "wide.py": caller.encode("utf-16")}
    files |= {"declared.py": f"# coding: shift_jis\n{caller}".encode("shift_jis")}
    provider = open_provider(make_repo(files | {"bare.py": caller.encode("shift_jis")}))
    reply = provider.dispatch("references", {"symbol": "lib.py::f"})
    assert reply.count("f()  # \u3053\u3093\u306b\u3061\u306f") == 3
    assert "read as shift_jis" in provider.dispatch("read_code", {"targets": ["bare.py"]})


def test_a_huge_or_minified_file_is_named_and_slows_nothing(make_repo, open_provider):
    statement = "function a(){return [[1],{b:2}]};"
    files = {"huge.js": statement * 160_000, "app.min.js": statement * 5000 + "needle"}
    provider = open_provider(make_repo(files | {"a.py": "def sound(): ...\n"}))
    assert provider.dispatch("find_symbol", {"name": "sound"}).startswith("a.py:1")
    assert "minified" in provider.dispatch("outline", {"path": "app.min.js"})
    found = provider.dispatch("search_text", {"pattern": "needle"})
    assert found.startswith("app.min.js:1")
    assert "huge.js" in found
    with pytest.raises(ToolError, match="larger than 4 MB"):
        provider.dispatch("outline", {"path": "huge.js"})


@given(st.sampled_from([b"", b"\xff\xfe", b"# coding: rot13\n", b"# coding: utf-7\n"]), st.binary())
def test_any_bytes_are_binary_or_come_out_as_utf8(start, rest):
    try:
        data = decode(start + rest, "a.py")
    except NotTextError:
        assert b"\0" in rest
    else:
        assert data.decode().encode() == data


def test_a_guess_is_owned_up_to():
    data, doubt = decode_with_doubt(b"caf\xe9", "a")
    assert data.decode() == "caf\xe9"
    assert doubt == "is not UTF-8, declares no encoding and was read as windows-1252"


def test_a_wrong_guess_leaves_the_code_as_it_is():
    damaged = "x='\u65e5\u672c\u8a9e\u3067\u3059".encode()[:-1] + b"'\nfoo()\n"
    data, doubt = decode_with_doubt(damaged, "a.py")
    assert data.startswith(b"x='")
    assert data.endswith(b"\nfoo()\n")
    assert doubt


TEXTS = {
    "a.txt": "get_or_create(self, **kwargs)\n\tna\xefve\u2014dash \u65e5\u672c\u8a9e x.y=1",
    "b.txt": f"key = {'Ab3' * 30_000}tail end\n$scope-var\u00a0nbsp",
    "c.txt": "unrelated",
}


@pytest.fixture(scope="module")
def texts(tmp_path_factory):
    with Repository.open(write_files(tmp_path_factory.mktemp("texts"), TEXTS)) as repository:
        repository.finish_indexing()
        yield repository


@given(st.sampled_from(["a.txt", "b.txt"]), st.integers(-320, 70), st.integers(1, 400))
def test_narrowing_a_text_search_loses_no_file(texts, path, start, length):
    literal = TEXTS[path][start:][:length]
    found = texts.read(lambda snapshot: snapshot.files_containing(literal))
    assert path in found
    if sum(map(str.isalnum, literal)) > 9:
        assert "c.txt" not in found


@pytest.mark.parametrize(
    ("comment", "encoding"),
    [
        *((text, "shift_jis") for text in ("日本語", "呼び出し")),
        *((text, "euc-jp") for text in ("日本語", "呼び出し")),
        *((text, "cp1252") for text in ("ação", "été")),
    ],
)
def test_an_undeclared_encoding_is_told_by_its_look(comment, encoding):
    text = f"f()  # {comment}\n"
    assert decode_with_doubt(text.encode(encoding), "a.py")[0].decode() == text


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("icon.tsx", f'export function kept() {{\n  return <path d="{"M1 2,3 " * 5000}" />;\n}}\n'),
        ("logo.py", f'LOGO = "{"QUJD" * 9000}=="\n\n\ndef kept(): ...\n'),
        ("page.py", f"SCRIPT = '{'a=b(1);' * 5000}'\n\n\ndef kept(): ...\n"),
        ("table.c", f"int table[] = {{{'17, ' * 9000}}};\nvoid kept(void) {{}}\n"),
    ],
    ids=["svg", "base64", "embedded script", "table"],
)
def test_a_hand_written_file_with_one_long_line_keeps_its_symbols(make_repo, open_repo, path, text):
    repository = open_repo(make_repo({path: text}))
    assert repository.read(lambda each: each.files_defining("kept")) == [path]
