"""`debug`, `logs` and the service, as their users meet them."""

import json
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from click.testing import CliRunner
from fastapi.testclient import TestClient

from assistant.scripts import COUNT, DIAGNOSIS, FIX, proposing
from nib_assistant.debug.run import Debugger
from nib_assistant.debug.settings import Options, Settings
from nib_assistant.service import create_app
from nib_server.cli import cli
from scripted_chat import Raw, ScriptedChat, calls
from support import MCP_NIB

READ = calls(("read_code", {"targets": [COUNT]}))
BEARER = {"Authorization": "Bearer sesame"}


def invoke(*arguments, stdin=None):
    return CliRunner().invoke(cli, [*map(str, arguments)], input=stdin)


def test_the_demo_ends_verified(tmp_path):
    command = [*MCP_NIB, "debug", "--demo", "--json", "--logs", tmp_path]
    response = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    assert (response["status"], response["patch_verified"]) == ("diagnosed", True)
    assert "script" in response["model"]
    assert [run["status"] for run in response["test_runs"]] == ["failed", "failed", "passed"]
    assert json.loads((tmp_path / response["run"] / "response.json").read_text()) == response
    assert invoke("logs", tmp_path).stdout == "1 run: nothing went wrong.\n"


@pytest.mark.parametrize("source", ["file", "stdin"])
def test_a_report_may_come_from_a_file_or_standard_input(paging, tmp_path, source):
    (tmp_path / "report").write_text("Zu wenige Seiten: ä", encoding="utf-16")
    report = tmp_path / "report" if source == "file" else "-"
    with ScriptedChat([READ, "Found.", proposing(FIX, diagnosis=f"\x1b[2J{DIAGNOSIS}")]) as chat:
        model = ("--model", "scripted", "--base-url", chat.url)
        done = invoke("debug", report, "--repo", paging, *model, stdin="Zu wenige Seiten: ä")
    assert "Seiten: ä" in chat.last_message(0)
    assert done.stdout.startswith(f"[2J{DIAGNOSIS}\n\nSources:\n{COUNT}:3\n\n--- a/{COUNT}\n")
    assert "Not verified: tests were not run" in done.stdout


def test_a_run_that_its_model_ends_is_found_in_the_logs(paging, tmp_path):
    with ScriptedChat([Raw(401)]) as chat:
        model = ("--model", "scripted", "--base-url", chat.url)
        assert invoke("debug", "Why?", "--repo", paging, "--logs", tmp_path, *model).exit_code == 1
    found = json.loads(invoke("logs", tmp_path, "--json").stdout)
    assert found["counts"] == {"model_error": 1, "unfinished": 1}


@pytest.mark.parametrize(
    ("arguments", "problem"),
    [
        ([], "Give a REPORT"),
        ([" "], "empty"),
        (["--demo", "--model", "m"], "its own bug and model"),
        (["Why?", "--executor", "docker"], "--image"),
        (["Why?", "--test-command", "make"], "without --executor"),
        (["Why?", "--option", "heat=1"], "It takes: provider"),
    ],
)
def test_a_mistake_is_named_before_any_work(arguments, problem):
    done = invoke("debug", *arguments)
    assert done.exit_code == 2
    assert problem in done.stderr


def test_the_service_does_not_start_without_a_token(paging, monkeypatch):
    monkeypatch.delenv("MCP_NIB_TOKEN", raising=False)
    assert "needs a bearer token" in str(invoke("serve-debug", paging).exception)


def service(chat, root, logs):
    debugger = Debugger("scripted", chat.url, Settings(options=Options(retries=0)))
    return TestClient(create_app(debugger, root, "sesame", logs), headers=BEARER)


def test_the_service_debugs_only_for_its_token_and_under_its_folder(paging, tmp_path):
    (paging.parent / "elsewhere").symlink_to(tmp_path)
    with ScriptedChat([READ, DIAGNOSIS]) as chat, service(chat, paging.parent, tmp_path) as client:

        def post(headers=None, **fields):
            return client.post("/v1/debug", json={"report": "Why?", **fields}, headers=headers)

        for header in ("", "Bearer sesam", "Basic sesame"):
            assert post({"Authorization": header}).status_code == 401
        for repo in ("..", "elsewhere", str(tmp_path), "absent"):
            assert post(repo=repo).status_code == 404
        assert post(run_tests=True).status_code == 403
        assert post(executor="local").status_code == 422
        assert post(report="x" * 2**21).status_code == 413
        assert post(repo="paging", workflow="single").json()["citations"] == [f"{COUNT}:3"]
        assert "patch_verified" in client.get("/openapi.json").text


def test_the_service_runs_two_at_a_time(paging, tmp_path):
    hanging = [Raw(200, hang=True)] * 2
    with (
        ScriptedChat(hanging) as chat,
        service(chat, paging, tmp_path) as client,
        ThreadPoolExecutor() as pool,
    ):

        def status():
            return client.post("/v1/debug", json={"report": "Why?"}).status_code

        running = [pool.submit(status) for _ in hanging]
        while chat.turns and not any(run.done() for run in running):
            time.sleep(0.01)
        third = status()
        chat.closing.set()
        assert [*(run.result() for run in running), third, status()] == [502, 502, 429, 502]
