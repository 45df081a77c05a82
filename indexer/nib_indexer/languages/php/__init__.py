"""PHP."""

from nib_indexer.model.language import Language, queries_beside, shebang

LANGUAGES = (
    Language(
        "php",
        (".php",),
        queries_beside(__file__, "php"),
        claims=(shebang("php"), (".inc", rb"<\?php")),
        types=f"{__name__}.types:PhpTypes",
    ),
)
