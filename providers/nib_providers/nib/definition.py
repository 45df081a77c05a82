"""`definition`: from a name on a line to what it stands for there."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from nib_indexer import Graph, NibError
from nib_providers.core.call import Call
from nib_providers.core.definitions import Located, locate
from nib_providers.nib import address, caveats, names
from nib_providers.nib.reply import Hit, Reply, counted, file_hit, quoted, some, symbol_hit

if TYPE_CHECKING:
    from nib_indexer import Snapshot, SourceFile, Target, Use
    from nib_providers.lsp.dependencies import Dependency

_MAX_TARGETS = 10
_SOURCE_LINES = 80
_SOURCE_LINES_OF_A_GUESS = 20


def definition(
    call: Call,
    path: str,
    line: Annotated[int, Field(ge=1)],
    symbol: Annotated[
        str, Field(min_length=1, max_length=2000, description="The name as used on that line")
    ],
) -> str:
    """Go to the definition of a name used on a line, and show its source. Follows imports,
    aliases, re-exports, inheritance and receiver types, so it picks the right one where grep
    finds many namesakes. Reaches locals, parameters and installed dependencies too.
    """
    snapshot, reply = call.snapshot, Reply(call.max_chars)
    file = snapshot.file(address.resolve_file(snapshot, path))
    if file.language is None:
        raise NibError(f"Could not look: {caveats.unsupported(file.path)}")
    use, *others = _uses_meant(file, line, symbol)
    located = locate(call, file, use)
    for note in located.notes:
        reply.footnote(note)
    caveats.note_flaws(reply, snapshot, [file.path])
    _note_other_uses(reply, snapshot, file, use, others)
    if located.dependency:
        _show_dependency(reply, located.dependency, use)
    elif located.targets:
        _show_targets(reply, snapshot, located)
    elif located.external:
        reply.note(f"{quoted(use.name)} is a builtin or comes from a dependency.")
    else:
        reply.note(f"no definition of {quoted(use.name)} was found in the repository.")
        caveats.note_skipped_code(reply, snapshot, [file.path], use.name)
    if not located.certain:
        caveats.note_unresolved_language(reply, file.path)
    return str(reply)


def _uses_meant(file: SourceFile, line: int, written: str) -> list[Use]:
    """The uses of a name on a line, the likeliest first: on the receiver given, then calls."""
    if line > len(file.lines):
        raise NibError(f"{file.path} has {counted(len(file.lines), 'line')}; there is no {line}.")
    *receiver, name = names.split_name(written.lstrip("@")) or [written]
    uses = file.uses_of(name)
    here = [use for use in uses if use.line == line]
    if not here:
        nearest = sorted(sorted({use.line for use in uses}, key=lambda at: abs(at - line))[:3])
        hint = f" It is on line {some([str(at) for at in nearest])}." if nearest else ""
        raise NibError(
            f"{quoted(name)} is not a name in the code of {file.path}:{line}, "
            f"which reads {quoted(file.lines[line - 1])}.{hint}"
        )
    on_receiver = [use for use in here if receiver and _receiver(file, use) == receiver[-1:]]
    return sorted(on_receiver or here, key=lambda use: (use.kind != "call", bool(use.receiver)))


def _receiver(file: SourceFile, use: Use) -> list[str]:
    """The last name before the dot, if there is one."""
    member = use.receiver
    written = file.span(member.receiver_start, member.receiver_end) if member else ""
    return names.split_name(written)[-1:]


def _note_other_uses(
    reply: Reply, snapshot: Snapshot, file: SourceFile, use: Use, others: list[Use]
) -> None:
    """One line can use a name for two things, as in `self.rate = rate`."""
    graph = Graph.of(snapshot)
    for other in others[:3]:
        resolution = graph.definition(file, other)
        if resolution.certain and resolution.targets[:1] != graph.definition(file, use).targets[:1]:
            for target in resolution.targets[:1]:
                spelling = ".".join([*_receiver(file, other), other.name])
                where = _hit(snapshot, target, guess=False).location
                reply.footnote(f"the line also has {quoted(spelling)}, defined at {where}.")


def _show_targets(reply: Reply, snapshot: Snapshot, located: Located) -> None:
    targets = located.targets
    first, *others = (_hit(snapshot, each, not located.certain) for each in targets[:_MAX_TARGETS])
    if len(targets) > _MAX_TARGETS:
        reply.footnote(f"{_MAX_TARGETS} of {len(targets)} shown; find_symbol lists them all.")
    # The other hits are short, and matter more than the end of the first one's source.
    with reply.holding_back(min(sum(len(str(hit)) + 1 for hit in others), reply.room // 2)):
        reply.hits([first], lambda hit: hit)
        certain_code = located.certain and first.kind != "file"
        max_lines = _SOURCE_LINES if certain_code else _SOURCE_LINES_OF_A_GUESS
        reply.excerpt(snapshot.file(first.path), first.start, first.end, max_lines)
    if left_out := sum(not reply.hit(hit) for hit in others):
        reply.note(f"no room for {left_out} more; find_symbol lists them.")


def _hit(snapshot: Snapshot, target: Target, guess: bool) -> Hit:
    if target.kind == "file":
        return file_hit(snapshot, target.path, guess=guess)
    file = snapshot.file(target.path)
    if target.symbol:
        return symbol_hit(file, target.symbol, guess=guess)
    text = "".join(file.lines[target.line - 1 : target.line])
    return Hit(target.path, target.line, target.line, target.kind, target.name, text, guess)


def _show_dependency(reply: Reply, dependency: Dependency, use: Use) -> None:
    lines, first = dependency.source.removesuffix("\n").split("\n"), dependency.line
    hit = Hit(dependency.path, first, first + len(lines) - 1, "dependency", use.name, lines[0])
    reply.footnote("this is an installed dependency; the other tools cannot read it.")
    reply.hits([hit], lambda each: each)
    if reply.source(lines, first) < len(lines):
        reply.note("the source is cut; raise --max-chars.")
