"""PHP."""

from nib_indexer.model.language import Language, queries_beside, shebang

LANGUAGES = (
    Language(
        "php",
        (".php",),
        queries_beside(__file__, "php"),
        claims=(shebang("php"), (".inc", rb"<\?php")),
        gatherer=f"{__name__}.gather:PhpGatherer",
        modules=f"{__name__}.modules:PhpModules",
        types=f"{__name__}.types:PhpTypes",
    ),
)
