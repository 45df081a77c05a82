"""The index of a repository and the questions that it answers.

A file's facts depend on its bytes alone. Links between files are made when a question is asked,
so one edit replaces one record.

This module is the facade: `__init__.pyi` lists its names, and each is imported on first use, so
that a start pays only for what it needs.
"""

import lazy_loader

__version__ = "0.1.0"

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
