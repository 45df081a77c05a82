"""Each provider's wire format, against a server on loopback."""

from contextlib import closing

import pytest

from nib_assistant.conversation import Conversation, Reply
from nib_assistant.models import ModelOptions, open_model
from nib_indexer import NibError
from scripted_chat import Raw, ScriptedChat, calls

TOOL = {"name": "look", "description": "Looks.", "parameters": {"type": "object"}}
THINKING = [
    {"type": "thinking", "thinking": "Hm.", "signature": "c2ln"},
    {"type": "tool_use", "id": "toolu_1", "name": "look", "input": {"at": 1}},
]


class Episode:
    def __init__(self, model):
        self.complete = model.complete

    def call(self, tool, arguments):
        return Reply(f"Saw {arguments['at']}.")


def converse(provider, chat, rounds=1):
    url = chat.url.removesuffix("/v1") if provider == "anthropic" else chat.url
    with closing(open_model("scripted", url, ModelOptions(provider=provider))) as model:
        conversation = Conversation(Episode(model), [{"type": "function", "function": TOOL}], None)
        return conversation.start("Be brief.", "Why?").last_word(rounds)


def message(content, stop_reason):
    usage = {"input_tokens": 5, "cache_read_input_tokens": 95, "output_tokens": 10}
    body = {"type": "message", "role": "assistant", "content": content}
    return Raw(200, body | {"stop_reason": stop_reason, "usage": usage})


@pytest.mark.parametrize("reasoning", ["Hm.", ""])
def test_reasoning_goes_back_and_a_cut_reply_is_known(reasoning):
    cut = Raw(200, {"choices": [{"message": {"content": "Bec"}, "finish_reason": "length"}]})
    with ScriptedChat([calls(("look", {"at": 1})) | {"reasoning_content": reasoning}, cut]) as chat:
        assert converse("openai", chat).is_cut
    assert chat.requests[1]["messages"][2]["reasoning_content"] == reasoning
    assert "temperature" not in chat.requests[0]


def test_anthropic_gets_its_own_format_and_its_thinking_back(monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "sk-ant-0123456789")
    turns = [
        message(THINKING, "tool_use"),
        message([{"type": "text", "text": "Bec"}], "max_tokens"),
    ]
    with ScriptedChat(turns, path="/v1/messages") as chat:
        answer = converse("anthropic", chat)
    assert (answer.text, answer.is_cut, answer.input_tokens) == ("Bec", True, 100)
    assert chat.keys == ["Bearer sk-ant-0123456789"] * 2

    request = chat.requests[1]
    assert set(request) == {"model", "max_tokens", "system", "messages", "tools", "tool_choice"}
    assert request["tools"][0]["input_schema"] == TOOL["parameters"]
    assert [turn["role"] for turn in request["messages"]] == ["user", "assistant", "user"]
    assert request["messages"][1]["content"] == THINKING
    result, demand = request["messages"][2]["content"]
    assert result == {"type": "tool_result", "tool_use_id": "toolu_1", "content": "Saw 1."}
    assert demand["type"] == "text"


def test_a_refusal_by_anthropic_names_the_key_to_set():
    error = {"type": "error", "error": {"type": "authentication_error", "message": "Bad key"}}
    with (
        ScriptedChat([Raw(401, error)], path="/v1/messages") as chat,
        pytest.raises(NibError, match=r"401: Bad key\. Set ANTHROPIC_API_KEY"),
    ):
        converse("anthropic", chat)


@pytest.mark.parametrize("provider", ["codex", "claude-code"])
def test_a_missing_command_is_named(provider, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(NibError, match="on PATH"):
        open_model(None, None, ModelOptions(provider=provider))
