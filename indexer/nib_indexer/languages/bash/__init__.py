"""Shell scripts."""

from nib_indexer.model.language import Language, queries_beside

LANGUAGES = (
    Language(
        "bash",
        (".sh", ".bash"),
        queries_beside(__file__, "bash"),
        comment="#",
        wrappers=("declaration_command",),
    ),
)
