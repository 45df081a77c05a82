"""Lua."""

from nib_indexer.model.language import Language, queries_beside, shebang

LANGUAGES = (
    Language(
        "lua",
        (".lua",),
        queries_beside(__file__, "lua"),
        comment="--",
        claims=(shebang("lua|luajit"),),
        wrappers=("variable_declaration",),
    ),
)
