"""One pass in source order that puts each definition and local into its scope."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from operator import itemgetter

from nib_indexer.base.errors import NibError
from nib_indexer.extract.draft import Draft
from nib_indexer.extract.extent import Extents
from nib_indexer.extract.grammar import NO_SPAN, Captures, span_if, span_of
from nib_indexer.extract.titles import title_of
from nib_indexer.model.facts import TEST, TITLE_SEPARATOR, VARIABLE_KINDS, Symbol, link_key
from nib_indexer.model.language import Language
from nib_indexer.model.skeleton import BindingKind, Scope, ScopeKind, Span
from nib_indexer.model.source import SourceFile

MAX_NESTING = 200
"""Qualified names grow with the square of the depth."""

BINDINGS = {
    "local": BindingKind.LOCAL,
    "assigned": BindingKind.ASSIGNED,
    "parameter": BindingKind.PARAMETER,
    "parameter.optional": BindingKind.OPTIONAL,
    "parameter.rest": BindingKind.REST,
    "parameter.keywords": BindingKind.KEYWORDS,
    "parameter.receiver": BindingKind.RECEIVER,
    "type_parameter": BindingKind.TYPE_PARAMETER,
    "outer": BindingKind.OUTER,
    "export": BindingKind.EXPORT,
}
SCOPES = {
    "scope": ScopeKind.BLOCK,
    "closure": ScopeKind.FUNCTION,
    "generic": ScopeKind.GENERIC,
    "object": ScopeKind.OBJECT,
    "extension": ScopeKind.TYPE,
}
Placement = tuple[int, int, int, str, Captures]
"""A match that opens a scope or binds a name: start, negated end, name's start, role, captures."""

_UNSPELLED = re.compile(r"\w*::|[\s.:]")
"""Left out of a `@variant`, which tells the members of `Box<int>` from those of `Box`."""
_LOCAL_SCOPES = (ScopeKind.FUNCTION, ScopeKind.BLOCK)
_CLASS_BODIES = (ScopeKind.BLOCK, ScopeKind.OBJECT)
_OPENS = dict.fromkeys(("module", "heading"), ScopeKind.MODULE)


@dataclass(slots=True)
class _Frame:
    """What holds for everything up to `end`."""

    end: int
    scope: int
    """Where definitions are bound."""
    innermost: int
    """The same, or the scope of a template's parameters within it."""
    kind: int
    symbol: int
    prefix: str
    type_scope: int
    """The scope of the nearest type around, or 0."""


class Nesting:
    def __init__(self, language: Language, path: str, data: bytes, draft: Draft) -> None:
        self._path = path
        self._data = data
        self._draft = draft
        self._extents = Extents(language, data)
        self.add_decorator = self._extents.add_decorator
        self._scopes = [Scope(0, 0, len(data), ScopeKind.MODULE, -1, -1, *NO_SPAN, *NO_SPAN)]
        self._stack = [_Frame(len(data) + 1, 0, 0, ScopeKind.MODULE, -1, "", 0)]
        self._scope_frames = self._stack[:]
        self._local_names: list[str] = []
        self._locals: list[tuple[int, ...]] = []
        self.hoisted: set[int] = set()
        """Where the locals start that belong to the whole function, whatever block they are in."""
        self.modifiers: list[tuple[int, str]] = []
        """Each belongs to the symbols that start before it and are named after it."""
        self.distinctions: dict[int, str] = {}
        """By where a name starts, what tells it from a namesake in its qualified name."""
        self._members: set[tuple[int, str]] = set()
        self._tests: Counter[str] = Counter()

    def place(self, placements: Iterable[Placement], file: SourceFile) -> None:
        """Of `file`, only the names are known yet."""
        self._file, stack = file, self._stack
        self.modifiers.sort()
        in_order = sorted(placements, key=itemgetter(0, 1, 2))
        for start, negated_end, offset, role, captures in in_order:
            while stack[-1].end <= start:
                stack.pop()
            if role == "export":
                self._add_export(self._text(start, -negated_end), offset, captures)
            elif role in BINDINGS:
                name = "" if "unnamed" in captures else self._text(start, -negated_end)
                self._add_local(name, offset, captures, BINDINGS[role], stack[-1].innermost)
            elif role in SCOPES:
                self._add_scope(SCOPES[role], start, -negated_end, captures)
            elif "runner" in captures:
                self._add_test(role, offset, captures)
            else:
                self._add_definition(role, offset, captures)
        self._draft.bound_names += self._local_names
        self._draft.bindings += self._locals
        self._draft.scopes += self._scopes

    def add_component(self, name: str) -> None:
        """Define the symbol that stands for the whole file. Its name is written nowhere."""
        data, draft = self._data, self._draft
        place = 1, 1, data.rstrip().count(b"\n") + 1, -1, False, False, 0, 0, 0, 0, len(data)
        modifiers = frozenset({"component", "exported"})
        draft.symbols.append(Symbol(self._path, 0, name, name, "module", *place, modifiers))
        draft.bound_names.append(name)
        draft.bindings.append(_binding(0, BindingKind.DETACHED, 0, {}))

    def scope_at(self, offset: int) -> int:
        number = bisect_right(self._scopes, offset, key=itemgetter(0)) - 1
        while number > 0 and self._scopes[number].end <= offset:
            number = self._scopes[number].parent
        return number

    def scope_around(self, span: Span) -> int:
        """Return the scope in which an expression stands, which is not one that it opens itself."""
        number = self.scope_at(span[0])
        while (
            number > 0
            and self._scopes[number].start >= span[0]
            and self._scopes[number].end <= span[1]
        ):
            number = self._scopes[number].parent
        return number

    def _add_local(self, name: str, offset: int, captures: Captures, kind: int, scope: int) -> None:
        self._local_names.append(name)
        self._locals.append(_binding(offset, kind, scope, captures))

    def _add_export(self, name: str, offset: int, captures: Captures) -> None:
        outer = self._stack[-1]
        scope = outer.scope if outer.kind == ScopeKind.OBJECT else 0
        name = "exports" if name == "=" else name  # TypeScript's spelling of `module.exports`
        self._add_local(name, offset, captures, BindingKind.EXPORT, scope)

    def _add_scope(self, kind: ScopeKind, start: int, end: int, captures: Captures) -> None:
        outer = self._stack[-1]
        prefix, holder = outer.prefix, self._scopes[outer.scope]
        if kind == holder.kind == ScopeKind.FUNCTION and holder.end == end and holder.body > start:
            return  # `f = () => ...` has opened this function's scope already.
        if "owner" in captures and kind == ScopeKind.TYPE:
            written = span_of(captures["owner"])
            words = re.findall(r"\w+", self._file.span(*written))  # Of such as `&str` or `[u8]`.
            owner = self._file.last_name(written) or (words[-1] if words else "_")
            prefix += f"{owner}."
            self._draft.link_keys.add(link_key("extends", owner))
        body = _body_of(captures, start) if kind == ScopeKind.FUNCTION else start
        spans = *span_if(captures, "owner"), *span_if(captures, "type")
        self._open(Scope(start, body, end, kind, outer.innermost, -1, *spans), prefix)

    def _add_definition(self, role: str, offset: int, captures: Captures) -> None:
        outer, kind = self._stack[-1], role.partition(".")[2]
        name = self._text(offset, captures["name"][0].end_byte).strip()
        if not name:
            return
        if "outlives" in captures:  # It belongs to the type or file around the blocks that hold it.
            outer = self._outside_blocks()
        if "promoted" in captures:
            taken = BindingKind.OPTIONAL if "optional" in captures else BindingKind.PARAMETER
            self._add_local(name, offset, captures, taken, outer.scope)
            self._add_attribute(name, role, offset, captures)
        elif "receiver" in captures:
            self._add_attribute(name, role, offset, captures)
        elif outer.kind in _LOCAL_SCOPES and (kind in VARIABLE_KINDS or "or_local" in captures):
            self._add_local(name, offset, captures, BindingKind.LOCAL, self._home_of(offset))
        elif kind in VARIABLE_KINDS:
            outer = self._scope_frames[outer.scope]  # In `a = b = 0`, b is no part of a.
            symbol = self._add_symbol(name, role, offset, captures, outer)
            if "value" in captures:
                # A variable opens no scope, but lends its name to the functions in its value.
                inner = symbol.end, outer.scope, outer.innermost, outer.kind, symbol.number
                self._push(_Frame(*inner, f"{symbol.qualified}.", outer.type_scope))
        else:
            symbol = self._add_symbol(_tidy(name, kind), role, offset, captures, outer)
            start, end = (
                captures[role][0].start_byte,
                captures.get("last", captures[role])[0].end_byte,
            )
            opened = ScopeKind.TYPE if symbol.is_type else _OPENS.get(kind, ScopeKind.FUNCTION)
            place = opened, self._stack[-1].innermost, symbol.number
            spans = *span_if(captures, "owner"), *span_if(captures, "type")
            scope = Scope(start, symbol.body, end, *place, *spans)
            variant = self._text(*span_of(captures["variant"])) if "variant" in captures else ""
            prefix = f"{symbol.qualified}{_UNSPELLED.sub('', variant)}."
            self._open(scope, "" if kind == "heading" else prefix)

    def _add_test(self, role: str, offset: int, captures: Captures) -> None:
        """A test opens no scope, as its callback does that. It lends its name to what it holds."""
        draft, outer = self._draft, self._stack[-1]
        title, is_exact = title_of(captures)
        lead = f'{outer.prefix}"'
        if outer.prefix.endswith('".'):
            lead = outer.prefix.removesuffix('".') + TITLE_SEPARATOR
        self._tests[lead + title] += 1
        repeat = f" #{count}" if (count := self._tests[lead + title]) > 1 else ""
        names = f'"{title}"', f'{lead}{title}{repeat}"'
        (start, head, body, end), lines = self._extents.of(captures[role][0], captures)
        marks = {"group": role == "test.group", "computed": not is_exact}
        symbol = Symbol(
            *(self._path, len(draft.symbols), *names, TEST, *lines, outer.symbol),
            *(False, False, start, head, offset, body, end),
            frozenset(filter(marks.get, marks)),
        )
        draft.symbols.append(symbol)
        draft.bound_names.append(symbol.name)
        draft.bindings.append(_binding(offset, BindingKind.DETACHED, outer.scope, {}))
        self._push(replace(outer, end=end, symbol=symbol.number, prefix=f"{symbol.qualified}."))

    def _outside_blocks(self) -> _Frame:
        """A test around it stays its parent, but is no part of its name."""
        outer = next(each for each in reversed(self._stack) if each.kind not in _LOCAL_SCOPES)
        if not outer.prefix.endswith('".'):
            return outer
        return replace(self._scope_frames[outer.scope], symbol=self._stack[-1].symbol)

    def _home_of(self, local_start: int) -> int:
        scope = self._stack[-1].scope
        while local_start in self.hoisted and self._scopes[scope].kind == ScopeKind.BLOCK:
            scope = self._scopes[scope].parent
        return scope

    def _add_attribute(self, name: str, role: str, offset: int, captures: Captures) -> None:
        """The first `self.x = ...` defines a field; later ones only tell more of its type."""
        owner = self._stack[-1].type_scope
        if (owner, name) in self._members and owner:
            self._add_local(name, offset, captures, BindingKind.ATTRIBUTE, owner)
        elif owner:
            self._add_symbol(name, role, offset, captures, self._scope_frames[owner])

    def _add_symbol(
        self, name: str, role: str, offset: int, captures: Captures, outer: _Frame
    ) -> Symbol:
        draft, prefix, binding = self._draft, outer.prefix, BindingKind.SYMBOL
        is_attribute = "receiver" in captures or "promoted" in captures
        if is_attribute:
            binding = BindingKind.ATTRIBUTE
        elif "owner" in captures:
            path = self._file.dotted_name(span_of(captures["owner"]))
            prefix += "".join(f"{self._text(*part)}." for part in path)
            binding = BindingKind.DETACHED
        holder = self._scopes[outer.scope]
        if is_in_unnamed_class := bool(holder.owner_end) and holder.kind in _CLASS_BODIES:
            draft.link_keys.add(link_key("unnamed", name))
        elif "owner" in captures or holder.owner_end:
            owner = prefix[:-1].rpartition(".")[2]
            draft.link_keys.add(link_key("member", f"{owner}.{name}"))
        sort, _, kind = role.partition(".")
        kind = _refine(
            kind, name, outer.kind == ScopeKind.TYPE or "owner" in captures or is_in_unnamed_class
        )
        (start, head, body, end), lines = self._extents.of(captures[role][0], captures)
        qualified = prefix + name + self.distinctions.get(offset, "")
        symbol = Symbol(
            *(self._path, len(draft.symbols), name, qualified, kind, *lines, outer.symbol),
            *(sort == "declaration", is_attribute, start, head, offset, body, end),
            self._modifiers_in(start, offset),
        )
        draft.symbols.append(symbol)
        draft.bound_names.append(name)
        draft.bindings.append(_binding(offset, binding, outer.scope, captures))
        self._members.add((outer.scope, name))
        return symbol

    def _modifiers_in(self, start: int, end: int) -> frozenset[str]:
        first, last = (bisect_left(self.modifiers, (at, "")) for at in (start, end))
        return frozenset(word for _, word in self.modifiers[first:last])

    def _open(self, scope: Scope, prefix: str) -> None:
        outer, number = self._stack[-1], len(self._scopes)
        if scope.kind == ScopeKind.GENERIC:
            frame = replace(outer, end=scope.end, innermost=number)
        else:
            holder = outer.symbol if scope.symbol < 0 else scope.symbol
            is_class = scope.kind == ScopeKind.OBJECT and scope.owner_end
            type_scope = number if scope.kind == ScopeKind.TYPE or is_class else outer.type_scope
            frame = _Frame(scope.end, number, number, scope.kind, holder, prefix, type_scope)
        self._scopes.append(scope)
        self._scope_frames.append(frame)
        self._push(frame)

    def _push(self, frame: _Frame) -> None:
        if len(self._stack) > MAX_NESTING:
            raise NibError(f"its scopes nest more than {MAX_NESTING} deep")
        self._stack.append(frame)

    def _text(self, start: int, end: int) -> str:
        return self._data[start:end].decode("utf-8", "replace")


def _refine(kind: str, name: str, is_member: bool) -> str:
    if kind == "variable":
        return "field" if is_member else "constant" if name.isupper() else kind
    return "method" if kind == "function" and is_member else kind


def _tidy(name: str, kind: str) -> str:
    if kind == "heading" and " #" in name:
        return name.rstrip("# \t")
    return name


def _binding(offset: int, kind: int, scope: int, captures: Captures) -> tuple[int, ...]:
    return offset, kind, scope, *span_if(captures, "type"), *span_if(captures, "value")


def _body_of(captures: Captures, start: int) -> int:
    closure = captures["closure"][0]
    body = captures["body"][0] if "body" in captures else closure.child_by_field_name("body")
    return body.start_byte if body else start
