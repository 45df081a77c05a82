"""The text that an expression stands for, with marks for the parts that cannot be known."""

from __future__ import annotations

import re
from functools import reduce
from itertools import islice, product

from nib_indexer.frameworks.code import LISTS, STRINGS, SUMS, Code
from nib_indexer.frameworks.flow import Flow
from nib_indexer.frameworks.urls import joined, unknown

_MAX_DEPTH = 12
_DEPTH_OF_A_CALL = 3
_MAX_ALTERNATIVES = 64
_DELIMITER = re.compile(r"_(start|end|brace|quote)$|^format_specifier$")
_FRAGMENT = re.compile(r"(_content|_fragment|^escape_sequence)$")
_PLACEHOLDERS = ("interpolation", "template_substitution")
_FORMATTERS = ("Sprintf", "format", "formatted")
_JOINS = re.compile(r"(\w+\.)?(path|posix|posixpath|File)\.[jJ]oin|url\.JoinPath")
_READS_THE_ENVIRONMENT = re.compile(r"(os\.)?(getenv|environ\.get)|env|ENV\.fetch")
_ENVIRONMENT = re.compile(r"(process\.|import\.meta\.)?env\b", re.IGNORECASE)
_TRIMS = {"strip": str.strip, "lstrip": str.lstrip, "rstrip": str.rstrip}
_CONVERSIONS = ("to_string", "to_owned", "as_str", "toString", "ToString", "to_s", "freeze")
_SLOT = re.compile(r"%[sv]|(?<!\{)\{\d*\}(?!\})")


def texts(flow: Flow, code: Code, depth: int = _MAX_DEPTH) -> list[str]:
    """Return each value that it may have, or each item if it is a list."""
    code = code.bare
    if not depth:
        return [unknown(code.text)]
    if code in flow.given:
        return [flow.given[code]]
    if computed := _computed(flow, code, depth - 1):
        return computed
    if code.type in LISTS:
        return [text for item in code.positional for text in texts(flow, item, depth - 1)]
    if pieces := _pieces(flow, code, depth - 1):
        return list(map("".join, islice(product(*pieces), _MAX_ALTERNATIVES)))
    call = flow.own_call(code)
    depth = max(depth - (_DEPTH_OF_A_CALL if call else 1), 0)
    with flow.assuming(call):
        sources = flow.results(code) if call else _fallbacks(code) or flow.sources(code)
        found = [text for each in sources for text in texts(flow, each, depth)]
    # The name at hand says more than the expression at which the trail ends.
    named = (unknown(code.text) if re.fullmatch(r"\{\?[^{}]*\}", e) else e for e in found)
    return list(dict.fromkeys(named))[:_MAX_ALTERNATIVES] or [unknown(_label(code))]


def _fallbacks(code: Code) -> list[Code]:
    """Where the environment may override a value, the default is taken."""
    if code.type not in SUMS or code.node.children[1].type not in ("??", "||"):
        return []
    return code.parts[1:] if _ENVIRONMENT.match(code.text) else code.parts


def _label(code: Code) -> str:
    """A setting that is looked up is known by its key."""
    keys = [each for each in code.arguments[:1] if each.type in STRINGS]
    return keys[0].word if keys and code.receiver else code.text


def _computed(flow: Flow, code: Code, depth: int) -> list[str]:
    """Return the results of the library functions that paths are commonly made with."""
    if not (call := code.call):
        return []
    callee, arguments, receiver = code.file.span(*call[0]), call[1], code.receiver
    if _JOINS.fullmatch(callee) and arguments:
        parts = islice(product(*(texts(flow, e, depth) for e in arguments)), _MAX_ALTERNATIVES)
        return [reduce(joined, each) for each in parts]
    if _READS_THE_ENVIRONMENT.fullmatch(callee) and len(arguments) == 2:
        return texts(flow, arguments[1], depth) if arguments[1].type in STRINGS else []
    if callee == "Field" and arguments:  # A setting of pydantic.
        default = code.parts[-1].keyword("default") or arguments[0]
        return texts(flow, default, depth) if default.type in STRINGS else []
    if receiver and code.callee in _TRIMS and [each.word for each in arguments] == ["/"]:
        return [_TRIMS[code.callee](each, "/") for each in texts(flow, receiver, depth)]
    return texts(flow, receiver, depth) if receiver and code.callee in _CONVERSIONS else []


def _pieces(flow: Flow, code: Code, depth: int) -> list[list[str]]:
    """Return the alternatives for each part of a string, in order; nothing if it is no string."""
    if _FRAGMENT.search(code.type):
        has_escapes = any(each.type == "escape_interpolation" for each in code.parts)
        text = code.text.replace("\\\\", "\\")
        return [[text.replace("{{", "{").replace("}}", "}") if has_escapes else text]]
    if code.type in STRINGS or code.type in _PLACEHOLDERS:
        if not code.parts:  # A symbol, or a string that the grammar does not take apart.
            return [[code.text.removeprefix("@").strip("\"'`:")]]
        parts = [each for each in code.parts if not _DELIMITER.search(each.type)]
        return [[""], *(texts(flow, each, depth) for each in parts)]
    if code.type in SUMS and code.node.children[1].type in ("+", "."):
        return [texts(flow, each, depth) for each in code.parts]
    if code.type in SUMS and code.node.children[1].type == "%":
        template, values = code.parts
        operands = values.positional if values.type in LISTS else [values]
        return _filled(*(texts(flow, each, depth) for each in (template, *operands)))
    if code.type == "macro_invocation" and code.parts[0].text == "format":
        return _interpolated(flow, code.parts[-1].parts, depth)
    if code.callee == "nameof":
        return [[each.text.rpartition(".")[2]] for each in code.arguments]
    if code.callee in _FORMATTERS:
        receiver, operands = code.receiver, code.arguments
        if receiver and receiver.type in STRINGS:
            operands.insert(0, receiver)
        return _filled(*(texts(flow, each, depth) for each in operands)) if operands else []
    return []


def _interpolated(flow: Flow, tokens: list[Code], depth: int) -> list[list[str]]:
    """Read Rust's `format!`, whose slots take the arguments in turn, or name a constant."""
    if not tokens:
        return []
    pieces = re.split(r"(\{\{|\}\}|\{\w*\})", texts(flow, tokens[0], depth)[0])
    operands = iter(tokens[1:] if len(tokens) - 1 == pieces.count("{}") else ())

    def value(slot: str) -> list[str]:
        if slot in ("{{", "}}"):
            return [slot[0]]
        name = slot.strip("{}")
        named = (tokens[0].at(use.span) for use in tokens[0].file.uses_of(name) if name.isupper())
        codes = islice((each for each in named if each.name) if name else operands, 1)
        return [text for each in codes for text in texts(flow, each, depth)] or [unknown(name)]

    return [value(each) if n % 2 else [each] for n, each in enumerate(pieces)]


def _filled(template: list[str], *values: list[str]) -> list[list[str]]:
    first, *fixed = _SLOT.split("".join(template[:1]))
    if len(fixed) != len(values):
        return []
    return [
        [first],
        *(e for value, text in zip(values, fixed, strict=True) for e in (value, [text])),
    ]
