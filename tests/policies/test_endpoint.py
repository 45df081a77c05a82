"""The model client, against an endpoint on loopback."""

from contextlib import closing

import pytest

from nib_assistant.models.chat import Request
from nib_assistant.models.endpoint import Endpoint
from nib_harness.results import Trace
from nib_indexer.base.errors import NibError
from policies.scripts import SCRIPTS
from scripted_chat import Raw, ScriptedChat, calls

KEY = "sk-test-0123456789"
AT_ONCE = {"retry-after-ms": "1"}


def complete(chat, timeout=30, retries=2):
    with closing(Endpoint("scripted", chat.url, timeout=timeout, retries=retries)) as endpoint:
        return endpoint.complete(Request([{"role": "user", "content": "Hi"}], 0, max_tokens=5))


def refusal(status, message, **fields):
    return Raw(status, {"error": {"message": message, **fields}}, AT_ONCE)


@pytest.mark.parametrize("status", [408, 409, 429, 500, 503])
def test_a_passing_failure_is_retried(status):
    with ScriptedChat([refusal(status, "Later"), refusal(status, "Later"), "Hello"]) as chat:
        assert complete(chat).text == "Hello"


@pytest.mark.parametrize(
    ("response", "attempts", "message"),
    [
        (refusal(429, "Slow down"), 3, "429: Slow down.*retries=N"),
        (refusal(401, "Who?"), 1, "401: Who.*OPENAI_API_KEY"),
        (refusal(404, "No such model"), 1, "404: No such model.*--model"),
        (Raw(200, "<html>Sign in</html>"), 1, "no chat completion: <html>Sign in"),
        (Raw(200, {"choices": []}), 1, "no chat completion"),
    ],
)
def test_a_lasting_failure_names_its_cause(response, attempts, message):
    with ScriptedChat([response] * 4) as chat, pytest.raises(NibError, match=message):
        complete(chat)
    assert len(chat.requests) == attempts


def test_an_endpoint_that_never_answers_times_out():
    with ScriptedChat([Raw(200, hang=True)]) as chat, pytest.raises(NibError, match="in time"):
        complete(chat, timeout=0.2, retries=0)


def test_the_newer_length_field_is_used_where_the_older_is_refused():
    with ScriptedChat([refusal(400, "Unsupported", param="max_tokens"), "Hello"]) as chat:
        assert complete(chat).text == "Hello"
    assert [request.get("max_completion_tokens") for request in chat.requests] == [None, 5]


def test_the_dialects_of_other_servers_are_read():
    call = {"function": {"name": "f", "arguments": {"a": 1}}, "signature": "kept"}
    message = {"content": [{"type": "text", "text": "Hi"}], "tool_calls": [call]}
    with ScriptedChat([Raw(200, {"choices": [{"message": message}]})]) as chat:
        answer = complete(chat)
    (sent_back,) = answer.as_message()["tool_calls"]
    assert (answer.text, answer.input_tokens) == ("Hi", None)
    assert sent_back["id"]
    assert (sent_back["function"]["arguments"], sent_back["signature"]) == ('{"a": 1}', "kept")


@pytest.mark.parametrize("url", [None, "localhost:8000", "http://", "http://host:port/v1"])
def test_there_is_no_default_or_guessed_address(url):
    with pytest.raises(NibError, match="--base-url"):
        Endpoint("scripted", url, timeout=1, retries=0)


def test_the_key_is_sent_and_never_kept(run, monkeypatch, tmp_path):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    trace = Trace(tmp_path / "recording.jsonl")
    echo = calls(("search_text", {"pattern": KEY}), text=f"Your key is {KEY}.")
    assert run("cited", [echo, *SCRIPTS["cited"]], trace=trace).chat.keys[0] == f"Bearer {KEY}"
    assert KEY not in trace.recording.read_text() + repr(trace)

    with pytest.raises(NibError, match="401") as failure:
        run("cited", [refusal(401, f"Bad key {KEY}")], trace=trace)
    assert KEY not in str(failure.value)
    assert trace.events[-1]["outcome"] == "error"
