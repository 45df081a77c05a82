"""What Ruby leaves to context: which names are calls, and which methods are a class's own."""

from __future__ import annotations

from bisect import bisect

from nib_indexer.extract.gather import Batch, Gatherer
from nib_indexer.languages.ruby import REBINDERS
from nib_indexer.model.facts import link_key
from nib_indexer.model.skeleton import CALL

_REBINDERS = frozenset(map(str.encode, REBINDERS))


class RubyGatherer(Gatherer):
    def take_singleton(self, batch: Batch) -> None:
        """All that `class << self` defines is static."""
        starts = sorted(placement[0] for placement in self._named.values())
        for start, end in batch.spans:
            self.draft.add_expression("singleton", (start, end), [])
            inside = starts[bisect(starts, start) : bisect(starts, end - 1)]
            self.nesting.modifiers += [(each, "static") for each in inside]

    def take_bare(self, batch: Batch) -> None:
        """A lone name is a call, unless its method has a variable of that name by then."""
        called = {callee_end for *_, callee_end in self.draft.expressions}
        variables: set[bytes] = set()
        for start, end in sorted(batch.spans):
            word = self.data[start:end]
            if word in _REBINDERS:
                self.draft.link_keys.add(link_key("calls", word.decode()))
            if word == b"def":
                variables.clear()
            elif placement := self._named.get(start):
                if not placement[3].startswith("definition"):
                    variables.add(word)
            elif end not in called and word not in variables:
                self.draft.expressions.append((end, start, CALL, [(start, end)], end))
