"""How files are tied together by their imports."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from nib_indexer.analysis.chain import Chain, Consult
from nib_indexer.analysis.steps import Step, best_of_each
from nib_indexer.base.paths import source_first
from nib_indexer.model.facts import Import, link_key
from nib_indexer.model.verdict import Doubt, Reason, Verdict

if TYPE_CHECKING:
    from nib_indexer.model.source import SourceFile
    from nib_indexer.resolve.syntax import SyntaxResolver
    from nib_indexer.workspace.snapshot import Snapshot


class Imports:
    def __init__(self, snapshot: Snapshot, syntax: SyntaxResolver, chain: Chain) -> None:
        self._snapshot = snapshot
        self._syntax = syntax
        self._chain = chain

    def of(self, path: str) -> list[tuple[Import, tuple[str, ...]]]:
        """Return a file's imports, each with the files of the repository that it reaches."""
        file = self._snapshot.file(path)
        return [(each, self._reached(file, each)) for each in file.imports]

    def imported(self, path: str) -> list[Step]:
        return [Step(reached) for _, paths in self.of(path) for reached in paths]

    def importers(self, path: str) -> list[Step]:
        """Return one step for each statement that reaches a file, be it through a re-export."""
        snapshot = self._snapshot
        words = self._syntax.import_words(snapshot.file(path))
        holders = {each for w in words for each in snapshot.files_with_key(link_key("import", w))}
        steps: dict[Step, tuple[str, int]] = {}
        for holder in sorted(holders - {path}, key=lambda each: (source_first(each), each)):
            if snapshot.family_of(holder) == snapshot.family_of(path) and not snapshot.out_of_time:
                snapshot.checkpoint()
                for each, reason in self._reaching(snapshot.file(holder), path, words):
                    step = Step(holder, reason, "import", each.offset, each.line)
                    steps[step] = holder, each.module_start
        return best_of_each(steps, steps.__getitem__)

    def module_path(self, dotted: str) -> str | None:
        """Return the file of a module, or of a Java class, by its full name."""
        return self._syntax.module_path(dotted)

    def _reaching(
        self, file: SourceFile, path: str, words: set[str]
    ) -> Iterator[tuple[Import, Reason | None]]:
        for each in file.imports:
            if words.isdisjoint(each.words):
                continue
            reached = self._syntax.files_reached(file, each)
            if path in reached:
                yield each, None
            elif not reached and (verdict := self._second_opinion(file, each)):
                if not verdict.is_settled and _writes_any(file, each, words):
                    yield each, Reason(Doubt.UNPLACED_IMPORT, each.module)
                elif verdict.is_settled and any(target.path == path for target in verdict.targets):
                    yield each, None

    def _reached(self, file: SourceFile, each: Import) -> tuple[str, ...]:
        if (reached := self._syntax.files_reached(file, each)) or self._chain.is_syntax_alone:
            return reached
        verdict = self._second_opinion(file, each)
        targets = verdict.targets if verdict and verdict.is_proven else ()
        return tuple(sorted({target.path for target in targets} - {file.path}))

    def _second_opinion(self, file: SourceFile, each: Import) -> Verdict | None:
        """Return the last word on an import, if the syntax could not place it."""
        uses = file.uses_in(each.offset, each.offset + 1)
        for verdict in self._chain.resolve(file, uses, Consult.NEVER):
            if verdict.reason and verdict.reason.doubt is Doubt.UNPLACED_IMPORT:
                return self._chain.resolve(file, uses)[0]
        return None


def _writes_any(file: SourceFile, each: Import, words: set[str]) -> bool:
    """A name that an import only implies, such as `default`, says nothing of where it leads."""
    is_written = file.data.startswith(each.name.encode(), each.offset)
    return is_written or not words.isdisjoint(each._replace(name="").words)
