"""How a value fits a written type: what that makes of its variables, and how well it fits."""

from __future__ import annotations

from nib_indexer.model.source import SourceFile
from nib_indexer.resolve.syntax.memo import memoised
from nib_indexer.resolve.syntax.part import Part
from nib_indexer.resolve.syntax.queries import Inferred
from nib_indexer.resolve.syntax.rules import IMPOSSIBLE
from nib_indexer.resolve.syntax.values import (
    ARRAY,
    NEVER,
    NULL,
    OPAQUE,
    TUPLE,
    Callable,
    Class,
    Foreign,
    Function,
    Instance,
    Overloads,
    Signature,
    TypeVariable,
    Union,
    Value,
    argument,
    options_of,
    substitute,
    union,
)

_TO_A_VARIABLE = 30
"""Above the distance to any real ancestor, so that a more specific overload wins."""


class Generics(Part):
    def unify(self, written: Value, actual: Value, inferred: Inferred, asker: SourceFile) -> None:
        if actual is None or actual in (NULL, NEVER):
            return
        match written:
            case TypeVariable():
                inferred.setdefault(written, actual)
            case Class(instance) if isinstance(actual, Class):
                self.unify(instance, actual.instance, inferred, asker)
            case Union(options):
                # A bare variable takes the value only if no other option does.
                for option in sorted(options, key=lambda each: isinstance(each, TypeVariable)):
                    self.unify(option, actual, inferred, asker)
            case Instance(_, variables) | Foreign(_, variables) if variables:
                found = [self._as_generic(each, written, asker) for each in options_of(actual)]
                for position, variable in enumerate(variables):
                    given = [each[position] for each in found if position < len(each)]
                    self.unify(variable, union(given), inferred, asker)
                if isinstance(actual, Function | Signature | Overloads | Class):
                    for expected in self.rules(asker).functional(written, asker)[:1]:
                        self._unify_functions(expected, actual, inferred, asker)
            case Function() | Signature():
                self._unify_functions(written, actual, inferred, asker)

    @memoised(None)
    def conversion(self, actual: Value, wanted: Value, asker: SourceFile) -> int | None:
        if isinstance(wanted, Union):
            costs = [self.conversion(actual, each, asker) for each in wanted.options]
            best = min((each for each in costs if each is not None), default=IMPOSSIBLE)
            return None if best >= IMPOSSIBLE and None in costs else best
        if actual is None or wanted is None or actual == OPAQUE:
            return None
        if isinstance(actual, Union):
            costs = [self.conversion(each, wanted, asker) for each in actual.options]
            return costs[0] if len(set(costs)) == 1 else None
        if isinstance(wanted, TypeVariable):
            bound = self.bound_of(wanted)
            cost = self.conversion(actual, bound, asker) if bound else _TO_A_VARIABLE
            return 0 if actual == wanted else cost and cost + 1
        if isinstance(wanted, Instance | Foreign) and (
            ancestor := self.upcast(actual, wanted, asker)
        ):
            distance = self.lineage(actual, asker).index(ancestor) if ancestor != actual else 0
            if isinstance(wanted, Foreign) and wanted.name in self.rules(asker).covariant_types:
                inner = self.conversion(argument(ancestor, 0), argument(wanted, 0), asker)
                return None if inner is None else distance + inner
            return distance
        if isinstance(actual, Function) and (
            expected := self.rules(asker).functional(wanted, asker)
        ):
            counts = {len(self.parameters(each)) for each in expected}
            if self.symbol_of(actual) is None and self.rules(asker).checks_arity:
                count = len(self.parameters(actual))
                takes_one = not count and self.rules(asker).has_implicit_parameter
                return 1 if count in counts or (takes_one and 1 in counts) else IMPOSSIBLE
            return 1
        return self.rules(asker).conversion(actual, wanted, asker)

    def _as_generic(
        self, value: Value, generic: Instance | Foreign, asker: SourceFile
    ) -> tuple[Value, ...]:
        """Return the arguments that a value has as an instance of a generic type."""
        if (
            isinstance(value, Foreign)
            and value.name == TUPLE
            and not self.upcast(generic, value, asker)
        ):
            value = Foreign(ARRAY, (union(value.arguments),))
        ancestor = self.upcast(value, generic, asker) or self.rules(asker).conforming(
            value, generic, asker
        )
        return ancestor.arguments if isinstance(ancestor, Instance | Foreign) else ()

    def _unify_functions(
        self, expected: Callable, actual: Value, inferred: Inferred, asker: SourceFile
    ) -> None:
        wanted = substitute(self.result(expected), dict(expected.substitution))
        if isinstance(actual, Class):
            self.unify(wanted, actual.instance, inferred, asker)
            return
        given = self.callables(actual, asker)
        results = (substitute(self.result(each), dict(each.substitution)) for each in given)
        self.unify(wanted, union(results), inferred, asker)
