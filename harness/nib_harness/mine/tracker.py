"""The pull request or the issue behind a commit, which says what was wanted."""

from __future__ import annotations

import json
import re
import shutil
import subprocess
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import AliasChoices, BaseModel, Field

from nib_harness.datasets import Packed, read_dataset
from nib_harness.mine.history import Commit
from nib_indexer import NibError

_GH_SECONDS = 60
_PULL_REQUEST = re.compile(r"\AMerge pull request #(\d+)|\A.*\(#(\d+)\)$", re.MULTILINE)
_CLOSED = re.compile(r"\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):? +#(\d+)", re.IGNORECASE)
# What a template leaves: hidden advice, and lists to tick.
_BOILERPLATE = re.compile(r"<!--(?s:.*?)-->|^\s*[-*] \[[ xX]\] .*\n?", re.MULTILINE)


class Statement(NamedTuple):
    text: str
    source: Literal["commit", "pull_request", "issue"] = "commit"


class Thread(BaseModel):
    """An issue or a pull request, as `gh ... --json` and GitHub's API give them."""

    number: int
    title: str
    body: str = Field("", validation_alias=AliasChoices("body", "description"))
    merge: Annotated[dict[str, Any], Packed] = Field({}, alias="mergeCommit")
    closes: Annotated[tuple[dict[str, Any], ...], Packed] = Field(
        (), alias="closingIssuesReferences"
    )

    @property
    def text(self) -> str:
        body = _BOILERPLATE.sub("", self.body.replace("\r\n", "\n"))
        return f"{self.title.strip()}\n\n{body.strip()}".strip()

    @property
    def closed_issues(self) -> list[int]:
        linked = (int(issue["number"]) for issue in self.closes if "number" in issue)
        return [*linked, *_closed_in(self.text)]


@dataclass
class Tracker:
    """Threads from files and, if `clone` is given, from asking `gh` there."""

    threads: dict[int, Thread | None] = field(default_factory=dict)
    clone: Path | None = None

    @classmethod
    def of(cls, files: Iterable[Path], clone: Path | None) -> Tracker:
        if clone and not shutil.which("gh"):
            raise NibError("--gh needs GitHub's `gh` on PATH. Install it, or pass --issues FILE.")
        threads = (each.parse(Thread) for file in files for each in read_dataset(file, "number"))
        return cls({thread.number: thread for thread in threads}, clone)

    def statement(self, commit: Commit, message: str) -> Statement:
        """Prefer the issues that were closed, then the pull request, then the commit's message."""
        request = self._pull_request(commit)
        numbers = [*(request.closed_issues if request else ()), *_closed_in(message)]
        if issues := list(filter(None, map(self._thread, dict.fromkeys(numbers)))):
            return Statement("\n\n".join(issue.text for issue in issues), "issue")
        if request and len(request.text) > len(message):
            return Statement(request.text, "pull_request")
        return Statement(message)

    def _pull_request(self, commit: Commit) -> Thread | None:
        if named := _PULL_REQUEST.search(commit.message):
            return self._thread(int(named[1] or named[2]))
        known = filter(None, self.threads.values())
        return next((each for each in known if each.merge.get("oid") == commit.id), None)

    def _thread(self, number: int) -> Thread | None:
        if number not in self.threads and self.clone:
            self.threads[number] = _ask_gh(self.clone, number)
        return self.threads.get(number)


def _closed_in(text: str) -> Iterator[int]:
    return map(int, _CLOSED.findall(text))


def _ask_gh(clone: Path, number: int) -> Thread | None:
    """To GitHub's API, a pull request is an issue too."""
    command = ["gh", "api", f"repos/{{owner}}/{{repo}}/issues/{number}"]
    try:
        done = subprocess.run(
            command, cwd=clone, capture_output=True, encoding="utf-8", timeout=_GH_SECONDS
        )
    except subprocess.TimeoutExpired:
        raise NibError("gh did not answer. Try again, or pass --issues FILE.") from None
    if done.returncode == 0:
        fields = json.loads(done.stdout)
        return Thread.model_validate(fields | {"body": fields.get("body") or ""})
    if re.search(r"HTTP (404|410)", done.stderr):
        return None
    raise NibError(f"gh failed ({done.stderr.strip()}). Mend that, or drop --gh.")
