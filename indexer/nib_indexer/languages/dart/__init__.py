"""Dart."""

from nib_indexer.model.language import Language, queries_beside

LANGUAGES = (Language("dart", (".dart",), queries_beside(__file__, "dart")),)
