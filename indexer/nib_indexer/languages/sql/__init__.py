"""SQL, whose dialects the grammar knows only in part."""

from nib_indexer.model.language import Language, queries_beside

LANGUAGES = (
    Language("sql", (".sql",), queries_beside(__file__, "sql"), comment="--", has_macros=True),
)
