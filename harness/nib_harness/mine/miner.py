"""One commit in, one task or one rejection out."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from nib_harness.cases.gold import FileChange, gold_of_change
from nib_harness.cases.rows import TASK_FORMAT
from nib_harness.cases.sources import Source
from nib_harness.mine import files, messages
from nib_harness.mine.history import Commit, Edit, History
from nib_harness.mine.mix import Traits, traits_of
from nib_harness.mine.names import new_names
from nib_harness.mine.quality import graded
from nib_harness.mine.rejection import Reason, Rejected
from nib_harness.mine.syntax import keeps_the_code
from nib_harness.mine.tracker import Statement, Tracker
from nib_harness.results.progress import printable
from nib_harness.scoring import Gold
from nib_harness.trials.calibration import UnverifiableError, calibrate
from nib_harness.trials.shell import EngineError
from nib_harness.trials.suite import InstallError, Suite
from nib_harness.trials.verifier import Required, Verifier
from nib_indexer import NibError, is_test_path

_MOST_MERGED_COMMITS = 10
_NOT_FOUND = 127


@dataclass(frozen=True)
class Candidate:
    """A commit that will make a task, unless its tests fail to verify it."""

    commit: Commit
    merged: Sequence[Commit]
    edits: Sequence[Edit]
    statement: Statement
    gold: Gold
    traits: Traits

    @property
    def identity(self) -> tuple[str, ...]:
        """A cherry-pick asks the same question again."""
        return self.statement.text, *self.gold.files, *self.gold.functions


@dataclass
class Miner:
    """Give it commits newest first, so that it sees a merge before the commits in it."""

    history: History
    tracker: Tracker
    suite: Suite
    max_files: int
    min_words: int
    _covered: dict[str, str] = field(default_factory=dict)
    _seen: dict[tuple[str, ...], str] = field(default_factory=dict)
    _has_verified: bool = False

    def candidate(self, commit: Commit) -> Candidate:
        """Apply the rules that run no code, or raise `Rejected`."""
        merged = self._merged_by(commit)
        edits = self.history.edits(commit)
        changes = self._source_changes(commit, edits)
        message = messages.question(commit, merged, self.min_words)
        if files.is_version_bump(changes):
            raise Rejected(Reason.RELEASE)
        if messages.is_chore(message) or files.is_mostly_settings(edits):
            raise Rejected(Reason.CHORE)
        statement = self.tracker.statement(commit, message)
        if messages.word_count(statement.text) < self.min_words:
            raise Rejected(Reason.SHORT_MESSAGE)
        gold, traits = gold_of_change(changes), traits_of(message, changes)
        found = Candidate(commit, merged, edits, statement, gold, traits)
        if found.identity in self._seen:
            raise Rejected(Reason.DUPLICATE, self._seen[found.identity])
        return found

    def claim(self, found: Candidate) -> None:
        """Keep older commits from asking the same, whole or in part."""
        self._seen[found.identity] = found.commit.id
        self._covered |= {each.id: found.commit.id for each in found.merged}

    def task(self, found: Candidate) -> dict[str, Any]:
        """Return a row for a task file, or raise `Rejected`."""
        commit, (issue, source), gold = found.commit, found.statement, found.gold
        fix = self._fix(found) if self.suite.commands.test_command else {}
        folder = self.history.clone.folder
        name = (folder.parent if folder.name == ".git" else folder).name.removesuffix(".git")
        grade, lacks = graded(issue)
        return {
            "format": TASK_FORMAT,
            "instance_id": f"{name}-{commit.id[:12]}",
            "kind": "fix" if fix else "locate",
            "repo": name,
            "repo_path": str(folder),
            "base_commit": commit.parents[0],
            "commit": commit.id,
            "issue": issue,
            "issue_source": source,
            "grade": grade,
            "lacks": lacks,
            "change": found.traits._asdict(),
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
        if changes := [each for each in texts if not keeps_the_code(each, with_comments=False)]:
            # Examples follow the code that they show, as its documentation does.
            return [change for change in changes if not files.is_example(change)] or changes
        if not all(keeps_the_code(each, with_comments=True) for each in texts):
            raise Rejected(Reason.COMMENTS_ONLY)
        raise Rejected(Reason.MECHANICAL if texts else Reason.NO_SOURCE)

    def _fix(self, found: Candidate) -> dict[str, Any]:
        edits = found.edits
        tests = sorted({path for edit in edits for path in edit if path and is_test_path(path)})
        if not any(edit.new in tests for edit in edits):
            raise Rejected(Reason.NO_TESTS)
        names = new_names(self.history, found.commit, edits, found.statement.text)
        if private := [name for name, is_private in names.items() if is_private]:
            raise Rejected(Reason.PRIVATE_NAME, ", ".join(private))
        return {
            **self.suite.commands.model_dump(),
            "test_files": tests,
            "new_names": list(names),
            **self._required(found.commit, tests)._asdict(),
        }

    def _required(self, commit: Commit, tests: Sequence[str]) -> Required:
        clone = self.history.clone
        parent = Source(clone.folder, commit.parents[0], clone)
        try:
            required = calibrate(Verifier.of_commit(parent, commit.id, tests, self.suite))
        except UnverifiableError as error:
            # Once it has worked, this only means that an older commit lacks some script.
            if error.code == _NOT_FOUND and not self._has_verified:
                raise NibError(
                    f"--test-command does not start ({printable(error.output)}). It runs in a "
                    "fresh copy, which has only committed files: give the program's path."
                ) from None
            raise Rejected(Reason(error.fault), error.output) from None
        except InstallError as error:
            raise Rejected(Reason.INSTALL_FAILS, str(error)) from None
        except EngineError:
            raise
        except NibError as error:
            raise Rejected(Reason.MISSING_OBJECTS, str(error)) from None
        self._has_verified = True
        return required
