"""Fixtures that every layer's tests share. Each builds a real index in a scratch folder."""

import os
import shutil
import sys
from pathlib import Path
from unittest import SkipTest

import pytest
from hypothesis import HealthCheck, settings

from support import FIXTURES, write_files

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=HealthCheck
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def scratch_home(tmp_path_factory):
    """Keep the tests away from the user's indexes, settings and project."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MCP_NIB_HOME", str(tmp_path_factory.mktemp("nib-home")))
        patch.setenv("XDG_CONFIG_HOME", str(tmp_path_factory.mktemp("config")))
        for name in ("CLAUDE_PROJECT_DIR", "VIRTUAL_ENV", "CONDA_PREFIX", "UV_PROJECT_ENVIRONMENT"):
            patch.delenv(name, raising=False)
        yield


@pytest.fixture(scope="session", autouse=True)
def warm_parser():
    """A new worker takes seconds to compile its queries, so closing a repository ends none."""
    from nib_indexer.workspace import build, repository
    from nib_indexer.workspace.parsing.pool import Pool, shared_pool

    with pytest.MonkeyPatch.context() as patch:
        for module in (build, repository):
            patch.setattr(module, "shared_pool", Pool)
        yield
    shared_pool().rest()


@pytest.fixture(scope="session", autouse=True)
def skip_what_windows_cannot_set_up():
    """Most users there may not make a symbolic link, and Wine only pretends to."""

    def skip(*_, **__):
        # pytest links to each of its scratch folders, and shrugs off only an ordinary exception.
        raise SkipTest("needs a symbolic link or a named pipe")

    with pytest.MonkeyPatch.context() as patch:
        if sys.platform == "win32":
            for owner, name in ((Path, "symlink_to"), (os, "symlink"), (os, "mkfifo")):
                patch.setattr(owner, name, skip, raising=False)
        yield


@pytest.fixture
def make_repo(tmp_path_factory):
    """Return a function that writes files (see `write_files`) into a new folder."""
    return lambda files: write_files(tmp_path_factory.mktemp("repo"), files)


@pytest.fixture(scope="session")
def copy_fixture(tmp_path_factory):
    """Return a function that copies a sample repository out of this project's work tree."""
    return lambda name: shutil.copytree(FIXTURES / name, tmp_path_factory.mktemp("copy") / name)


@pytest.fixture
def open_provider():
    """Return a function that opens a provider on a folder; all are closed after the test."""
    from nib_indexer.workspace.repository import Repository
    from nib_providers import Provider
    from nib_providers.core.call import Options

    opened = []

    def open_(root, tools="nib", lsp="off", **options):
        opened.append(Provider(Repository.open(root), tools, Options(lsp=lsp, **options)))
        return opened[-1]

    yield open_
    for provider in opened:
        provider.close()
