"""What tokens cost, from the user's own table, where a client does not say."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from pathlib import Path

import click
from pydantic import BaseModel, NonNegativeFloat

from nib_harness.cases.fields import Name
from nib_harness.datasets import read_dataset
from nib_harness.results import Metric, Row, Run
from nib_indexer import NibError

COST = Metric(name="cost_usd", kind="cost", family="Cost")
_TOKENS_PER_PRICE = 1_000_000


class Price(BaseModel, extra="forbid", allow_inf_nan=False):
    """Dollars per million tokens.

    A cache price that is left out is that of input, so a misspelt column must not pass unseen.
    """

    model: Name
    input: NonNegativeFloat
    output: NonNegativeFloat
    cached: NonNegativeFloat | None = None
    cache_write: NonNegativeFloat | None = None

    def of(self, row: Row) -> float | None:
        if None in (row.metrics.get("input_tokens"), row.metrics.get("output_tokens")):
            return None
        total = sum(
            (row.metrics.get(f"{kind}_tokens") or 0) * (self.input if price is None else price)
            for kind, price in self.model_dump(exclude={"model"}).items()
        )
        return total / _TOKENS_PER_PRICE


@dataclass(frozen=True)
class Prices:
    by_model: dict[str, Price] = field(default_factory=dict)

    @classmethod
    def read(cls, path: Path) -> Prices:
        by_model: dict[str, Price] = {}
        for record in read_dataset(path, "model"):
            price = record.parse(Price)
            if by_model.setdefault(price.model, price) != price:
                raise record.error(f"{price.model!r} has another price above. Remove one row.")
        if not by_model:
            raise NibError(f"{path} holds no prices. Each row needs model, input and output.")
        return cls(by_model)

    def priced(self, row: Row, model: str | None) -> Row:
        """Give a row that has tokens and no cost the cost of its tokens."""
        price = self.by_model.get(model or "") or self.by_model.get(row.detail.get("model") or "")
        cost = price.of(row) if price and row.metrics.get(COST.name) is None else None
        if cost is None:
            return row
        detail = row.detail | {"cost_from": "prices"}
        return row.model_copy(update={"metrics": row.metrics | {COST.name: cost}, "detail": detail})

    def applied_to(self, run: Run) -> Run:
        rows = {cell: self.priced(row, run.plan.model) for cell, row in run.rows.items()}
        if rows == run.rows or COST in run.plan.metrics:
            return replace(run, rows=rows)
        plan = run.plan.model_copy(update={"metrics": [*run.plan.metrics, COST]})
        return replace(run, plan=plan, rows=rows)


prices_option = click.option(
    "--prices",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    callback=lambda _context, _option, path: Prices.read(path) if path else Prices(),
    help="Dollars per million tokens by model, for runs whose client reports no cost.",
)
