"""Files of dependencies, parsed once for all projects: their facts are kept by their content."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from pathlib import Path
from zlib import crc32

from nib_indexer.base.caches import Lru
from nib_indexer.base.errors import NibError
from nib_indexer.files.content import Content, current_stamp, read_content
from nib_indexer.files.decoding import decode
from nib_indexer.files.home import dependency_cache
from nib_indexer.languages import extractor_version, language_in
from nib_indexer.model.facts import Facts
from nib_indexer.model.source import SourceFile
from nib_indexer.workspace.call import current_call
from nib_indexer.workspace.parsing.sources import parse_sources

_CACHED_BYTES = 3_000_000
_CHECKSUM_BYTES = 4

_files: Lru[tuple[SourceFile, int]] = Lru(_CACHED_BYTES)


def source_of(path: str) -> SourceFile:
    for file in sources_of([path]):
        return file
    raise NibError(f"{path} is skipped: {read_content(path).skip or 'binary'}.")


def sources_of(paths: Sequence[str]) -> Iterator[SourceFile]:
    """Yield these files in any order, leaving out those that an index would skip."""
    unparsed: dict[str, Content] = {}
    for path in paths:
        if (cached := _files.get(path)) and cached[1] == current_stamp(path):
            yield cached[0]
        elif (content := read_content(path)).skip:
            continue
        elif blob := _load(_entry(path, content)):
            yield _source(path, content, blob)
        else:
            unparsed[path] = content
    if not unparsed:
        return
    names = {path: path for path in unparsed}  # A worker hands back plain strings.
    raws = {path: content.raw for path, content in unparsed.items()}
    with closing(parse_sources(raws, _check_cancelled)) as parsed:
        for file in parsed:
            content, blob = unparsed[file.path], file.facts.pack()
            if file.facts.is_parsed:  # A parse that failed may succeed another time.
                _store(_entry(file.path, content), blob)
            yield _source(names[file.path], content, blob)


def _source(path: str, content: Content, blob: bytes) -> SourceFile:
    data = decode(content.raw, path)
    file = SourceFile(path, data, Facts.unpack(path, blob), language_in(path, data))
    _files.put(path, (file, content.stamp), len(content.raw) + len(blob))
    return file


def _entry(path: str, content: Content) -> Path:
    """Facts depend on a file's bytes, and on its name, which gives the language."""
    name = f"{content.digest.hex()}-{crc32(os.fsencode(os.path.basename(path))):08x}"
    return dependency_cache() / "facts" / extractor_version() / name[:2] / name


def _load(entry: Path) -> bytes:
    stored = read_content(str(entry)).raw
    blob = stored[_CHECKSUM_BYTES:]
    return blob if stored[:_CHECKSUM_BYTES] == _checksum(blob) else b""


def _store(entry: Path, blob: bytes) -> None:
    """A torn or failed write costs another parse, and no more."""
    with suppress(OSError):
        entry.parent.mkdir(parents=True, exist_ok=True)
        entry.write_bytes(_checksum(blob) + blob)


def _checksum(blob: bytes) -> bytes:
    return crc32(blob).to_bytes(_CHECKSUM_BYTES)


def _check_cancelled() -> None:
    if context := current_call.get():
        context.check_cancelled()
