"""`serve --http`, as a real process on a loopback port of its own."""

import contextlib
import os
import socket
import subprocess

import anyio
import httpx2
import pytest
from mcp import Client
from mcp.client.oauth import BearerAuth

from support import MCP_NIB, commit_all, git, write_files

TOKEN = "a-token-for-tests"
BEARER = {"Authorization": f"Bearer {TOKEN}"}
HELLO = {
    "jsonrpc": "2.0",
    "id": 1,
    "method": "initialize",
    "params": {
        "protocolVersion": "2025-06-18",
        "capabilities": {},
        "clientInfo": {"name": "tests", "version": "1"},
    },
}


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    return write_files(tmp_path_factory.mktemp("repo"), {"a.py": "def shared():\n    pass\n"})


@contextlib.contextmanager
def serving(root, *options, token=""):
    command = [*MCP_NIB, "serve", root, "--tools=nib", "--http", "--port=0", *options]
    environment = os.environ | {"MCP_NIB_TOKEN": token}
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=environment) as process:
        try:
            yield process.stderr.readline().split()[-1]
        finally:
            process.terminate()


@pytest.fixture(scope="module")
def url(root):
    options = ("--allow-host=nib.example", "--allow-origin=https://ide.example/")
    with serving(root, "--max-request-bytes=2000", *options, token=TOKEN) as address:
        yield address


def post(url, headers, **body):
    headers = {"Accept": "application/json, text/event-stream", **headers}
    return httpx2.post(url, headers=headers, trust_env=False, timeout=60, **body or {"json": HELLO})


def test_by_default_it_is_on_loopback_and_needs_no_token(root):
    with serving(root) as url:
        assert url.startswith("http://127.0.0.1:")
        assert post(url, {}).status_code == 200
        assert post(url, {"Host": "other.example"}).status_code == 421
        assert post(url, {"Origin": "https://other.example"}).status_code == 403


def test_it_serves_several_repositories_and_their_work_trees(root, make_repo, tmp_path):
    commit_all(app := make_repo({"use.py": "from a import shared\nshared()\n"}))
    git(app, "worktree", "add", "-q", str(tree := tmp_path / "w"))
    write_files(tree, {"new.py": "from a import shared\nshared()\n"})

    async def uses(url, **arguments):
        async with Client(url) as client:
            result = await client.call_tool("references", {"symbol": "shared", **arguments})
            return result.content[0].text

    with serving(root, app) as url:
        assert f"{app.as_posix()}/use.py:2 call" in anyio.run(uses, url)
        assert "\nnew.py:2 call" in anyio.run(lambda: uses(url, repo=str(tree)))


def test_clients_of_both_generations_share_one_server(url):
    replies = []

    async def ask(mode):
        async with Client(url, mode=mode, auth=BearerAuth(TOKEN)) as client:
            result = await client.call_tool("find_symbol", {"name": "shared"})
            replies.append(result.content[0].text)

    async def fleet():
        async with anyio.create_task_group() as agents:
            for mode in ("legacy", "auto") * 3:
                agents.start_soon(ask, mode)

    anyio.run(fleet)
    assert len(replies) == 6
    assert all(reply.startswith("a.py:1-2 function shared") for reply in replies)


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 401),
        ({"Authorization": "Bearer wrong"}, 401),
        ({"Authorization": f"Basic {TOKEN}"}, 401),
        (BEARER, 200),
        (BEARER | {"Host": "nib.example:443"}, 200),
        (BEARER | {"Host": "other.example"}, 421),
        (BEARER | {"Origin": "https://ide.example"}, 200),
        (BEARER | {"Origin": "http://localhost:6274"}, 200),
        (BEARER | {"Origin": "null"}, 403),
    ],
)
def test_token_host_and_origin_are_checked(url, headers, status):
    assert post(url, headers).status_code == status


def test_a_large_request_is_refused_whether_or_not_it_declares_its_size(url):
    headers = BEARER | {"Content-Type": "application/json"}
    assert post(url, headers, content=b" " * 2001).status_code == 413
    assert post(url, headers, content=iter([b" " * 1500] * 2)).status_code == 413


def test_health_needs_no_token_and_names_no_repository(url):
    health = httpx2.get(url.replace("/mcp", "/health"), trust_env=False, timeout=60).json()
    assert health["status"] == "ok"
    assert set(health) == {"status", "version"}


def refusal(root, *options):
    command = [*MCP_NIB, "serve", root, "--http", *options]
    environment = os.environ | {"MCP_NIB_TOKEN": ""}
    done = subprocess.run(command, capture_output=True, text=True, env=environment, timeout=60)
    assert done.returncode == 1
    return done.stderr


def test_any_other_address_needs_a_token(root, tmp_path):
    assert "needs a bearer token" in refusal(root, "--host=0.0.0.0", "--port=0")
    (tmp_path / "token").write_text("\n")
    assert "is empty" in refusal(root, "--port=0", f"--token-file={tmp_path / 'token'}")


def test_a_port_in_use_is_named(root):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"Cannot listen on 127.0.0.1:{port}" in refusal(root, f"--port={port}")
