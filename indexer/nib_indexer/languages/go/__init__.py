"""Go."""

from nib_indexer.model.language import Language, queries_beside

LANGUAGES = (
    Language(
        "go",
        (".go",),
        queries_beside(__file__, "go"),
        wrappers=("type_declaration", "var_declaration", "const_declaration"),
        modules=f"{__name__}.modules:GoModules",
        types=f"{__name__}.types:GoTypes",
        test_queries=queries_beside(__file__, "tests"),
    ),
)
