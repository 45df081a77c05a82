"""C#."""

from nib_indexer.model.language import Language, queries_beside

LANGUAGES = (Language("csharp", (".cs", ".csx"), queries_beside(__file__, "csharp")),)
