"""A report as JSON: every figure that the other formats show."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Sequence
from typing import Any

from nib_harness.report import summary
from nib_harness.report.comparisons import Difference, against_first
from nib_harness.report.ranking import Ranking, rank
from nib_harness.report.tables import Arm, Table
from nib_harness.results import Metric
from nib_harness.results.records import FORMAT

Json = dict[str, Any]


def render_json(tables: Sequence[Table], *, with_rows: bool = True) -> str:
    document = {"format": FORMAT, "tables": [_table(table, with_rows) for table in tables]}
    return json.dumps(document, indent=1) + "\n"


def _table(table: Table, with_rows: bool) -> Json:
    metrics, ranking = table.metrics(everything=True), rank(table)
    return {
        "kind": table.plan.kind,
        "cases": len(table.plan.cases),
        "cases_digest": table.plan.cases_digest,
        "model": table.model,
        "notes": table.notes(),
        "metrics": [metric.model_dump() for metric in metrics],
        "arms": {arm.label: _arm(arm, metrics, with_rows) for arm in table.arms},
        "differences": list(map(_difference, against_first(table, everything=True))),
        "ranking": ranking and _ranking(ranking),
    }


def _arm(arm: Arm, metrics: Sequence[Metric], with_rows: bool) -> Json:
    statuses = Counter(row.status for row in arm.rows)
    return {
        **arm.plan.model_dump(include={"version", "provenance", "model", "options"}),
        "cells": len(arm.rows),
        "failed": statuses["failed"],
        "missing": statuses["missing"],
        "flags": Counter(flag for row in arm.rows for flag in row.flags),
        "calls_by_tool": summary.calls_by_tool(arm),
        "metrics": {metric.name: vars(summary.estimate(arm, metric)) for metric in metrics},
        **({"rows": [row.model_dump() for row in arm.rows]} if with_rows else {}),
    }


def _difference(found: Difference) -> Json:
    return {
        "metric": found.metric.name,
        "arm": found.arm,
        "baseline": found.baseline,
        "pairs": len(found.gaps),
        "mean": found.mean,
        "interval": found.interval or (found.mean, found.mean),
        **dict(zip(("wins", "ties", "losses"), found.record, strict=True)),
        "p_value": found.p_value,
        "adjusted_p_value": found.adjusted_p_value,
        "winner": found.winner,
    }


def _ranking(ranking: Ranking) -> Json:
    return {
        "metric": ranking.metric.name,
        "standings": [
            vars(each) | {"arm": each.arm.label, "solved": vars(each.solved)}
            for each in ranking.standings
        ],
        "cheapest_not_clearly_worse": ranking.cheapest and ranking.cheapest.arm.label,
    }
