"""`definition`: from a name on a line to what it stands for there."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from nib_indexer import SYNTAX, Consult, Grade, NibError
from nib_providers.core.call import Call
from nib_providers.core.result import Excerpt, Hit, Result
from nib_providers.nib import address, caveats, names
from nib_providers.nib.hits import doubted, file_hit, symbol_hit
from nib_providers.nib.reply import Reply, counted, quoted, size, some

if TYPE_CHECKING:
    from nib_indexer import Analysis, SourceFile, Target, Use, Verdict, View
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
) -> Result:
    """Go to the definition of a name used on a line, and show its source. Follows imports,
    aliases, re-exports, inheritance and receiver types, so it picks the right one where grep
    finds many namesakes. Reaches locals, parameters and installed dependencies too.
    """
    snapshot, reply = call.snapshot, Reply(call)
    file = snapshot.file(address.resolve_file(snapshot, path))
    if file.language is None:
        raise NibError(f"Could not look: {caveats.unsupported(file.path)}")
    use, *others = _uses_meant(file, line, symbol)
    verdict = call.analysis.definitions.of(file, use, Consult.UNLESS_PROVEN)
    dependency = call.servers.dependency(file, use) if call.servers else None
    caveats.note_servers(reply, call)
    caveats.note_flaws(reply, snapshot, [file.path])
    _note_other_uses(reply, call.analysis, file, verdict, others)
    if dependency:
        _show_dependency(reply, snapshot, dependency, use)
    elif verdict.targets:
        _show_targets(reply, snapshot, verdict)
    elif verdict.grade is Grade.EXTERNAL and verdict.source != SYNTAX:
        reply.note(f"{quoted(use.name)} is defined outside the indexed files.")
    elif verdict.grade is Grade.EXTERNAL:
        reply.note(f"{quoted(use.name)} is a builtin or comes from a dependency.")
    else:
        reply.note(f"no definition of {quoted(use.name)} was found in the repository.")
        if verdict.reason:
            reply.footnote(f"{verdict.reason}.")
        caveats.note_skipped_code(reply, snapshot, [file.path], use.name)
    if not verdict.is_settled:
        caveats.note_unresolved_language(reply, snapshot, file.path)
    return reply.result()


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
    return sorted(
        on_receiver or here,
        key=lambda use: (use.kind != "call", bool(use.receiver or use.is_label)),
    )


def _receiver(file: SourceFile, use: Use) -> list[str]:
    """The last name before the dot, if there is one."""
    member = use.receiver
    written = file.span(member.receiver_start, member.receiver_end) if member else ""
    return names.split_name(written)[-1:]


def _note_other_uses(
    reply: Reply, analysis: Analysis, file: SourceFile, chosen: Verdict, others: list[Use]
) -> None:
    """One line can use a name for two things, as in `self.rate = rate`."""
    for other in others[:3]:
        verdict = analysis.definitions.of(file, other, Consult.NEVER)
        if verdict.is_proven and verdict.targets[:1] != chosen.targets[:1]:
            spelling = ".".join([*_receiver(file, other), other.name])
            where = _hit(analysis.snapshot, verdict.targets[0]).location
            reply.footnote(f"the line also has {quoted(spelling)}, defined at {where}.")


def _show_targets(reply: Reply, snapshot: View, verdict: Verdict) -> None:
    targets = verdict.targets
    first, *others = (
        doubted(_hit(snapshot, each), verdict.reason) for each in targets[:_MAX_TARGETS]
    )
    if snapshot.package_of(first.path) and first.kind not in ("file", "local", "parameter"):
        first = first._replace(kind="dependency")
    if len(targets) > _MAX_TARGETS:
        reply.footnote(f"{_MAX_TARGETS} of {len(targets)} shown; find_symbol lists them all.")
    # The other hits are short, and matter more than the end of the first one's source.
    with reply.holding_back(min(sum(map(size, others)), reply.room // 2)):
        reply.hits([first], lambda hit: hit)
        is_proven_code = verdict.is_settled and first.kind != "file"
        max_lines = _SOURCE_LINES if is_proven_code else _SOURCE_LINES_OF_A_GUESS
        reply.excerpt(snapshot.file(first.path), first.start, first.end, max_lines)
    if left_out := sum(not reply.hit(hit) for hit in others):
        reply.note(f"no room for {left_out} more; find_symbol lists them.")


def _hit(snapshot: View, target: Target) -> Hit:
    if target.kind == "file":
        return file_hit(snapshot, target.path)
    file = snapshot.file(target.path)
    if target.symbol:
        return symbol_hit(file, target.symbol)
    text = "".join(file.lines[target.line - 1 : target.line])
    return Hit(target.path, target.line, target.line, target.kind, target.name, text)


def _show_dependency(reply: Reply, view: View, dependency: Dependency, use: Use) -> None:
    lines, first = dependency.source.removesuffix("\n").split("\n"), dependency.line
    hit = Hit(dependency.path, first, first + len(lines) - 1, "dependency", use.name, lines[0])
    if dependency.path not in view:
        reply.footnote("this is installed outside the project; the other tools cannot read it.")
    reply.hits([hit], lambda each: each)
    if reply.source(Excerpt(dependency.path, first, tuple(lines))) < len(lines):
        reply.note("the source is cut; raise --max-chars.")
