"""What Ruby's names mean: variables, constants, and otherwise messages to some object."""

from __future__ import annotations

import re
from functools import cached_property
from pathlib import Path

from nib_indexer.languages.ruby import LANGUAGES
from nib_indexer.languages.ruby.guesses import Guesses, assignment
from nib_indexer.languages.ruby.methods import is_writable
from nib_indexer.languages.ruby.modules import RubyModules
from nib_indexer.languages.ruby.variables import local_variable, method_around
from nib_indexer.model.facts import Symbol
from nib_indexer.model.skeleton import CALL, Expression, ScopeKind, Span
from nib_indexer.model.source import SourceFile
from nib_indexer.model.verdict import Doubt
from nib_indexer.resolve.syntax.meaning import UNKNOWN, Meaning, Role, external, meaning_of, merge
from nib_indexer.resolve.syntax.values import (
    NEVER,
    Class,
    External,
    Foreign,
    Function,
    Instance,
    Signature,
    Value,
    options_of,
    substitute,
    union,
)

_REFLECTIVE = frozenset({"send", "public_send", "__send__", "method", "try", "respond_to?"})
"""Methods whose first argument names a method of their receiver."""
_TAKING_KEYS = frozenset(
    {"fetch", "dig", "key?", "require", "let", "let!", "factory", "trait", "render"}
)
_CALLBACK = re.compile(
    r"(?:(?:skip|prepend|append)_)?(?:before|after|around)_\w+|validate|helper_method"
)
"""The methods of Rails whose arguments are the names of methods."""
_DECLARATIVE = frozenset({"private", "protected", "public", "module_function", "alias_method"})


class RubyTypes(Guesses):
    bare_members = "always"
    is_dynamic = True
    narrows = True
    checks_arity = False
    self_names = receiver_names = ("self",)
    super_names = ()
    null_names = ("nil", "false")
    memberless_bases = ("ActiveSupport.Concern",)
    constructor_names = ("initialize",)
    library_path = Path(__file__).with_name("library.txt")

    # Names

    def special_meaning(self, file: SourceFile, name: Span) -> Meaning | None:
        word, start = file.span(*name), name[0]
        if member := file.facts.members.find(start):
            return self._assigned(file, member.receiver, name)
        if word.startswith("$"):
            return meaning_of(self.index.definitions(word))
        if word.startswith("@"):
            return self._field(file, word, start)
        if file.data.endswith(b"::", 0, start):
            return self._constants.top_level(word)
        if file.data.endswith(b":", 0, start) or file.facts.expression_at(name, "symbol"):
            return self._symbol(file, word, start)
        call = file.facts.call_of(name[1])
        if word[0].isupper() and not call:
            return self._constants.constant(file, word, start)
        if word == "super":
            return self._super(file, start)
        has_arguments = call is not None and call.span != name
        return (not has_arguments and local_variable(file, word, start)) or self._sent(
            file, word, start
        )

    def complete(
        self, found: Meaning, receiver: Value, name: str, asker: SourceFile, role: Role
    ) -> Meaning:
        if name[0].isupper() and role != Role.CALLEE:
            if isinstance(receiver, External):  # A namespace may be only a folder.
                return self._constants.defined_in(receiver.name, name) or found
            holder = receiver.instance if isinstance(receiver, Class) else None
            inherited = self._constants.inherited(holder, name, asker)
            # We may only have reopened a library's module.
            return inherited if inherited or self.index.definitions(name) else external(name)
        if isinstance(receiver, External | Foreign):
            return self.foreign_method(found, receiver, name, asker)
        is_ours = isinstance(receiver, Instance | Class)
        return self.method(receiver, name, asker) if is_ours else UNKNOWN

    def label(self, file: SourceFile, label: Span) -> Meaning:
        """`Story.new(title: "x")` may pass its keys on to setters."""
        word, call = file.span(*label), file.facts.expression_around(label[0], CALL)
        made = self.engine.value_of(file, call.span) if call else None
        if not isinstance(made, Instance):
            return UNKNOWN.doubted(Doubt.UNKNOWN_CONTEXT, word)
        found = self.method(made, f"{word}=", file)
        return found.undecided(Doubt.UNKNOWN_CONTEXT, word) if found.symbols else found

    # Values

    def keyword(self, file: SourceFile, word: str, offset: int) -> Value:
        """A block outside of a method is mostly run later, on another `self`."""
        if method := method_around(file, offset):
            owner = self.engine.owner(method)
            own = owner and Instance(owner)
            return Class(own) if own and "static" in method.modifiers else own
        scope = file.facts.scopes[file.facts.scope_at(offset)]
        own_type = self.engine.type_of_scope(file, scope)
        return own_type and Class(own_type)

    def literal(self, token: str) -> Value:
        if token.startswith(('"', "'", "<<")):
            return Foreign("String")
        return Foreign("Hash") if token.startswith("{") else super().literal(token)

    def value_array(self, file: SourceFile, node: Expression) -> Value:
        return Foreign("Array", (None,))

    def value_call(self, file: SourceFile, node: Expression) -> Value:
        """To name a method is to call it."""
        results = []
        for each in options_of(self._callee(file, node)):
            is_method = isinstance(each, Function | Signature)
            called = self.engine.callables(each, file) if is_method else ()
            results += [substitute(self.engine.result(f), dict(f.substitution)) for f in called]
            results += [] if is_method else [each]
        return union(results)

    def returned(self, file: SourceFile, function: Function, value: Value) -> Value:
        symbol = self.engine.symbol_of(function)
        if symbol and symbol.name == "initialize":
            return self.self_type(file, symbol.name_start)
        return (symbol and self.generated(file, symbol)) or (None if value == NEVER else value)

    def variable(self, file: SourceFile, symbol: Symbol, value: Value) -> Value:
        """A reader gives its variable's value, which is not known if anyone may set it."""
        if associated := self.generated(file, symbol):
            return associated
        owner = self.engine.owner(symbol)
        if symbol.kind != "field" or owner is None or symbol.name[0].isupper():
            return value
        if any(map(is_writable, self.engine.own_member(owner, symbol.name.lstrip("@")).symbols)):
            return None
        if symbol.is_attribute:
            return value
        return self.engine.value_of_meaning(self._field(file, f"@{symbol.name}", symbol.start))

    def unwritten_parameter(self, file: SourceFile, number: int) -> Value:
        """The library says what a method yields to a block's one parameter."""
        facts = file.facts
        block = facts.scopes[facts.bindings[number].scope]
        is_first = facts.bindings_in(block.start, block.end)[0] == number
        for call, _ in facts.expressions_of(block.span) if is_first else ():
            callee = self._callee(file, call) if call.operator == CALL else None
            if isinstance(callee, Signature) and callee.parameters:
                return substitute(callee.parameters[0].type, dict(callee.substitution))
        return None

    def _callee(self, file: SourceFile, call: Expression) -> Value:
        name = file.name_at(call.operands[0])
        return self.engine.value_of_meaning(self.engine.candidates(file, name)) if name else None

    # Each form of name

    def _sent(self, file: SourceFile, word: str, offset: int) -> Meaning:
        """Return the method that a name with no receiver calls."""
        facts, own = file.facts, self.keyword(file, "self", offset)
        found = self.method(own, word, file) if own else UNKNOWN
        if found.symbols:
            return found
        around = {number for number, s in facts.scopes_around(offset) if s.kind != ScopeKind.TYPE}
        nearby = (e for e in facts.symbols_named(word) if facts.bindings[e.number].scope in around)
        if in_scope := meaning_of(nearby):
            return in_scope
        if own is None and (holder := self.engine.enclosing_type(file, offset)):
            found = self._of_either(holder, word, file).undecided(Doubt.REBOUND_SELF, word)
            found = found if found.symbols else UNKNOWN
        return found if found or found.reason else found.doubted(Doubt.UNKNOWN_RECEIVER, "self")

    def _assigned(self, file: SourceFile, receiver: Span, name: Span) -> Meaning | None:
        """`a.b = 1` calls `b=`, and `a.b += 1` calls `b` too."""
        if not (way := assignment(file, receiver, name)):
            return None
        value, word = self.engine.value_of(file, receiver), file.span(*name)
        names = [f"{word}=", word] if way == "updated" else [f"{word}="]
        found = [self.engine.member(value, each, file, Role.CALLEE) for each in names]
        if found[0].is_external and (plain := self.missing(value, word, file)).reason:
            found[0] = plain  # An `attr_writer` bears the name without its sign.
        return merge(found) if value else None

    def _symbol(self, file: SourceFile, word: str, offset: int) -> Meaning:
        """In a class's body, `before_action :check` is likely to name a method of that class."""
        facts, call = file.facts, file.facts.expression_around(offset, CALL)
        callee = call and file.name_at(call.operands[0])
        if call and callee:
            taker, member = file.span(*callee), facts.members.find(callee[0])
            own = self.keyword(file, "self", offset)
            if taker in _TAKING_KEYS:
                return external(taker)
            if taker in _REFLECTIVE and call.operands[1][0] + 1 == offset:
                receiver = self.engine.value_of(file, member.receiver) if member else own
                if found := self.engine.member(receiver, word, file, Role.CALLEE):
                    return found
            elif isinstance(own, Class) and not member and not method_around(file, offset):
                found = self._of_either(own.instance, word, file)
                if found.symbols:
                    is_argument = (offset - 1, offset + len(word.encode())) in call.operands
                    is_sure = taker in _DECLARATIVE or (is_argument and _CALLBACK.fullmatch(taker))
                    return found if is_sure else found.undecided(Doubt.NAMED_AS_DATA, word)
                if "delegat" not in taker:
                    return Meaning(receiver=own.instance).doubted(Doubt.NAMED_AS_DATA, word)
        return UNKNOWN.doubted(Doubt.NAMED_AS_DATA, word)

    def _super(self, file: SourceFile, offset: int) -> Meaning:
        method, own = method_around(file, offset), self.keyword(file, "self", offset)
        if method is None or own is None:
            return UNKNOWN.doubted(Doubt.UNKNOWN_RECEIVER, "super")
        after = own.instance if isinstance(own, Class) else own
        return self.method(own, method.name, file, after)

    def _field(self, file: SourceFile, word: str, offset: int) -> Meaning:
        """An object has one `@name`, whichever of its classes sets it."""
        own = self.engine.enclosing_type(file, offset)
        ancestors = (e for e in self.engine.lineage(own, file) if isinstance(e, Instance))
        found = merge([UNKNOWN, *(self.engine.own_member(each.type, word) for each in ancestors)])
        return found._replace(receiver=own) if found else found.doubted(Doubt.UNBOUND_NAME, word)

    def _of_either(self, instance: Value, word: str, asker: SourceFile) -> Meaning:
        found = self.method(instance, word, asker)
        return found if found.symbols else self.method(Class(instance), word, asker)

    @cached_property
    def _constants(self) -> RubyModules:
        return RubyModules(self.engine, LANGUAGES[0].modules)
