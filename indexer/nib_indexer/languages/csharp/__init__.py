"""C#."""

from nib_indexer.model.language import Language, queries_beside

LANGUAGES = (
    Language(
        "csharp",
        (".cs", ".csx"),
        queries_beside(__file__, "csharp"),
        gatherer=f"{__name__}.gather:CSharpGatherer",
        modules=f"{__name__}.modules:CSharpModules",
        types=f"{__name__}.types:CSharpTypes",
    ),
)
