"""Of two tests that can reach some code, the one that speaks of it is likelier to run it."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from nib_indexer.base.paths import inside_root
from nib_indexer.ranking.index.terms import distinct_terms

if TYPE_CHECKING:
    from nib_indexer.analysis.steps import Node
    from nib_indexer.model.facts import Symbol
    from nib_indexer.runners.runner import Case
    from nib_indexer.workspace.snapshot import Snapshot

_IN_A_NAME, _IN_A_BODY = 1.0, 0.5
_OF_ITS_CODE = 0.3
_FADING = 0.6
"""What the words of each further step count for."""
_STRENGTH = 1.0
_MAX_BYTES = 4000


def likeness(snapshot: Snapshot, ways: Mapping[Case, Sequence[Node]]) -> dict[Case, float]:
    """Return a factor of 1 or more for each test, given its way from the code."""
    said = {case: _terms_of_test(snapshot, case) for case in ways}
    spread = Counter(term for terms in said.values() for term in terms)
    about = {node: _terms_of_code(snapshot, node) for way in ways.values() for node in way[:-1]}
    factors = {}
    for case, way in ways.items():
        wanted: dict[str, float] = {}
        for distance, node in enumerate(way[:-1]):
            for term in about[node].keys() & said[case].keys():
                wanted[term] = max(wanted.get(term, 0), about[node][term] * _FADING**distance)
        shared = sum(
            weight * said[case][term] * math.log1p(len(ways) / spread[term])
            for term, weight in sorted(wanted.items())
        )
        factors[case] = (1 + shared) ** _STRENGTH
    return factors


def _terms_of_test(snapshot: Snapshot, case: Case) -> dict[str, float]:
    named = distinct_terms(f"{_tail(case.path)} {case.name}".encode())
    inside = _text_terms(snapshot, case.symbol) if case.symbol else ()
    return dict.fromkeys(inside, _IN_A_BODY) | dict.fromkeys(named, _IN_A_NAME)


def _terms_of_code(snapshot: Snapshot, node: Node) -> dict[str, float]:
    if isinstance(node, str):
        return dict.fromkeys(distinct_terms(_tail(node).encode()), 1.0)
    named = distinct_terms(f"{_tail(node.path)} {node.qualified}".encode())
    return dict.fromkeys(_text_terms(snapshot, node), _OF_ITS_CODE) | dict.fromkeys(named, 1.0)


def _text_terms(snapshot: Snapshot, node: Symbol) -> set[str]:
    if snapshot.out_of_time:
        return set()
    data = snapshot.file(node.path).data
    return distinct_terms(data[node.start : min(node.end, node.start + _MAX_BYTES)])


def _tail(path: str) -> str:
    return " ".join(inside_root(path).rpartition(".")[0].split("/")[-2:])
