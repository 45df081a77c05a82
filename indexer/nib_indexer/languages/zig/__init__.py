"""Zig."""

from nib_indexer.model.language import Language, queries_beside

LANGUAGES = (Language("zig", (".zig",), queries_beside(__file__, "zig")),)
