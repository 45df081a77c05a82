"""What derails a parser that has not run the preprocessor. Hidden text is still read as tokens."""

from __future__ import annotations

import re

from nib_indexer.model.skeleton import Span

# Macros that expand to attributes or to nothing, known by where they stand.
_BY_PLACE = re.compile(rb"""(?mx)
    (?:(?<=\bclass[ ])|(?<=\bstruct[ ])) [A-Z][A-Z0-9_]+ (?:\([^()\n]*\))?
    (?=[ ]+\w+\s*(?:final\s*)?[:{])
  | ^[A-Z][A-Z0-9]*_[A-Z0-9_]+ (?=[ \t]*$)
  | ^[ \t]+[A-Z][A-Z0-9]*_[A-Z0-9_]+ (?=\n\s*(?:/\*.*\*/\s*)?[A-Za-z_])
  | (?<=[;}]\n)[ \t]+[A-Z][A-Z0-9]*_[A-Z0-9_]+ (?=\n)
  | ^[ \t]*[A-Z][A-Z0-9]*_[A-Z0-9_]+
    (?=[ ]+(?!const\b[ *]*\w+[ ]*[;=,)])[\w:<>]+[ *&]+[\w:~*]+[ ]*[\w(;=*])
  | ^[A-Z][A-Z0-9]*_[A-Z0-9_]+ (?=[ ]+[\w ]+[ *]+\(\w+\)[ ]*\()
  | (?<=\)[ ]const[ ]) [A-Z][A-Z0-9]*_[A-Z0-9_]+ (?=\s*[{;])
  | ^[ \t]+[A-Z][A-Z0-9_]*_(?:FIELDS|MEMBERS) (?=[ \t]*$)
""")
# And by their names.
_BY_NAME = re.compile(rb"""(?x) \b(?=[A-Z][A-Z0-9]*_) (?:
    [A-Z0-9_]*_(?:API|EXPORT|(?:NO)?INLINE|CONSTEXPR\d*|NODISCARD|NORETURN|MUST_USE_RESULT)
    (?=\s+(?!or\b|and\b)[A-Za-z_~])
  | [A-Z0-9_]*_(?:NOEXCEPT|NOTHROW|OVERRIDE|FINAL|CONST) (?=\s*(?:[{;:=]|override\b))
  | [A-Z0-9_]*(?:GUARDED_BY|LOCKS?_[A-Z]+|_ATTRIBUTE|_DEPRECATED)[A-Z_]*
    (?:\((?:[^()"]|"[^"\n]*")*\)(?=\s*[\w;{=]) | (?=[ ]+[\w{]))
  | [A-Z0-9_]*_TRY (?=\s*\{)
  | [A-Z0-9_]*_CATCH[A-Z_]* (?:\([^()\n]*\))? (?=[ ]*[{\n])
)""")
_TRAILING = re.compile(rb"_(?:NOEXCEPT|NOTHROW|OVERRIDE|FINAL|CONST)\Z")
_NOT_CODE = re.compile(rb'[ \t]*(?:#|/?\*)|.*?(?://|")')
_ALTERNATIVES = re.compile(
    rb"(?m)^([ \t]*#[ \t]*if.*\n)((?:(?![ \t]*#[ \t]*(?:if|el|endif)).*\n)*+)"
    rb"([ \t]*#[ \t]*el.*\n(?:(?![ \t]*#[ \t]*(?:if|endif)).*\n)*+[ \t]*#[ \t]*endif)"
)
_EMPTY_DEFAULT = re.compile(rb"= \{\}(?=[,)])")


def preprocessor_noise(data: bytes) -> list[Span]:
    """Where each arm of an `#if` opens a brace, only the first is left to the parser."""
    uneven = (e for e in _ALTERNATIVES.finditer(data) if e[2].count(b"{") != e[2].count(b"}"))
    arms = [each.span(group) for each in uneven for group in (1, 3)]
    macros = [*_BY_PLACE.finditer(data), *filter(_is_attribute, _BY_NAME.finditer(data))]
    # One that both know is hidden once.
    return arms + list({each.end(): each.span() for each in macros}.values())


def with_plain_defaults(data: bytes) -> bytes:
    """The grammar takes no `{}` for the default of a parameter."""
    return _EMPTY_DEFAULT.sub(b"= 0 ", data)


def _is_attribute(found: re.Match[bytes]) -> bool:
    data, start = found.string, found.start()
    before = data[data.rfind(b"\n", 0, start) + 1 : start]
    is_misplaced = _TRAILING.search(found[0]) and not before.endswith((b") ", b"const "))
    return not (is_misplaced or _NOT_CODE.match(before))
