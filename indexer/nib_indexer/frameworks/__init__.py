"""Web frameworks: each is a row in its language's folder, and a query beside it.

Nothing here runs while indexing. When a question needs routes, the files that bear a framework's
marks are parsed again and `reader.py`, which describes the captures, puts the matches together.
"""

from __future__ import annotations

from importlib import import_module
from pathlib import Path

from nib_indexer.frameworks.row import Framework

FRAMEWORKS: tuple[Framework, ...] = tuple(
    framework
    for path in sorted(Path(__file__).parent.glob("*/__init__.py"))
    for framework in import_module(f"{__name__}.{path.parent.name}").FRAMEWORKS
)
