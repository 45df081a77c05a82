"""Who says what a name means, when no cases are given: a SCIP file, or a language server."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from nib_harness.references.sample import Oracle
from nib_indexer import NibError, read_scip
from nib_indexer.resolve.scip.importing import refuse_if_foreign, store_scip
from nib_indexer.resolve.scip.resolver import ScipResolver
from nib_indexer.resolve.scip.view import sources_in
from nib_providers.lsp import Bridge, ServerResolver
from nib_providers.lsp.bridge import language_name

if TYPE_CHECKING:
    from nib_indexer import Repository, Snapshot, SourceFile, Use, Verdict


@contextmanager
def scip_oracle(repository: Repository, path: Path) -> Iterator[Oracle]:
    file = read_scip(path)
    imported = repository.read(lambda snapshot: sources_in(snapshot.views))
    if any(source.digest == file.digest for source in imported):
        raise NibError(
            f"{path} is part of this index, and cannot be its own judge. "
            "Take it out with `mcp-nib index --scip ''`."
        )
    repository.read(partial(refuse_if_foreign, file))
    with TemporaryDirectory() as folder:
        store = Path(folder, "scip.sqlite")
        repository.read(partial(store_scip, file, store))
        yield lambda snapshot: ScipResolver(snapshot, [store])


@contextmanager
def server_oracle(repository: Repository) -> Iterator[Oracle]:
    with closing(Bridge(repository.root)) as bridge:
        yield partial(_Server, bridge)


class _Server:
    """A server that is absent or late would make every use look unbound, so that is an error."""

    def __init__(self, bridge: Bridge, snapshot: Snapshot) -> None:
        self._bridge = bridge
        self._resolver = ServerResolver(bridge, snapshot, is_lookup=False, is_patient=True)

    def resolve(
        self, file: SourceFile, uses: Sequence[Use], deadline: float
    ) -> list[Verdict | None]:
        team = self._bridge.backlog(language_name(file)).team
        verdicts = self._resolver.resolve(file, uses, deadline)
        problem = self._resolver.open_note or (not team.is_warm and " ".join(self._resolver.notes))
        if problem:
            raise NibError(f"{problem} See `mcp-nib doctor`, or pass --cases or --scip.")
        return verdicts
