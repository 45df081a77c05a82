"""Runs, arranged so that arms which saw the same cases stand side by side."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from statistics import fmean

from nib_harness.results import Cell, Metric, Plan, Row, Run
from nib_harness.results.flags import MEANINGS
from nib_harness.results.records import DEFAULT_MODEL
from nib_indexer.base.errors import NibError

_RANKED_BY = ("solved", "file@5")
_JUDGING_OPTIONS = ("test_command", "regression_command", "install_command", "image", "top_k")


@dataclass
class Arm:
    """One arm of a run, whose shards may lie in several folders."""

    label: str
    name: str
    shards: Sequence[Run]

    @property
    def plan(self) -> Plan:
        return self.shards[0].plan

    @property
    def setup(self) -> str:
        """The agent, the model and the server, as far as the plan names them."""
        options = self.plan.options
        # The second word tells scripts apart that one interpreter runs.
        words = (word for word in options.get("agent", ())[:2] if word[:1] not in "-{")
        agent = " ".join(Path(word).name for word in words)
        model = "" if (self.plan.model or "").startswith(DEFAULT_MODEL) else self.plan.model
        server = options.get("server") or options.get("tools") if self.name != "native" else ""
        return ", ".join(filter(None, (agent, model, server)))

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

    def by_case(self, metric: str, *, only_run: bool = False) -> dict[str, float]:
        """Average each case's repeats; cases without the figure are left out."""
        figures: dict[str, list[float]] = {}
        for row in self.rows:
            value = row.metrics.get(metric)
            if value is not None and not (only_run and row.status == "missing"):
                figures.setdefault(row.case, []).append(value)
        return {case: fmean(values) for case, values in figures.items()}

    def shard_of(self, cell: Cell) -> Run:
        return next((each for each in self.shards if cell in each.rows), self.shards[0])

    def warnings(self) -> Iterator[str]:
        statuses, cells = Counter(row.status for row in self.rows), f"of {len(self.rows)} cells"
        if statuses["failed"]:
            yield f"{statuses['failed']} {cells} failed; they stay in the counts."
        if statuses["missing"]:
            yield f"{statuses['missing']} {cells} have not run; they score 0, and are not compared."
        for flag, count in Counter(flag for row in self.rows for flag in row.flags).items():
            meaning = f": {MEANINGS[flag]}" if flag in MEANINGS else ""
            yield f"{count} {cells} flagged {flag}{meaning}."
        if priced := sum("cost_from" in row.detail for row in self.rows):
            yield f"the cost of {priced} {cells} is from --prices, not from the client."


@dataclass
class Table:
    """The arms that ran one set of cases. The first is the baseline of the comparisons."""

    arms: list[Arm]
    chosen: Sequence[str] = ()
    """The metrics to judge by, in place of the headlines."""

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
        """The model, if the arms that have one all have the same."""
        models = {arm.plan.model for arm in self.arms} - {None}
        return models.pop() if len(models) == 1 else None

    @property
    def ranked_by(self) -> Metric | None:
        rates = {each.name: each for each in self.metrics(everything=False) if each.kind == "rate"}
        return next((rates[name] for name in self.chosen or _RANKED_BY if name in rates), None)

    def metrics(self, *, everything: bool) -> list[Metric]:
        known = {metric.name: metric for arm in self.arms for metric in arm.plan.metrics}
        if self.chosen:
            for name, metric in known.items():
                known[name] = metric.model_copy(update={"headline": name in self.chosen})
        return [metric for metric in known.values() if everything or metric.headline]

    def notes(self) -> list[str]:
        planned = (note for arm in self.arms for note in arm.plan.notes)
        by_arm = (f"{arm.label}: {warning}" for arm in self.arms for warning in arm.warnings())
        return list(dict.fromkeys([*planned, *self._warnings(), *by_arm]))

    def _warnings(self) -> Iterator[str]:
        plans = [arm.plan for arm in self.arms]
        if any((plan.model or "").startswith("scripted") for plan in plans):
            yield "Answers come from a script, not a model: these scores say nothing of any model."
        for arm in self.arms:
            rows = (row for shard in arm.shards for row in shard.rows.values())
            if len(models := sorted({row.detail.get("model") or "" for row in rows} - {""})) > 1:
                yield f"The client changed models ({', '.join(models)}). Rerun with --model."
        if len(builds := sorted({plan.build for plan in plans})) > 1:
            yield f"These runs were made by different versions: {', '.join(builds)}."
        for option in _JUDGING_OPTIONS:
            if len({str(plan.options.get(option)) for plan in plans}) > 1:
                yield f"These runs differ in {option}, so they may not have been judged alike."


def arrange(runs: Iterable[Run], chosen: Sequence[str] = ()) -> list[Table]:
    """Merge shards, and put the runs of each set of cases into one table."""
    runs = list({run.folder.resolve(): run for run in runs}.values())
    runs = [_side_by_side(run) if run.plan.unlike_cases else run for run in runs]
    known = dict.fromkeys(metric.name for run in runs for metric in run.plan.metrics)
    if unknown := [name for name in chosen if name not in known]:
        raise NibError(f"No run has the metric {unknown[0]!r}. Choose from: {', '.join(known)}.")
    by_cases: dict[tuple[str, ...], list[list[Run]]] = {}
    for shards in _merge_shards(runs):
        plan = shards[0].plan
        by_cases.setdefault((plan.kind, plan.cases_digest, *plan.cases), []).append(shards)
    return [Table(_arms(alike), chosen) for alike in by_cases.values()]


def _arms(runs: Sequence[Sequence[Run]]) -> list[Arm]:
    """Label an arm by its run's name or, among several models, its model; last, by its folder."""
    has_several_models = len({shards[0].plan.model for shards in runs} - {None}) > 1
    arms: dict[str, Arm] = {}
    for shards in runs:
        plan, folder = shards[0].plan, shards[0].folder.resolve()
        model = (plan.model or "").removeprefix(DEFAULT_MODEL) if has_several_models else ""
        for name in plan.arms:
            stem = f"{prefix}/{name}" if (prefix := plan.name or model) else name
            labels = (stem, f"{stem} ({folder.name})", f"{stem} ({folder})")
            label = next(each for each in labels if each not in arms)
            arms[label] = Arm(label, name, shards)
    return list(arms.values())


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
