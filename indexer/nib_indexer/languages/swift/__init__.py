"""Swift."""

from nib_indexer.model.language import Language, queries_beside

LANGUAGES = (
    Language(
        "swift",
        (".swift",),
        queries_beside(__file__, "swift"),
        has_macros=True,
        modules=f"{__name__}.modules:SwiftModules",
        types=f"{__name__}.types:SwiftTypes",
    ),
)
