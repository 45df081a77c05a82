"""Resolution tests are source files with marks.

`{=a}name` is definition a. `{>a}name` is a use that is proven to mean it, `{+a}name` one that
means it among others, `{?a}name` one whose best guess it is, and `{>!}name`
one that belongs to the language or a dependency.
"""

import re

import pytest

from nib_indexer import Analysis, Grade
from nib_indexer.workspace.repository import Repository
from support import split_files

MARK = re.compile(r"\{([=>+?])(\w+|!)\}")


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
        found = on_snapshot(plain, lambda snapshot: list(problems(snapshot, marks)))
        assert not found, "\n".join(found)

    return check_


def problems(snapshot, marks):
    analysis = Analysis(snapshot)
    defined = {label: (path, offset) for sign, label, path, offset in marks if sign == "="}
    references = {
        label: {(step.path, step.offset): step.is_proven for step in analysis.references.of(symbol)}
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
        found = analysis.definitions.of(file, uses[0])
        places = [target[:2] for target in found.targets]
        if label == "!":
            if found.grade is not Grade.EXTERNAL:
                yield f"{where} is not external: {places} ({found.reason})"
        else:
            home, start = defined[label]
            wanted = home, snapshot.file(home).line_of(start)
            is_among = wanted in (places if sign == "+" else places[:1])
            if not is_among or found.is_proven != (sign != "?"):
                yield f"{where} should be {sign}{wanted}: {places} ({found.reason})"
        listed = [(each.path, each.name_start) for each in found.symbols]
        for other, uses_of_other in references.items():
            is_proven = uses_of_other.get((path, offset))
            if other == label and is_proven != (sign != "?"):
                yield f"{where} is listed among the references of {label} as {is_proven}"
            if other != label and is_proven and defined[other] not in listed:
                yield f"{where} is wrongly a proven reference of {other}"
