from contextlib import closing
from typing import NamedTuple

import pytest

from nib_harness.localize.localizer import Case, Checkout, Prediction, Settings, open_localizer
from nib_harness.results import Trace
from nib_indexer.workspace.build import build_index
from policies.scripts import ISSUE
from scripted_chat import ScriptedChat


class Run(NamedTuple):
    prediction: Prediction
    chat: ScriptedChat
    trace: Trace


@pytest.fixture(autouse=True)
def no_real_endpoint(monkeypatch):
    monkeypatch.delenv("OPENAI_BASE_URL", raising=False)
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    monkeypatch.setenv("no_proxy", "127.0.0.1")


@pytest.fixture(scope="session")
def shop(copy_fixture):
    return copy_fixture("shop")


@pytest.fixture
def run(shop):
    """Return a function that drives a policy through a script, which it must use up."""

    def run_(policy, turns, *, surface="direct", root=shop, trace=None, issue=ISSUE, **options):
        checkout = Checkout(root, build_index(root).manifest_path)
        options = {name: str(value) for name, value in {"lsp": "off", **options}.items()}
        trace = trace or Trace()
        with ScriptedChat(turns) as chat:
            settings = Settings(policy, surface, "scripted", chat.url, options=options)
            with closing(open_localizer(settings, checkout)) as localizer:
                prediction = localizer.localize(Case("case", issue), trace)
        assert not chat.turns
        return Run(prediction, chat, trace)

    return run_
