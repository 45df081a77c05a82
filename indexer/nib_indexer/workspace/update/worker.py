"""A worker process: paths come in on stdin, and records go out on stdout, both as msgpack."""

import gc
import os
import signal
import sys

import msgpack

from nib_indexer.base import limits
from nib_indexer.base.errors import NibError
from nib_indexer.extract import extract
from nib_indexer.files.content import read_content
from nib_indexer.files.decoding import NotTextError, decode_with_doubt
from nib_indexer.languages import language_of
from nib_indexer.model.facts import Facts
from nib_indexer.model.source import SourceFile
from nib_indexer.ranking.index.passages import passages
from nib_indexer.store.record import BASENAME, DEFINES, FACTS, LINKS, WORDS, Record, text_terms


def make_record(root: str, path: str) -> Record:
    stamp, digest, raw, skip = read_content(f"{root}/{path}")
    if skip:
        return Record(path, stamp, digest, skip)
    try:
        data, doubt = decode_with_doubt(raw, path)
    except NotTextError:
        return Record(path, stamp, digest, "binary")
    facts, unparsed = _facts_of(path, data)
    document = {
        FACTS: facts.pack(),
        WORDS: " ".join(text_terms(data)),
        DEFINES: list(facts.defined_names()),
        LINKS: list(facts.link_keys()),
        BASENAME: path.rpartition("/")[2],
    }
    ranked = list(passages(SourceFile(path, data, facts, language_of(path))))
    return Record(path, stamp, digest, "", unparsed or doubt, document, ranked)


def _facts_of(path: str, data: bytes) -> tuple[Facts, str]:
    """Return a file's facts, and the reason if code had to be taken as plain text."""
    if (language := language_of(path)) is None:
        return Facts.empty(path), ""
    if _is_minified(data):
        return Facts.empty(path), "is minified, so its symbols are skipped"
    try:
        return extract(language, path, data), ""
    except NibError as error:
        return Facts.empty(path), f"could not be parsed, so its symbols are skipped ({error})"


def _is_minified(data: bytes) -> bool:
    if len(data) <= limits.MINIFIED_BYTES:
        return False
    return len(data) > limits.MINIFIED_LINE_BYTES * (data.count(b"\n") + 1)


def main(root: str, parse_seconds: float) -> None:
    # Whatever a library prints must not end up among the records.
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    # Parsing makes many short-lived containers and hardly any cycles.
    gc.set_threshold(100_000)
    replies.write(msgpack.packb(None))
    replies.flush()
    for path in msgpack.Unpacker(os.fdopen(0, "rb", buffering=0)):
        if hasattr(signal, "setitimer"):
            # This counts CPU time, so a busy machine loses no file, and kills even inside C code.
            signal.setitimer(signal.ITIMER_PROF, parse_seconds)
        replies.write(msgpack.packb(make_record(root, path)))
        replies.flush()


if __name__ == "__main__":
    main(sys.argv[1], float(sys.argv[2]))
