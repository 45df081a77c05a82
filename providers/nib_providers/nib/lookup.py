"""`find_symbol` and `read_code`: from a name to its definitions, from an address to its source."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from nib_indexer import NibError
from nib_providers.core.call import Call
from nib_providers.core.result import Hit, Result
from nib_providers.nib import address, caveats, names, routes, third_party
from nib_providers.nib.arguments import DEFAULT_LIMIT, Limit, Offset, PathArgument
from nib_providers.nib.hits import file_hit, symbol_hit
from nib_providers.nib.path_filter import PathFilter, read_filter
from nib_providers.nib.reply import Reply, counted, quoted, some

if TYPE_CHECKING:
    from nib_indexer import Analysis, Snapshot, Symbol, View

_MAX_TARGETS = 200
# Room below which a further target would show too little to be of use.
_USEFUL_ROOM = 200


def find_symbol(
    call: Call,
    name: Annotated[
        str,
        Field(min_length=1, max_length=2000, description="name, Class.name, module.name or URL"),
    ],
    kind: Annotated[
        str | None, Field(description="class, function, method, field, route...")
    ] = None,
    path: PathArgument = None,
    limit: Limit = DEFAULT_LIMIT,
    offset: Offset = 0,
) -> Result:
    """Find where a type, function, variable or HTTP route is defined, with its line range and
    signature. Unlike grep, gives definitions only, and offers near names on a miss.
    """
    snapshot, reply = call.snapshot, Reply(call)
    within = read_filter(snapshot, path)
    name, wanted = name.strip().strip("`"), kind.strip().lower() if kind else None
    if wanted == "route" or (wanted is None and address.as_request(snapshot, name)):
        routes.list_routes(call.analysis, reply, name, within.covers, limit, offset)
        return reply.result()
    titled = names.tests_titled(snapshot, name) if wanted == "test" else []
    named = titled or _definitions(call.analysis, name)
    found = [each for each in named if within.covers(each.path) and wanted in (None, each.kind)]
    within.explain(reply)
    caveats.note_flaws(reply, snapshot, (each.path for each in found[offset:][:limit]))
    if not found:
        reply.note(_why_none(snapshot, name, named, within))
        if not named:
            third_party.note_origin(call.analysis, reply, name)
        _note_unread(reply, snapshot, (names.split_name(name) or [name])[-1], within)
    reply.page(found, lambda each: symbol_hit(snapshot.file(each.path), each), limit, offset)
    return reply.result()


def _definitions(analysis: Analysis, name: str) -> list[Symbol]:
    snapshot = analysis.snapshot
    path, rest, *_ = *address.END_OF_PATH.split(name, 1), ""
    if rest and ("/" in path or "\\" in path or snapshot.exactly(path)):
        path = snapshot.relative(path)
        if path not in snapshot:
            raise NibError(snapshot.why_absent(path))
        return names.symbols_in_file(analysis, path, rest)
    return names.symbols_named(analysis, name)


def _why_none(snapshot: View, name: str, named: list[Symbol], within: PathFilter) -> str:
    if not named and (mention := next(snapshot.dependencies.starting(name), None)):
        return (
            f"no symbol is named {quoted(name)}, here or in the installed "
            f"{mention.package.dependency}. Try outline or search_text with path "
            f"{quoted(mention.name)}.{names.near_names(snapshot, name)}"
        )
    if not named:
        return f"no symbol is named {quoted(name)}.{names.near_names(snapshot, name)}"
    if kinds := sorted({each.kind for each in named if within.covers(each.path)}):
        return f"no {quoted(name)} of that kind; it is defined as: {some(kinds)}."
    paths = list(dict.fromkeys(each.path for each in named))
    return f"no {quoted(name)} under that path; it is defined in {some(paths, 3)}."


def _note_unread(reply: Reply, snapshot: Snapshot, name: str, within: PathFilter) -> None:
    """Point to the files that may define the name without the index knowing."""
    could_mention = caveats.could_mention(snapshot, name)
    caveats.note_skipped(reply, snapshot, lambda path: within.covers(path) and could_mention(path))
    mentions = snapshot.files_with_word(name)
    if unparsed := [
        path for path in mentions if within.covers(path) and not snapshot.language_of(path)
    ]:
        reply.footnote(
            f"the word occurs in files of no supported language ({some(unparsed, 3)}); "
            "try search_text."
        )


def read_code(
    call: Call,
    targets: Annotated[
        list[str],
        Field(
            min_length=1,
            max_length=_MAX_TARGETS,
            description="Addresses: path::Class.name, Class.name, name, path or path:40-60",
        ),
    ],
) -> Result:
    """Read the source of several symbols, line ranges or files in one call. Give a symbol's name
    to get exactly its body, with no need to know its file or lines.
    """
    reply = Reply(call)
    targets = list(dict.fromkeys(targets))
    failures = []
    for number, target in enumerate(targets):
        if number and reply.room < _USEFUL_ROOM:
            left = targets[number:]
            reply.note(
                f"no room for {counted(len(left), 'more target')}, from {quoted(target)} on."
            )
            break
        call.snapshot.checkpoint()
        try:
            _read(call.snapshot, reply, address.resolve(call.analysis, target))
        except NibError as error:
            failures.append(str(error))
            reply.note(str(error))
    if len(failures) == len(targets):
        raise NibError(" ".join(failures[:5]))
    return reply.result()


def _read(snapshot: Snapshot, reply: Reply, place: address.Place) -> None:
    match place:
        case address.Named(symbols):
            for number, symbol in enumerate(symbols):
                if number and reply.room < _USEFUL_ROOM:
                    left = counted(len(symbols) - number, "more definition")
                    reply.note(f"no room for {left} of that name; find_symbol lists them.")
                    break
                _show(snapshot, reply, symbol_hit(snapshot.file(symbol.path), symbol))
        case address.Lines():
            _show(snapshot, reply, _lines_hit(snapshot, place))
        case address.File(path):
            _show(snapshot, reply, file_hit(snapshot, path))
        case address.Folder(path):
            raise NibError(f"{path or '.'} is a folder. Use outline to see what it holds.")
        case address.Ambiguous():
            place.explain(snapshot, reply)


def _lines_hit(snapshot: Snapshot, lines: address.Lines) -> Hit:
    """Name a range after the symbol that it is, or else lies in."""
    hit = Hit(lines.path, lines.first, lines.last, "lines")
    for symbol in address.symbols_at(snapshot, lines):
        if (symbol.start_line, symbol.end_line) == (lines.first, lines.last):
            return symbol_hit(snapshot.file(lines.path), symbol)
        return hit._replace(name=symbol.qualified)
    return hit


def _show(snapshot: Snapshot, reply: Reply, hit: Hit) -> None:
    caveats.note_flaws(reply, snapshot, [hit.path])
    reply.hits([hit], lambda each: each)
    reply.excerpt(snapshot.file(hit.path), hit.start, hit.end)
