"""How PHP's types behave."""

from nib_indexer.resolve.syntax.rules import TypeRules


class PhpTypes(TypeRules):
    constructor_names = ("__construct",)
