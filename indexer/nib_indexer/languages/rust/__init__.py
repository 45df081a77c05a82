"""Rust."""

from nib_indexer.model.language import Language, queries_beside

LANGUAGES = (
    Language(
        "rust",
        (".rs",),
        queries_beside(__file__, "rust"),
        gatherer=f"{__name__}.gather:RustGatherer",
        modules=f"{__name__}.modules:RustModules",
        types=f"{__name__}.types:RustTypes",
    ),
)
