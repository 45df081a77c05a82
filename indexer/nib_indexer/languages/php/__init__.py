"""PHP."""

from nib_indexer.model.language import Language, queries_beside

LANGUAGES = (
    Language("php", (".php",), queries_beside(__file__, "php"), types=f"{__name__}.types:PhpTypes"),
)
