"""What Ruby leaves to context: which names are calls, and which methods are a class's own."""

from __future__ import annotations

from nib_indexer.extract.gather import Batch, Gatherer
from nib_indexer.model.skeleton import CALL


class RubyGatherer(Gatherer):
    def take_singleton(self, batch: Batch) -> None:
        """All that `class << self` defines is static."""
        for start, end in batch.spans:
            self.draft.add_expression("singleton", (start, end), [])
            starts = (placement[0] for placement in self._named.values())
            self.nesting.modifiers += [(each, "static") for each in starts if start < each < end]

    def take_bare(self, batch: Batch) -> None:
        """A lone name is a call, unless its method has a variable of that name by then."""
        called = {callee_end for *_, callee_end in self.draft.expressions}
        variables: set[bytes] = set()
        for start, end in sorted(batch.spans):
            word = self.data[start:end]
            if word == b"def":
                variables.clear()
            elif placement := self._named.get(start):
                if not placement[3].startswith("definition"):
                    variables.add(word)
            elif end not in called and word not in variables:
                self.draft.expressions.append((end, start, CALL, [(start, end)], end))
