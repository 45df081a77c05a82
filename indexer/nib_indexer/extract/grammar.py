"""A language's parser and compiled query."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache
from typing import cast

from tree_sitter import Node, Parser, Query, QueryError
from tree_sitter_language_pack import SupportedLanguage, get_language

from nib_indexer.base.errors import NibError
from nib_indexer.languages import QUERIES, Language

Captures = dict[str, list[Node]]


@dataclass(frozen=True)
class Grammar:
    language: Language
    parser: Parser
    query: Query


@cache
def load_grammar(language: Language) -> Grammar:
    files = [QUERIES / f"{name}.scm" for name in language.queries]
    try:
        syntax = get_language(cast(SupportedLanguage, language.grammar))
        query = Query(syntax, "\n".join(file.read_text(encoding="utf-8") for file in files))
    except (LookupError, QueryError, OSError) as error:
        raise NibError(
            f"The {language.name} grammar or its query cannot be loaded ({error}). "
            "Reinstall mcp-nib to get the grammar version that it pins."
        ) from error
    return Grammar(language, Parser(syntax), query)
