"""Names that the repository uses and does not define: a library's types, functions and packages.

Nothing need be installed, since imports and declared types spell out what a name stands for.
"""

from __future__ import annotations

import re
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice, pairwise
from typing import TYPE_CHECKING, NamedTuple

from nib_indexer.analysis.steps import Covers, Node, Step, best_of_each, symbols_among
from nib_indexer.analysis.usage import Usage
from nib_indexer.base.paths import source_first
from nib_indexer.model.facts import Symbol
from nib_indexer.model.verdict import Doubt, Grade, Reason, Verdict
from nib_indexer.ranking.index.roles import is_prose

if TYPE_CHECKING:
    from nib_indexer.analysis.chain import Chain
    from nib_indexer.model.facts import Import
    from nib_indexer.model.source import SourceFile, Use
    from nib_indexer.resolve.syntax import SyntaxResolver
    from nib_indexer.workspace.snapshot import Snapshot

Parts = tuple[str, ...]

_SEPARATOR = re.compile(r"::|->|[.:/\\#]")
_SAMPLE = 10
_WORD = re.compile(r"\w+")
_MAJOR_VERSION = re.compile(r"v\d+")


def parts_of(name: str) -> Parts:
    """`a::b`, `@a/b`, `<a/b>` and `a.b()` all give ("a", "b")."""
    return tuple(filter(None, (each.strip("@<>()\"'` ") for each in _SEPARATOR.split(name))))


class Meant(NamedTuple):
    """What a use stands for, in full as far as that is known, and any doubt that it is the name."""

    name: str
    reason: Reason | None = None


@dataclass
class Findings:
    steps: list[Step] = field(default_factory=list)
    names: Counter[str] = field(default_factory=Counter)
    """What the proven steps stand for. A short name may fit several things."""
    seen: dict[str, list[Use]] = field(default_factory=dict)
    """For each file that was checked, every use of the name, whatever it means."""
    is_partial: bool = False

    def as_usage(self, name: str, covers: Covers) -> Usage:
        """For the account, a symbol that is written nowhere stands for the name."""
        path = next((each.path for each in self.steps), "")
        place = 0, 0, 0, -1, False, False, -1, -1, -1, -1, -1
        word = parts_of(name)[-1]
        return Usage([Symbol(path, -1, word, word, "external", *place)], covers, deque(), self.seen)


class ThirdParty:
    def __init__(self, snapshot: Snapshot, syntax: SyntaxResolver, chain: Chain) -> None:
        self._snapshot = snapshot
        self._syntax = syntax
        self._chain = chain

    def uses(self, name: str) -> Findings:
        """Return the best step on each line that uses a name, or else imports it as a package."""
        wanted, found = self._wanted(name), Findings()
        for file in self._files(wanted, found):
            uses = found.seen[file.path] = _uses_of(file, wanted)
            for use, meant in self._matching(file, uses, wanted):
                found.steps.append(Step.at(file, use, meant.reason))
                found.names[meant.name] += meant.reason is None
        found.steps = best_of_each(found.steps, lambda step: (step.path, step.line))
        if not any(step.kind != "import" for step in found.steps):
            steps = *found.steps, *self.importers(name).steps
            found.steps = best_of_each(steps, lambda step: (step.path, step.line))
        return found

    def callers(self, name: str) -> Findings:
        found = self.uses(name)
        found.steps = [step for step in found.steps if step.kind == "call"]
        return found

    def overrides(self, name: str) -> Findings:
        """Return the members of our types, near or far, that replace `Base.member`."""
        *base, member = parts_of(name) or ("",)
        found = self.subtypes(".".join(base))
        doubts = {each: s.reason for s in found.steps for each in symbols_among([s.node])}
        for owner in (pending := list(doubts)):
            below = [each for each in self._syntax.subtypes(owner) if each.symbol not in doubts]
            doubts |= {each.symbol: each.reason or doubts[owner] for each in below}
            pending += (each.symbol for each in below)
        found.names = Counter(f"{each}.{member}" for each in +found.names)
        found.steps = [
            Step(each, reason)
            for owner, reason in doubts.items()
            for each in self._snapshot.file(owner.path).children(owner)
            if each.name == member
        ]
        return found

    def calls_in(self, node: Node, name: str) -> list[Step]:
        """Return the calls that a symbol makes to a name, each at its call."""
        if isinstance(node, str) or not (wanted := self._wanted(name)):
            return []
        file = self._snapshot.file(node.path)
        inside = (use for use in _uses_of(file, wanted) if node.start <= use.offset < node.end)
        calls = self._matching(file, [use for use in inside if use.kind == "call"], wanted)
        return [
            Step.at(file, use, meant.reason)._replace(kind="external", callee=meant.name)
            for use, meant in calls
        ]

    def subtypes(self, name: str) -> Findings:
        """Return the types that have a name among their direct bases."""
        wanted, found = parts_of(name), Findings()
        for file in self._files(wanted, found):
            bases = {
                span: file.facts.symbol(number)
                for base in file.facts.bases
                if (number := file.facts.scopes[base.scope].symbol) >= 0
                for span in file.dotted_name(base.span)[-1:]
            }
            uses = [use for use in _uses_of(file, wanted) if use.span in bases]
            for use, meant in self._matching(file, uses, wanted):
                found.steps.append(Step(bases[use.span], meant.reason))
                found.names[meant.name] += meant.reason is None
        found.steps = best_of_each(found.steps, lambda step: step.node)
        return found

    def importers(self, package: str) -> Findings:
        """Return the statements that import a package, or anything inside it."""
        wanted, found = parts_of(package), Findings()
        for file in self._files(wanted, found):
            steps = {
                each.module_start: Step(file.path, None, "import", each.offset, each.line)
                for each in reversed(file.imports)
                if _lies_in(each, wanted) and not self._syntax.files_reached(file, each)
            }
            found.steps += reversed(steps.values())
        found.steps = best_of_each(found.steps, lambda step: (step.path, step.line))
        return found

    def imported_as(self, name: str) -> list[str]:
        """Return in full what a few of the files that hold a name import under it."""
        wanted = self._wanted(name)
        found = (
            ".".join(whole)
            for file in islice(self._files(wanted, Findings()), _SAMPLE)
            for each in file.imports
            if _ends_in(whole := _whole_name(each), wanted) and not each.module.startswith(".")
            if not self._syntax.files_reached(file, each)
        )
        return list(dict.fromkeys(found))

    def _wanted(self, name: str) -> Parts:
        """A `!` is a part of a method's name in Ruby, and only follows a macro's in Rust."""
        parts = parts_of(name)
        if parts and parts[-1].endswith("!"):
            files = self._files(parts, Findings())
            if not any(file.uses_of(parts[-1]) for file in files):
                return *parts[:-1], parts[-1].rstrip("!")
        return parts

    def _files(self, wanted: Parts, found: Findings) -> Iterator[SourceFile]:
        snapshot = self._snapshot
        word = max(_WORD.findall("".join(wanted[-1:])), key=len, default="")
        for path in sorted(snapshot.files_with_word(word) if word else (), key=source_first):
            snapshot.checkpoint()
            if snapshot.out_of_time:
                found.is_partial = True
                return
            if snapshot.language_of(path) and not is_prose(path):
                yield snapshot.file(path)

    def _matching(
        self, file: SourceFile, uses: Sequence[Use], wanted: Parts
    ) -> Iterator[tuple[Use, Meant]]:
        uses = [use for use in uses if use.kind != "definition" and not use.is_label]
        for use, verdict in zip(uses, self._chain.resolve(file, uses), strict=True):
            if meant := self._meant(file, use, verdict, wanted):
                yield use, meant

    def _meant(self, file: SourceFile, use: Use, verdict: Verdict, wanted: Parts) -> Meant | None:
        is_external = verdict.grade is Grade.EXTERNAL
        if not is_external and verdict.grade is not Grade.GUESS:
            return None
        written = _chain_of(file, use)
        imported = self._imported(file, written)
        is_in_doubt = bool(verdict.symbols) or not (is_external or imported)
        reason = verdict.reason if is_in_doubt else None
        known = parts_of(verdict.package) or imported or tuple(each.name for each in written)
        spellings = [known, imported, tuple(each.name for each in written)]
        if verdict.receiver:  # `OwnerRepository.save`, which that type has from a library.
            spellings.append((*parts_of(verdict.receiver.qualified), use.name))
        if any(_ends_in(each, wanted) for each in spellings):
            return Meant(verdict.package or ".".join(known), reason)
        for star in () if imported else filter(_brings_in_all, file.imports):
            if _ends_in(whole := (*parts_of(star.module), *known), wanted):
                return Meant(".".join(whole), reason)
        is_member = len(wanted) > 1 and wanted[-2][:1].isupper() and use.name == wanted[-1]
        is_data = verdict.reason is not None and verdict.reason.doubt is Doubt.NAMED_AS_DATA
        if is_member and (use.receiver or is_data) and not (is_external or imported):
            return Meant(".".join(known), verdict.reason)
        # An instance of a library's type has the members of its bases, which are not known.
        is_inherited = is_external and len(known) > 1 and known[-2][:1].isupper()
        if is_member and is_inherited and verdict.receiver:
            return Meant(verdict.package, Reason(Doubt.UNKNOWN_BASE, known[-2]))
        return None

    def _imported(self, file: SourceFile, written: list[Use]) -> Parts:
        """Spell a name in full, if it starts with what an import brings from outside."""
        first, *members = written[-1:] if written[-1].kind == "import" else written
        bound = (e for e in file.imports if first.name == _local_name(e) and not first.receiver)
        each = file.import_at(first.offset) if first.kind == "import" else next(bound, None)
        if each is None or self._syntax.files_reached(file, each):
            return ()
        [verdict] = self._chain.resolve(file, [first])
        if verdict.grade not in (Grade.EXTERNAL, Grade.GUESS):
            return ()
        whole = _whole_name(each)
        if first.name in whole and not each.alias:
            whole = whole[: len(whole) - whole[::-1].index(first.name)]
        elif each.name == "default":
            whole = (*whole, first.name) if not members else whole
        return (*whole, *(member.name for member in members))


def _uses_of(file: SourceFile, wanted: Parts) -> list[Use]:
    aliases = (e.alias for e in file.imports if e.alias and _whole_name(e)[-1:] == wanted[-1:])
    found = (use for name in {wanted[-1], *aliases} for use in file.uses_of(name))
    return sorted(found, key=lambda use: use.offset)


def _chain_of(file: SourceFile, use: Use) -> list[Use]:
    """Return the names of `a.b.c`, as far back as they are plain."""
    found = [use]
    while (member := found[0].receiver) and (name := file.name_at(member.receiver)):
        found[:0] = file.uses_in(*name)[:1]
        if found[0].receiver is member:
            break
    return found


def _whole_name(each: Import) -> Parts:
    name = () if each.name in ("", "*", "default") else (each.name,)
    return (*(p for p in parts_of(each.module) if not _MAJOR_VERSION.fullmatch(p)), *name)


def _local_name(each: Import) -> str:
    return each.alias or "".join(_whole_name(each)[-1:])


def _brings_in_all(each: Import) -> bool:
    return each.name == "*" and not each.alias


def _ends_in(whole: Parts, wanted: Parts) -> bool:
    """The modules before a type may be left out: `requests.Session` is in `requests.sessions`."""
    plain = tuple(part for part in whole if not _MAJOR_VERSION.fullmatch(part))
    wanted = tuple(part for part in wanted if not _MAJOR_VERSION.fullmatch(part))
    if plain[-len(wanted) :] == wanted:
        return True
    types = (n for n, (_, after) in enumerate(pairwise(wanted), 1) if after[:1].isupper())
    return any(
        plain[:n] == wanted[:n]
        and plain[n - len(wanted) :] == wanted[n:]
        and len(plain) > len(wanted)
        for n in types
    )


def _lies_in(each: Import, package: Parts) -> bool:
    """A package that is named by a URL is also known by its end, as Go's `gin` is."""
    if each.module.startswith("."):
        return False
    whole = (*parts_of(each.module), each.name)
    is_url = "." in each.module.partition("/")[0] and "/" in each.module
    return whole[: len(package)] == package or (is_url and _ends_in(whole[:-1], package))
