"""One trial: a fresh copy, the agent's turn, and the verdict."""

from __future__ import annotations

import sys
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import cast

from nib_assistant.execution.process import Finished, run_contained
from nib_assistant.redaction import without_secrets
from nib_harness.agents import prompts, tap
from nib_harness.agents.clients import Agent, Launch, Server
from nib_harness.agents.events import SERVER_PREFIX, Account, Tokens, read_account
from nib_harness.cases.clones import Clone
from nib_harness.cases.rows import LabelledRow
from nib_harness.cases.tasks import Task
from nib_harness.jsonl import write_text
from nib_harness.localize.runner import scored_row
from nib_harness.results import Cell, Metric, Row, Run, Scores, Trace
from nib_harness.surfaces.mcp import serve_command
from nib_harness.trials.verifier import Verifier
from nib_harness.trials.workspace import Workspace, fresh_copy
from nib_indexer.languages import is_test_path
from nib_indexer.workspace.build import build_index
from nib_providers.core.call import Options

ARMS = ("native", "mcp")
SOLVED = Metric(name="solved", kind="rate", family="Verdict")
COSTS = [
    *(
        Metric(name=name, kind="cost", family="Cost")
        for name in ("tokens", "cost_usd", "seconds", "tool_calls")
    ),
    *(
        Metric(name=name, kind="cost", family="Cost", headline=False)
        for name in (*Tokens._fields, "server_calls", "failed_calls")
    ),
]
_OUTPUT_KEPT = 4_000
_ERROR_KEPT = 500


@dataclass
class Trials:
    run: Run
    tasks: Mapping[str, Task]
    agent: Agent
    tools: str
    other_server: Sequence[str] | None
    timeout: float
    test_timeout: float

    def run_cell(self, cell: Cell, trace: Trace) -> Row:
        task = self.tasks[cell.case]
        with fresh_copy(task.code()) as workspace:
            launch = self._launch(cell, task, workspace, trace)
            finished = self._take_turn(launch, workspace)
            write_text(self.run.path("streams", cell), without_secrets(finished.stdout))
            trace.say("user", launch.prompt)
            account = read_account(finished.stdout, trace)
            changed = workspace.edited_code() if launch.may_write else workspace.changed_files()
            if error := self._failure(finished, account):
                row = self.run.plan.failed_row(cell, error)
            elif task.entry.fix:
                row = self._tested(cell, task.entry.fix, workspace, changed, trace)
            else:
                row = scored_row(cell, task, prompts.read_answer(account.answer, workspace))
                row.metrics = {SOLVED.name: row.metrics["file@5"], **row.metrics}
            row.flags += self._server_flags(launch, finished, account, trace)
        row.flags += _conduct_flags(launch, finished, changed)
        row.metrics |= _costs(finished, account, trace)
        row.detail |= {"model": account.model, "changed_files": changed}
        if account.reports_calls:
            row.detail["calls_by_tool"] = trace.calls_by_tool()
        return row

    def _launch(self, cell: Cell, task: Task, workspace: Workspace, trace: Trace) -> Launch:
        may_write = task.entry.fix is not None
        prompt = (prompts.FIX if may_write else prompts.LOCATE).format(issue=task.case.issue)
        server = self._server(workspace, trace) if cell.arm == "mcp" else None
        if server is not None and self.agent.kind == "template":
            tapped = [sys.executable, "-P", "-m", tap.__name__, str(workspace.scratch)]
            server = Server([*tapped, *server.command], server.environment)
        return Launch(cell.arm, prompt, workspace.root, workspace.scratch, server, may_write)

    def _take_turn(self, launch: Launch, workspace: Workspace) -> Finished:
        # The two clients have read-only modes. For any other program there are file permissions.
        lock = self.agent.kind == "template" and not launch.may_write
        if lock:
            workspace.make_read_only()
        command = self.agent.command(launch)
        return run_contained(
            command, launch.root, self.timeout, launch.prompt, obey_permissions=lock
        )

    def _server(self, workspace: Workspace, trace: Trace) -> Server:
        root = workspace.root
        if self.other_server is not None:
            return Server([word.replace("{repo}", str(root)) for word in self.other_server])
        # A team indexes once, not for each question: that is logged, but not part of the time.
        started = time.perf_counter()
        manifest = build_index(root, out=workspace.scratch / "index").manifest_path
        trace.event("index", seconds=round(time.perf_counter() - started, 3))
        command = serve_command(root, self.tools, Options(), manifest)
        return Server(command, {"MCP_NIB_HOME": str(workspace.scratch / "home")})

    def _failure(self, finished: Finished, account: Account) -> str:
        if finished.code is None:
            return f"The agent was stopped after {self.timeout:g} s (--timeout)."
        if finished.code == 0:
            return account.error
        cause = account.error or finished.stderr.strip()[-_ERROR_KEPT:]
        return f"The agent exited with code {finished.code}. {cause}".strip()

    def _tested(
        self,
        cell: Cell,
        fix: LabelledRow,
        workspace: Workspace,
        changed: Sequence[str],
        trace: Trace,
    ) -> Row:
        """Edits to tests are undone first, so that they cannot win the verdict."""
        clone, commit = Clone(workspace.source.folder), cast(str, fix.commit)
        verifier = Verifier(clone, commit, fix.test_files, fix.test_command, self.test_timeout)
        tests = verifier.run(workspace, also_restore=filter(is_test_path, changed))
        trace.say("hidden tests", (tests.stdout + tests.stderr)[-_OUTPUT_KEPT:])
        flags = ["tests_timed_out"] * (tests.code is None) + self.tasks[cell.case].flags()
        return Row(**cell._asdict(), flags=flags, metrics={SOLVED.name: float(tests.code == 0)})

    def _server_flags(
        self, launch: Launch, finished: Finished, account: Account, trace: Trace
    ) -> list[str]:
        if launch.server is None:
            return []
        loaded = account.server_loaded
        if loaded is None and self.agent.kind == "codex":
            loaded = "MCP servers failed to initialize" not in finished.stderr
        elif loaded is None:
            loaded = (launch.scratch / tap.ANSWERED).exists()
        called = _server_calls(trace) or (launch.scratch / tap.CALLED).exists()
        if not loaded and not _server_calls(trace, outcome="ok"):
            return ["server_not_loaded"]
        return [] if called else ["server_not_called"]


def _conduct_flags(launch: Launch, finished: Finished, changed: Sequence[str]) -> list[str]:
    flags = {
        "timed_out": finished.code is None,
        "tests_edited": any(map(is_test_path, changed)),
        "wrote_files": changed and not launch.may_write,
    }
    return [flag for flag, is_raised in flags.items() if is_raised]


def _server_calls(trace: Trace, outcome: str | None = None) -> int:
    calls = trace.calls_by_tool(outcome)
    return sum(count for tool, count in calls.items() if tool.startswith(SERVER_PREFIX))


def _costs(finished: Finished, account: Account, trace: Trace) -> Scores:
    calls = {
        "tool_calls": trace.calls_by_tool().total(),
        "server_calls": _server_calls(trace),
        "failed_calls": trace.calls_by_tool("error").total(),
    }
    return {
        "tokens": account.tokens.total,
        "cost_usd": account.cost_usd,
        "seconds": finished.seconds,
        **account.tokens._asdict(),
        **(calls if account.reports_calls else dict.fromkeys(calls)),
    }
