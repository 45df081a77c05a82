"""`python -m ...supervisor LIFELINE ORDERS COMMAND...` runs a command, and ends all it started.

That happens when the command exits, or when the pipe LIFELINE closes: the caller closes it at a
time limit, and the kernel does if the caller is killed. A process group would not do, since
agents give their shells sessions of their own. ORDERS are `Orders`, as JSON.
"""

import contextlib
import ctypes
import json
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Sequence
from typing import NamedTuple

import psutil

_PR_CAPBSET_DROP, _PR_SET_CHILD_SUBREAPER = 24, 36
_CAP_DAC_OVERRIDE = 1
_CANNOT_RUN = 127
_AFTERWARDS_SECONDS = 60


class Orders(NamedTuple):
    obey_permissions: bool
    """Whether a read-only file is read-only for root too."""
    environment: dict[str, str]
    """For the command alone: a repository's PYTHONPATH must not reach this program."""
    afterwards: Sequence[str]


def main(lifeline: int, orders: Orders, command: list[str]) -> int:
    if sys.platform == "linux":
        prctl = ctypes.CDLL(None).prctl
        # Orphans become our children instead of init's, so that no daemon slips away.
        prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
        if orders.obey_permissions:
            prctl(_PR_CAPBSET_DROP, _CAP_DAC_OVERRIDE, 0, 0, 0)
    try:
        child = subprocess.Popen(
            command, env=os.environ | orders.environment, start_new_session=True
        )
    except OSError as error:
        print(f"Cannot run {command[0]}: {error.strerror}.", file=sys.stderr)
        return _CANNOT_RUN
    threading.Thread(target=_kill_when_closed, args=(lifeline, child.pid), daemon=True).start()
    code = child.wait()
    while _kill_all(child.pid):
        with contextlib.suppress(ChildProcessError):
            os.wait()
    if orders.afterwards:
        with contextlib.suppress(subprocess.TimeoutExpired):
            subprocess.run(orders.afterwards, capture_output=True, timeout=_AFTERWARDS_SECONDS)
    return code if code >= 0 else 128 - code


def _kill_when_closed(lifeline: int, group: int) -> None:
    os.read(lifeline, 1)
    _kill_all(group)


def _kill_all(group: int) -> int:
    """Kill the command's group and every descendant; return how many descendants there were."""
    descendants = psutil.Process().children(recursive=True)
    with contextlib.suppress(OSError):
        os.killpg(group, signal.SIGKILL)
    killed = 0
    for process in descendants:
        with contextlib.suppress(psutil.Error):
            process.kill()
            killed += 1
    return killed


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]), Orders(*json.loads(sys.argv[2])), sys.argv[3:]))
