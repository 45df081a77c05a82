"""Why a commit is no task. The names are stable: scripts may rely on them."""

from enum import StrEnum


class Reason(StrEnum):
    ROOT_COMMIT = "root_commit"
    COVERED_BY_MERGE = "covered_by_merge"
    SYNC_MERGE = "sync_merge"
    LARGE_MERGE = "large_merge"
    EMPTY = "empty"
    TESTS_ONLY = "tests_only"
    NO_SOURCE = "no_source"
    ONLY_NEW_FILES = "only_new_files"
    TOO_MANY_FILES = "too_many_files"
    MECHANICAL = "mechanical"
    COMMENTS_ONLY = "comments_only"
    CHORE = "chore"
    AUTOMATED = "automated"
    REVERT = "revert"
    RELEASE = "release"
    SHORT_MESSAGE = "short_message"
    DUPLICATE = "duplicate"
    MISSING_OBJECTS = "missing_objects"
    NO_TESTS = "no_tests"
    PRIVATE_NAME = "private_name"
    INSTALL_FAILS = "install_fails"
    PASSES_BEFORE = "passes_before"
    FAILS_AFTER = "fails_after"
    FLAKY = "flaky"
    TEST_TIMEOUT = "test_timeout"
    NOT_SAMPLED = "not_sampled"


class Rejected(Exception):
    def __init__(self, reason: Reason, detail: str = "") -> None:
        super().__init__(reason, detail)
        self.reason = reason
        self.detail = detail
