"""Localizers that a model drives: five published agents, and `cited`."""

from __future__ import annotations

from contextlib import ExitStack, closing
from importlib import import_module
from typing import Any

from nib_assistant.models import open_model
from nib_assistant.models.chat import Model
from nib_harness import surfaces
from nib_harness.localize.localizer import Case, Checkout, Prediction, Settings
from nib_harness.policies.answers import completed
from nib_harness.policies.episode import Episode
from nib_harness.policies.policy import Policy
from nib_harness.policies.recording import Header, Recorder, Replay
from nib_harness.results import Trace
from nib_indexer.base.errors import NibError
from nib_indexer.workspace.repository import Repository


class AgentLocalizer:
    """One policy on one surface of one checkout."""

    def __init__(self, settings: Settings, checkout: Checkout) -> None:
        self._settings = settings
        self._policy: Policy[Any] = import_module(f"{__name__}.{settings.policy}").POLICY
        self._options = self._policy.read_options(settings.policy, settings.options)
        self._model: Model | None = None
        with ExitStack() as opened:
            if settings.base_url:
                # Importing the client takes a second, which no surface's first case should pay.
                self._model = opened.enter_context(closing(self._connect()))
            self._surface = opened.enter_context(self._open_surface(checkout))
            # Answers are read against this index on every surface, so that they score alike.
            self._repository = opened.enter_context(Repository.open(*checkout))
            self._opened = opened.pop_all()

    def localize(self, case: Case, trace: Trace) -> Prediction:
        name, options = self._settings.policy, self._options
        replay = trace.replay and Replay(trace.replay, name, trace, keep_going=options.keep_going)
        model = replay or self._live_model()
        recorder = Recorder(trace.recording, Header(policy=name, model=model.name))
        limit = options.max_tokens if "max_tokens" in options.model_fields_set else None
        episode = Episode(
            self._surface, self._repository, model, recorder, trace, options.temperature, limit
        )
        prediction = self._policy.run(episode, case.issue, options)
        if replay:
            replay.finish()
        return self._repository.read(lambda snapshot: completed(snapshot, prediction))

    def close(self) -> None:
        self._opened.close()

    def _live_model(self) -> Model:
        if self._model is None:
            self._model = self._opened.enter_context(closing(self._connect()))
        return self._model

    def _connect(self) -> Model:
        return open_model(self._settings.model, self._settings.base_url, self._options)

    def _open_surface(self, checkout: Checkout) -> surfaces.Surface:
        return surfaces.open_surface(
            self._settings.surface,
            checkout.root,
            self._policy.tools,
            manifest=checkout.manifest,
            lsp=self._options.lsp,
            # Upstream never cuts a reply, and a paired run must show both surfaces the same.
            max_chars=0 if self._policy.has_upstream else None,
            checkout=self._upstream() if self._settings.surface == "upstream" else None,
        )

    def _upstream(self) -> surfaces.Checkout:
        name, python = self._settings.policy, self._settings.upstream_python
        if not self._policy.has_upstream:
            raise NibError(f"The policy {name} has no upstream code. Use --surface direct or mcp.")
        if name not in self._settings.upstream or python is None:
            raise NibError(f"--surface upstream needs --upstream {name}=DIR and --upstream-python.")
        return surfaces.Checkout(self._settings.upstream[name], python)


def open_localizer(settings: Settings, checkout: Checkout) -> AgentLocalizer:
    return AgentLocalizer(settings, checkout)
