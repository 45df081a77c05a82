import pytest

from nib_indexer import Workspace
from nib_providers import Provider
from nib_providers.core.call import Options


@pytest.fixture
def serve():
    """Return a function that serves some folders, and gives a function that calls a tool."""
    opened = []

    def open_(*repos, tools="nib", lsp="off"):
        opened.append(provider := Provider(Workspace.open(repos), tools, Options(lsp=lsp)))

        def call(tool, **arguments):
            return provider.dispatch(tool, arguments)

        call.provider = provider
        return call

    yield open_
    for provider in opened:
        provider.close()


@pytest.fixture
def home(tmp_path, monkeypatch):
    """A user with no package caches but those that a test writes."""
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path / "home"))
    for name in ("GOPATH", "GOMODCACHE", "CARGO_HOME", "MAVEN_USER_HOME", "GRADLE_USER_HOME"):
        monkeypatch.delenv(name, raising=False)
    return tmp_path / "home"
