"""Collects the evidence for one query: first by its words, then by its clues, then along links."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from nib_indexer.languages import language_of
from nib_indexer.model.facts import CALLABLE_KINDS, Symbol
from nib_indexer.ranking.index.passages import (
    FILE_PATH,
    FILE_TEXT,
    SYMBOL_NAME,
    SYMBOL_TEXT,
    WHOLE_FILE,
)
from nib_indexer.ranking.index.roles import Role, role_of
from nib_indexer.ranking.index.terms import count_terms
from nib_indexer.ranking.query import clues, history, neighbours, places, wording
from nib_indexer.ranking.query.evidence import Evidence, Weights
from nib_indexer.ranking.query.lexical import SYMBOL_FIELDS, Lexicon, Search
from nib_indexer.ranking.query.question import Question, Shape
from nib_indexer.ranking.query.weights import favour

if TYPE_CHECKING:
    from nib_indexer.workspace.snapshot import Snapshot

T = TypeVar("T")


class _Effort(NamedTuple):
    files: int
    """How many files each search brings in."""
    symbols: int
    """How many symbols, for each of those files."""
    reach: int
    """How many times as far down scores are kept, for the candidates that clues bring in."""


_EFFORT = {
    Shape.NAME: _Effort(12, 2, 1),
    Shape.PHRASE: _Effort(12, 3, 1),
    Shape.FLOW: _Effort(25, 8, 3),
    Shape.TRACEBACK: _Effort(40, 6, 5),
    Shape.ISSUE: _Effort(40, 6, 5),
}
_LONGEST_BODY = math.log(30_000)


def gather(
    snapshot: Snapshot,
    question: Question,
    weights: Weights,
    limit: int,
    under: Sequence[str] | None,
) -> Evidence:
    """Return evidence for at least `limit` files and symbols, if as many match."""
    return _Inquiry(snapshot, question, weights, limit, under).run()


class _Inquiry:
    def __init__(
        self,
        snapshot: Snapshot,
        question: Question,
        weights: Weights,
        limit: int,
        under: Sequence[str] | None,
    ) -> None:
        covers: Callable[[str], bool] = snapshot.__contains__
        self.evidence = Evidence(weights, covers if under is None else set(under).__contains__)
        self.snapshot, self.question, self.lexicon = snapshot, question, Lexicon(snapshot)
        self.roles = favour(question) if "aside" in weights.files else dict.fromkeys(Role, 1.0)
        wanted = [role for role in Role if self.roles[role] == 1]
        self.terms = wording.weigh_terms(self.lexicon, question, weights.emphasis, wanted)
        self.matcher = wording.Matcher(self.lexicon, self.terms, self.roles, under)

        effort = _EFFORT[question.shape]
        self.depth = depth = max(effort.files, limit)
        self.texts = self.matcher.best({FILE_TEXT: 1}, depth, effort.reach)
        self.symbols = self.matcher.best(SYMBOL_FIELDS, depth * effort.symbols, effort.reach)
        self.title = set(wording.terms_with_joins(self.lexicon, question.title))
        self.titles = wording.NO_MATCHES
        if self.evidence.wants("title"):
            self.titles = self.matcher.about(self.title).best({FILE_TEXT: 1}, depth, effort.reach)

    def run(self) -> Evidence:
        evidence = self.evidence
        if self.question.shape is not Shape.NAME:
            rarity = self.lexicon.specificity
            evidence.terms = {term: weight * rarity(term) for term, weight in self.terms.items()}
        self._add_matches()
        maybe_quoted = self._holding_every_word() if evidence.wants("verbatim") else []
        named = self._add_clues()
        self._complete()
        if evidence.wants("called", "funnel", "imported"):
            self._follow_links(named)
            self._complete()
        self._weigh_candidates()
        if evidence.wants("quoted", "verbatim", "phrased", "folder"):
            self._read_the_best(maybe_quoted)
        return evidence

    def _add_matches(self) -> None:
        evidence, texts, symbols = self.evidence, self.texts.leading, self.symbols.leading
        for match in texts:
            evidence.add_file(match.path, "text", match.score)
            if language_of(match.path) is None:  # It has no symbols to speak for it.
                evidence.add_file(match.path, "plain_text", match.score)
        # Each file's facts take time to open, so the weak symbols of unlikely files are left out.
        strongest: dict[str, float] = {}
        for match in symbols:
            strongest.setdefault(match.path, match.score)
        opened = {*_leading(strongest, self.depth), *(match.path for match in texts)}
        for path, number, score in symbols:
            if path in opened or role_of(path) is not Role.SOURCE:
                evidence.add_symbol(self.snapshot.facts(path).symbol(number), "text", score)
        if evidence.wants("path"):
            for match in self.matcher.best({FILE_PATH: 1}, self.depth).leading:
                evidence.add_file(match.path, "path", match.score)

    def _holding_every_word(self) -> list[Symbol]:
        """A sentence may be quoted from a symbol whose name has nothing of it, and so ranks low."""
        terms = dict.fromkeys(count_terms(self.question.text.encode()), 1.0)
        search = Search(self.lexicon, terms, {SYMBOL_TEXT: 1, SYMBOL_NAME: 1})
        found = [
            self.snapshot.facts(path).symbol(number)
            for path, number, _ in search.holding_all(terms, self.depth)
            if self.evidence.covers(path)
        ]
        for symbol in found:
            self.evidence.add_symbol(symbol, "verbatim", 0)
        return found

    def _add_clues(self) -> dict[Symbol, float]:
        """Return the symbols that the query names, by worth."""
        question, evidence = self.question, self.evidence
        if evidence.wants("exact"):
            clues.add_exact(self.snapshot, question, evidence)
        if evidence.wants("frame"):
            clues.add_frames(self.snapshot, question, evidence)
        if evidence.wants("mentioned"):
            clues.add_paths(self.snapshot, question, evidence)
        return clues.add_names(self.lexicon, question, evidence) if evidence.wants("named") else {}

    def _follow_links(self, named: dict[Symbol, float]) -> None:
        so_far = self.evidence.rank()
        if self.evidence.wants("called"):
            neighbours.add_callees(self.lexicon, self.evidence, so_far, named)
        if self.evidence.wants("funnel"):
            neighbours.add_funnels(self.lexicon, self.evidence, so_far)
        if self.evidence.wants("imported"):
            neighbours.add_imports(self.lexicon, self.evidence, so_far)

    def _complete(self) -> None:
        """Give each candidate what holds of it whatever brought it in."""
        self.snapshot.checkpoint()
        evidence = self.evidence
        for path, signals in evidence.files.items():
            favoured = self.roles[role_of(path)]
            signals["aside"] = favoured < 1
            signals["text"] = self.texts.score(path, WHOLE_FILE, favoured)
            signals["title"] = self.titles.score(path, WHOLE_FILE, favoured)
        if evidence.wants("file_name", "other_name", "on_topic", "off_topic"):
            places.add_places(self.lexicon, evidence, self.terms, self.title)
        if evidence.wants("copy", "tooling"):
            places.add_periphery(evidence, self.title)
        if evidence.wants("own_name"):
            wording.add_own_names(evidence, self.terms)
        wants_size = evidence.wants("size", "doc_size")
        for symbol, signals in evidence.symbols.items():
            if "text" not in signals:
                favoured = self.roles[role_of(symbol.path)]
                signals["text"] = self.symbols.score(symbol.path, symbol.number, favoured)
            if wants_size and "size" not in signals:
                doc = len(self.snapshot.file(symbol.path).doc(symbol))
                body = symbol.end - symbol.start - doc if symbol.kind in CALLABLE_KINDS else 200
                signals["size"] = math.log(max(body, 50)) / _LONGEST_BODY
                signals["doc_size"] = math.log1p(doc / 8) / _LONGEST_BODY

    def _weigh_candidates(self) -> None:
        """Add the signals that bring in no one new."""
        question, evidence = self.question, self.evidence
        if evidence.wants("tested"):
            tests = [each.path for each in self.texts.leading if role_of(each.path) is Role.TEST]
            neighbours.add_tested(evidence, tests)
        if evidence.wants("pair"):
            clues.add_pairs(self.lexicon, question, evidence)
        if evidence.wants("said"):
            clues.add_said(question, evidence)
        if evidence.wants("holds"):
            clues.add_holders(self.lexicon, question, evidence)
        if evidence.wants("history"):
            history.add_history(self.snapshot.root, evidence, self.terms)

    def _read_the_best(self, also: list[Symbol]) -> None:
        evidence, so_far = self.evidence, self.evidence.rank()
        texts = {
            symbol: wording.quotable(self.snapshot.file(symbol.path), symbol)
            for symbol in dict.fromkeys([*_leading(so_far.symbols, self.depth), *also])
        }
        wording.add_quotes(self.question, evidence, texts)
        if evidence.wants("phrased"):
            wording.add_phrases(self.question, evidence, texts)
        if evidence.wants("folder"):
            places.add_folders(evidence, so_far.files)


def _leading(ranked: dict[T, float], count: int) -> list[T]:
    """Return the first few and whatever ties with them, so that no path gains by its spelling."""
    bar = min(list(ranked.values())[:count], default=0)
    return [item for item, score in ranked.items() if score >= bar]
