"""Python's own parser, for the few details of a contract that are defined by it."""

from __future__ import annotations

import ast
import warnings

_FILE_NAME = "<repository>"
# A repository's invalid escapes are no news for whoever reads our stderr.
warnings.filterwarnings("ignore", module=_FILE_NAME)


def parse_python(text: str) -> ast.Module | None:
    """Return the text's tree, or None if this interpreter cannot parse it. Nothing is run."""
    try:
        return ast.parse(text, _FILE_NAME)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None
