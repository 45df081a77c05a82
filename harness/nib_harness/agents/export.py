"""A run's patches as the prediction files that SWE-bench's own scorer reads."""

from __future__ import annotations

from itertools import product
from pathlib import Path

from nib_harness.jsonl import write_records
from nib_harness.results import Cell, Run, file_name


def export_patches(run: Run) -> list[Path]:
    """Write a file for each arm and repeat. A trial that failed has an empty patch."""
    written = []
    for arm, repeat in product(run.plan.arms, range(run.plan.repeats)):
        cells = [cell for case in run.plan.cases if (cell := Cell(case, arm, repeat)) in run.rows]
        name = f"{arm}.{repeat}" if repeat else arm
        setup = file_name(f"{run.plan.name or run.plan.model}.{name}".replace(" ", "-"))
        rows = [
            {
                "instance_id": cell.case,
                "model_name_or_path": setup,
                "model_patch": (run.patch(cell) or "") if run.rows[cell].status == "ok" else "",
            }
            for cell in cells
        ]
        if rows:
            written.append(run.folder / "predictions" / f"{name}.jsonl")
            write_records(written[-1], rows)
    return written
