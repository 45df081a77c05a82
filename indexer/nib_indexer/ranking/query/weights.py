"""What each signal is worth for each shape of query. docs/explore.md says how they were fitted."""

from __future__ import annotations

from dataclasses import replace

from nib_indexer.ranking.index.roles import Role
from nib_indexer.ranking.query.evidence import Weights
from nib_indexer.ranking.query.question import Question, Shape

ISSUE = Weights(
    files={
        "text": 2.7,
        "title": 1.3,
        "plain_text": 5.0,
        "aside": -2.0,
        "file_name": 4.8,
        "off_topic": -3.8,
        "folder": 0.35,
        "mentioned": 3.3,
        "named": 0.9,
        "called": 0.85,
        "imported": 0.7,
    },
    symbols={
        "text": 4.9,
        "named": 0.75,
        "pair": 1.9,
        "frame": 0.9,
        "quoted": 0.5,
        "phrased": 0.55,
        "called": 2.6,
        "size": 3.1,
        "doc_size": -2.5,
    },
    roll_up=0.75,
    file_share=1.0,
    function_first=3.6,
    emphasis=frozenset({"title", "prose", "jargon"}),
)
TRACEBACK = replace(ISSUE, symbols={**ISSUE.symbols, "frame": 8.0})
"""With no one's words around it, a trace is best read by its frames."""
PHRASE = Weights(
    files={"text": 2.0, "plain_text": 5.0, "path": 1.0, "aside": -2.0, "mentioned": 3.0},
    symbols={"text": 6.7, "own_name": 1.5, "named": 0.8, "verbatim": 14.0},
    function_first=1.0,
    emphasis=frozenset({"synonyms"}),
    roll_up=0.9,
    file_share=0.6,
)
DOCS = {"plain_text": 7.0}
"""What changes for the files of a phrase that asks for documentation."""
NAME = Weights(
    files={"text": 2.0, "plain_text": 5.0, "path": 2.0, "aside": -0.3, "exact": 100.0},
    symbols={"text": 6.7, "exact": 80.0},
    roll_up=0.9,
    file_share=0.6,
)
LINKS = {"called": 1.3, "imported": 1.4, "tested": 0.5}
"""What a query that is a file's path adds, to find the files that go with it."""
GRAPH = ISSUE.without(["mentioned", "named", "pair", "frame", "quoted", "phrased"])
MODELS = {"similar": 2.0, "reranked": 1.0}
"""What the hybrid policies add to the weights of symbols."""
DENSE = Weights(files={}, symbols={"similar": 10.0}, roll_up=1.0, file_share=0.0)
BY_SHAPE = {Shape.NAME: NAME, Shape.PHRASE: PHRASE, Shape.TRACEBACK: TRACEBACK, Shape.ISSUE: ISSUE}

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
