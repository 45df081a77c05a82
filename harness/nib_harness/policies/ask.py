"""`mcp-nib ask`: the `cited` policy, on a question of the user's."""

from __future__ import annotations

import json
from contextlib import closing
from pathlib import Path

import click

from nib_assistant.cited import INSUFFICIENT
from nib_assistant.cli.text import harmless, text_of
from nib_harness.localize.localizer import Case, Checkout, Prediction, Settings
from nib_harness.policies import open_localizer
from nib_harness.policies.cited import ANSWERED
from nib_harness.results import Trace
from nib_indexer.workspace.build import build_index
from nib_indexer.workspace.repository import Repository

_PATH = click.Path(path_type=Path)


@click.command("ask")
@click.argument("question")
@click.option("--repo", type=_PATH, metavar="DIR", help="The repository.  [default: this one]")
@click.option("--manifest", type=_PATH, metavar="FILE", help="Use this repo_manifest.json.")
@click.option("--model", help="The model's name at the endpoint.")
@click.option("--base-url", metavar="URL", help="The endpoint.  [default: $OPENAI_BASE_URL]")
@click.option("--surface", type=click.Choice(["direct", "mcp"]), default="direct")
@click.option(
    "--option",
    "options",
    multiple=True,
    metavar="KEY=VALUE",
    help="provider, rounds, temperature, timeout, retries, lsp or keep_going.",
)
@click.option("--record", type=_PATH, metavar="FILE", help="Write the exchanges to a new file.")
@click.option("--replay", type=_PATH, metavar="FILE", help="Use a recording in place of the model.")
@click.option("--json", "as_json", is_flag=True, help="Print the result and the event log as JSON.")
def command(
    question: str,
    repo: Path | None,
    manifest: Path | None,
    model: str | None,
    base_url: str | None,
    surface: str,
    options: tuple[str, ...],
    record: Path | None,
    replay: Path | None,
    as_json: bool,
) -> None:
    """Have a model answer QUESTION (- reads it from stdin) from the repository's source.

    Every citation in the answer is source that the model really read. If not, the output is
    insufficient_evidence and the exit code 1. The key is taken from $OPENAI_API_KEY, or
    from $ANTHROPIC_API_KEY with --option provider=anthropic.
    """
    if record and record.exists():
        raise click.BadParameter(f"{record} exists. Name a new file.", param_hint="--record")
    case = Case("ask", text_of(question, "QUESTION"))
    pairs = dict(option.partition("=")[::2] for option in options)
    settings = Settings("cited", surface, model, base_url, options=pairs)
    checkout = _indexed(repo, manifest)
    trace = Trace(record, replay)
    try:
        with closing(open_localizer(settings, checkout)) as localizer:
            prediction = localizer.localize(case, trace)
    finally:
        for event in trace.events:
            if event["event"] == "replay_difference":
                click.echo(event["text"], err=True)
    as_data = {**prediction.detail, "events": trace.events}
    click.echo(json.dumps(as_data, indent=2) if as_json else _as_text(prediction))
    if prediction.detail["status"] != ANSWERED:
        raise SystemExit(1)


def _indexed(repo: Path | None, manifest: Path | None) -> Checkout:
    """Finish the index first, so that no model call is spent on a partial one."""
    with Repository.open(repo, manifest) as repository:
        return Checkout(repository.root, manifest or build_index(repository.root).manifest_path)


def _as_text(prediction: Prediction) -> str:
    detail = prediction.detail
    if detail["status"] == ANSWERED:
        text = "\n".join([detail["answer"], "", "Sources:", *detail["citations"]])
    else:
        text = f"{INSUFFICIENT}: {detail['reason']}. Ask more narrowly, or name a file or symbol."
    return harmless(text)
