"""Keeping a long-lived process's memory flat under glibc. Elsewhere these do nothing.

Each of tantivy's writers starts new threads, and glibc gives each thread a heap of its own, which
keeps the writer's freed buffers: after forty edits, a server held 90 MB that it did not use.
"""

import ctypes
from contextlib import suppress

_M_ARENA_MAX = -8
_NOT_GLIBC = (AttributeError, OSError, TypeError)


def share_one_heap() -> None:
    """Have threads that start from now on use the existing heaps."""
    with suppress(*_NOT_GLIBC):
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)


def release_free_memory() -> None:
    with suppress(*_NOT_GLIBC):
        ctypes.CDLL(None).malloc_trim(0)
