"""`cited` and `mcp-nib ask` stand only on source that the run was shown."""

import json
import subprocess

import pytest

from policies.scripts import CART, SCRIPTS, TAX
from scripted_chat import ScriptedChat, calls
from support import MCP_NIB

READING = calls(
    ("read_code", {"targets": [f"{TAX}:18-26"]}),
    ("search_text", {"pattern": "MAX_QUANTITY = "}),
    ("outline", {"path": "shop/stock.py"}),
)


@pytest.mark.parametrize(
    ("answer", "citations"),
    [
        (f"See [{TAX}:18-26].", [f"{TAX}:18-26"]),
        (f"`{CART}:7` caps it, and **./{TAX}:26** falls back.", [f"{CART}:7", f"{TAX}:26"]),
        (f"[{TAX}:21, 24-25] and {TAX}#L26", [f"{TAX}:21", f"{TAX}:24-25", f"{TAX}:26"]),
        (f"[{TAX}:24], and so tax.py:26", [f"{TAX}:24", f"{TAX}:26"]),
        (f"/srv/app/{TAX}:26 and C:\\app\\shop\\tax.py:24", [f"{TAX}:26", f"{TAX}:24"]),
        (f"At 10:30 x[a:2] failed on http://host/a.py:80 [{TAX}:26]", [f"{TAX}:26"]),
    ],
)
def test_citations_of_read_source_stand(run, answer, citations):
    detail = run("cited", [READING, answer]).prediction.detail
    assert detail == {"status": "answered", "answer": answer, "citations": citations}


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        (f"[{TAX}:24-27]", f"not read: {TAX}:24-27"),
        (f"[{TAX}:26-24]", f"not read: {TAX}:26-24"),
        (f"[{TAX}:26], and in passing invented.py:3", "not read: invented.py:3"),
        (f"[other/{TAX}:26]", f"not read: other/{TAX}:26"),
        ("[shop/stock.py:15-20], known from its outline", "not read: shop/stock.py:15-20"),
        ("The lookup is wrong.", "cites no source"),
        (f"insufficient_evidence: [{TAX}:26] does not say.", "too little"),
    ],
)
def test_anything_else_is_insufficient_evidence(run, answer, reason):
    prediction, _, trace = run("cited", [READING, *[answer] * (1 if "too little" in reason else 2)])
    assert prediction.detail["status"] == "insufficient_evidence"
    assert reason in prediction.detail["reason"]
    assert (prediction.files, trace.flags) == ([], ["insufficient_evidence"])


def test_the_model_may_mend_a_citation_by_reading_or_by_dropping_it(run):
    answer = f"[{TAX}:26], reached from receipt.py:12"
    read = calls(("read_code", {"targets": ["shop/receipt.py"]}))
    prediction, chat, _ = run("cited", [READING, answer, read, answer])
    assert "not read: receipt.py:12" in chat.last_message(2)
    assert prediction.detail["citations"] == [f"{TAX}:26", "shop/receipt.py:12"]
    assert not any("temperature" in request for request in chat.requests)

    assert run("cited", [READING, answer, f"[{TAX}:26]"]).prediction.files == [TAX]


def test_a_short_path_stands_only_if_one_read_file_fits(run):
    read = calls(("read_code", {"targets": ["shop/models.py", "shop/payments/models.py"]}))
    assert run("cited", [read, "[models.py:32]"]).prediction.files == ["shop/models.py"]
    ambiguous = run("cited", [read, "[models.py:1]", "[models.py:1]"]).prediction
    assert ambiguous.detail["reason"].endswith("not read: models.py:1")


def test_paths_with_spaces_and_brackets_can_be_cited(run, make_repo):
    path = "my app/[id]/page.py"
    turns = [calls(("read_code", {"targets": [path]})), f"[{path}:1]"]
    assert run("cited", turns, root=make_repo({path: "x = 1\n"})).prediction.files == [path]


def ask(shop, *arguments, question="Why?"):
    command = [*MCP_NIB, "ask", "-", "--repo", shop, *arguments]
    return subprocess.run(command, input=question, capture_output=True, text=True)


def test_ask_answers_and_replays(shop, tmp_path):
    recording = tmp_path / "asked.jsonl"
    with ScriptedChat(SCRIPTS["cited"]) as chat:
        live = ask(shop, "--model", "scripted", "--base-url", chat.url, "--record", recording)
    assert (live.returncode, live.stdout) == (
        0,
        f"{SCRIPTS['cited'][1]}\n\nSources:\n{TAX}:24-26\n",
    )

    replayed = json.loads(ask(shop, "--replay", recording, "--json").stdout)
    assert replayed["citations"] == [f"{TAX}:24-26"]
    assert [event["event"] for event in replayed["events"]] == ["model", "tool", "model"]

    other = ask(shop, "--replay", recording, question="What?")
    assert other.returncode == 1
    assert "-user: Why?\n+user: What?" in other.stderr
    assert "exists" in ask(shop, "--replay", recording, "--record", recording).stderr


def test_ask_indexes_a_new_repository_and_withholds_an_unsupported_answer(copy_fixture):
    shop = copy_fixture("shop")
    with ScriptedChat([f"A guess [{TAX}:26]."] * 2) as chat:
        done = ask(shop, "--model", "scripted", "--base-url", chat.url)
    assert done.returncode == 1
    assert done.stdout.startswith("insufficient_evidence: ")
    assert "A guess" not in done.stdout
