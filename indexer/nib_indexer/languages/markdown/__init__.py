"""Markdown, whose symbols are its headings."""

from nib_indexer.model.language import Language, queries_beside

LANGUAGES = (
    Language("markdown", (".md", ".markdown"), queries_beside(__file__, "markdown"), comment=""),
)
