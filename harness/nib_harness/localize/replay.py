"""Finding the recorded exchanges that `--replay` puts in place of a model."""

from __future__ import annotations

from pathlib import Path

from nib_harness.results import Cell, file_name, load_run
from nib_harness.results.store import PLAN_FILE
from nib_indexer.base.errors import NibError


class Recordings:
    """Those of an earlier run, or a plain folder of `<case id>.jsonl`."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._run = load_run(folder) if (folder / PLAN_FILE).exists() else None

    def model(self, named: str | None) -> str:
        """Name the model that was recorded; a replay cannot be credited to another."""
        recorded = self._run.plan.model if self._run else self._model_in_headers()
        if recorded is None:
            raise NibError(f"{self.folder} holds no recordings. Name a run of an agent policy.")
        if named not in (None, recorded):
            raise NibError(
                f"{self.folder} was recorded with {recorded}, not {named}. Drop --model."
            )
        return recorded

    def find(self, cell: Cell) -> Path:
        """Prefer the recording of the cell's own surface; any surface of its policy will do."""
        paths = [self.folder / f"{file_name(cell.case)}.jsonl"]
        if self._run is not None:
            policy = cell.arm.partition("/")[0]
            arms = [arm for arm in self._run.plan.arms if arm.partition("/")[0] == policy]
            arms.sort(key=lambda arm: arm != cell.arm)
            paths = [self._run.path("recordings", cell._replace(arm=arm)) for arm in arms]
        if found := next((path for path in paths if path.is_file()), None):
            return found
        raise NibError(f"{self.folder} has no recording of this case and policy. Record it first.")

    def _model_in_headers(self) -> str | None:
        from nib_harness.policies.recording import read_recording  # Policies are slow to import.

        models = sorted({read_recording(path)[0].model for path in self.folder.glob("*.jsonl")})
        if len(models) > 1:
            raise NibError(f"{self.folder} mixes models ({', '.join(models)}). Keep them apart.")
        return next(iter(models), None)
