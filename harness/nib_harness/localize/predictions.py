"""Answers as files: those of a localizer that ran elsewhere, and ours in SWE-Explore's form."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import Any, Self

from pydantic import model_validator

from nib_harness.cases.fields import FunctionLabel, Identified, RelativePath
from nib_harness.cases.rows import RegionRow
from nib_harness.datasets import read_dataset
from nib_harness.localize.localizer import Location, Prediction
from nib_harness.results import Run
from nib_harness.scoring import label, split_label
from nib_indexer.base.errors import NibError

_SWE_EXPLORE = "swe_explore."


class PredictionRow(Identified):
    explorer: str = "predictions"
    files: tuple[RelativePath, ...] = ()
    functions: tuple[FunctionLabel, ...] = ()
    classes: tuple[FunctionLabel, ...] = ()
    regions: tuple[RegionRow, ...] = ()

    @model_validator(mode="after")
    def _says_something(self) -> Self:
        if not self.model_fields_set & {"files", "functions", "classes", "regions"}:
            raise ValueError("it has none of `files`, `functions`, `classes` and `regions`")
        return self

    def prediction(self) -> Prediction:
        locations = [_function_location(each) for each in self.functions]
        locations += [Location(*split_label(each)) for each in self.classes]
        return Prediction(self.files, locations, [row.region() for row in self.regions])


def _function_location(text: str) -> Location:
    """Read a function's label. What comes before its last name is taken to be a class."""
    path, name = split_label(text)
    owner, _, function = name.rpartition(".")
    return Location(path, owner, function)


def read_predictions(path: Path) -> dict[tuple[str, str], PredictionRow]:
    """Return the rows by explorer and case."""
    rows: dict[tuple[str, str], PredictionRow] = {}
    for record in read_dataset(path):
        row = record.parse(PredictionRow)
        if rows.setdefault((row.explorer, row.instance_id), row) is not row:
            raise record.error(f"the id {row.instance_id!r} is a duplicate. Remove one row.")
    if not rows:
        raise NibError(f"{path} holds no predictions. Each line should be one JSON object.")
    return rows


def describe(prediction: Prediction) -> dict[str, Any]:
    """Put a prediction in the form of a `PredictionRow`, for a row of results."""
    locations = prediction.locations
    return {
        "files": list(prediction.files),
        "functions": [label(*each) for each in locations if each.function],
        "classes": [label(*each) for each in locations if each.class_name and not each.function],
        "regions": [region._asdict() for region in prediction.regions],
    }


def swe_explore_rows(run: Run) -> Iterator[dict[str, Any]]:
    """Yield the answered cells of SWE-Explore cases as that benchmark's prediction rows."""
    for row in run.all_rows():
        metrics = {
            name.removeprefix(_SWE_EXPLORE): value
            for name, value in row.metrics.items()
            if name.startswith(_SWE_EXPLORE)
        }
        if metrics and row.status == "ok":
            regions = row.detail["prediction"]["regions"]
            named = {"instance_id": row.case, "explorer": row.arm}
            yield {**named, "regions": regions, "num_regions": len(regions), "metrics": metrics}
