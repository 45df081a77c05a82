"""Elixir."""

from nib_indexer.model.language import Language, queries_beside

LANGUAGES = (Language("elixir", (".ex", ".exs"), queries_beside(__file__, "elixir"), comment="#"),)
