"""The `explore` tool as a localizer: one call for each case, and no model."""

from __future__ import annotations

import time
from collections.abc import Sequence
from typing import cast

from nib_harness.localize.localizer import (
    Case,
    Checkout,
    Localizer,
    Location,
    Prediction,
    Region,
    Settings,
)
from nib_harness.results import Trace
from nib_harness.surfaces import open_surface
from nib_indexer.base.errors import NibError
from nib_indexer.model.facts import CALLABLE_KINDS, TYPE_KINDS
from nib_indexer.ranking import Policy
from nib_indexer.ranking.query import vectors
from nib_indexer.ranking.query.ranker import rank
from nib_indexer.ranking.query.weights import ISSUE
from nib_indexer.workspace.repository import Repository
from nib_providers.core.result import Hit, Result

LIMIT = 20
REGION_LINES = 100

_OPTIONS = ("without", "encoder", "reranker")


def open_localizer(settings: Settings, checkout: Checkout) -> Localizer:
    if unknown := sorted(settings.options.keys() - set(_OPTIONS)):
        raise NibError(f"Unknown option {unknown[0]!r}. explore takes: {', '.join(_OPTIONS)}.")
    with Repository.open(checkout.root, checkout.manifest) as repository:
        encoder, reranker = settings.options.get("encoder"), settings.options.get("reranker")
        if encoder or reranker:
            vectors.build_vectors(repository, encoder, reranker)
        elif settings.policy not in ("auto", "bm25", "graph"):
            repository.read(vectors.view_of)
            vectors.build_vectors(repository)
    if "without" in settings.options:
        return Ablation(settings, checkout)
    return Explorer(settings, checkout)


class Explorer:
    """Calls the tool as an agent would, and reads its reply."""

    def __init__(self, settings: Settings, checkout: Checkout) -> None:
        self._policy = settings.policy
        self._surface = open_surface(
            settings.surface, checkout.root, "nib", manifest=checkout.manifest, lsp="off"
        )

    def localize(self, case: Case, trace: Trace) -> Prediction:
        started = time.perf_counter()
        arguments = {"query": case.issue, "limit": LIMIT, "policy": self._policy}
        text, failed = self._surface.call("explore", arguments)
        trace.tool_call("explore", time.perf_counter() - started, len(text), failed=failed)
        if failed:
            raise NibError(text)
        trace.say("result", text)
        return _prediction(Result.read(text).hits)

    def close(self) -> None:
        self._surface.close()


class Ablation:
    """Calls the ranker itself, less some signals, which the tool has no argument for."""

    def __init__(self, settings: Settings, checkout: Checkout) -> None:
        self._policy = cast(Policy, settings.policy)
        self._without = settings.options["without"].split(",")
        if unknown := [name for name in self._without if name not in ISSUE.names]:
            raise NibError(f"Unknown signal {unknown[0]!r}. Choose from: {', '.join(ISSUE.names)}.")
        if settings.surface != "direct" or settings.policy == "bm25":
            raise NibError("The option `without` needs --surface direct and a policy with signals.")
        self._repository = Repository.open(checkout.root, checkout.manifest)

    def localize(self, case: Case, trace: Trace) -> Prediction:
        ranking = self._repository.read(
            lambda snapshot: rank(snapshot, case.issue, LIMIT, self._policy, without=self._without)
        )
        files = [Hit(path, 1, 1, "file") for path in list(ranking.files)[:LIMIT]]
        symbols = ranking.best_symbols(LIMIT)
        return _prediction(
            files + [Hit(s.path, s.start_line, s.end_line, s.kind, s.qualified) for s in symbols]
        )

    def close(self) -> None:
        self._repository.close()


def _prediction(hits: Sequence[Hit]) -> Prediction:
    files = [hit for hit in hits if hit.kind == "file"]
    symbols = [hit for hit in hits if hit.kind != "file"]
    with_symbols = {hit.path for hit in symbols}
    return Prediction(
        files=[hit.path for hit in files],
        locations=[_location(hit) for hit in symbols if hit.kind in CALLABLE_KINDS | TYPE_KINDS],
        regions=_regions([*symbols, *(hit for hit in files if hit.path not in with_symbols)]),
    )


def _location(hit: Hit) -> Location:
    if hit.kind in TYPE_KINDS:
        return Location(hit.path, hit.name)
    owner, _, name = hit.name.rpartition(".") if hit.kind == "method" else ("", "", hit.name)
    return Location(hit.path, owner, name)


def _regions(hits: Sequence[Hit]) -> list[Region]:
    """Lines are the reader's budget: take the start of a long hit, and no line twice."""
    regions: list[Region] = []
    for path, start, end, *_ in hits:
        end = min(end, start + REGION_LINES - 1)
        for taken in sorted(each for each in regions if each.path == path):
            if taken.start <= start <= taken.end:
                start = taken.end + 1
            elif start < taken.start <= end:
                end = taken.start - 1
        if start <= end:
            regions.append(Region(path, start, end))
    return regions
