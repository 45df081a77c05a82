"""What a localizer is given and what it answers, and the localizers by name."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from nib_harness.results import Trace


class Case(NamedTuple):
    """The question. The gold labels are kept where no localizer can reach them."""

    id: str
    issue: str


class Checkout(NamedTuple):
    """The code to search, with the manifest of its up-to-date index."""

    root: Path
    manifest: Path


class Location(NamedTuple):
    """A class, a function or a method. Either name may be dotted, if it is nested."""

    path: str
    class_name: str = ""
    function: str = ""

    @classmethod
    def of_function(cls, path: str, dotted: str) -> Location:
        """What comes before the last name is taken to be a class."""
        owner, _, function = dotted.rpartition(".")
        return cls(path, owner, function)


class Region(NamedTuple):
    """Lines of a file, counted from 1, both ends included."""

    path: str
    start: int
    end: int


@dataclass(frozen=True)
class Prediction:
    """A localizer's answer. Every list is ranked, best first."""

    files: Sequence[str] = ()
    """Files of `locations` and `regions` that are not named here rank after these."""
    locations: Sequence[Location] = ()
    regions: Sequence[Region] = ()
    locagent_answer: bool = False
    """LocAgent's answer format cannot tell `C.__init__` from `C`, so neither does its score."""
    detail: Mapping[str, Any] = field(default_factory=dict)
    """Anything else worth keeping in the case's row, as JSON values."""


@dataclass(frozen=True)
class Settings:
    """One arm of a run."""

    policy: str
    surface: str = "direct"
    model: str | None = None
    base_url: str | None = None
    upstream: Mapping[str, Path] = field(default_factory=dict)
    """Checkouts of the agents' own code, by contract, for the `upstream` surface."""
    upstream_python: Path | None = None
    options: Mapping[str, str] = field(default_factory=dict)
    """The policy's own `--option KEY=VALUE` pairs. It refuses keys that it does not know."""


class Localizer(Protocol):
    """Answers the cases of one checkout on one surface."""

    def localize(self, case: Case, trace: Trace) -> Prediction:
        """Answer one case. An exception fails that case alone."""

    def close(self) -> None:
        """Stop whatever was started."""


_EXPLORER = "nib_harness.localize.explorer"
_AGENTS = "nib_harness.policies"
EXPLORE_POLICIES = ("auto", "bm25", "graph", "dense", "hybrid", "hybrid_rerank")
MODEL_POLICIES = ("locagent", "agentless", "cosil", "orcaloca", "reponavigator", "cited")
POLICIES = dict.fromkeys(EXPLORE_POLICIES, _EXPLORER) | dict.fromkeys(MODEL_POLICIES, _AGENTS)


def open_localizer(settings: Settings, checkout: Checkout) -> Localizer:
    """Start a policy, through the function of this name in its module."""
    module = import_module(POLICIES[settings.policy])
    localizer: Localizer = module.open_localizer(settings, checkout)
    return localizer
