"""Runs, arranged so that arms which saw the same cases stand side by side."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from statistics import fmean

from nib_harness.results import Cell, Metric, Plan, Row, Run, Turn
from nib_indexer.base.errors import NibError

_FLAG_MEANINGS = {
    "gives_away": "the question names the answer",
    "gold_not_found": "a gold file is not in the code",
    "server_not_loaded": "the MCP server did not start",
    "server_not_called": "the agent had the MCP server and did not use it",
    "tests_edited": "the agent changed tests",
    "wrote_files": "the agent changed files in a read-only task",
}


@dataclass
class Arm:
    """One arm of a run, whose shards may lie in several folders."""

    label: str
    name: str
    shards: Sequence[Run]

    @property
    def plan(self) -> Plan:
        return self.shards[0].plan

    @cached_property
    def rows(self) -> list[Row]:
        """A row for every planned cell, whether it ran or not."""
        ran = {cell: row for shard in self.shards for cell, row in shard.rows.items()}
        whole = Run(self.shards[0].folder, self.plan, ran)
        return [row for row in whole.all_rows() if row.arm == self.name]

    @cached_property
    def rows_by_case(self) -> dict[str, list[Row]]:
        grouped: dict[str, list[Row]] = {}
        for row in self.rows:
            grouped.setdefault(row.case, []).append(row)
        return grouped

    def by_case(self, metric: str) -> dict[str, float]:
        """Average each case's repeats; cases without the figure are left out."""
        figures = {
            case: [value for row in rows if (value := row.metrics.get(metric)) is not None]
            for case, rows in self.rows_by_case.items()
        }
        return {case: fmean(values) for case, values in figures.items() if values}

    def transcript(self, cell: Cell) -> list[Turn]:
        return next((each.transcript(cell) for each in self.shards if cell in each.rows), [])


@dataclass
class Table:
    """The arms that ran one set of cases. The first is the baseline of the comparisons."""

    arms: list[Arm] = field(default_factory=list)

    @property
    def plan(self) -> Plan:
        return self.arms[0].plan

    @property
    def title(self) -> str:
        count, model = len(self.plan.cases), self.model
        title = f"{self.plan.kind}: {count} case{'' if count == 1 else 's'}"
        if self.plan.unlike_cases:
            return self.plan.kind
        return f"{title}, model {model}" if model else title

    @property
    def model(self) -> str | None:
        return next((arm.plan.model for arm in self.arms if arm.plan.model), None)

    def metrics(self, *, everything: bool) -> list[Metric]:
        known = {metric.name: metric for arm in self.arms for metric in arm.plan.metrics}
        return [metric for metric in known.values() if everything or metric.headline]

    def notes(self) -> list[str]:
        planned = (note for arm in self.arms for note in arm.plan.notes)
        return list(dict.fromkeys([*planned, *self._warnings()]))

    def _warnings(self) -> Iterator[str]:
        if (self.model or "").startswith("scripted"):
            yield "Answers come from a script, not a model: these scores say nothing of any model."
        rows = (row for arm in self.arms for row in arm.rows)
        if len(models := sorted({row.detail.get("model") or "" for row in rows} - {""})) > 1:
            yield f"The client changed models ({', '.join(models)}). Rerun with --model."
        if len(versions := sorted({arm.plan.version for arm in self.arms})) > 1:
            yield f"These runs were made by different versions: {', '.join(versions)}."
        for arm in self.arms:
            statuses = Counter(row.status for row in arm.rows)
            cells = f"of {len(arm.rows)} cells"
            if statuses["failed"]:
                yield f"{arm.label}: {statuses['failed']} {cells} failed; they stay in the counts."
            if statuses["missing"]:
                yield f"{arm.label}: {statuses['missing']} {cells} have not run; they score 0."
            for flag, count in Counter(flag for row in arm.rows for flag in row.flags).items():
                meaning = f": {_FLAG_MEANINGS[flag]}" if flag in _FLAG_MEANINGS else ""
                yield f"{arm.label}: {count} {cells} flagged {flag}{meaning}."


def arrange(runs: Iterable[Run]) -> list[Table]:
    """Merge shards, and put the runs of each set of cases into one table."""
    runs = list({run.folder.resolve(): run for run in runs}.values())
    _refuse_mixed_models(runs)
    tables: dict[tuple[str, ...], Table] = {}
    runs = [_side_by_side(run) if run.plan.unlike_cases else run for run in runs]
    for shards in _merge_shards(runs):
        plan = shards[0].plan
        table = tables.setdefault((plan.kind, plan.cases_digest, *plan.cases), Table())
        for name in plan.arms:
            taken = {arm.label for arm in table.arms}
            folder = shards[0].folder.resolve()
            labels = (name, f"{name} ({folder.name})", f"{name} ({folder})")
            table.arms.append(Arm(next(each for each in labels if each not in taken), name, shards))
    return list(tables.values())


def _refuse_mixed_models(runs: Sequence[Run]) -> None:
    models = {run.plan.model: run.folder for run in runs if run.plan.model}
    if len(models) > 1:
        named = "; ".join(f"{model} in {folder}" for model, folder in models.items())
        raise NibError(f"One summary cannot mix models ({named}). Report on each model by itself.")


def _side_by_side(run: Run) -> Run:
    """Make unlike cases the metrics of a single case, so that nothing averages them."""
    rows = {arm: Row(case=run.plan.kind, arm=arm) for arm in run.plan.arms}
    metrics: dict[str, Metric] = {}
    for row in (row for row in run.all_rows() if row.status != "missing"):
        whole, unit = rows[row.arm], row.detail.get("unit")
        whole.detail[row.case] = row.detail
        whole.error += f"{row.case}: {row.error}\n" if row.error else ""
        whole.flags += [f"{row.case}_failed"] if row.status == "failed" else []
        for number, metric in enumerate(run.plan.metrics):
            if (value := row.metrics.get(metric.name)) is not None:
                name = f"{row.case} {metric.name}"
                family = f"{row.case}, {unit}" if unit else row.case
                update = {"name": name, "family": family, "headline": not number}
                metrics[name] = metric.model_copy(update=update)
                whole.metrics[name] = value
    update = {"cases": [run.plan.kind], "metrics": list(metrics.values())}
    return Run(run.folder, run.plan.model_copy(update=update), {r.cell: r for r in rows.values()})


def _merge_shards(runs: Sequence[Run]) -> list[list[Run]]:
    """Runs with one plan and no cell in common are parts of one run; a rerun stays apart."""
    merged: list[list[Run]] = []
    for run in runs:
        fitting = (
            shards
            for shards in merged
            if not shards[0].plan.differences(run.plan)
            and all(shard.rows.keys().isdisjoint(run.rows) for shard in shards)
        )
        if shards := next(fitting, None):
            shards.append(run)
        else:
            merged.append([run])
    return merged
