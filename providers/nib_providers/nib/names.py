"""From a name as an agent writes it to the symbols that it can mean."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from nib_indexer import TEST, TITLE_SEPARATOR, is_test_path, source_first
from nib_providers.nib.reply import some

if TYPE_CHECKING:
    from nib_indexer import Analysis, Snapshot, Symbol

# Ruby and Javadoc write `Cart#total`, whereas in `this.#total` the mark is part of the name.
_SEPARATOR = re.compile(r"::|->|[.:\\]|(?<=\w)#")
_GO_RECEIVER = re.compile(r"\(\*?(\w+)\)(?=\.)")
_BRACKETED = re.compile(r"(?<!operator)(?:\([^()]*\)|<[^<>]*>)")
# Rust's roots, which say where a path starts and are no part of any file's name.
_ROOTS = ("crate", "self", "super")
_NEAR_NAMES = 6


def split_name(written: str) -> list[str]:
    """`Outer::name()`, `(*Outer).name` and `Outer.name` all give ["Outer", "name"]."""
    plain, removed = _GO_RECEIVER.sub(r"\1", written.strip()), 1
    while removed:
        plain, removed = _BRACKETED.subn("", plain)
    return [part for part in _SEPARATOR.split(plain) if part]


def symbols_named(analysis: Analysis, written: str) -> list[Symbol]:
    """Every definition of a bare or qualified name, which may start with a module path."""
    parts = split_name(written)
    # Taken whole first: headings, operators and macros have punctuation in their names.
    found = list(analysis.snapshot.definitions(written))
    if not found and parts:
        namesakes = analysis.snapshot.definitions(parts[-1])
        found = _ending_in(namesakes, parts) or _in_module(analysis, namesakes, parts)
        if "<" in written:
            found = [e for e in found if f".{e.qualified}".endswith(f".{written}")] or found
    found = found or _in_dependency(analysis, written)
    return best_first(found or tests_titled(analysis.snapshot, written))


def symbols_in_file(analysis: Analysis, path: str, written: str) -> list[Symbol]:
    """The definitions of a name in one file. A full qualified name beats the end of one."""
    symbols = analysis.snapshot.facts(path).symbols
    parts = split_name(written)
    return best_first(
        [symbol for symbol in symbols if symbol.qualified == written]
        or [symbol for symbol in symbols if symbol.plainly_qualified == ".".join(parts)]
        or [symbol for symbol in symbols if symbol.name == written]
        or _ending_in(symbols, parts)
        or _imported(analysis, path, parts)
        or [symbol for symbol in symbols if _has_titles(symbol, written)]
    )


def best_first(symbols: Iterable[Symbol]) -> list[Symbol]:
    """Code before prose, implementations before declarations, source before tests."""
    return sorted(
        symbols,
        key=lambda each: (
            each.kind == "heading",
            each.is_declaration,
            source_first(each.path),
            each.kind in ("variable", "field"),
            each.qualified != each.name,
            each.path,
            each.number,
        ),
    )


def near_names(snapshot: Snapshot, written: str, among: Iterable[Symbol] | None = None) -> str:
    """A sentence that offers similar names, or "" if there are none."""
    from rapidfuzz import fuzz, process  # only a miss pays for this import

    last = (split_name(written) or [written])[-1][:200]
    if among is not None:
        names = sorted({symbol.qualified for symbol in among})
    elif namesakes := best_first(snapshot.definitions(last)):
        names = list(dict.fromkeys(symbol.qualified for symbol in namesakes))
    else:
        names = [name for name in snapshot.names_to_suggest() if " " in written or name[0] != '"']
    wanted = written[:200]
    alike = process.extract(
        wanted, names, scorer=fuzz.ratio, processor=str.lower, score_cutoff=70, limit=_NEAR_NAMES
    )
    containing = sorted((name for name in names if last.lower() in name.lower()), key=len)
    near = list(dict.fromkeys([name for name, _, _ in alike] + containing))[:_NEAR_NAMES]
    return f" Near names: {some(near, _NEAR_NAMES)}." if near else ""


def tests_titled(snapshot: Snapshot, written: str) -> list[Symbol]:
    """Any end of the text may be a test's own title, since that may hold a separator itself."""
    titles = written.strip('"').split(TITLE_SEPARATOR)
    ends = (TITLE_SEPARATOR.join(titles[start:]) for start in range(len(titles)))
    tests = (each for end in ends for each in snapshot.definitions(f'"{end}"'))
    return [each for each in tests if _has_titles(each, written)]


def _has_titles(symbol: Symbol, written: str) -> bool:
    """Whether a test's titles end in these."""
    titles = symbol.qualified.partition('"')[2].removesuffix('"')
    wanted = TITLE_SEPARATOR + written.strip('"')
    return symbol.kind == TEST and (TITLE_SEPARATOR + titles).endswith(wanted)


def _ending_in(symbols: Iterable[Symbol], parts: list[str]) -> list[Symbol]:
    tail = f".{'.'.join(parts)}"
    return [symbol for symbol in symbols if f".{symbol.plainly_qualified}".endswith(tail)]


def _in_module(analysis: Analysis, namesakes: Sequence[Symbol], parts: list[str]) -> list[Symbol]:
    """Read the leading parts as a module: `shop.tax.Rates`, `crate::tax::rate`, `tax.Rate`."""
    parts = [part for part in parts if part not in _ROOTS]
    for split in range(len(parts) - 1, 0, -1) if namesakes else ():
        module = analysis.imports.module_path(".".join(parts[:split]))
        if module and (found := _exported(analysis, module, parts[split:], namesakes)):
            return found
    return [symbol for symbol in namesakes if _is_in_folders(analysis.snapshot, symbol, parts)]


def _in_dependency(analysis: Analysis, written: str) -> list[Symbol]:
    """Read the start of a qualified name as an installed package: `requests.Session.get`."""
    snapshot = analysis.snapshot
    is_qualified = len(split_name(written)) > 1
    for mention in snapshot.dependencies.starting(written) if is_qualified else ():
        if not (parts := split_name(mention.rest.replace("/", "."))):
            continue
        if found := analysis.exported(mention):
            return found
        namesakes = mention.package.definitions(parts[-1])
        whole = [*split_name(mention.name), *parts]
        if found := (
            [each for each in namesakes if _is_in_folders(snapshot, each, whole)]
            or [each for each in namesakes if _is_in_folders(snapshot, each, parts)]
            or _ending_in(namesakes, parts)
        ):
            return [each for each in found if not is_test_path(each.path)] or found
    return []


def _exported(
    analysis: Analysis, path: str, parts: list[str], namesakes: Sequence[Symbol]
) -> list[Symbol]:
    qualified = ".".join(parts)
    own = [each for each in namesakes if each.path == path and each.qualified == qualified]
    return own or _imported(analysis, path, parts)


def _imported(analysis: Analysis, path: str, parts: list[str]) -> list[Symbol]:
    """Follow a name that a file imports to where it is defined."""
    file = analysis.snapshot.file(path)
    uses = [use for use in file.uses_of(parts[0]) if use.kind == "import"] if parts else []
    if not uses:
        return []
    [verdict] = analysis.verdicts(file, uses[-1:])
    return [
        symbol
        for owner in (verdict.symbols if verdict.is_proven else [])
        for symbol in analysis.snapshot.facts(owner.path).symbols
        if symbol.qualified == ".".join([owner.qualified, *parts[1:]])
    ]


def _is_in_folders(snapshot: Snapshot, symbol: Symbol, parts: list[str]) -> bool:
    """Whether the parts are some of a symbol's folders or its package, and then its whole name."""
    own = symbol.qualified.split(".")
    if parts[-len(own) :] != own:
        return False
    module = symbol.path.rpartition(".")[0].replace("-", "_").split("/")
    # In that order, though `src` and the like may lie between them.
    places = iter([*module, *snapshot.facts(symbol.path).package.split(".")])
    return all(part in places for part in parts[: -len(own)])
