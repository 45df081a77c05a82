import ast
from pathlib import Path
from textwrap import dedent

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nib_indexer.base.errors import NibError
from nib_indexer.extract import extract
from nib_indexer.languages import LANGUAGES, language_of
from nib_indexer.languages.__main__ import capability_table
from nib_indexer.model.facts import Facts
from nib_indexer.model.source import SourceFile
from support import FIXTURES

PROJECT = Path(__file__).parents[2]
LAYERS = ("indexer", "providers", "server", "harness", "tests")
SAMPLES = sorted((FIXTURES / "languages").glob("sample.*"))


def parse(path, text):
    data = text if isinstance(text, bytes) else dedent(text).lstrip("\n").encode()
    packed = extract(language_of(path), path, data).pack()
    return SourceFile(path, data, Facts.unpack(path, packed), language_of(path))


def outline(path, text):
    return [(s.kind, s.qualified, s.start_line, s.end_line) for s in parse(path, text).symbols]


def definitions_by_ast(node, prefix=""):
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            start = min(each.lineno for each in (child, *child.decorator_list))
            yield prefix + child.name, start, child.lineno, child.end_lineno
            yield from definitions_by_ast(child, f"{prefix}{child.name}.")
        else:
            yield from definitions_by_ast(child, prefix)


def test_python_ranges_agree_with_ast():
    paths = [path for layer in LAYERS for path in PROJECT.glob(f"{layer}/**/*.py")]
    assert paths
    for path in paths:
        symbols = parse(path.name, path.read_bytes()).symbols
        found = [
            (s.qualified, s.start_line, s.line, s.end_line)
            for s in symbols
            if s.kind in ("class", "function", "method")
        ]
        assert found == list(definitions_by_ast(ast.parse(path.read_bytes()))), path


def test_python_symbols():
    source = """
        LIMIT = a = 1
        class Cart:
            size: int
            @cached
            # A comment between.
            async def load(self):
                self.items = local = []
                self.items = None
                # A comment after.
    """
    assert outline("a.py", source) == [
        ("constant", "LIMIT", 1, 1),
        ("variable", "a", 1, 1),
        ("class", "Cart", 2, 8),
        ("field", "Cart.size", 3, 3),
        ("method", "Cart.load", 4, 8),
        ("field", "Cart.items", 7, 7),
    ]


@pytest.mark.parametrize(
    ("path", "source", "signature", "doc"),
    [
        (
            "a.py",
            'def f(\n  a,  # x\n  b,\n) -> int:\n  """Adds."""',
            "def f(a, b) -> int",
            "Adds.",
        ),
        ("a.ts", "/** Adds. */\nexport const f = (n) => {\n};", "export const f = (n) =>", "Adds."),
        ("a.go", "package a\n// Adds.\nfunc f(a int) {\n}", "func f(a int)", "Adds."),
        ("a.rs", "/// Adds.\n#[inline]\npub fn f() -> u8 { 1 }", "pub fn f() -> u8", "Adds."),
        ("a.java", "class A {\n/**\n * Adds.\n */\n@B\nint f() {} }", "int f()", "Adds."),
        ("a.c", "/* Adds. */\nstatic int\nf(void) {}", "static int f(void)", "Adds."),
    ],
)
def test_signatures_and_docs(path, source, signature, doc):
    file = parse(path, source)
    (symbol,) = file.facts.symbols_named("f")
    assert (file.signature(symbol), file.doc(symbol)) == (signature, doc)


@pytest.mark.parametrize(
    ("path", "source", "lines"),
    [
        ("a.py", "def a(:\ndef b():\n    pass\n", (2, 3)),
        (
            "a.py",
            "class C:\n    def a(self:\n        pass\n    def b(self):\n        pass\n",
            (4, 5),
        ),
        ("a.py", "def a():\n    x = [1,\n    return x\n\ndef b():\n    pass\n", (5, 6)),
        ("a.py", "def a():\n    x = f('\n\ndef b():\n    pass\n", (4, 5)),
        ("a.ts", "function a( {\nfunction b() {\n}\n", (2, 3)),
        ("a.js", "function a() {\n  if (x) {\n}\nfunction b() {\n}\n", (4, 5)),
        ("a.go", "package p\nfunc a( {\nfunc b() {\n}\n", (3, 4)),
        ("a.rs", "fn a( {\nfn b() {\n}\n", (2, 3)),
        ("a.java", "class C {\n  void a( {\n  void b() {\n  }\n}\n", (3, 4)),
        ("a.c", "int a( {\nint b(void) {\n}\n", (2, 3)),
    ],
)
def test_a_sound_function_survives_a_broken_one(path, source, lines):
    file = parse(path, source)
    (symbol,) = file.facts.symbols_named("b")
    assert (symbol.start_line, symbol.end_line) == lines
    assert symbol.qualified in ("b", "C.b")
    assert file.has_errors


def test_absurd_nesting_is_refused():
    with pytest.raises(NibError, match="nest more than"):
        parse("a.js", "function f() {" * 300 + "}" * 300)


def test_every_language_has_a_sample_with_symbols():
    files = [parse(path.name, path.read_bytes()) for path in SAMPLES]
    assert {file.language for file in files} >= {each for each in LANGUAGES if not each.layout}
    for file in files:
        assert file.symbols, file.path
        assert not file.has_errors, file.path


@settings(max_examples=150)
@given(st.sampled_from(SAMPLES), st.data())
def test_symbols_of_damaged_files_stay_in_order_and_in_place(path, data):
    text = path.read_text(encoding="utf-8")
    start = data.draw(st.integers(0, len(text)))
    filler = data.draw(st.text("(){}[]\"'\n é😀", max_size=3))
    file = parse(
        path.name, (text[:start] + filler + text[start + data.draw(st.integers(0, 40)) :]).encode()
    )
    for symbol in file.symbols:
        assert (
            file.data[symbol.name_start :].decode().lstrip().startswith(symbol.name.split(".")[0])
        )
        assert symbol.parent < symbol.number
        assert 1 <= symbol.start_line <= symbol.line <= symbol.end_line <= len(file.lines)


def test_the_capability_table_is_current():
    saved = (PROJECT / "docs/language-table.md").read_text(encoding="utf-8")
    assert saved == capability_table() + "\n", "run `make docs`"


def test_pythons_names_are_its_words_outside_of_strings_comments_and_keywords():
    data = b"""match kept:  # no
    case _ if None: rb"no".join(f"no {one!r:>{two}} {f'no {three}'}", 1.e5, 0xF, caf\xc3\xa9)
type = match(four)
"""
    file = SourceFile("a.py", data, extract(language_of("a.py"), "a.py", data), language_of("a.py"))
    names = [use.name for use in file.uses_in(0, len(data))]
    assert names == ["kept", "join", "one", "two", "three", "caf\xe9", "type", "match", "four"]
    assert [use.line for use in file.uses_of("match")] == [3]
    assert file.uses_of("no") == file.uses_of("our") == []


def test_each_member_of_a_go_group_has_its_own_lines():
    source = "package a\ntype (\n One struct{}\n Two = One\n)\nconst (\n A = 1\n // Or\n B = 2\n)\n"
    assert [row[2:] for row in outline("a.go", source)] == [(3, 3), (4, 4), (7, 7), (9, 9)]


def test_a_swift_operator_is_one_symbol():
    source = "struct V {\n static func == (l: V, r: V) -> Bool { true }\n func f<T>(x: T) {}\n}"
    assert [row[1] for row in outline("a.swift", source)] == ["V", "V.==", "V.f"]


CONFLICT = "<<<<<<< HEAD\n{}\n||||||| base\nold\n=======\n{}\n>>>>>>> topic\n"


@pytest.mark.parametrize(
    ("path", "before", "ours", "theirs", "after"),
    [
        ("a.py", "class C:\n", "  def a(self,", "  def a(self, x,", "  ):\n    1\n  def b(s): 1\n"),
        ("a.ts", "class C {\n", "a() {", "a(x) {", "}\nb() {}\n}\n"),
        ("a.java", "class C {\n", "void a() {", "void a(int x) {", "}\nvoid b() {}\n}\n"),
        ("a.rb", "class C\n", "def a", "def a(x)", "end\ndef b; end\nend\n"),
        ("a.rs", "impl C {\n", "fn a() {}", "fn b() {}", "}\n"),
    ],
)
def test_definitions_stay_in_place_around_a_conflict(path, before, ours, theirs, after):
    file = parse(path, before + CONFLICT.format(ours, theirs) + after)
    assert [each.qualified for each in file.symbols if each.kind == "method"] == ["C.a", "C.b"]
    assert file.has_errors
