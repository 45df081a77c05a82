"""One run, from a report to its response."""

from __future__ import annotations

from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path

from nib_assistant.cited import INSUFFICIENT, Flaw, Review
from nib_assistant.codebase import Codebase, open_codebase
from nib_assistant.debug.events import RESPONSE_FILE, Kind, RunLog
from nib_assistant.debug.handoff import Handoff
from nib_assistant.debug.investigation import Investigation
from nib_assistant.debug.response import Response, Verification
from nib_assistant.debug.routing import gather
from nib_assistant.debug.settings import Settings
from nib_assistant.debug.suite import Suite
from nib_assistant.debug.synthesis import synthesize
from nib_assistant.debug.verification import verify
from nib_assistant.evidence import Evidence
from nib_assistant.execution.scratch import scratch_for
from nib_assistant.models import open_model
from nib_assistant.models.chat import Model

PATCH_FILE = "patch.diff"


@dataclass(frozen=True)
class Debugger:
    """A model's address and a run's settings. Each run connects anew, so several can overlap."""

    model: str | None
    base_url: str | None
    settings: Settings

    def check(self) -> None:
        """Raise now what would keep every run from reaching its model."""
        self._connect().close()

    def run(
        self, report: str, repo: Path | None, log: RunLog, index: Path | None = None
    ) -> Response:
        with (
            closing(self._connect()) as model,
            open_codebase(repo, lsp=self.settings.options.lsp, index=index) as codebase,
        ):
            return debug(report, codebase, model, self.settings, log)

    def _connect(self) -> Model:
        return open_model(self.model, self.base_url, self.settings.options)


def debug(
    report: str, codebase: Codebase, model: Model, settings: Settings, log: RunLog
) -> Response:
    """Diagnose a bug, and check the fix if tests may run. The repository is only read."""
    log.add(Kind.START)
    try:
        with ExitStack() as stack:
            suite = None
            if settings.testing:
                scratch = stack.enter_context(scratch_for(codebase.repository.root))
                suite = Suite(settings.testing, scratch, log)
            handoff, evidence = Handoff(report), Evidence(codebase.repository)
            investigation = Investigation(model, codebase, suite, settings, log, handoff, evidence)
            response = _respond(investigation, report)
    except BaseException as error:
        log.add(Kind.END, outcome="aborted", reason=type(error).__name__)
        raise
    if response.patch:
        log.keep(PATCH_FILE, response.patch)
    log.keep(RESPONSE_FILE, response.model_dump_json(indent=2) + "\n")
    log.add(Kind.END, outcome=response.status)
    return response


def _respond(investigation: Investigation, report: str) -> Response:
    diagnosis, patch, patch_problem = synthesize(investigation, gather(investigation))
    suite = investigation.suite
    if patch is None:
        verification = Verification(reason=patch_problem)
    elif suite is None:
        verification = Verification(reason="tests were not run, for want of an --executor")
    else:
        verification = verify(patch, suite, report)
    return Response(
        run=investigation.log.folder.name,
        model=investigation.model.name,
        status="insufficient_evidence" if diagnosis.flaw else "diagnosed",
        diagnosis=_wording(diagnosis),
        citations=[*map(str, diagnosis.citations)],
        test_runs=[run.summary for run in suite.runs] if suite else [],
        patch=patch.text if patch else None,
        patch_applies=patch is not None,
        patch_verified=verification.is_verified,
        verification=verification,
        usage=investigation.usage,
    )


def _wording(diagnosis: Review) -> str:
    if diagnosis.flaw == Flaw.GAVE_UP:
        missing = diagnosis.text.partition(INSUFFICIENT)[2].lstrip("`*:.- \n")
        return f"{diagnosis.reason}. It says, unchecked: {missing}" if missing else diagnosis.reason
    return diagnosis.reason if diagnosis.flaw else diagnosis.text
