"""Verdicts from the facts alone.

`queries.py` lists the questions into which resolution falls, and says which file answers each.
A language adds a `ModuleSystem` (`modules.py`) and `TypeRules` (`rules.py`). Where they fall
silent, `guesses.py` says what a use may still mean.
"""

from nib_indexer.resolve.syntax.resolver import SyntaxResolver

__all__ = ["SyntaxResolver"]
