"""The server takes its project from the client's roots, in both protocol generations."""

import os
import warnings

import anyio
import mcp_types as types
import pytest
from mcp import Client, StdioServerParameters

from nib_indexer import Workspace
from nib_providers import Provider
from nib_server.protocol import build_server
from support import MCP_NIB, write_files

each_generation = pytest.mark.parametrize("mode", ["legacy", "auto"])


@pytest.fixture
def folders(tmp_path):
    names = ("home", "one", "t w \u00f6")
    return [write_files(tmp_path / name, {"a.py": f"def f(): '{name}'\n"}) for name in names]


def offering(roots):
    async def list_roots(_):
        return types.ListRootsResult(roots=[types.Root(uri=each.as_uri()) for each in roots])

    return list_roots


async def found(client, **arguments):
    result = await client.call_tool("search_text", {"pattern": "def f", **arguments})
    return result.content[0].text


@each_generation
def test_started_in_the_home_folder_it_serves_the_roots_and_follows_them(folders, mode):
    home, one, two = folders
    environment = os.environ | {"HOME": str(home), "USERPROFILE": str(home)}
    command, *arguments = *MCP_NIB, "serve", "--tools", "nib"
    server = StdioServerParameters(command=command, args=arguments, cwd=home, env=environment)
    roots = [one]

    async def change(client, *offered):
        roots[:] = offered
        if mode == "legacy":
            with warnings.catch_warnings(action="ignore"):
                await client.send_roots_list_changed()

    async def talk():
        async with Client(server, mode=mode, list_roots_callback=offering(roots)) as client:
            assert await found(client) == "a.py:1 match f | def f(): 'one'"
            await change(client, two, home, one)
            assert sorted(
                line.partition(":1 ")[0] for line in (await found(client)).split("\n")
            ) == sorted([f"{one.as_posix()}/a.py", "a.py"])
            await change(client, two)
            assert "is not served here" in await found(client, repo=str(one))
            await change(client)
            assert "home folder" in await found(client)

    anyio.run(talk)


@each_generation
@pytest.mark.parametrize("takes_roots", [True, False], ids=["stdio", "http"])
def test_a_named_repository_comes_first_and_only_its_own_client_adds_to_it(
    folders, mode, takes_roots
):
    _, one, two = folders

    async def talk(server):
        async with Client(server, mode=mode, list_roots_callback=offering([two])) as client:
            assert await found(client) == "a.py:1 match f | def f(): 'one'"
            return await found(client, repo=str(two))

    with Provider(Workspace.open([one]), "nib") as provider:
        reply = anyio.run(talk, build_server(provider, takes_roots=takes_roots))
    assert (f"'{two.name}'" if takes_roots else "is not served here") in reply
