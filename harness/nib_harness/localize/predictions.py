"""Answers as files: those of a localizer that ran elsewhere, and ours in SWE-Explore's form."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import model_validator

from nib_harness.cases.fields import FunctionLabel, Identified, RelativePath
from nib_harness.cases.rows import RegionRow
from nib_harness.cases.sources import Source
from nib_harness.datasets import Packed, read_dataset
from nib_harness.jsonl import Record
from nib_harness.localize.found import FoundRow
from nib_harness.localize.localizer import Location, Prediction
from nib_harness.results import Run
from nib_harness.scoring import label, split_label
from nib_indexer import NibError


class PredictionRow(Identified):
    explorer: str = "predictions"
    files: Annotated[tuple[RelativePath, ...], Packed] = ()
    functions: Annotated[tuple[FunctionLabel, ...], Packed] = ()
    classes: Annotated[tuple[FunctionLabel, ...], Packed] = ()
    regions: Annotated[tuple[RegionRow, ...], Packed] = ()

    @model_validator(mode="after")
    def _says_something(self) -> Self:
        if not self.model_fields_set & {"files", "functions", "classes", "regions"}:
            raise ValueError(
                "it has no `files`, `functions`, `classes`, `regions` or `found_files`"
            )
        return self

    def prediction(self, _: Source | None = None) -> Prediction:
        locations = [Location.of_function(*split_label(each)) for each in self.functions]
        locations += [Location(*split_label(each)) for each in self.classes]
        return Prediction(self.files, locations, [row.region() for row in self.regions])


Answers = dict[tuple[str, str], PredictionRow | FoundRow]
"""By explorer and case."""


def read_predictions(path: Path) -> Answers:
    return answers_of(read_dataset(path))


def answers_of(records: Iterable[Record]) -> Answers:
    answers: Answers = {}
    for record in records:
        is_found = any(name.startswith("found_") for name in record.fields)
        row = record.parse(FoundRow) if is_found else record.parse(PredictionRow)
        if answers.setdefault((row.explorer, row.instance_id), row) is not row:
            raise record.error(f"the id {row.instance_id!r} is a duplicate. Remove one row.")
    if not answers:
        raise NibError("There are no predictions. Each row should be one JSON object.")
    return answers


def describe(prediction: Prediction) -> dict[str, Any]:
    """Put a prediction in the form of a `PredictionRow`, for a row of results."""
    locations = prediction.locations
    return {
        "files": list(prediction.files),
        "functions": [label(*each) for each in locations if each.function],
        "classes": [label(*each) for each in locations if each.class_name and not each.function],
        "regions": [region._asdict() for region in prediction.regions],
    }


def swe_explore_rows(run: Run, prefix: str, top_k: int | None) -> Iterator[dict[str, Any]]:
    """Yield the answered cells of SWE-Explore cases as that benchmark's prediction rows."""
    for row in run.all_rows():
        metrics = {
            name.removeprefix(prefix): value
            for name, value in row.metrics.items()
            if name.startswith(prefix)
        }
        if metrics and row.status == "ok":
            regions = row.detail["prediction"]["regions"][:top_k]
            explorer = f"{row.arm}.{row.repeat}" if row.repeat else row.arm
            named = {"instance_id": row.case, "explorer": explorer}
            yield {**named, "regions": regions, "num_regions": len(regions), "metrics": metrics}
