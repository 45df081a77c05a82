"""One commit in, one task or one rejection out."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from nib_assistant.execution.process import Finished
from nib_harness.cases.gold import FileChange, gold_of_change
from nib_harness.cases.rows import TASK_FORMAT
from nib_harness.cases.sources import Source
from nib_harness.mine import files, messages
from nib_harness.mine.history import Commit, Edit, History
from nib_harness.mine.rejection import Reason, Rejected
from nib_harness.results.progress import printable
from nib_harness.trials.verifier import Verifier
from nib_harness.trials.workspace import fresh_copy
from nib_indexer.base.errors import NibError
from nib_indexer.languages import is_test_path

_MOST_MERGED_COMMITS = 10
_CONFIRMATIONS = 2
_OUTPUT_KEPT = 600
_NOT_FOUND = 127


@dataclass
class Miner:
    """Give it commits newest first, so that it sees a merge before the commits in it."""

    history: History
    max_files: int
    min_words: int
    test_command: str | None
    test_timeout: float
    _covered: dict[str, str] = field(default_factory=dict)
    _seen: dict[tuple[str, ...], str] = field(default_factory=dict)

    def task(self, commit: Commit) -> dict[str, Any]:
        """Return a row for a task file, or raise `Rejected`."""
        merged = self._merged_by(commit)
        edits = self.history.edits(commit)
        changes = self._source_changes(commit, edits)
        issue = messages.question(commit, merged, self.min_words)
        gold = gold_of_change(changes)
        # A cherry-pick asks the same question again.
        identity = (issue, *gold.files, *gold.functions)
        if identity in self._seen:
            raise Rejected(Reason.DUPLICATE, self._seen[identity])
        fix = self._verified(commit, edits, self.test_command) if self.test_command else {}
        self._seen[identity] = commit.id
        self._covered |= {each.id: commit.id for each in merged}
        folder = self.history.clone.folder
        name = (folder.parent if folder.name == ".git" else folder).name.removesuffix(".git")
        return {
            "format": TASK_FORMAT,
            "instance_id": f"{name}-{commit.id[:12]}",
            "kind": "fix" if fix else "locate",
            "repo": name,
            "repo_path": str(folder),
            "base_commit": commit.parents[0],
            "commit": commit.id,
            "issue": issue,
            "gold_files": gold.files,
            "gold_functions": gold.functions,
            "gives_away": messages.giveaways(issue, gold),
            **fix,
        }

    def _merged_by(self, commit: Commit) -> list[Commit]:
        if not commit.parents:
            raise Rejected(Reason.ROOT_COMMIT)
        if commit.id in self._covered:
            raise Rejected(Reason.COVERED_BY_MERGE, self._covered[commit.id])
        if len(commit.parents) == 1:
            return []
        if self.history.mainline.intersection(commit.parents[1:]):
            raise Rejected(Reason.SYNC_MERGE)
        merged = self.history.merged_by(commit)
        # A branch that holds merges of other branches is about several things.
        gathers = any(set(each.parents[1:]) - self.history.mainline for each in merged)
        if gathers or len(merged) > _MOST_MERGED_COMMITS or len(commit.parents) > 2:
            raise Rejected(Reason.LARGE_MERGE, f"{len(merged)} commits")
        return merged

    def _source_changes(self, commit: Commit, edits: Sequence[Edit]) -> list[FileChange]:
        """A file that does not exist yet cannot be found, so it is no answer."""
        if not edits:
            raise Rejected(Reason.EMPTY)
        source = [edit for edit in edits if files.is_source_path(edit.path)]
        if not source:
            has_tests = any(is_test_path(edit.path) for edit in edits)
            raise Rejected(Reason.TESTS_ONLY if has_tests else Reason.NO_SOURCE)
        existing = [edit for edit in source if edit.old]
        if not existing:
            raise Rejected(Reason.ONLY_NEW_FILES)
        if len(existing) > self.max_files:
            raise Rejected(Reason.TOO_MANY_FILES, f"{len(existing)} files")
        texts = list(filter(files.is_text, (self.history.change(commit, e) for e in existing)))
        if changes := [change for change in texts if not files.is_mechanical(change)]:
            # Examples follow the code that they show, as its documentation does.
            return [change for change in changes if not files.is_example(change)] or changes
        raise Rejected(Reason.MECHANICAL if texts else Reason.NO_SOURCE)

    def _verified(self, commit: Commit, edits: Sequence[Edit], command: str) -> dict[str, Any]:
        tests = sorted({path for edit in edits for path in edit if path and is_test_path(path)})
        if not any(edit.new in tests for edit in edits):
            raise Rejected(Reason.NO_TESTS)
        verifier = Verifier(self.history.clone, commit.id, tests, command, self.test_timeout)
        for attempt in range(_CONFIRMATIONS):
            if self._test(verifier, commit.parents[0]).code == 0:
                raise Rejected(Reason.FLAKY if attempt else Reason.PASSES_BEFORE)
            if (after := self._test(verifier, commit.id)).code != 0:
                output = (after.stdout + after.stderr)[-_OUTPUT_KEPT:]
                # Once it has worked, this only means that an older commit lacks some script.
                if after.code == _NOT_FOUND and not self._seen:
                    raise NibError(
                        f"--test-command does not start ({printable(output.strip())}). It runs in "
                        "a fresh copy, which has only committed files: give the program's path."
                    )
                raise Rejected(Reason.FLAKY if attempt else Reason.FAILS_AFTER, output)
        return {"test_command": command, "test_files": tests}

    def _test(self, verifier: Verifier, commit: str) -> Finished:
        """Each run gets a copy of its own, as a trial does, so that none sees another's traces."""
        try:
            with fresh_copy(Source(verifier.clone.folder, commit, verifier.clone)) as workspace:
                finished = verifier.run(workspace)
        except NibError as error:
            raise Rejected(Reason.MISSING_OBJECTS, str(error)) from None
        if finished.code is None:
            raise Rejected(Reason.TEST_TIMEOUT)
        return finished
