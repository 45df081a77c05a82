"""Child processes that cannot outlive this one, however it ends."""

import os
import subprocess
from typing import Self


class Tether:
    """A process group that is killed on `close`, or when this process dies, even by SIGKILL.

    Pass `process_group=tether.group` to `Popen`, or to asyncio's equivalent. The group's leader is
    a shell that waits on a pipe which only we hold. Unlike Linux's parent-death signal, this
    reaches grandchildren, does not fire when the spawning thread ends, and works on macOS.
    Windows has no process groups: there, children are left to end when their input closes.
    """

    def __init__(self) -> None:
        self.group: int | None = None
        if not hasattr(os, "setpgid"):
            return
        self._leader = subprocess.Popen(
            ["/bin/sh", "-c", "read _; kill -s KILL 0"],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            cwd="/",
            env={},
            process_group=0,
        )
        self.group = self._leader.pid

    def close(self) -> None:
        """Kill every process in the group. Callers still reap their own children."""
        if self.group is not None:
            self._leader.communicate()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
