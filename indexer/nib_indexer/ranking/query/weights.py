"""What each signal is worth for each shape of query. docs/explore.md says how they were fitted."""

from __future__ import annotations

from dataclasses import replace

from nib_indexer.ranking.index.roles import Role
from nib_indexer.ranking.query.evidence import Weights
from nib_indexer.ranking.query.question import Question, Shape

ISSUE = Weights(
    files={
        "text": 1.25,
        "title": 1.36,
        "plain_text": 5.0,
        "aside": -3.97,
        "copy": -3.64,
        "tooling": -2.15,
        "file_name": 3.1,
        "other_name": -0.78,
        "on_topic": 1.95,
        "off_topic": -2.94,
        "mentioned": 1.49,
        "named": 0.47,
        "holds": 0.41,
        "called": 0.56,
        "history": 1.21,
    },
    symbols={
        "text": 4.2,
        "named": 0.02,
        "said": 0.9,
        "pair": 1.4,
        "frame": 1.46,
        "quoted": 0.44,
        "phrased": 0.5,
        "called": 3.38,
        "size": 5.08,
        "doc_size": -1.54,
    },
    roll_up=0.56,
    file_share=1.2,
    function_first=3.43,
    emphasis=frozenset({"title", "prose", "jargon"}),
)
UNFITTED = frozenset({"plain_text"})
"""Labelled fixes hardly ever touch a template or a setting, so a fit would bury all such files."""
TRACEBACK = replace(ISSUE, symbols={**ISSUE.symbols, "frame": 8.0})
"""With no one's words around it, a trace is best read by its frames."""
_PERIPHERY = {"copy": -3.0, "tooling": -1.0}
PHRASE = Weights(
    files={
        "text": 2.0,
        "plain_text": 5.0,
        "path": 1.0,
        "aside": -2.0,
        **_PERIPHERY,
        "mentioned": 3.0,
    },
    symbols={"text": 6.7, "own_name": 1.5, "named": 0.8, "verbatim": 14.0},
    function_first=1.0,
    emphasis=frozenset({"synonyms"}),
    roll_up=0.9,
    file_share=0.6,
)
FLOW = Weights(
    files={
        "text": 2.8,
        "plain_text": 5.0,
        "aside": -2.7,
        **_PERIPHERY,
        "file_name": 1.5,
        "off_topic": -1.1,
        "folder": 1.0,
        "mentioned": 3.0,
        "called": 0.4,
    },
    symbols={
        "text": 2.0,
        "own_name": 0.6,
        "named": 1.1,
        "verbatim": 14.0,
        "phrased": 1.7,
        "called": 2.2,
        "funnel": 1.4,
        "size": 7.3,
    },
    roll_up=0.8,
    file_share=0.9,
    function_first=3.2,
    emphasis=frozenset({"synonyms", "jargon"}),
)
"""How something works is told by the large functions, not by the small one named after it."""
DOCS = {"plain_text": 7.0}
"""What changes for the files of a phrase that asks for documentation."""
NAME = Weights(
    files={
        "text": 2.0,
        "plain_text": 5.0,
        "path": 2.0,
        "aside": -0.3,
        **_PERIPHERY,
        "exact": 100.0,
    },
    symbols={"text": 6.7, "exact": 80.0},
    roll_up=0.9,
    file_share=0.6,
)
LINKS = {"called": 1.3, "imported": 1.4, "tested": 0.5}
"""What a query that is a file's path adds, to find the files that go with it."""
GRAPH = ISSUE.without(
    ["mentioned", "named", "said", "holds", "pair", "frame", "quoted", "phrased", "history"]
)
MODELS = {"similar": 2.0, "reranked": 1.0}
"""What the hybrid policies add to the weights of symbols."""
DENSE = Weights(files={}, symbols={"similar": 10.0}, roll_up=1.0, file_share=0.0)
BY_SHAPE = {
    Shape.NAME: NAME,
    Shape.PHRASE: PHRASE,
    Shape.FLOW: FLOW,
    Shape.TRACEBACK: TRACEBACK,
    Shape.ISSUE: ISSUE,
}

ASIDE = 0.6
"""The share of its text score that a file keeps if its role is not the one asked about."""
TOUCHED_ON = 0.8


def favour(question: Question) -> dict[Role, float]:
    """Source is what is wanted, unless the query asks for tests or docs, or speaks of them."""
    wanted = [role for role in Role if question.asks_for(role)] or [Role.SOURCE]
    if question.reports_failure:  # A test that fails has most often found a fault in the source.
        wanted.append(Role.SOURCE)
    return {
        role: 1.0 if role in wanted else TOUCHED_ON if question.touches_on(role) else ASIDE
        for role in Role
    }
