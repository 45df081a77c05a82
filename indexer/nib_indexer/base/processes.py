"""Child processes: finding their programs, and seeing that they do not outlive this one."""

import os
import subprocess
import sys
from collections.abc import Iterable
from contextlib import suppress
from typing import Self

if sys.platform == "win32":
    import win32api
    import win32con
    import win32job

    _JOINING_RIGHTS = win32con.PROCESS_SET_QUOTA | win32con.PROCESS_TERMINATE

_WINDOWS_PROGRAMS = (".com", ".exe", ".bat", ".cmd")


def find_on_path(name: str, folders: Iterable[str] | None = None) -> str | None:
    """Return a program's absolute path, from these folders or else from PATH.

    The current folder is often a repository's, so it is never searched. `shutil.which` would do so
    for a relative entry of PATH, and always on Windows.
    """
    suffixes = [""]
    if sys.platform == "win32" and not name.lower().endswith(_WINDOWS_PROGRAMS):
        suffixes = list(_WINDOWS_PROGRAMS)
    absolute = filter(os.path.isabs, os.get_exec_path() if folders is None else folders)
    paths = (os.path.join(folder, name + suffix) for folder in absolute for suffix in suffixes)
    return next((path for path in paths if os.path.isfile(path) and os.access(path, os.X_OK)), None)


class Tether:
    """A process group that is killed on `close`, or when this process dies, even by SIGKILL.

    Pass `process_group=tether.group` to `Popen`, or to asyncio's equivalent. The group's leader is
    a shell that waits on a pipe which only we hold. Unlike Linux's parent-death signal, this
    reaches grandchildren, does not fire when the spawning thread ends, and works on macOS.
    Windows has job objects instead, which a process joins once it runs: see `hold`.
    """

    def __init__(self) -> None:
        self.group: int | None = None
        if sys.platform == "win32":
            self._job = win32job.CreateJobObject(None, "")
            kind = win32job.JobObjectExtendedLimitInformation
            limits = win32job.QueryInformationJobObject(self._job, kind)
            basic = limits["BasicLimitInformation"]
            basic["LimitFlags"] = win32job.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
            win32job.SetInformationJobObject(self._job, kind, limits)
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

    def hold(self, pid: int) -> None:
        """On Windows, take in a new process, with all that it goes on to start."""
        if sys.platform == "win32":
            with suppress(win32api.error):  # It has ended already.
                process = win32api.OpenProcess(_JOINING_RIGHTS, False, pid)
                win32job.AssignProcessToJobObject(self._job, process)

    def close(self) -> None:
        """Kill every process in the group. Callers still reap their own children."""
        if sys.platform == "win32":
            self._job.Close()
        else:
            self._leader.communicate()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
