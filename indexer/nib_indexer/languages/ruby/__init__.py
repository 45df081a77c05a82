"""Ruby."""

from nib_indexer.model.language import Language, queries_beside

LANGUAGES = (
    Language(
        "ruby",
        (".rb", ".rake", ".gemspec"),
        queries_beside(__file__, "ruby"),
        comment="#",
        types=f"{__name__}.types:RubyTypes",
    ),
)
