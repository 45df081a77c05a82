"""`POST /v1/debug`: the assistant over HTTP."""

import asyncio
import hmac
import os
from dataclasses import replace
from http import HTTPStatus
from pathlib import Path
from typing import Annotated

from fastapi import Depends, FastAPI, HTTPException
from fastapi.concurrency import run_in_threadpool
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from pydantic import BaseModel, ConfigDict, Field

from nib_assistant.debug.events import RunLog
from nib_assistant.debug.response import Response
from nib_assistant.debug.run import Debugger
from nib_assistant.debug.settings import Workflow
from nib_indexer import NibError, __version__

MAX_RUNS = 2

_MAX_BODY_BYTES = 2**20
_RETRY_SECONDS = 30
_REFUSALS = {
    HTTPStatus.UNAUTHORIZED: "The bearer token is missing or wrong",
    HTTPStatus.FORBIDDEN: "Tests were asked for, and the service has no executor",
    HTTPStatus.NOT_FOUND: "There is no such repository under the service's folder",
    HTTPStatus.TOO_MANY_REQUESTS: f"{MAX_RUNS} runs are under way",
    HTTPStatus.BAD_GATEWAY: "The model or the index failed",
}


class DebugRequest(BaseModel):
    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True)

    report: str = Field(min_length=1, description="An issue's text, a traceback or a test's output")
    repo: str = Field(default=".", pattern=r"^[^\x00]+$", description="Under the service's folder")
    workflow: Workflow | None = Field(default=None, description="By default, the service's")
    run_tests: bool | None = Field(default=None, description="By default, if it has an executor")


def create_app(debugger: Debugger, root: Path, token: str, logs: Path) -> FastAPI:
    """The model and the executor are the operator's choice: no request can name either."""
    app = FastAPI(title="mcp-nib debug", version=__version__, max_body_size=_MAX_BODY_BYTES)
    slots = asyncio.Semaphore(MAX_RUNS)

    async def authorize(
        given: Annotated[HTTPAuthorizationCredentials, Depends(HTTPBearer())],
    ) -> None:
        if not hmac.compare_digest(given.credentials.encode(), token.encode()):
            raise _refusal(HTTPStatus.UNAUTHORIZED, {"WWW-Authenticate": "Bearer"})

    @app.post(
        "/v1/debug",
        dependencies=[Depends(authorize)],
        responses={status.value: {"description": why} for status, why in _REFUSALS.items()},
    )
    async def debug(request: DebugRequest) -> Response:
        """Diagnose a bug and propose a patch. The reply comes when the run has ended."""
        repo, fitted = _repository(root, request.repo), _fitted(debugger, request)
        if slots.locked():
            raise _refusal(HTTPStatus.TOO_MANY_REQUESTS, {"Retry-After": str(_RETRY_SECONDS)})
        async with slots:
            try:
                return await run_in_threadpool(fitted.run, request.report, repo, RunLog(logs))
            except NibError as error:
                raise HTTPException(HTTPStatus.BAD_GATEWAY, str(error)) from None

    @app.get("/health")
    async def health() -> dict[str, str]:
        return {"status": "ok", "version": __version__}

    return app


def _repository(root: Path, name: str) -> Path:
    """A folder outside gets the same answer as one that is not there."""
    repo = Path(os.path.realpath(root / name))
    if not (repo.is_relative_to(root) and os.path.isdir(repo)) or ".git" in repo.parts:
        raise _refusal(HTTPStatus.NOT_FOUND)
    return repo


def _fitted(debugger: Debugger, request: DebugRequest) -> Debugger:
    settings = debugger.settings
    if request.run_tests and settings.testing is None:
        raise _refusal(HTTPStatus.FORBIDDEN)
    testing = None if request.run_tests is False else settings.testing
    workflow = request.workflow or settings.workflow
    return replace(debugger, settings=replace(settings, workflow=workflow, testing=testing))


def _refusal(status: HTTPStatus, headers: dict[str, str] | None = None) -> HTTPException:
    return HTTPException(status, f"{_REFUSALS[status]}.", headers)
