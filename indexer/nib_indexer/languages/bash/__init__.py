"""Shell scripts."""

from nib_indexer.model.language import Language, queries_beside, shebang

LANGUAGES = (
    Language(
        "bash",
        (".sh", ".bash"),
        queries_beside(__file__, "bash"),
        comment="#",
        claims=(shebang("sh|bash|dash|ksh"),),
        wrappers=("declaration_command",),
    ),
)
