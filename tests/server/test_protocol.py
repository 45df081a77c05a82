"""The server as a client sees it: raw JSON-RPC over stdio, and the SDK's client."""

import json
import os
import queue
import re
import signal
import subprocess
import sys
import threading

import anyio
import psutil
import pytest
from jsonschema import Draft202012Validator
from mcp import Client, MCPError, StdioServerParameters

from nib_harness.surfaces.stdio import StdioClient
from nib_indexer import NibError
from nib_indexer.workspace.repository import Repository
from nib_providers import Provider
from nib_providers.core.call import Call
from nib_providers.core.tool import Tool
from nib_providers.core.toolsets import SET_NAMES, load_tool_sets
from nib_server.protocol import build_server
from support import MCP_NIB, as_home, needs_unix, write_files

SOURCE = "".join(f"def step_{number}():\n    return {number}\n" for number in range(20))
SERVE = (*MCP_NIB, "serve", "--tools", "nib", "--lsp", "off")
PATIENCE = 60


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    return write_files(tmp_path_factory.mktemp("repo"), {"steps.py": SOURCE})


@pytest.fixture(scope="module")
def client(root):
    with StdioClient([*SERVE, str(root)]) as started:
        yield started


def test_a_result_is_text_alone(client):
    result = client.request("tools/call", {"name": "find_symbol", "arguments": {"name": "step_1"}})
    assert "structuredContent" not in result
    (content,) = result["content"]
    assert content["text"].startswith("steps.py:3-4 function step_1")


def test_twenty_calls_in_one_write_get_twenty_answers(client):
    calls = [
        {
            "jsonrpc": "2.0",
            "id": 1000 + number,
            "method": "tools/call",
            "params": {"name": "find_symbol", "arguments": {"name": f"step_{number}"}},
        }
        for number in range(20)
    ]
    client.process.stdin.write("".join(json.dumps(call) + "\n" for call in calls).encode())
    client.process.stdin.flush()
    for number in range(20):
        assert f"function step_{number} " in client.finish_call(1000 + number).text


@pytest.mark.parametrize(
    ("tool", "arguments", "expected"),
    [
        ("find_symbol", {}, "name is required"),
        ("find_symbol", {"name": "a", "colour": 1}, "unknown argument 'colour'"),
        ("find_symbol", {"name": "a", "limit": "many"}, "limit"),
        ("outline", {"path": "../x"}, "outside"),
    ],
)
def test_a_mistake_is_a_tool_error_that_explains(client, tool, arguments, expected):
    reply = client.call(tool, arguments)
    assert reply.is_error
    assert expected in reply.text


def test_an_unknown_tool_is_a_protocol_error(client):
    with pytest.raises(NibError, match=r"refused tools/call: Unknown tool.*find_symbol"):
        client.request("tools/call", {"name": "find_symbl"})


def test_a_call_just_before_the_end_of_input_is_answered(root):
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}}
    hello["clientInfo"] = {"name": "a pipe", "version": "1"}
    call = {"name": "find_symbol", "arguments": {"name": "step_1"}}
    messages = [
        {"id": 1, "method": "initialize", "params": hello},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/call", "params": call},
    ]
    lines = "".join(json.dumps({"jsonrpc": "2.0", **each}) + "\n" for each in messages)
    done = subprocess.run(SERVE, cwd=root, input=lines, capture_output=True, text=True, check=True)
    answer = json.loads(done.stdout.splitlines()[-1])
    assert "function step_1" in answer["result"]["content"][0]["text"]


def test_garbage_on_the_wire_does_not_stop_the_server(client):
    client.process.stdin.write(b"not json\n\xff\xfe\n[]\n\n")
    assert "step_2" in client.call("find_symbol", {"name": "step_2", "limit": "3"}).text


@pytest.mark.parametrize(("mode", "version"), [("legacy", "2025-11-25"), ("auto", "2026-07-28")])
def test_both_protocol_generations(root, mode, version):
    command, *arguments = SERVE
    server = StdioServerParameters(command=command, args=arguments, cwd=root, env=dict(os.environ))

    async def talk():
        async with Client(server, mode=mode) as client:
            assert client.protocol_version == version
            result = await client.call_tool("read_code", {"targets": '["step_3"]'})
            assert "return 3" in result.content[0].text
            (resource,) = (await client.list_resources()).resources
            status = json.loads((await client.read_resource(resource.uri)).contents[0].text)
            assert status["repo"]["path"] == str(root)
            with pytest.raises(MCPError, match="nib://status"):
                await client.read_resource("file:///steps.py")

    anyio.run(talk)


def test_the_listing_follows_the_clients_rules(root):
    async def listing(sets):
        with Provider(Repository.open(root), sets) as provider:
            async with Client(build_server(provider)) as client:
                return client.instructions, (await client.list_tools()).tools

    for tool in anyio.run(listing, SET_NAMES)[1]:
        Draft202012Validator.check_schema(tool.input_schema)
        schema = json.dumps(tool.input_schema)
        assert len(schema) < 4000
        assert '"$ref"' not in schema
        assert '"null"' not in schema
        assert tool.annotations.read_only_hint
        assert tool.output_schema is None
    for sets in (None, "nib"):
        instructions, tools = anyio.run(listing, sets)
        assert 0 < len(instructions) < 2048
        assert len(tools) == sum(len(each.tools) for each in load_tool_sets(sets))


def _serving(provider, function):
    provider.tools[function.__name__] = Tool(function)
    return build_server(provider)


def test_a_slow_call_holds_up_no_other_and_stops_when_cancelled(root, open_provider):
    events = queue.SimpleQueue()

    def slow(call: Call) -> str:
        events.put("started")
        try:
            for _ in range(PATIENCE * 100):
                call.snapshot.checkpoint()
                threading.Event().wait(0.01)
        except Exception as error:
            events.put(str(error))
        return ""

    async def talk():
        server = _serving(open_provider(root), slow)
        async with Client(server, mode="legacy") as client:
            async with anyio.create_task_group() as calls:
                calls.start_soon(client.call_tool, "slow")
                await anyio.to_thread.run_sync(events.get, True, PATIENCE)
                result = await client.call_tool("find_symbol", {"name": "step_1"})
                assert not result.is_error
                assert events.empty()
                calls.cancel_scope.cancel()
            assert "cancelled" in await anyio.to_thread.run_sync(events.get, True, PATIENCE)

    anyio.run(talk)


def test_a_crash_in_a_tool_is_a_tool_error(root, open_provider):
    def faulty(call: Call) -> str:
        raise KeyError("lost")

    async def talk():
        async with Client(_serving(open_provider(root), faulty)) as client:
            return await client.call_tool("faulty")

    result = anyio.run(talk)
    assert result.is_error
    assert "KeyError: 'lost'" in result.content[0].text


def test_a_huge_folder_delays_neither_the_tool_list_nor_the_exit(tmp_path):
    empty = write_files(tmp_path, {"empty": ""}) / "empty"
    for number in range(100):
        folder = tmp_path / "huge" / str(number)
        folder.mkdir(parents=True)
        for name in range(300):
            (folder / f"{name}.py").hardlink_to(empty)
    environment = os.environ | {"MCP_NIB_HOME": str(tmp_path / "home")}

    with StdioClient(SERVE, cwd=tmp_path / "huge", env=environment) as client:
        assert client.list_tools()
        children = psutil.Process(client.pid).children(recursive=True)

    assert client.process.returncode == 0, "the client had to kill it"
    assert not _still_running(children)


def test_a_cold_repository_and_a_mute_language_server_still_give_an_answer(make_repo, tmp_path):
    root = make_repo({"a.py": "class A:\n    def go(self): ...\n", "b.py": "def f(x):\n  x.go()\n"})
    mute = json.dumps([sys.executable, "-c", "import sys; sys.stdin.read()"])
    write_files(tmp_path, {"mcp-nib/config.toml": f"[servers.ty]\ncommand = {mute}\n"})
    environment = os.environ | {"XDG_CONFIG_HOME": str(tmp_path), "PATH": os.devnull}

    with StdioClient([*MCP_NIB, "serve"], cwd=root, env=environment) as client:
        reply = client.call("definition", {"path": "b.py", "line": 2, "symbol": "go"})
        children = psutil.Process(client.pid).children(recursive=True)

    assert "a.py:2 method A.go [guess]" in reply.text
    assert re.search(r"^Note: .*\bty\b", reply.text, re.MULTILINE)
    assert children
    assert not _still_running(children)


def test_in_the_home_folder_it_starts_and_explains(tmp_path):
    environment = os.environ | as_home(tmp_path)
    with StdioClient(SERVE, cwd=tmp_path, env=environment) as client:
        assert client.list_tools()
        assert "home folder" in client.call("outline").text
        status = client.request("resources/read", {"uri": "nib://status"})
        assert "home folder" in status["contents"][0]["text"]


def test_it_starts_and_explains_when_the_clients_project_is_gone(tmp_path):
    environment = os.environ | {"CLAUDE_PROJECT_DIR": str(tmp_path / "gone")}
    with StdioClient(SERVE, env=environment) as client:
        assert "does not exist" in client.call("outline").text


@needs_unix
def test_ctrl_c_stops_it_while_stdin_is_open(root):
    with StdioClient(SERVE, cwd=root) as client:
        client.process.send_signal(signal.SIGINT)
        assert client.process.wait(PATIENCE) == -signal.SIGINT


def test_a_closed_stdin_ends_it_quietly(root):
    done = subprocess.run(SERVE, cwd=root, input=b"", capture_output=True, timeout=PATIENCE)
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")


def _still_running(processes):
    _, alive = psutil.wait_procs(processes, timeout=5)
    return [each for each in alive if each.status() != psutil.STATUS_ZOMBIE]
