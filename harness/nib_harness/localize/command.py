"""The command line of `mcp-nib eval localize`."""

from __future__ import annotations

import os
from dataclasses import replace
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import click

from nib_harness.cases.batch import Batch
from nib_harness.cases.selection import batch_options
from nib_harness.cases.tasks import read_entries
from nib_harness.jsonl import write_records
from nib_harness.localize.job import run_policies, score_answers
from nib_harness.localize.localizer import MODEL_POLICIES, POLICIES, Settings
from nib_harness.localize.predictions import read_predictions, swe_explore_rows
from nib_harness.localize.replay import Recordings
from nib_harness.localize.runner import REPLAY_DIFFERS
from nib_harness.options import listed, pairs, separated
from nib_harness.report.conclusion import conclude
from nib_harness.results import load_run
from nib_harness.scoring.families import region_cuts
from nib_harness.surfaces import KINDS
from nib_indexer.base.errors import NibError

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


@click.command("localize")
@click.argument("cases", type=_FILE)
@click.option("--policy", **listed(list(POLICIES)), help="The localizer.  [default: auto]")
@click.option(
    "--surface",
    **listed(KINDS),
    help="How it reaches its tools. Several, or several policies, make a paired run.  "
    "[default: direct]",
)
@click.option("--predictions", type=_FILE, help="Score this file's answers; run no policy.")
@click.option("--model", help="The model of an agent policy. Its key is read from OPENAI_API_KEY.")
@click.option("--base-url", help="Its OpenAI-compatible endpoint.  [default: OPENAI_BASE_URL]")
@click.option("--replay", type=_FOLDER, help="Replay this run's recordings; call no model.")
@click.option(
    "--upstream",
    multiple=True,
    callback=pairs,
    metavar="CONTRACT=DIR",
    help="An agent's own checkout, for the upstream surface.",
)
@click.option("--upstream-python", type=_FILE, help="An interpreter with its dependencies.")
@click.option(
    "--option", multiple=True, callback=pairs, metavar="KEY=VALUE", help="An option of the policy."
)
@click.option(
    "--source",
    multiple=True,
    metavar="[DATASET=]FILE",
    help="SWE-bench rows, or an issue map, that give SWE-Explore cases their issue. Repeatable.",
)
@click.option(
    "--top-k",
    multiple=True,
    callback=separated(click.IntRange(min=1)),
    metavar="K,...",
    help="Score only the first K regions, for each K.",
)
@batch_options
def command(cases: Path, predictions: Path | None, top_k: list[int], **options: Any) -> None:
    """Score a localizer on issues whose fixes are known.

    CASES is JSON, JSON Lines, CSV or Parquet: labelled cases, tasks from `eval mine`, SWE-bench
    rows or SWE-Explore rows. Repeat a command with the same --out to resume it.
    """
    if predictions and any(options[name] for name in ("policy", "surface", "model", "replay")):
        raise click.UsageError("--predictions runs nothing: drop --policy, --surface and the like.")
    recordings = options["replay"] and Recordings(options["replay"])
    arms = _arms(options, recordings)
    batch = Batch.from_options(read_entries(cases, options["source"]), options)
    if predictions:
        run = score_answers(batch, read_predictions(predictions), top_k)
    else:
        run = run_policies(batch, arms, recordings, top_k)
    for prefix, k in region_cuts(top_k).items():
        if explored := list(swe_explore_rows(load_run(run.folder), prefix, k)):
            name = f"predictions-top{k}" if len(top_k) > 1 else "predictions"
            write_records(run.folder / f"{name}.jsonl", explored)
    conclude(run, batch.own_cases)
    if differing := sum(REPLAY_DIFFERS in row.flags for row in run.rows.values()):
        raise NibError(f"The replay differs from its recording in {differing} cells.")


def _arms(options: dict[str, Any], recordings: Recordings | None) -> dict[str, Settings]:
    policies, surfaces = options["policy"] or ["auto"], options["surface"] or ["direct"]
    shared = Settings(
        policies[0],
        upstream={name: Path(path).expanduser() for name, path in options["upstream"].items()},
        upstream_python=options["upstream_python"],
        options=options["option"],
    )
    if not set(policies) & set(MODEL_POLICIES):
        if options["model"] or options["base_url"] or recordings:
            raise click.UsageError(
                f"The policy {policies[0]} uses no model. Drop --model, --base-url and --replay, "
                f"or choose one of: {', '.join(MODEL_POLICIES)}."
            )
    elif recordings is not None:
        if options["out"] and options["out"].resolve() == recordings.folder.resolve():
            raise click.UsageError("A replay would overwrite its recordings. Choose another --out.")
        shared = replace(shared, model=recordings.model(options["model"]))
    else:
        url = options["base_url"] or os.environ.get("OPENAI_BASE_URL")
        if not (options["model"] and url):
            raise click.UsageError("This policy needs --model and --base-url, or else --replay.")
        shared = replace(shared, model=options["model"], base_url=_checked_url(url))
    return {
        f"{policy}/{surface}": replace(shared, policy=policy, surface=surface)
        for policy in policies
        for surface in surfaces
    }


def _checked_url(url: str) -> str:
    try:
        parts = urlsplit(url)
    except ValueError:
        parts = urlsplit("")
    if parts.scheme not in ("http", "https") or not parts.netloc:
        raise click.UsageError("--base-url must be a URL that starts with http:// or https://.")
    return url
