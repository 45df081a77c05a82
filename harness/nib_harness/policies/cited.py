"""`cited`: search with the nib set, then give a diagnosis that cites only source it has read."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from pydantic import PositiveInt

from nib_assistant.cited import INSUFFICIENT, ask
from nib_harness.localize.localizer import Prediction, Region
from nib_harness.localize.naming import functions_at, location_of
from nib_harness.policies.episode import Episode
from nib_harness.policies.policy import Options, Policy
from nib_harness.scoring.ranked import distinct

if TYPE_CHECKING:
    from nib_indexer import Snapshot

ANSWERED = "answered"


class CitedOptions(Options):
    rounds: PositiveInt = 12


def localize(episode: Episode, issue: str, options: CitedOptions) -> Prediction:
    review = ask(episode, episode.schemas(), episode.repository, issue, options.rounds)
    if review.flaw:
        episode.trace.flags.append(INSUFFICIENT)
        return Prediction(detail={"status": INSUFFICIENT, "reason": review.reason})
    regions = [Region(*citation) for citation in review.citations]
    detail = {"status": ANSWERED, "answer": review.text, "citations": [*map(str, review.citations)]}
    places = episode.repository.read(lambda snapshot: _places(snapshot, regions))
    return replace(places, detail=detail)


def _places(snapshot: Snapshot, regions: list[Region]) -> Prediction:
    locations = distinct(
        location_of(snapshot.file(path), function)
        for path, start, end in regions
        for function in functions_at(snapshot.file(path), start, end)
    )
    return Prediction(distinct(each.path for each in regions), locations, regions)


POLICY = Policy(localize, CitedOptions, tools="nib", has_upstream=False)
