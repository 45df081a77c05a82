"""One trial: a fresh copy, the agent's turn, and the verdict."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from nib_assistant.execution.process import Finished
from nib_assistant.redaction import without_secrets
from nib_harness.agents import prompts
from nib_harness.agents.agent import Agent
from nib_harness.agents.clients import read_account
from nib_harness.agents.clients.client import SERVER_PREFIX, Account, Launch
from nib_harness.agents.fixes import Judge, Judging, suite_for
from nib_harness.agents.metrics import SOLVED
from nib_harness.agents.navigation import scored_uses
from nib_harness.agents.servers import Reply, ServerChoice, replies_in
from nib_harness.cases.tasks import Task
from nib_harness.jsonl import write_text
from nib_harness.localize.runner import scored_row
from nib_harness.references.cases import ReferenceCase
from nib_harness.results import Cell, Row, Run, Scores, Trace
from nib_harness.trials.suite import Suite
from nib_harness.trials.workspace import Workspace, fresh_copy
from nib_indexer import is_test_path

NATIVE, MCP, FORCED = ARMS = ("native", "mcp", "forced")
_ERROR_KEPT = 500


@dataclass
class Trials:
    run: Run
    tasks: Mapping[str, Task]
    judges: Mapping[str, Judge | None]
    agent: Agent
    server: ServerChoice
    suite: Suite
    timeout: float

    def run_cell(self, cell: Cell, trace: Trace) -> Row:
        task = self.tasks[cell.case]
        with fresh_copy(task.code()) as workspace:
            finished = self._take_turn(cell, task, workspace, trace)
            write_text(self.run.path("streams", cell), without_secrets(finished.stdout))
            account, replies = read_account(finished.stdout, trace), replies_in(workspace)
            error = self._failure(finished, account)
            if task.entry.fix:
                judging = Judging(self.run, self.tasks, self.judges, self.suite)
                row = judging.row(cell, workspace, error, trace)
            else:
                row = self._answer_row(cell, workspace, error, account.answer)
        if not account.reports_calls and self.agent.client:
            account.server_loaded = False  # It gave up before its first event.
        elif not account.reports_calls:
            for reply in filter(lambda reply: reply.tool, replies):
                trace.tool_call(
                    f"{SERVER_PREFIX}{reply.tool}", None, reply.chars, failed=reply.failed
                )
        row.flags += ["timed_out"] * (finished.code is None)
        row.flags += [] if cell.arm == NATIVE else _server_flags(account, replies)
        row.metrics |= _costs(finished, account, replies, trace)
        row.detail |= {"model": account.model, "calls_by_tool": trace.calls_by_tool()}
        return row

    def _take_turn(self, cell: Cell, task: Task, workspace: Workspace, trace: Trace) -> Finished:
        may_write, is_forced = task.entry.fix is not None, cell.arm == FORCED
        prompt = prompts.prompt_for(task.entry, is_forced=is_forced)
        trace.say("user", prompt)
        with suite_for(task, self.suite).installed(workspace) as shell:
            server = None if cell.arm == NATIVE else self.server.prepare(workspace, shell, trace)
            root, scratch = workspace.root, workspace.scratch
            launch = Launch(cell.arm, prompt, root, scratch, server, may_write, not is_forced)
            # The known clients have read-only modes. For any other there are file permissions.
            lock = self.agent.client is None and not may_write
            command = self.agent.command(launch)
            workspace.hand_over(read_only=lock)
            return shell.run(command, root, self.timeout, prompt, obey_permissions=lock)

    def _failure(self, finished: Finished, account: Account) -> str:
        if finished.code is None:
            return f"The agent was stopped after {self.timeout:g} s (--timeout)."
        if finished.code == 0:
            return account.error
        cause = account.error or finished.stderr.strip()[-_ERROR_KEPT:]
        return f"The agent exited with code {finished.code}. {cause}".strip()

    def _answer_row(self, cell: Cell, workspace: Workspace, error: str, answer: str) -> Row:
        task, changed = self.tasks[cell.case], workspace.changed_files()
        if error:
            row = self.run.plan.failed_row(cell, error)
        elif isinstance(task.entry.row, ReferenceCase):
            row = scored_uses(cell, task.entry.row, answer, workspace)
        else:
            row = scored_row(cell, task, prompts.read_answer(answer, workspace))
            row.metrics = {SOLVED.name: row.metrics["file@5"], **row.metrics}
        if changed:
            self.run.keep_patch(cell, workspace.diff().text)
            row.flags += ["tests_edited"] * any(map(is_test_path, changed)) + ["wrote_files"]
        row.detail["changed_files"] = changed
        return row


def _server_flags(account: Account, replies: Sequence[Reply]) -> list[str]:
    if any(reply.tool for reply in replies):
        return []
    loaded = bool(replies) and account.server_loaded is not False
    return ["server_not_called" if loaded else "server_not_loaded"]


def _costs(finished: Finished, account: Account, replies: Sequence[Reply], trace: Trace) -> Scores:
    calls = [event for event in trace.events if event["event"] == "tool"]
    served = [reply for reply in replies if reply.tool]
    knows_calls = account.reports_calls
    knows_chars = knows_calls and account.reports_results
    return {
        "tokens": account.tokens.total,
        "cost_usd": account.cost_usd,
        "seconds": finished.seconds,
        **account.tokens._asdict(),
        "tool_calls": len(calls) if knows_calls else None,
        "tool_chars": sum(call["chars"] for call in calls) if knows_chars else None,
        "failed_calls": trace.calls_by_tool("error").total() if knows_calls else None,
        "server_calls": len(served),
        "server_chars": sum(reply.chars for reply in served),
    }
