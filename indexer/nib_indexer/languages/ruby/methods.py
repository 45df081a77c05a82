"""Which method a message finds: along the ancestors of an object, or of a class as an object."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from inflection import camelize, singularize

from nib_indexer.model.facts import Symbol
from nib_indexer.model.skeleton import Span
from nib_indexer.model.source import SourceFile
from nib_indexer.model.verdict import Doubt
from nib_indexer.resolve.syntax.meaning import ForeignMember, Meaning, Role, meaning_of
from nib_indexer.resolve.syntax.rules import TypeRules
from nib_indexer.resolve.syntax.values import Class, External, Foreign, Instance, Value

Step = tuple[Value, bool]
"""An ancestor, and whether it is its static methods that count."""

_ROOTS = ("Object", "Kernel", "BasicObject", "Module", "Class")
_MODEL = "ActiveRecord.Base"
_RELATION = "Relation"
_TO_ONE = ("belongs_to", "has_one")
_TO_MANY = ("has_many", "has_and_belongs_to_many")


class MethodLookUp(TypeRules):
    def base(self, file: SourceFile, span: Span) -> Value:
        match self.engine.value_of(file, span):
            case Class(instance):
                return instance
            case External(name):
                return Foreign(name)
        is_made = file.data.startswith((b"Struct.new", b"Data.define", b"ActiveRecord::"), span[0])
        return Foreign(file.last_name(span)) if is_made else None

    def ancestors(self, instance: Instance, asker: SourceFile) -> Iterable[Value]:
        """The last module to be included comes first, and the superclass last."""
        for base in reversed(self._bases(instance.type, "included", "prepended")):
            yield from self.engine.lineage(base, asker)

    def method(self, receiver: Value, name: str, asker: SourceFile, after: Value = None) -> Meaning:
        """`after` is the ancestor from which `super` goes on."""
        steps = list(self._steps(receiver, asker))
        passed = next((n + 1 for n, (each, _) in enumerate(steps) if after and each == after), 0)
        for position, (ancestor, is_static) in enumerate(steps[passed:], passed):
            if isinstance(ancestor, Instance) and (found := self._own(ancestor, name, is_static)):
                found = found._replace(receiver=receiver)
                is_clear = all(each for each, _ in steps[passed:position])
                return found if is_clear else found.doubted(Doubt.UNKNOWN_BASE, ancestor.type.name)
        if name == "class":
            return Meaning((ForeignMember("Object.class", Class(receiver)),), receiver=receiver)
        if not isinstance(receiver, Class):
            return self.missing(receiver, name, asker)
        if name == "new":
            made = self.method(receiver.instance, "initialize", asker)
            if made.symbols:
                return made
            return Meaning((ForeignMember("Class.new", receiver.instance),), receiver=receiver)
        # A model hands queries on to a relation of itself.
        if self.is_model(receiver.instance, asker) and self.library.has_member(_RELATION, name):
            relation = Foreign(_RELATION, (receiver.instance,))
            return self.engine.member(relation, name, asker, Role.CALLEE)
        return self.missing(receiver, name, asker)

    def foreign_method(
        self, found: Meaning, receiver: Foreign | External, name: str, asker: SourceFile
    ) -> Meaning:
        if isinstance(receiver, Foreign) and receiver.name == _RELATION:
            of_model = self.method(Class(receiver.arguments[0]), name, asker)
            if of_model.symbols:
                return of_model
        if isinstance(receiver, External):
            is_plain = name == "new" and receiver.name not in ("Struct", "Class", "Module")
            made = Foreign(receiver.name) if is_plain else None
            found = Meaning((ForeignMember(f"{receiver.name}.{name}", made),), receiver=receiver)
        missing = self.missing(receiver, name, asker)
        return missing if missing.reason else found

    def missing(self, receiver: Value, name: str, asker: SourceFile) -> Meaning:
        """A method that no ancestor of ours has is external, unless one of ours may get there."""
        namesakes = self.index.definitions(name)
        if any(self.may_receive(receiver, each, asker) for each in namesakes):
            return Meaning(receiver=receiver).doubted(Doubt.NO_SUCH_MEMBER, _name_of(receiver))
        return Meaning((ForeignMember(f"{_name_of(receiver)}.{name}"),), receiver=receiver)

    def may_receive(self, receiver: Value, method: Symbol, asker: SourceFile) -> bool:
        """Whether a receiver may have a method that is written in none of its ancestors."""
        if method.kind == "constant" or self.index.language_of(method.path) is None:
            return False
        owner = self.engine.owner(method)
        if owner is None:
            return method.kind == "method" or not isinstance(receiver, External | Foreign)
        if owner.qualified in _ROOTS:
            return True
        if isinstance(receiver, External | Foreign):  # A library's class that we reopen.
            is_core = isinstance(receiver, Foreign) and owner.qualified in self.library.types
            return is_core or owner.name == receiver.name.rpartition(".")[2]
        instance = receiver.instance if isinstance(receiver, Class) else receiver
        if not isinstance(instance, Instance) or None in self.engine.lineage(instance, asker):
            return True
        is_static = "static" in method.modifiers
        if owner.kind == "module":
            return not is_static
        if instance.type.kind == "module":  # Any class may include it.
            return not isinstance(receiver, Class)
        is_subtype = instance in self.engine.lineage(Instance(owner), asker)
        return is_subtype and is_static == isinstance(receiver, Class)

    def is_model(self, instance: Value, asker: SourceFile) -> bool:
        return Foreign(_MODEL) in self.engine.lineage(instance, asker)

    def generated(self, file: SourceFile, symbol: Symbol) -> Value:
        """Return what an association or a scope of Active Record gives, if that is certain."""
        if "scope" in symbol.modifiers and (owner := self.engine.owner(symbol)):
            return Foreign(_RELATION, (Instance(owner),))
        if symbol.modifiers.isdisjoint((*_TO_ONE, *_TO_MANY)):
            return None
        options, is_one = file.span(symbol.start, symbol.end), symbol.modifiers & set(_TO_ONE)
        if written := re.search(r"class_name\W+([\w:]+)", options):
            name = written[1].rpartition(":")[2]
        elif re.search(r"\b(polymorphic|source)\b", options):
            return None
        else:
            name = camelize(symbol.name if is_one else singularize(symbol.name))
        classes = [Instance(each) for each in self.index.definitions(name) if each.kind == "class"]
        models = [each for each in classes if self.is_model(each, file)]
        if len(models) != 1:
            return None
        return models[0] if is_one else Foreign(_RELATION, (models[0],))

    def _steps(self, receiver: Value, asker: SourceFile) -> Iterator[Step]:
        instance = receiver.instance if isinstance(receiver, Class) else receiver
        for ancestor in self.engine.lineage(instance, asker):
            if not isinstance(ancestor, Instance):
                yield ancestor, False
            elif not isinstance(receiver, Class):
                yield from ((each, False) for each in self._bases(ancestor.type, "prepended")[::-1])
                yield ancestor, False
            elif ancestor == instance or ancestor.type.kind == "class":
                yield ancestor, True
                for mixin in reversed(self._bases(ancestor.type, "extended")):
                    yield from ((each, False) for each in self.engine.lineage(mixin, asker))
                if ancestor.type.kind == "module":  # By `module_function` or `extend self`.
                    yield ancestor, False

    def _bases(self, owner: Symbol, *ways: str) -> list[Value]:
        written = self.engine.written_bases(owner)
        return [self.base(file, span) for file, span in written if _way(file, span) in ways]

    def _own(self, ancestor: Instance, name: str, is_static: bool) -> Meaning:
        found = self.engine.own_member(ancestor.type, name).symbols
        if name.endswith("="):
            plain = self.engine.own_member(ancestor.type, name[:-1]).symbols
            found += filter(is_writable, plain)
        else:
            found = [each for each in found if "attr_writer" not in each.modifiers]
        return meaning_of(each for each in found if ("static" in each.modifiers) == is_static)


def is_writable(symbol: Symbol) -> bool:
    return not symbol.modifiers.isdisjoint(("attr_writer", "attr_accessor", *_TO_ONE, *_TO_MANY))


def _way(file: SourceFile, base: Span) -> str:
    if marked := file.facts.expression_at(base, "prepended", "extended"):
        return marked.operator
    return "extended" if file.facts.expression_around(base[0], "singleton") else "included"


def _name_of(receiver: Value) -> str:
    match receiver:
        case Class(instance):
            return _name_of(instance)
        case Instance(owner):
            return owner.name
    return receiver.name if isinstance(receiver, External | Foreign) else ""
