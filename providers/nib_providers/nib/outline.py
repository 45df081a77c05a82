"""`outline`: a file's symbols, or a folder's map."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from nib_indexer import language_of
from nib_providers.core.call import Call
from nib_providers.core.result import Hit, Result
from nib_providers.nib import address, caveats
from nib_providers.nib.arguments import Offset
from nib_providers.nib.hits import file_hit, route_hit, symbol_hit
from nib_providers.nib.popularity import most_used
from nib_providers.nib.reply import Reply, counted, some

if TYPE_CHECKING:
    from nib_indexer import Analysis, Route, Snapshot, SourceFile, Symbol

# Up to this many symbols, an outline leaves nothing out.
_SHORT_OUTLINE = 100
_FILES_PER_PAGE = 60
_MAX_FOLDERS = 40
_NAMES_PER_LINE = 12


def outline(
    call: Call,
    path: Annotated[str, Field(description="A file, a folder or a class")] = ".",
    depth: Annotated[
        int | None, Field(ge=1, le=1000, description="Levels of nesting to show")
    ] = None,
    offset: Offset = 0,
) -> Result:
    """List a file's classes and functions with signatures and line ranges, at a fraction of the
    cost of reading it. For a folder, map its files and most used symbols: a first look at an
    unfamiliar repository.
    """
    snapshot, reply = call.snapshot, Reply(call)
    match address.resolve_path_first(call.analysis, path):
        case address.Folder(folder):
            _map_folder(reply, call.analysis, folder, depth or 1, offset)
        case address.File(found):
            file = snapshot.file(found)
            _list_symbols(reply, call.analysis, file, file.symbols, depth, offset)
        case address.Lines(found, first, last):
            file = snapshot.file(found)
            inside = [each for each in file.symbols if first <= each.line <= last]
            _list_symbols(reply, call.analysis, file, inside, depth, offset)
        case address.Named([owner, *_]):
            file = snapshot.file(owner.path)
            members = [each for each in file.symbols if _belongs(each, owner)]
            _list_symbols(reply, call.analysis, file, members, depth, offset)
        case address.Ambiguous() as ambiguous:
            ambiguous.explain(snapshot, reply)
    return reply.result()


def _belongs(symbol: Symbol, owner: Symbol) -> bool:
    if owner.kind == "test":
        return owner.start <= symbol.start < owner.end
    return f"{symbol.qualified}.".startswith(f"{owner.qualified}.")


def _list_symbols(
    reply: Reply,
    analysis: Analysis,
    file: SourceFile,
    symbols: list[Symbol],
    depth: int | None,
    offset: int,
) -> None:
    snapshot, routes = analysis.snapshot, analysis.routes.within(file.path)
    caveats.note_flaws(reply, snapshot, [file.path])
    if symbols is not file.symbols:
        routes = [each for each in routes if each.handler in symbols]
    if not (symbols or routes):
        reply.hit(file_hit(snapshot, file.path))
        reply.note("no symbols there." if file.language else caveats.unsupported(file.path))
        return
    levels: dict[int, int] = {}
    for symbol in symbols:
        levels[symbol.number] = levels.get(symbol.parent, 0) + 1
    if depth:
        shown = [symbol for symbol in symbols if levels[symbol.number] <= depth]
    elif len(symbols) > _SHORT_OUTLINE:
        shown = [symbol for symbol in symbols if not symbol.is_attribute]
    else:
        shown = symbols
    if hidden := len(symbols) - len(shown):
        what = "deeper symbols" if depth else "attributes set in methods"
        reply.footnote(f"{hidden} {what} left out; depth={max(levels.values())} lists all.")
    hits = _with_routes(snapshot, file, shown, routes)
    reply.page(hits, lambda hit: hit, len(hits), offset)


def _with_routes(
    snapshot: Snapshot, file: SourceFile, symbols: list[Symbol], routes: list[Route]
) -> list[Hit]:
    """A route follows its handler or, if that is in another file, stands where it is registered."""
    placed = [(each.start, symbol_hit(file, each)) for each in symbols]
    for route in routes:
        start, _ = route.span if route.path == file.path else route.registered_at
        hit = route_hit(snapshot, route)
        placed.append((start, hit._replace(text="") if route.handler in symbols else hit))
    return [hit for _, hit in sorted(placed, key=lambda each: each[0])]


def _map_folder(reply: Reply, analysis: Analysis, folder: str, depth: int, offset: int) -> None:
    snapshot = analysis.snapshot
    prefix = f"{folder}/" if folder else ""
    paths = snapshot.paths_under(folder)
    if not paths:
        reply.note(f"{folder or 'the repository'} has no indexed files.")
    if snapshot.root / folder == snapshot.project and len(snapshot.mounts) > 1:
        others = [mount.folder for mount in snapshot.mounts[1:]]
        reply.footnote(f"also served, under absolute paths: {some(others, _NAMES_PER_LINE)}.")
    near = [path for path in paths if path.count("/", len(prefix)) < depth]
    near.sort(key=lambda path: language_of(path) is None)
    caveats.note_skipped(reply, snapshot, lambda path: path.startswith(prefix))
    popular = [] if offset else most_used(analysis, folder)
    with reply.holding_back(reply.room // 3 if popular else 0):
        if not offset:
            _list_folders(reply, [path[len(prefix) :] for path in paths], prefix, depth)
        reply.page(
            near, lambda path: _file_summary(snapshot, path), _FILES_PER_PAGE * depth, offset
        )
    if popular:
        reply.note("the most used symbols, by an estimate of how many files use them:")
        reply.hits(popular, lambda symbol: symbol_hit(snapshot.file(symbol.path), symbol))


def _list_folders(reply: Reply, paths: list[str], prefix: str, depth: int) -> None:
    """A folder has no lines, so it cannot be a hit. Each gets a note that names its own folders."""
    sizes: Counter[str] = Counter()
    inner: dict[str, dict[str, None]] = {}
    for path in paths:
        parts = path.split("/", depth + 1)[:-1]
        if len(parts) >= depth:
            folder = "/".join(parts[:depth])
            sizes[folder] += 1
            inner.setdefault(folder, {}).update(dict.fromkeys(parts[depth:]))
    room_to_keep = reply.room // 2
    for number, (folder, size) in enumerate(sizes.most_common()):
        if number == _MAX_FOLDERS or reply.room < room_to_keep:
            rest = [name for name, _ in sizes.most_common()[number:]]
            reply.note(f"{counted(len(rest), 'smaller folder')}: {some(rest, _NAMES_PER_LINE)}.")
            break
        holds = f", in {some(list(inner[folder]), 2 * _NAMES_PER_LINE)}" if inner[folder] else ""
        reply.note(f"folder {prefix}{folder}/ has {counted(size, 'file')}{holds}.")


def _file_summary(snapshot: Snapshot, path: str) -> Hit:
    top = [symbol for symbol in snapshot.facts(path).symbols if symbol.parent < 0]
    largest = sorted(top, key=lambda symbol: symbol.start - symbol.end)
    return file_hit(snapshot, path, some(list(dict.fromkeys(each.name for each in largest)), 4))
