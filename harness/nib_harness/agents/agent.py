"""The command line that starts an agent for one trial."""

from __future__ import annotations

import os
import re
import shlex
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from nib_harness.agents.clients import CLIENTS
from nib_harness.agents.clients.client import Client, Launch
from nib_indexer import NibError

_PLACEHOLDER = re.compile(r"\{(prompt|prompt_file|repo|mcp_config|arm|model)\}")
_LOOSENING = re.compile(
    r"^-[sy]|^--auto|sandbox|danger|bypass|yolo|full-auto|approv|permission|allowed-?tools|^--tools"
    r"|^--(add-dir|settings?|plugin|mcp-config|trust|policy)|mcp_servers",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Agent:
    words: Sequence[str]
    client: Client | None
    """None for a template."""
    model: str | None = None
    max_cost: float | None = None

    @classmethod
    def of(cls, words: Sequence[str], model: str | None, max_cost: float | None) -> Agent:
        """A program with a known client's name is that client, unless it has placeholders."""
        is_template = any(map(_PLACEHOLDER.search, words))
        client = None if is_template else CLIENTS.get(Path(words[0]).name)
        if max_cost is not None and client is not CLIENTS["claude"]:
            raise NibError("Only claude can cap a trial's cost. Use --timeout or --max-tokens.")
        if model is None and any("{model}" in word for word in words):
            raise NibError("The template has {model}. Pass --model.")
        return cls(words, client, model, max_cost)

    @property
    def name(self) -> str:
        return Path(self.words[0]).name

    @property
    def loosening_argument(self) -> str | None:
        """An argument of the user's that may undo a client's read-only mode."""
        return next(filter(_LOOSENING.search, self.words[1:] if self.client else ()), None)

    def command(self, launch: Launch) -> list[str]:
        """Write the trial's settings and return its command. The prompt goes to standard input."""
        if self.client is None:
            return self._filled_in(launch)
        arguments, environment = self.client.invocation(launch)
        return [
            *("env", *(f"{name}={value}" for name, value in environment.items())),
            *(self.words[0], *arguments),
            *([f"--model={self.model}"] if self.model else []),
            *([f"--max-budget-usd={self.max_cost}"] if self.max_cost else []),
            *self.words[1:],
        ]

    def _filled_in(self, launch: Launch) -> list[str]:
        prompt_file = launch.scratch / "prompt.txt"
        prompt_file.write_text(launch.prompt, encoding="utf-8", errors="replace")
        values = {
            "prompt": launch.prompt.replace("\0", ""),
            "prompt_file": prompt_file,
            "repo": launch.root,
            "mcp_config": launch.mcp_config(),
            "arm": launch.arm,
            "model": self.model,
        }
        # One pass over words that are already split: a prompt can add no word and no placeholder.
        return [_PLACEHOLDER.sub(lambda found: str(values[found[1]]), word) for word in self.words]


def split_command(text: str, option: str, *, is_local: bool) -> list[str]:
    """Split as a shell would. Trials run elsewhere, so the program and scripts become absolute."""
    try:
        program, *arguments = shlex.split(text)
    except ValueError:
        raise NibError(f"{option} is empty, or has an unclosed quote: {text!r}.") from None
    if not is_local:  # A container finds its own programs.
        return [program, *arguments]
    found = shutil.which(os.path.expanduser(program))
    if found is None:
        raise NibError(f"{option}: there is no program {program!r}. Install it, or give its path.")
    return [os.path.abspath(found), *map(_anchored, arguments)]


def _anchored(word: str) -> str:
    return (
        os.path.abspath(word) if word.startswith(("./", "../")) and os.path.isfile(word) else word
    )
