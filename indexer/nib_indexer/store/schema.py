"""The fields of the index. It holds three sorts of document: files, passages and ledger pages."""

from functools import cache
from hashlib import sha256
from typing import cast

from tantivy import DocAddress, Query, Schema, SchemaBuilder, Searcher

from nib_indexer.languages import extractor_version
from nib_indexer.ranking.index import passages
from nib_indexer.store.record import BASENAME, DEFINES, FACTS, LINKS, WORDS

LAYOUT_VERSION = 2
"""Raise this when the same tree would give other documents."""

KEY = "key"
PAGE = "page"
REVISION = "revision"
ENTRIES = "entries"


def store_name() -> str:
    """Name the store's folder after all that shapes it, so no other version can misread it."""
    versions = f"{LAYOUT_VERSION} {passages.VERSION} {extractor_version()}"
    return f"store-{sha256(versions.encode()).hexdigest()[:12]}"


@cache
def schema() -> Schema:
    builder = SchemaBuilder()
    builder.add_integer_field(KEY, indexed=True, fast=True)
    builder.add_bytes_field(FACTS, stored=True)
    builder.add_text_field(WORDS, tokenizer_name="whitespace", index_option="basic")
    for name in (DEFINES, LINKS, BASENAME):
        builder.add_text_field(name, tokenizer_name="raw", index_option="basic")
    builder.add_integer_field(PAGE, indexed=True, fast=True)
    builder.add_integer_field(REVISION, fast=True)
    builder.add_bytes_field(ENTRIES, stored=True)
    passages.add_fields(builder)
    return builder.build()


def term(field: str, value: str | int) -> Query:
    return Query.term_query(schema(), field, value, index_option="basic")


def integers(searcher: Searcher, field: str, addresses: list[DocAddress]) -> list[int]:
    """Read an integer fast field, which costs far less than fetching the documents."""
    return cast("list[int]", searcher.fast_field_values(field, addresses))


def count(searcher: Searcher, query: Query) -> int:
    return cast("int", searcher.search(query, 1).count)  # type: ignore[attr-defined]
