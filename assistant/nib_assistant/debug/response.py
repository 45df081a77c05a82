"""What a run answers: the output of `--json`, `response.json`, and the service's reply."""

from __future__ import annotations

from enum import StrEnum
from typing import Literal

from pydantic import BaseModel, Field


class Stage(StrEnum):
    REPRODUCE = "reproduce"
    BASELINE = "baseline"
    PATCHED = "patched"
    PATCHED_WITH_NEW_TESTS = "patched_with_new_tests"


class RunStatus(StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    ERROR = "error"
    TIMEOUT = "timeout"
    OUTPUT_LIMIT = "output_limit"


class RunSummary(BaseModel):
    """One run of tests."""

    number: int = Field(description="Its output is in `tests-NUMBER.log`")
    stage: Stage
    tests: list[str] = Field(description="What was chosen; `.` is the whole suite")
    status: RunStatus
    passed: int
    skipped: int
    failed: list[str]
    seconds: float

    def __str__(self) -> str:
        counts = f"{self.passed} passed, {len(self.failed)} failed, {self.skipped} skipped"
        return f"Run {self.number} ({self.stage}): {self.status}; {counts}"


class Verification(BaseModel):
    """Why the patch is verified, or is not."""

    is_verified: bool = Field(default=False, exclude=True)
    reason: str
    fixed: list[str] = []
    broken: list[str] = []
    still_failing: list[str] = []


class Usage(BaseModel):
    model_calls: int = 0
    tool_calls: int = 0
    input_tokens: int | None = Field(default=0, description="Null unless every reply reported it")
    output_tokens: int | None = 0


class Response(BaseModel):
    format: Literal[1] = 1
    run: str = Field(description="The name of the run's folder of logs")
    model: str
    status: Literal["diagnosed", "insufficient_evidence"]
    diagnosis: str = Field(description="With `insufficient_evidence`, the reason")
    citations: list[str] = Field(default=[], description="`path:line` or `path:first-last`")
    test_runs: list[RunSummary] = []
    patch: str | None = Field(default=None, description="A unified diff, only if it applies")
    patch_applies: bool = False
    patch_verified: bool = False
    verification: Verification
    usage: Usage
