import os
import time
from contextlib import ExitStack
from textwrap import dedent

import pytest

from nib_harness.surfaces.stdio import StdioClient
from nib_indexer.workspace import build, repository
from nib_indexer.workspace.parsing.pool import shared_pool
from nib_indexer.workspace.repository import Repository
from support import MCP_NIB


@pytest.fixture
def cleanup():
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def open_repo(cleanup):
    return lambda root=None, manifest=None: cleanup.enter_context(Repository.open(root, manifest))


@pytest.fixture
def defined():
    """Return a function that maps each name defined in a repository to the files that define it."""

    def question(snapshot):
        return {name: snapshot.files_defining(name) for name in snapshot.defined_names()}

    return lambda repository: repository.read(question)


@pytest.fixture
def serve(cleanup):
    """Return a function that starts a real server and connects to it."""

    def start(*arguments, cwd=None, **environment):
        command = [*MCP_NIB, "serve", "--lsp", "off", *map(str, arguments)]
        return cleanup.enter_context(StdioClient(command, cwd=cwd, env=os.environ | environment))

    return start


@pytest.fixture
def new_parsers(monkeypatch):
    """Undo `warm_parser`, for a test whose workers must start in the environment that it sets."""
    for module in (build, repository):
        monkeypatch.setattr(module, "shared_pool", shared_pool)
    shared_pool().rest()
    yield
    shared_pool().rest()


@pytest.fixture
def faulty_parser(new_parsers, tmp_path_factory, monkeypatch):
    """Make the workers' parser fail on files that say CRASH, SPIN or STALL.

    For a file called `upgraded`, a worker replies as a later version might.
    Return the file that a stalled worker creates; it goes on when that is removed.
    """
    folder = tmp_path_factory.mktemp("faulty")
    script = f"""
        import os, sys, time
        if "nib_indexer.workspace.parsing" in sys.orig_argv:
            import nib_indexer.extract as module

            def extract(language, path, data, sound=module.extract):
                if b"CRASH" in data:
                    os.kill(os.getpid(), 9)
                while b"SPIN" in data:
                    pass
                if b"STALL" in data:
                    open({str(folder / "stalled")!r}, "w").close()
                    while os.path.exists({str(folder / "stalled")!r}):
                        time.sleep(0.01)
                return sound(language, path, data)

            module.extract = extract

            from nib_indexer.workspace.parsing import jobs

            def make_record(job, sound=jobs.make_record):
                return (*sound(job), "a new field") if "upgraded" in job.path else sound(job)

            jobs.make_record = make_record
    """
    (folder / "sitecustomize.py").write_text(dedent(script))
    monkeypatch.setenv("PYTHONPATH", str(folder))
    return folder / "stalled"


@pytest.fixture
def eventually():
    """Return a function that waits for a condition, which another process brings about."""

    def wait(condition):
        deadline = time.monotonic() + 60
        while not condition():
            assert time.monotonic() < deadline, "it never happened"
            time.sleep(0.01)

    return wait
