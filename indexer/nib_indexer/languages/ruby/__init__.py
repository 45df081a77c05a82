"""Ruby."""

from nib_indexer.model.language import Language, queries_beside

LANGUAGES = (
    Language(
        "ruby",
        (".rb", ".rake", ".gemspec", ".ru", ".jbuilder", ".builder"),
        queries_beside(__file__, "ruby"),
        comment="#",
        gatherer=f"{__name__}.gather:RubyGatherer",
        modules=f"{__name__}.modules:RubyModules",
        types=f"{__name__}.types:RubyTypes",
    ),
)
