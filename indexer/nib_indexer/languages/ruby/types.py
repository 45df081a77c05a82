"""How Ruby's types behave."""

from nib_indexer.resolve.syntax.rules import TypeRules


class RubyTypes(TypeRules):
    constructor_names = ("initialize",)
