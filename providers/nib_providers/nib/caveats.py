"""The notes that keep an answer from looking more complete than it is."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from nib_indexer import Skip, everywhere, path_of
from nib_providers.nib.reply import Reply, counted, some

if TYPE_CHECKING:
    from nib_indexer import Covers, Node, Snapshot, Step, Symbol, Walk
    from nib_providers.core.call import Call

_ALSO_USED_FROM = {
    "c": (".pyx",),
    "jvm": (".clj", ".groovy"),
    "javascript": (".mdx",),
    "python": (".pxd", ".pyx"),
    "ruby": (".haml", ".slim"),
}


def unsupported(path: str) -> str:
    return (
        f"the language of {path} is not supported, so its symbols and uses are unknown. "
        "search_text and read_code work on it."
    )


def note_servers(reply: Reply, call: Call) -> None:
    """Say what the language servers have yet to settle, or why they could not."""
    if call.servers and (still_open := call.servers.open_note):
        reply.headnote(still_open)
    for note in call.server_notes:
        reply.footnote(note)


def note_limits(reply: Reply, walk: Walk) -> None:
    if walk.is_partial:
        reply.headnote(
            "partial answer: the search grew too large and was stopped. "
            "Start from something narrower, or lower any depth."
        )
    if walk.dropped_guesses:
        reply.footnote("guesses that lie behind another guess were not followed.")


def note_guesses(reply: Reply, steps: list[Step]) -> None:
    if guesses := sum(not step.is_proven for step in steps):
        reply.footnote(f"{len(steps) - guesses} proven, {counted(guesses, 'guess')}.")


def note_steps(
    reply: Reply, snapshot: Snapshot, subject: list[Node], steps: list[Step], page: slice
) -> None:
    """Say how far a list of steps can be trusted, and the page of it that is shown."""
    note_guesses(reply, steps)
    first = subject[0]
    note_unresolved_language(reply, snapshot, path_of(first))
    note_flaws(reply, snapshot, [path_of(first), *(step.path for step in steps[page])])
    name = None if isinstance(first, str) else first.name
    note_skipped_code(reply, snapshot, map(path_of, subject), name)


def note_flaws(reply: Reply, snapshot: Snapshot, paths: Iterable[str]) -> None:
    """Say which of these files have syntax errors, a guessed encoding, or were not parsed."""
    paths = list(dict.fromkeys(paths))
    if broken := [path for path in paths if snapshot.facts(path).has_errors]:
        reply.footnote(
            f"syntax errors in {some(broken, 3)}, or syntax that the parser does not know: "
            "symbols near them may be missing."
        )
    if remarks := [
        f"{path} {snapshot.remarks[path]}" for path in paths if path in snapshot.remarks
    ]:
        reply.footnote(f"{some(remarks, 2)}.")


def note_unresolved_language(reply: Reply, snapshot: Snapshot, path: str) -> None:
    language = snapshot.language_of(path)
    if language and not language.resolves:
        reply.footnote(f"names in {language.name} are matched by their spelling alone.")


def note_skipped(
    reply: Reply,
    snapshot: Snapshot,
    covers: Covers = everywhere,
    *,
    code_only: bool = True,
) -> None:
    """Name the files in which an answer could lie, but which are not in the index."""
    unread = snapshot.cached(("unread", code_only), lambda: _unread(snapshot, code_only))
    if skipped := [f"{path} ({reason})" for path, reason in unread if covers(path)]:
        reply.footnote(f"{counted(len(skipped), 'file')} not searched: {some(skipped, 2)}.")


def note_skipped_code(
    reply: Reply, snapshot: Snapshot, near: Iterable[str], name: str | None = None
) -> None:
    """Name only such files as could hold a use: in the languages of `near`, and with the name."""
    families = set(map(snapshot.family_of, near))
    could_hold = could_mention(snapshot, name) if name else everywhere
    note_skipped(
        reply, snapshot, lambda path: snapshot.family_of(path) in families and could_hold(path)
    )


def is_unparsed_user(snapshot: Snapshot, symbol: Symbol, path: str) -> bool:
    """Whether a file could use a symbol, in a language that is not followed."""
    return path.endswith(_ALSO_USED_FROM.get(snapshot.family_of(symbol.path), ()))


def note_unparsed_users(reply: Reply, snapshot: Snapshot, symbol: Symbol) -> None:
    holders = snapshot.files_with_word(symbol.name)
    if paths := [path for path in holders if is_unparsed_user(snapshot, symbol, path)]:
        reply.footnote(
            f"the word is also in {some(paths, 3)}, whose uses are not followed; try search_text."
        )


def could_mention(snapshot: Snapshot, name: str) -> Covers:
    """The words of a file that was not parsed are known, unless it was skipped altogether."""
    return lambda path: path not in snapshot or path in snapshot.files_with_word(name)


def _unread(snapshot: Snapshot, code_only: bool) -> list[tuple[str, str]]:
    skipped = snapshot.skipped.items()
    if not code_only:
        return [(path, reason) for path, reason in skipped if reason != Skip.BINARY]
    unparsed = [each for each in snapshot.remarks.items() if not snapshot.facts(each[0]).is_parsed]
    return [(path, reason) for path, reason in (*skipped, *unparsed) if snapshot.language_of(path)]
