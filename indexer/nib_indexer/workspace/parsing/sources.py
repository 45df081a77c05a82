"""Parsing files that are in no index, such as those of a git revision or of an archive."""

from collections.abc import Callable, Generator, Mapping
from contextlib import closing

from nib_indexer.base import limits
from nib_indexer.files.decoding import decode
from nib_indexer.languages import language_in
from nib_indexer.model.facts import Facts
from nib_indexer.model.source import SourceFile
from nib_indexer.workspace.parsing.jobs import Extent, Job
from nib_indexer.workspace.parsing.pool import shared_pool


def parse_sources(
    contents: Mapping[str, bytes], checkpoint: Callable[[], None]
) -> Generator[SourceFile, None, None]:
    """Parse each path's bytes, in any order. Those that an index would skip are left out."""
    jobs = [
        Job(path, raw, Extent.FACTS)
        for path, raw in contents.items()
        if len(raw) <= limits.most_bytes(path)
    ]
    with closing(shared_pool().run(jobs, checkpoint, urgent=True)) as records:
        for record in records:
            if record.facts is not None:
                path, facts = record.path, Facts.unpack(record.path, record.facts)
                data = decode(contents[path], path)
                yield SourceFile(path, data, facts, language_in(path, data))
