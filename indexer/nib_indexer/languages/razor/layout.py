"""Razor has no grammar here. Its code is cut out and framed as C#, or else scanned for names."""

from __future__ import annotations

import re

from nib_indexer.extract.regions import Layout, MarkupScope, Region
from nib_indexer.model.skeleton import Expression, Span

_CODE = re.compile(
    rb"""@\*.*?(?:\*@|\Z) | @@ | <style\b.*?(?:</style|\Z)
       | @(?:code|functions)\s*(?P<members>\{)
       | @(?P<declaration>using[ ](?![ ]*\()[^\n;]*) | @inject[ ](?P<injection>[^\n;]*)
       | @(?:model|inherits|implements|layout|namespace)[ ]+(?P<directive>[^\n;]*[^\s;])
       | @(?:attribute|typeparam)[ ](?P<line>[^\n]*)
       | @(?:on\w+|bind[-\w:]*|ref|key)="@?(?P<attribute>[^"]*)"
       | asp-(?:for|validation-for)="(?P<of_model>\w[^"]*)"
       | asp-(?:action|page-handler|items)="(?P<loose>\w[^"]*)"
       | <(?P<tag>[A-Z][\w.]*)
       | (?:@|\belse\s+|^[ \t]*)(?:if|for|foreach|while|switch|using|lock)\s*(?P<head>\()
       | @\{(?P<inline>[^\n<@{}]*;)[ \t]*\}
       | (?<!\w)@(?:await\s+)?(?P<chain>[A-Za-z_(])
       | ^[ \t]*+(?P<statement>(?![<@]|&\w+;)[^\n<@]*+(?:<\w[^\n@]*)?(?<=[;{])(?=[ \t]*$))""",
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
_LINK = re.compile(rb"[A-Za-z_]\w*|[?!]?\.[A-Za-z_]\w*|[(\[]")
_BRACKET = re.compile(rb""""(?:\\.|[^"\\\n])*"|'\\?.'|//[^\n]*|([(\[{])|([)\]}])""")
_BRACE = re.compile(rb"(\{)|(\})")
_LOOP = re.compile(rb"\(\s*(?:var|([\w.<>?]+))\s+(\w+)\s+in\s+(.*\S)\s*\)\Z", re.DOTALL)
_BODY = re.compile(rb"\s*\{")
_PARAMETER = re.compile(
    rb"""\s+(?:@bind-)?(?:([A-Z]\w*)|[^\s=>]+)
         (?:="(?:(\w[\w.]*)"|(?:\((?:[^()]|\([^()]*\))*+\)|[^"])*+"))?""",
    re.VERBOSE,
)
_WORD = re.compile(rb"\w+")
_NO_EXPRESSIONS = (b"page", b"section", b"rendermode", b"addTagHelper", b"try", b"do")
_CLASS = b"class _"


class _Reader:
    """The group `role` of `_CODE` goes to `take_role`, which returns where to go on."""

    def __init__(self, data: bytes) -> None:
        self._data = data
        self.layout = Layout()

    def take_members(self, start: int, _: int) -> int:
        end = self._closed(start)
        # The name of this class falls on a blank, so that it makes no symbol.
        has_room = start >= len(_CLASS) and self._data[start - 1 : start].isspace()
        self.layout.scripts.append(Region(start, end, _CLASS if has_room else b"", b""))
        return end

    def take_declaration(self, start: int, end: int) -> int:
        self.layout.scripts.append(Region(start, end, b"", b";"))
        return end

    take_injection = take_declaration

    def take_directive(self, start: int, end: int) -> int:
        """What each of them names is noted on the whole file."""
        word = self._data[self._data.rfind(b"@", 0, start) + 1 : start].strip().decode()
        self._note(word, (0, len(self._data)), (start, end))
        self.layout.expressions.append(Region(start, end, b"(0 as ", b");"))
        return end

    def take_line(self, start: int, end: int) -> int:
        self.layout.tokens.append((start, end))
        return end

    def take_attribute(self, start: int, end: int) -> int:
        is_lambda = b"=>" in self._data[start:end]
        return self.take_line(start, end) if is_lambda else self._add_expression(start, end)

    def take_of_model(self, start: int, end: int) -> int:
        return self._add_path("of_model", start, end)

    def take_loose(self, start: int, end: int) -> int:
        return self._add_path("loose", start, end)

    def take_tag(self, start: int, end: int) -> int:
        """A capital begins a parameter. A plain value is code, unless the parameter is a string."""
        self.layout.tags.append((start, end))
        position = end
        while attribute := _PARAMETER.match(self._data, position):
            position = attribute.end()
            if attribute[1]:
                self.layout.tokens.append(attribute.span(1))
                self._note("parameter", attribute.span(1), (start, end))
                if attribute[2] and b"@" not in attribute[0]:
                    self.layout.tokens.append(attribute.span(2))
                    self._note("argument", self._first_word(*attribute.span(2)), attribute.span(1))
        return end

    def take_head(self, start: int, _: int) -> int:
        end = self._closed(start)
        loop, body = _LOOP.match(self._data, start, end), _BODY.match(self._data, end)
        if not (loop and body):
            is_condition = self._data[max(start - 9, 0) : start].rstrip().endswith((b"if", b"ch"))
            return self._add_expression(start, end) if is_condition else self.take_line(start, end)
        scope = loop.start(2), self._closed(body.end() - 1, _BRACE)
        self.layout.scopes.append(MarkupScope(scope, [loop.span(2)], loop.span(3)))
        self.layout.tokens += [loop.span(1)] if loop[1] else []
        self._add_expression(*loop.span(3))
        return end

    def take_chain(self, start: int, _: int) -> int:
        """An expression such as `Model.Lines[0].Total()`."""
        end = start
        while link := _LINK.match(self._data, end):
            end = self._closed(end) if link[0] in (b"(", b"[") else link.end()
        return end if self._data[start:end] in _NO_EXPRESSIONS else self._add_expression(start, end)

    def take_statement(self, start: int, end: int) -> int:
        text = self._data[start:end]
        if not text.endswith(b";") or text.count(b"(") != text.count(b")") or text[0] in b".}?:":
            return self.take_line(start, end)
        self.layout.expressions.append(Region(start, end, b"", b""))
        return end

    take_inline = take_statement

    def _add_expression(self, start: int, end: int) -> int:
        """With an operator before it, any expression is a statement."""
        self.layout.expressions += [Region(start, end, b"!", b";")] if start < end else []
        return end

    def _add_path(self, operator: str, start: int, end: int) -> int:
        self._note(operator, self._first_word(start, end))
        return self.take_line(start, end)

    def _note(self, operator: str, span: Span, *operands: Span) -> None:
        self.layout.notes.append(Expression(operator, span, operands))

    def _first_word(self, start: int, end: int) -> Span:
        word = _WORD.match(self._data, start, end)
        return word.span() if word else (start, end)

    def _closed(self, start: int, brackets: re.Pattern[bytes] = _BRACKET) -> int:
        """Return the end of the bracket that opens at a byte."""
        depth = 0
        for token in brackets.finditer(self._data, start):
            depth += bool(token[1]) - bool(token[2])
            if depth == 0:
                return token.end()
        return len(self._data)


def razor(data: bytes) -> Layout:
    reader, position = _Reader(data), 0
    while found := _CODE.search(data, position):
        role = found.lastgroup
        reached = getattr(reader, f"take_{role}")(*found.span(role)) if role else 0
        position = max(found.end(), reached)
    return reader.layout
