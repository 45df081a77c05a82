"""The rows that a case file may hold. Fields that are not named here are ignored."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    AliasChoices,
    BaseModel,
    Field,
    StrictInt,
    field_validator,
    model_validator,
)

from nib_harness.cases.fields import Commit, FunctionLabel, Identified, RelativePath, Text
from nib_harness.cases.patches import Patch
from nib_harness.cases.sources import Origin
from nib_harness.datasets import Packed
from nib_harness.localize.localizer import Region
from nib_harness.scoring.regions import RegionGold
from nib_indexer.base.errors import NibError

TASK_FORMAT = 1
Dataset = Literal["verified", "multilingual", "pro"]


Grade = Literal["poor", "fair", "good"]
Names = Annotated[tuple[str, ...], Packed]


def _readable(patch: str) -> str:
    try:
        Patch(patch)
    except NibError as error:
        raise ValueError(str(error)) from None
    return patch


def _added(default: Any = None) -> Any:
    """A field that the first task files lack. Left at its default, it is no part of a digest."""
    return Field(default, exclude_if=lambda value: value == default)


class Commands(BaseModel):
    """How a repository's tests are run."""

    test_command: str = ""
    regression_command: str | None = _added()
    """None: the test command, with no files."""
    install_command: str | None = _added()
    workdir: RelativePath | None = _added()


class LabelledRow(Identified, Commands):
    """An issue with its gold written out: a case of a release, or a mined task."""

    format: int = TASK_FORMAT
    kind: Literal["locate", "fix"] = "locate"
    issue: Text
    gold_files: Annotated[list[RelativePath], Field(min_length=1), Packed]
    gold_functions: Annotated[tuple[FunctionLabel, ...], Packed] = ()
    package: RelativePath | None = None
    release: RelativePath | None = None
    repo: RelativePath | None = None
    repo_path: Path | None = None
    base_commit: Commit | None = None
    commit: Commit | None = None
    gives_away: Names = ()
    grade: Grade | None = _added()
    test_files: Annotated[tuple[RelativePath, ...], Packed] = ()
    fail_to_pass: Names = _added(())
    pass_to_pass: Names = _added(())
    new_names: Names = _added(())
    """Names that the change adds and its tests use, which the agent is told."""

    @field_validator("release", mode="before")
    @classmethod
    def _not_a_float(cls, value: object) -> object:
        if isinstance(value, float):
            raise ValueError("put the version in quotes, since 1.1 and 1.10 are the same number")
        return value

    @model_validator(mode="after")
    def _has_a_verifier(self) -> Self:
        verifier = (self.base_commit, self.commit, self.test_command, self.test_files)
        if self.kind == "fix" and not all(verifier):
            raise ValueError("a fix task needs base_commit, commit, test_command and test_files")
        return self

    @property
    def origin(self) -> Origin:
        repo = "-".join(filter(None, (self.package, self.release))) or self.repo or ""
        return Origin(self.instance_id, repo, self.base_commit or "", self.repo_path)


class SweBenchRow(Identified):
    repo: RelativePath
    base_commit: Commit
    problem_statement: Text
    patch: Annotated[str, AfterValidator(_readable)]

    @property
    def origin(self) -> Origin:
        return Origin(self.instance_id, self.repo, self.base_commit)


class SweBenchFixRow(SweBenchRow):
    """The same row, as a task for its tests to judge."""

    test_patch: Annotated[str, AfterValidator(_readable)]
    fail_to_pass: Names = Field(
        min_length=1, validation_alias=AliasChoices("FAIL_TO_PASS", "fail_to_pass")
    )
    pass_to_pass: Names = Field((), validation_alias=AliasChoices("PASS_TO_PASS", "pass_to_pass"))


class RegionRow(BaseModel):
    path: RelativePath
    start: StrictInt
    end: StrictInt

    def region(self) -> Region:
        return Region(self.path, self.start, self.end)


class GroundTruth(BaseModel):
    read_core_files: Annotated[list[RelativePath], Field(min_length=1)]
    read_core_regions: Annotated[list[RegionRow], Field(min_length=1)]
    read_optional_files_map: dict[str, list[RelativePath]] = {}
    read_optional_regions_map: dict[str, list[RegionRow]] = {}
    main_files: list[RelativePath] = []

    def gold(self) -> RegionGold:
        optional = self.read_optional_regions_map.values()
        return RegionGold(
            core_regions=[row.region() for row in self.read_core_regions],
            core_files=self.read_core_files,
            optional_regions=[row.region() for rows in optional for row in rows],
            optional_files=[
                path for each in self.read_optional_files_map.values() for path in each
            ],
            main_files=self.main_files,
        )


class SweExploreRow(Identified):
    """The released rows name their data set, and a folder after the case; not all others do."""

    dataset: Dataset | None = None
    repo_dir: RelativePath | None = None
    ground_truth: Annotated[GroundTruth, Packed]
