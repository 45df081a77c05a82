"""Lua."""

from nib_indexer.model.language import Language, queries_beside

LANGUAGES = (
    Language(
        "lua",
        (".lua",),
        queries_beside(__file__, "lua"),
        comment="--",
        wrappers=("variable_declaration",),
    ),
)
