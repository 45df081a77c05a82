"""What can be asked about one file, and the making of its record."""

import re
from enum import IntEnum
from typing import NamedTuple

from nib_indexer.base import limits
from nib_indexer.base.errors import NibError
from nib_indexer.files.content import UNTRUSTED, Content, Skip, read_content
from nib_indexer.files.decoding import NotTextError, decode_with_doubt
from nib_indexer.languages import Language, depends_on_text, language_in
from nib_indexer.model.facts import Facts
from nib_indexer.model.source import SourceFile
from nib_indexer.store.record import Record, text_terms

_QUOTED = re.compile(rb"""(?<!\\)(["'`])(?:(?!\1)[^\\\n]|\\.)*+\1""")


class Extent(IntEnum):
    """How much of a record is wanted. Each takes in those before it."""

    WORDS = 0
    """Needs no parser, so any process may do it."""
    FACTS = 1
    PASSAGES = 2


class Job(NamedTuple):
    path: str
    source: str | bytes
    """The root that `path` is relative to, or the file's bytes."""
    extent: Extent
    fault: str = ""
    """What went wrong on an earlier try. The file is then taken as plain text."""


def make_record(job: Job) -> Record:
    path, source = job.path, job.source
    if isinstance(source, bytes):
        stamp, digest, raw, skip = Content(UNTRUSTED, b"", source)
    else:
        stamp, digest, raw, skip = read_content(f"{source}/{path}")
    if skip:
        return Record(path, stamp, digest, skip)
    try:
        data, doubt = decode_with_doubt(raw, path)
    except NotTextError:
        return Record(path, stamp, digest, Skip.BINARY)
    language = language_in(path, data)
    terms = text_terms(data)
    if language and (component := language.component_of(path)):
        terms |= text_terms(component.encode())
    words = f" {' '.join(terms)} ".encode()
    facts, unparsed = _facts_of(job, language, data)
    record = Record(path, stamp, digest, "", unparsed or doubt, len(data), words)
    if job.fault:
        record = record._replace(is_worth_retry=True)
    if language and depends_on_text(path):
        record = record._replace(language=language.name)
    if facts is None:
        return record
    defines, links = list(facts.defined_names()), list(facts.link_keys())
    record = record._replace(facts=facts.pack(), defines=defines, links=links)
    if job.extent < Extent.PASSAGES:
        return record
    from nib_indexer.ranking.index.passages import passages

    file = SourceFile(path, data, facts, language)
    return record._replace(passages=list(passages(file)))


def _facts_of(job: Job, language: Language | None, data: bytes) -> tuple[Facts | None, str]:
    """Return the facts if they are wanted or free, and the reason if code was taken as text."""
    if language is None:
        return Facts.empty(job.path), ""
    if not language.layout and _is_minified(data):
        return Facts.empty(job.path), "is minified, so its symbols are skipped"
    if job.extent < Extent.FACTS:
        return None, ""
    if not (fault := job.fault):
        from nib_indexer.extract import extract

        try:
            return extract(language, job.path, data), ""
        except NibError as error:
            fault = str(error)
    return Facts.empty(job.path), f"could not be parsed, so its symbols are skipped ({fault})"


def _is_minified(data: bytes) -> bool:
    """People write long lines too, but those hold a literal, and not one statement upon another."""
    usual_most = limits.MINIFIED_LINE_BYTES * (data.count(b"\n") + 1)
    if len(data) <= max(limits.MINIFIED_BYTES, usual_most):
        return False
    lines = _QUOTED.sub(b"", data).split(b"\n")
    return any(line.count(b";") + line.count(b"=") > limits.MINIFIED_STATEMENTS for line in lines)
