"""Resolution tests are source files with marks.

`{=a}name` is definition a. `{>a}name` is a use that is proven to mean it, `{?a}name` one whose
best guess it is, and `{>!}name` one that belongs to the language or a dependency.
"""

import re

import pytest

from nib_indexer.resolve.syntax import Graph
from nib_indexer.workspace.repository import Repository
from support import split_files

MARK = re.compile(r"\{([=>?])(\w+|!)\}")


def read_marks(files):
    for path, text in files.items():
        for mark in MARK.finditer(text):
            yield mark[1], mark[2], path, len(MARK.sub("", text[: mark.start()]).encode())


@pytest.fixture
def on_snapshot(make_repo):
    def run(files, question):
        with Repository.open(make_repo(files)) as repository:
            return repository.read(question)

    return run


@pytest.fixture
def check(on_snapshot):
    """Check every mark in both directions: from use to definition, and back by references."""

    def check_(text):
        files = split_files(text)
        marks = list(read_marks(files))
        plain = {path: MARK.sub("", text) for path, text in files.items()}
        assert any(sign != "=" for sign, *_ in marks)
        assert on_snapshot(plain, lambda snapshot: list(problems(snapshot, marks))) == []

    return check_


def problems(snapshot, marks):
    graph = Graph.of(snapshot)
    defined = {label: (path, offset) for sign, label, path, offset in marks if sign == "="}
    references = {
        label: {(each.path, each.use.offset): each.certain for each in graph.references(symbol)}
        for label, (path, offset) in defined.items()
        for symbol in snapshot.file(path).symbols
        if symbol.name_start == offset
    }
    for sign, label, path, offset in marks:
        if sign == "=":
            continue
        file = snapshot.file(path)
        where = f"{path}:{file.line_of(offset)} {file.span(offset, offset + 12)!r}"
        uses = file.uses_in(offset, offset + 1)
        if not uses:
            yield f"{where} is no use"
            continue
        found = graph.definition(file, uses[0])
        if label == "!":
            if not found.external:
                yield f"{where} is not external: {found}"
        else:
            home, start = defined[label]
            wanted = (home, snapshot.file(home).line_of(start)), sign == ">"
            if (found.targets[0][:2] if found.targets else None, found.certain) != wanted:
                yield f"{where} should be {wanted}: {[t[:2] for t in found.targets], found.certain}"
        for other, places in references.items():
            certain = places.get((path, offset))
            if other == label and certain != (sign == ">"):
                yield f"{where} is listed among the references of {label} as {certain}"
            is_listed = defined[other] in [
                (t.path, t.symbol and t.symbol.name_start) for t in found.targets
            ]
            if other != label and certain and not is_listed:
                yield f"{where} is wrongly a certain reference of {other}"
