"""Our provider, in this process."""

from __future__ import annotations

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from nib_harness.surfaces.surface import Reply, Surface
from nib_indexer.workspace.repository import Repository
from nib_providers import Provider, ToolError
from nib_providers.core.call import Options


class DirectSurface(Surface):
    name = "direct"

    def __init__(self, root: Path, tools: str, options: Options, manifest: Path | None) -> None:
        self.provider = Provider(Repository.open(root, manifest), tools, options)
        # The index opens on first use. That belongs to the start, and not to the first call.
        try:
            self.provider.repository.finish_indexing()
        except BaseException:
            self.close()
            raise

    @property
    def pid(self) -> int:
        return os.getpid()

    def call(self, tool: str, arguments: Mapping[str, Any]) -> Reply:
        try:
            return Reply(self.provider.dispatch(tool, arguments))
        except ToolError as error:
            return Reply(str(error), is_error=True)

    def schemas(self) -> list[dict[str, Any]]:
        return self.provider.tool_schemas()

    def close(self) -> None:
        self.provider.close()
