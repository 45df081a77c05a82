"""A file's text together with its facts: everything that can be said without another file."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property
from inspect import cleandoc
from itertools import accumulate
from typing import NamedTuple

from nib_indexer.model.facts import TEST, VARIABLE_KINDS, Facts, Import, Symbol
from nib_indexer.model.language import Language
from nib_indexer.model.names import ListedNames, Names, SpelledNames, dotted_name
from nib_indexer.model.skeleton import Member, Span

MAX_SIGNATURE_CHARS = 200

_DOCSTRING = re.compile(rb"""[rRuU]?("{3}|'{3}|"|')(.*?)(?<!\\)\1""", re.DOTALL)
_COMMENT_MARKS = re.compile(r"^(?:/\*+|\*+/?|//[/!]?|#+|--+) ?|\s*\*+/$")
_PADDING = re.compile(r"[(\[<] | [)\]>]")
_PADDED_BRACKET = re.compile(r"(?<=[(\[]) |(?<=\w<) |,? (?=[)\]])|, (?=>)")


class Use(NamedTuple):
    """One occurrence of a name in code."""

    name: str
    offset: int
    line: int
    kind: str
    """`call`, `use`, `import` or `definition`."""
    receiver: Member | None
    is_label: bool = False

    @property
    def span(self) -> Span:
        return self.offset, self.end

    @property
    def end(self) -> int:
        return self.offset + len(self.name.encode())


class SourceFile:
    """`data` is UTF-8 with LF line ends, however the file was saved."""

    def __init__(self, path: str, data: bytes, facts: Facts, language: Language | None) -> None:
        self.path = path
        self.data = data
        self.facts = facts
        self.language = language

    @cached_property
    def names(self) -> Names:
        if self.language and self.language.keywords and self.facts.parts:
            return SpelledNames(self.data, self.facts.prose_borders, self.language.keywords)
        return ListedNames(self.facts.names)

    @property
    def symbols(self) -> list[Symbol]:
        return self.facts.symbols

    @property
    def imports(self) -> list[Import]:
        return self.facts.imports

    @property
    def has_errors(self) -> bool:
        return self.facts.has_errors

    @cached_property
    def text(self) -> str:
        return self.data.decode(errors="replace")

    @cached_property
    def lines(self) -> list[str]:
        """The lines as `grep -n` counts them: a form feed or a lone CR ends none."""
        return self.text.removesuffix("\n").split("\n") if self.data else []

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *accumulate(len(line) + 1 for line in self.data.split(b"\n"))]

    def line_of(self, offset: int) -> int:
        return self.data.count(b"\n", 0, offset) + 1

    def offset_of(self, line: int) -> int:
        """Return where a line starts; past the last line, where the file ends."""
        starts = self._line_starts
        return min(starts[min(max(line, 1), len(starts)) - 1], len(self.data))

    def excerpt(self, first: int, last: int) -> str:
        return "\n".join(self.lines[max(first, 1) - 1 : last])

    def span(self, start: int, end: int) -> str:
        return self.data[start:end].decode(errors="replace")

    def line_around(self, offset: int) -> str:
        """Return the line that holds a byte, without splitting the whole file."""
        end = self.data.find(b"\n", offset)
        return self.span(self.data.rfind(b"\n", 0, offset) + 1, len(self.data) if end < 0 else end)

    def signature(self, symbol: Symbol) -> str:
        """Return a symbol's header on one line."""
        header = self.span(symbol.head, min(symbol.body, symbol.head + 8 * MAX_SIGNATURE_CHARS))
        if "component" in symbol.modifiers:
            return f"<{symbol.name}>"
        if symbol.kind == TEST:
            header = self.span(symbol.head, symbol.name_start)  # The title is in its name.
        elif symbol.kind in VARIABLE_KINDS or symbol.kind in ("heading", "macro"):
            header = header.partition("\n")[0]
        else:
            if self.language and self.language.comment and self.language.comment in header:
                header = re.sub(rf"\s{re.escape(self.language.comment)}(\s.*|$)", "", header)
            header = header.rstrip().removesuffix(":").removesuffix("{").removesuffix(" =")
        header = " ".join(header.split())
        if _PADDING.search(header):
            header = _PADDED_BRACKET.sub("", header)
        header = header.removesuffix(";")
        if len(header) > MAX_SIGNATURE_CHARS:
            return header[: MAX_SIGNATURE_CHARS - 3] + "..."
        return header

    def doc(self, symbol: Symbol) -> str:
        """Return a symbol's docstring or, in languages without them, the comment above it."""
        if self.language and self.language.has_docstrings and symbol.kind not in VARIABLE_KINDS:
            found = _DOCSTRING.match(self.data, symbol.body, symbol.end)
            return cleandoc(found[2].decode(errors="replace")) if found else ""
        comment = [_COMMENT_MARKS.sub("", line) for line in self._comment_above(symbol.start)]
        return "\n".join(reversed(comment)).strip()

    def _comment_above(self, offset: int) -> Iterator[str]:
        if not (self.language and self.language.comment):
            return
        openers = (self.language.comment, "/*", "* ", "*/")
        while (offset := self.data.rfind(b"\n", 0, offset)) > 0:
            line = self.line_around(offset).strip()
            if not (line.startswith(openers) or line == "*"):
                return
            yield line

    def children(self, symbol: Symbol | None) -> list[Symbol]:
        parent = -1 if symbol is None else symbol.number
        return [each for each in self.symbols if each.parent == parent]

    def enclosing(self, offset: int) -> Symbol | None:
        """Return the innermost symbol around a byte. `self.x = ...` counts as its method's."""
        facts = self.facts
        number = facts.last_symbol_from(offset)
        while number >= 0:
            symbol = facts.symbol(number)
            if offset < symbol.end and not symbol.is_attribute:
                return symbol
            number = number - 1 if symbol.is_attribute else symbol.parent
        return None

    def symbol_at(self, line: int) -> Symbol | None:
        """Return the narrowest symbol that covers a line."""
        covering = (
            symbol
            for symbol in self.symbols
            if symbol.start_line <= line <= symbol.end_line and not symbol.is_attribute
        )
        return min(covering, key=lambda s: (s.end_line - s.start_line, s.start), default=None)

    def uses_of(self, name: str) -> list[Use]:
        """Return the occurrences of `name` in code, in reading order."""
        wanted, found = name.encode(), []
        offset = self.data.find(wanted) if wanted else -1
        while offset >= 0:
            end = offset + len(wanted)
            if self.names.starting_at(offset) == (offset, end):
                found.append((offset, end))
            offset = self.data.find(wanted, end)
        return self._as_uses(found)

    def uses_in(self, start: int, end: int) -> list[Use]:
        return self._as_uses(list(self.names.between(start, end)))

    def calls_in(self, start: int, end: int) -> list[Use]:
        is_called = self.facts.is_called
        return self._as_uses([n for n in self.names.between(start, end) if is_called(n[1])])

    def name_at(self, span: Span) -> Span | None:
        """Return the last name of a span that is just a name, or a member of something."""
        name = self.names.ending_at(span[1])
        if name is None or name[0] == span[0]:
            return name
        member = self.facts.members.find(name[0])
        return name if member and member.receiver_start == span[0] else None

    def dotted_name(self, span: Span) -> list[Span]:
        """Return the parts of the name that leads a type or a base: `a.B` of `const a.B<C>*`."""
        return dotted_name(span, self.names, self.facts.members, self.facts.labels)

    def last_name(self, span: Span) -> str:
        return "".join(self.span(*part) for part in self.dotted_name(span)[-1:])

    def decorators(self, symbol: Symbol) -> list[str]:
        """Return the names of a symbol's decorators, annotations or attributes, as written."""
        names = map(
            self.dotted_name, self.facts.decorators.between(symbol.start, symbol.name_start)
        )
        return [self.span(parts[0][0], parts[-1][1]) for parts in names if parts]

    def base_spans(self, symbol: Symbol) -> list[Span]:
        """Return where the bases of a type are written."""
        return [
            base.span
            for base in self.facts.bases.between(symbol.start, symbol.end)
            if self.facts.scopes[base.scope].symbol == symbol.number
        ]

    def is_definition(self, offset: int) -> bool:
        """A name that is taken from an embedded type or an unpacked member is rather a use."""
        numbers = self.facts.bindings_at(offset)
        if not numbers or numbers[0] >= self.facts.symbol_count:
            return False
        binding = self.facts.bindings[numbers[0]]
        label, name = self.facts.labels.find(offset), self.names.starting_at(offset)
        is_unpacked = label is not None and label[1:] == name
        return not (is_unpacked or binding.type_start <= offset < binding.type_end)

    def is_import(self, offset: int) -> bool:
        spans = self.facts.import_spans
        number = spans.count_below(offset + 1) - 1
        return number >= 0 and offset < spans[number][1]

    def import_at(self, offset: int) -> Import | None:
        """Return the import whose name, alias or module path holds a byte."""
        for each in self.imports:
            if offset in (each.offset, each.alias_offset):
                return each
        return next((i for i in self.imports if i.module_start <= offset < i.module_end), None)

    def _as_uses(self, names: list[Span]) -> list[Use]:
        uses, line, counted = [], 1, 0
        for start, end in names:
            line += self.data.count(b"\n", counted, start)
            counted = start
            name = self.span(start, end)
            kind = self._use_kind(start, end)
            member = self.facts.members.find(start)
            uses.append(Use(name, start, line, kind, member, self.facts.labels.has(start)))
        return uses

    def _use_kind(self, start: int, end: int) -> str:
        if self.facts.is_called(end):
            return "call"
        if self.is_definition(start):
            return "definition"
        return "import" if self.is_import(start) else "use"
