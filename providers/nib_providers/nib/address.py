"""Addresses: `path::Outer.name`, `Outer.name`, `path`, `path:40-60`, and what agents type."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from nib_indexer import TYPE_KINDS, NibError, Request
from nib_providers.nib import names, routes
from nib_providers.nib.hits import node_hit
from nib_providers.nib.path_filter import files_ending, folders_ending
from nib_providers.nib.reply import Reply, counted, quoted, some

if TYPE_CHECKING:
    from nib_indexer import Analysis, Snapshot, Symbol, View

MAX_ADDRESS_CHARS = 2000
_MAX_CANDIDATES = 30
# Also a column, as compilers print one, and the rest of a hit line that was pasted whole.
_LINES = re.compile(r"L?(\d{1,12})(?:\s*[-\u2013]\s*L?(\d{1,12}))?(?::\d+)?(?:[: ].*)?")
_QUOTES = "`'\""
END_OF_PATH = re.compile(r"(?!(?<=^[A-Za-z]):[/\\])::?|#")
"""A colon after a drive's letter is not one."""


@dataclass(frozen=True)
class Named:
    """One named thing. Overloads, conditional variants and declarations make it several symbols."""

    symbols: list[Symbol]


@dataclass(frozen=True)
class Lines:
    path: str
    first: int
    last: int


@dataclass(frozen=True)
class File:
    path: str


@dataclass(frozen=True)
class Folder:
    path: str
    """Empty for the root."""


@dataclass(frozen=True)
class Ambiguous:
    written: str
    candidates: Sequence[Symbol | str]

    def explain(self, snapshot: Snapshot, reply: Reply) -> None:
        """List the candidates, each under a location that is an address for it alone."""
        total = counted(len(self.candidates), "candidate")
        reply.note(f"{quoted(self.written)} is ambiguous. Call again with one of these {total}:")
        shown = reply.hits(self.candidates[:_MAX_CANDIDATES], lambda at: node_hit(snapshot, at))
        if shown < len(self.candidates):
            reply.note(f"{shown} of {total} shown; add a class or a path to the address.")


Place = Named | Lines | File | Folder | Ambiguous


def resolve(analysis: Analysis, written: str) -> Place:
    """Return what an address stands for, or raise a `NibError` that says why there is nothing."""
    snapshot = analysis.snapshot
    address = _unwrapped(snapshot, written)
    if exact := snapshot.exactly(address):
        return File(exact)
    if (request := as_request(snapshot, address)) and (handler := _handler(analysis, request)):
        return handler
    for path, rest in _splits(address):
        files = _files_meant(snapshot, path)
        if files and (rest or len(files) == 1):
            return _inside(analysis, address, files, rest)
        if files:
            return Ambiguous(address, files)
    return _by_name(analysis, address) or _container(analysis, address)


def starts_with_file(snapshot: View, written: str) -> bool:
    """Whether an address is of something in a file: `cart.py::total`, but not `serde::Value`."""
    return any(rest and _files_meant(snapshot, path) for path, rest in _splits(written))


def as_request(snapshot: View, written: str) -> Request | None:
    """Read a URL, unless it is rather the absolute path of something on disk."""
    request = Request.read(written)
    if request and written.startswith("/") and written != "/":
        path = END_OF_PATH.split(written, 1)[0]
        if "::" in written or (path.count("/") > 1 and os.path.exists(path.rstrip("/"))):
            return None
    return request


def _handler(analysis: Analysis, request: Request) -> Place | None:
    fits = analysis.routes.serving(request)
    if request.method == "ANY" and not any(how.literals for _, how in fits):
        return None
    if not fits:
        raise NibError(f"Could not look: {routes.why_none(analysis, ' '.join(request))}")
    best = (route for route, how in fits if how >= fits[0][1])
    handlers = list(dict.fromkeys(map(analysis.routes.handler_of, best)))
    if len({(each.path, each.start) for each in handlers}) > 1:
        return Ambiguous(request.url, handlers)
    [handler, *_] = handlers
    is_named = handler.kind != "route"
    return (
        Named([handler]) if is_named else Lines(handler.path, handler.start_line, handler.end_line)
    )


def resolve_path_first(analysis: Analysis, written: str) -> Place:
    """For an argument called `path`, where a folder beats a symbol of the same name."""
    snapshot = analysis.snapshot
    path = snapshot.relative(written.strip() or ".")
    if path not in snapshot and (folder := _find_folder(snapshot, path)):
        return folder
    place = resolve(analysis, written)
    is_installed = isinstance(place, Named) and snapshot.package_of(place.symbols[0].path)
    module = _installed(snapshot, written) if is_installed else None
    return module if isinstance(module, Folder) else place


def resolve_file(snapshot: View, written: str) -> str:
    """The one file that an address names or lies in."""
    for path, _ in _splits(_unwrapped(snapshot, written))[::-1]:
        files = _files_meant(snapshot, path)
        if len(files) > 1:
            raise NibError(f"{quoted(path)} is ambiguous. Pass one of: {some(files, 10)}.")
        if files:
            return files[0]
    raise NibError(snapshot.why_absent(snapshot.relative(written)))


def symbols_at(snapshot: Snapshot, lines: Lines) -> list[Symbol]:
    """The symbol with exactly that range, else the one that starts there, else the enclosing."""
    first, last = lines.first, lines.last
    symbols = snapshot.facts(lines.path).symbols
    around = [each for each in symbols if each.start_line <= first and last <= each.end_line]
    exact = [each for each in around if (each.start_line, each.end_line) == (first, last)]
    starting = [each for each in around if first in (each.start_line, each.line)]
    # Of several on one line, this is the only address of one whose name is ambiguous.
    exact.sort(key=lambda each: not _has_rival(snapshot, each))
    return exact[:1] or starting[:1] or around[-1:]


def _has_rival(snapshot: Snapshot, symbol: Symbol) -> bool:
    namesakes = snapshot.facts(symbol.path).symbols_named(symbol.name)
    return any(e.qualified == symbol.qualified and e.kind != symbol.kind for e in namesakes)


def _unwrapped(snapshot: View, written: str) -> str:
    if snapshot.exactly(written):
        return written
    address = written.strip()
    if address.startswith(tuple(_QUOTES)):
        address = address.strip(_QUOTES)
    if not address or len(address) > MAX_ADDRESS_CHARS:
        raise NibError(
            f"{quoted(written)} is not an address. Pass path::Class.name, name or path:40-60."
        )
    return address


def _splits(address: str) -> list[tuple[str, str]]:
    """Each way to cut an address into a path and a rest, since a path may hold a colon too."""
    cuts = [(address[: at.start()], address[at.end() :]) for at in END_OF_PATH.finditer(address)]
    return [(path, rest.strip()) for path, rest in [*cuts[:4], (address, "")] if path]


def _files_meant(snapshot: View, written: str) -> list[str]:
    if exact := snapshot.exactly(written):
        return [exact]
    if not any(mark in written for mark in "./\\"):
        return []
    path = snapshot.relative(written)
    if path in snapshot:
        return [path]
    if path in snapshot.skipped:
        return []
    if (files := files_ending(snapshot, path)) or "/" not in path or path in snapshot.folders:
        return files
    installed = _installed(snapshot, written)
    return [installed.path] if isinstance(installed, File) else []


def _inside(analysis: Analysis, address: str, files: list[str], rest: str) -> Place:
    snapshot = analysis.snapshot
    if not rest:
        return File(files[0])
    if lines := _LINES.fullmatch(rest):
        if len(files) > 1:
            return Ambiguous(address, files)
        return _lines(snapshot, files[0], int(lines[1]), int(lines[2] or lines[1]))
    found = [each for path in files for each in names.symbols_in_file(analysis, path, rest)]
    *owner, member = names.split_name(rest) or [rest]
    if not found and owner and len(files) == 1:
        owners = names.symbols_in_file(analysis, files[0], ".".join(owner))
        found = analysis.hierarchy.inherited(owners, member)
    if found:
        return _one_thing(address, found)
    symbols = [symbol for path in files for symbol in snapshot.facts(path).symbols]
    where = files[0] if len(files) == 1 else f"any of the {len(files)} files of that name"
    advice = names.near_names(snapshot, rest, symbols) or " Try outline or find_symbol."
    raise NibError(f"No symbol {quoted(rest)} in {where}.{advice}")


def _lines(snapshot: View, path: str, first: int, last: int) -> Lines:
    count = len(snapshot.file(path).lines)
    if last < max(first, 1):
        raise NibError(f"Bad range for {path}: lines count from 1, and the lower one comes first.")
    if first > max(count, 1):
        raise NibError(f"{path} has {counted(count, 'line')}, so there is no line {first}.")
    return Lines(path, max(first, 1), min(last, max(count, 1)))


def _by_name(analysis: Analysis, address: str) -> Place | None:
    found = names.symbols_named(analysis, address)
    *owner, member = names.split_name(address) or [address]
    if not found and owner and analysis.snapshot.files_defining(member):
        owners = names.symbols_named(analysis, ".".join(owner))
        found = [
            each for one in owners[:20] for each in analysis.hierarchy.inherited([one], member)
        ]
    # `Users.show` is all of one name, and only the end of `Admin.Users.show`.
    whole = [each for each in found if owner and each.qualified == ".".join([*owner, member])]
    return _one_thing(address, list(dict.fromkeys(whole or found))) if found else None


def _container(analysis: Analysis, address: str) -> File | Folder:
    """What is left: a folder, or a module by its dotted path."""
    snapshot = analysis.snapshot
    head = _splits(address)[0][0] if _splits(address) else address
    path = snapshot.relative(head)
    if head == address and (folder := _find_folder(snapshot, path)):
        return folder
    if module := analysis.imports.module_path(".".join(names.split_name(address))):
        return File(module)
    if installed := _installed(snapshot, address):
        return installed
    if "/" in path or path in snapshot.skipped or os.path.isfile(snapshot.root / path):
        raise NibError(snapshot.why_absent(path))
    advice = names.near_names(snapshot, address) or " Try search_text."
    raise NibError(f"No symbol or file {quoted(address)} in the index.{advice}")


def _installed(snapshot: View, written: str) -> File | Folder | None:
    """A part of a dependency, after the name of its package: `httpx/_api.py`, `rich.console`."""
    for place in snapshot.dependencies.places(written):
        if place in snapshot or snapshot.paths_under(place):
            return File(place) if place in snapshot else Folder(place)
    return None


def _find_folder(snapshot: View, path: str) -> Folder | None:
    if path in ("", "."):
        return Folder("")
    if path in snapshot.folders:
        return Folder(path)
    folders = folders_ending(snapshot, path)
    return Folder(folders[0]) if len(folders) == 1 else None


def _one_thing(address: str, found: list[Symbol]) -> Named | Ambiguous:
    code = [symbol for symbol in found if symbol.kind != "heading"] or found
    # `Cart` means the type, even where constructors and getters are named after it.
    has_type = any(each.kind in TYPE_KINDS or "component" in each.modifiers for each in code)
    meant = [symbol for symbol in code if not (has_type and symbol.kind in ("method", "field"))]
    bodies = [symbol for symbol in meant if not symbol.is_declaration] or meant
    if len({symbol.qualified for symbol in meant}) == len({body.path for body in bodies}) == 1:
        return Named(meant)
    return Ambiguous(address, meant)
