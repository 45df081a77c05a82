"""The tool sets, usable from Python alone. docs/python.md lists the public API."""

from nib_indexer import NibError
from nib_providers.core.provider import Provider
from nib_providers.core.tool import ToolError

__all__ = ["NibError", "Provider", "ToolError"]
