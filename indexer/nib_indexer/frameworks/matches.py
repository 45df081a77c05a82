"""The matches of a framework's query, and the expression that has each role in one."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path

from tree_sitter import Query, QueryCursor

from nib_indexer.frameworks.code import LAMBDAS, LISTS, Code, grammar
from nib_indexer.frameworks.flow import Flow
from nib_indexer.frameworks.strings import texts
from nib_indexer.frameworks.urls import is_whole
from nib_indexer.model.facts import Symbol
from nib_indexer.resolve.syntax.values import Local

KINDS = ("route", "group", "mount", "base")
_ROLES = ("on", "path", "method", "handler", "mounted", "name")
_MAX_HELPERS = 3
_NAMED_LIKE_A_PATH = re.compile(r"(path|prefix|ur[li]|root|base|endpoint|pattern)\w*$", re.I)


@dataclass(frozen=True)
class Match:
    kind: str
    code: Code
    roles: Mapping[str, list[Code]]
    settings: Mapping[str, str | None]
    calls: tuple[Code, ...] = ()
    """If it is in a helper, the calls that it is read for, innermost first."""

    def first(self, role: str) -> Code | None:
        return next(iter(self.roles.get(role, ())), None)


def matches(flow: Flow, query_file: Path, root: Code) -> Iterator[Match]:
    assert root.file.language
    query = _compiled(query_file, root.file.language.grammar)
    for pattern, captures in QueryCursor(query).matches(root.node):
        roles = {role: [Code(root.file, n) for n in nodes] for role, nodes in captures.items()}
        settings = query.pattern_settings(pattern)
        for arguments in roles.get("arguments", ()):
            for role in _ROLES:
                if selectors := settings.get(role):
                    chosen = (_select(flow, arguments, each) for each in selectors.split())
                    roles[role] = next(filter(None, chosen), [])
        for kind in KINDS:
            if kind in roles:
                yield from _per_call(flow, Match(kind, roles[kind][0], roles, settings))


@cache
def _compiled(query_file: Path, language: str) -> Query:
    return Query(grammar(language), query_file.read_text(encoding="utf-8"))


def _select(flow: Flow, arguments: Code, selector: str) -> list[Code]:
    positional = [each for each in arguments.positional if not each.is_table]
    if selector.lstrip("-").isdigit():
        return positional[int(selector) :][:1]
    if selector == "<text>":
        return [each for each in positional[:2] if _is_text(flow, each)][:1]
    if selector == "<code>":
        return [e for n, e in enumerate(positional) if n > 1 or not _is_text(flow, e)][::-1]
    return list(filter(None, [arguments.keyword(selector)]))


def _is_text(flow: Flow, code: Code) -> bool:
    if code.type in LAMBDAS:
        return False
    if any(is_whole(each) or not each.endswith("}") or "/" in each for each in texts(flow, code)):
        return True
    return bool(code.name and _NAMED_LIKE_A_PATH.search(code.text) and not flow.handler(code))


def _per_call(flow: Flow, match: Match) -> list[Match]:
    """In a helper, each path must stay with the router and the handler that were passed with it."""
    with flow.assuming(match.calls):
        found = _per_entry(flow, match)
        paths = {
            t for each in found for path in each.roles.get("path", ()) for t in texts(flow, path)
        }
        handlers = [e for code in match.roles.get("handler", ())[:1] for e in flow.sources(code)]
    is_mixed = max(len(paths), len(handlers)) > 1 and len(match.calls) < _MAX_HELPERS
    calls = flow.calls_around((match.code, *match.calls)[-1]) if is_mixed else []
    narrowed = (replace(match, calls=(*match.calls, call)) for call in calls)
    return [each for one in narrowed for each in _per_call(flow, one)] or found


def _per_entry(flow: Flow, match: Match) -> list[Match]:
    """So it must in a loop over a table."""
    path = match.first("path")
    variable = _declaration(flow, path.receiver or path) if path else None
    for target in (variable, next(variable.ancestors)) if variable else ():
        if entries := [item for each in flow.looped_over(target) for item in flow.items(each)]:
            return [_with(match, partial(_taken_from, entry, target)) for entry in entries]
    return [match]


def _declaration(flow: Flow, code: Code) -> Code | None:
    definitions = () if code.call else flow.meaning(code).definitions
    return next((flow.name_of(e) for e in definitions if isinstance(e, Symbol | Local)), None)


def _with(match: Match, change: Callable[[Code], Code | None]) -> Match:
    roles = {role: list(filter(None, map(change, match.roles.get(role, ())))) for role in _ROLES}
    return replace(match, roles=roles)


def _taken_from(entry: Code, target: Code, code: Code) -> Code:
    """Return what an expression is while the variable or pattern of a loop holds an entry."""
    if code.text == target.text:
        return entry
    if code.name and code.receiver and code.receiver.text == target.text:
        return entry.keyword(code.file.span(*code.name)) or code
    names = [each.text for each in target.parts]
    if code.text in names and entry.type in LISTS and len(entry.positional) == len(names):
        return entry.positional[names.index(code.text)]
    return entry.keyword(code.text) or code if code.text in names else code
