"""The files that are skipped or remarked on, as a mapping that reads no more than is asked."""

from collections.abc import Callable, Iterator, Mapping
from functools import cached_property

from nib_indexer.store.ledger import LedgerEntry
from nib_indexer.workspace.confinement import printable


class Flags(Mapping[str, str]):
    """One field of the entries that have it set, by printable path."""

    def __init__(
        self,
        field: str,
        find: Callable[[str], LedgerEntry | None],
        flagged: Callable[[], Mapping[str, LedgerEntry]],
    ) -> None:
        self._field = field
        self._find = find
        self._flagged = flagged

    def __getitem__(self, path: str) -> str:
        entry = self._find(path)
        if value := getattr(entry, self._field, ""):
            return value
        if entry is None and "\\" in path:  # It may stand for a name that cannot be printed.
            return self._all[path]
        raise KeyError(path)

    def __iter__(self) -> Iterator[str]:
        return iter(self._all)

    def __len__(self) -> int:
        return len(self._all)

    def __repr__(self) -> str:
        return repr(self._all)

    @cached_property
    def _all(self) -> dict[str, str]:
        values = ((path, getattr(entry, self._field)) for path, entry in self._flagged().items())
        return {printable(path): value for path, value in sorted(values) if value}
