"""A commit's message as a question."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath

from nib_harness.mine.history import Commit
from nib_harness.mine.rejection import Reason, Rejected
from nib_harness.scoring import Gold, split_label

_BOOKKEEPING = re.compile(
    r"""^(?: [\w-]+-(?:by|on|id):\ .*                  # Signed-off-by, Change-Id and the like
           | \(cherry\ picked\ from\ commit\ \w+\)
           | See\ merge\ request\ .* )$
      | ^(?:\#\ )?Conflicts:(?:\n\#?\t.*)+""",
    re.VERBOSE | re.MULTILINE | re.IGNORECASE,
)
_MERGE_SUBJECT = re.compile(
    r"\AMerge (?:pull request|(?:remote[\w-]* )?branch|tag|commit|\w{40}).*"
)
_VERSION = r"v?\d+\.\d+[\w.+-]*"
_RELEASE_WORD = r"(?:bump\w*|prepare|(?:pre-?)?release|start|version|for|the|to)"
_RELEASE = re.compile(
    rf"(?:\w+(?:\(\w+\))?: )?(?:{_RELEASE_WORD} )*{_VERSION}"
    rf"(?: release)?\.?(?: \(#\d+\))?|(?:\w+: )?bump\w* (?:the )?version\b.*",
    re.IGNORECASE,
)
_CHORE = re.compile(
    r"""^(?:chore|ci|build|style|docs?|deps|lint)(?:\(.*\))?!?:
      | ^(?:update|upgrade|bump|pin|refresh)\w*\ (?:\w+\ ){0,2}
         (?:dep(?:s|endenc\w+)|requirements|project\ (?:files|metadata)|copyright|tooling)\b
      | ^(?:apply|run|fix|satisfy|appease|use|add|enable|switch\ to|update)\w*\ (?:\w+\ )?
         (?:black|clippy|eslint|flake8|gofmt|isort|lint\w*|mypy|pre-commit|prettier|pyright
           |pyupgrade|ruff|rustfmt|pyproject\.toml)(?:/\w+)*(?:\ \w+)?(?:\ \(\#\d+\))?\.?$
      | ^drop\w*\ (?:support\ for\ )?(?:eol\b|end.of.life|(?:python|node(?:\.js)?|go)\ ?\d)""",
    re.VERBOSE | re.IGNORECASE,
)
# Scripts without spaces count a word per character.
_WORD = re.compile(r"[\u0e00-\u0e7f\u3040-\u9fff]|[^\W\d]\w*")
_SHORTEST_NAME = 3


def question(commit: Commit, merged: Sequence[Commit], min_words: int) -> str:
    """Return what a commit says of itself. A merge that says too little asks its commits."""
    text = _clean(commit)
    if merged and word_count(text) < min_words:
        text = "\n\n".join(dict.fromkeys(filter(None, map(_clean, merged))))
    subject = text.partition("\n")[0]
    if all(each.author.endswith("[bot]") for each in merged or [commit]):
        raise Rejected(Reason.AUTOMATED)
    if subject.startswith('Revert "') or "This reverts commit " in text:
        raise Rejected(Reason.REVERT)
    if _RELEASE.fullmatch(subject):
        raise Rejected(Reason.RELEASE)
    return text


def is_chore(message: str) -> bool:
    """Whether its subject speaks of upkeep, which no task could lead an agent to."""
    return bool(_CHORE.search(message.partition("\n")[0]))


def giveaways(text: str, gold: Gold) -> list[str]:
    """List the gold files and functions that a message names."""
    return [item for item, pattern in _telltales(gold) if re.search(pattern, text)]


def _clean(commit: Commit) -> str:
    text = commit.message.replace("\r\n", "\n")
    if len(commit.parents) > 1:
        text = _MERGE_SUBJECT.sub("", text)
    return _BOOKKEEPING.sub("", text).strip()


def word_count(text: str) -> int:
    return len(_WORD.findall(text))


def _telltales(gold: Gold) -> Iterator[tuple[str, str]]:
    for file in gold.files:
        path = PurePosixPath(file)
        name, stem, folder = map(re.escape, (path.name, path.stem, path.parent.name))
        # `cart.py`, a subject such as `cart: ...` or `fix(cart): ...`, or the module `shop.cart`.
        module = rf"|\b{folder}(?:\.|/|::){stem}\b" if folder else ""
        yield file, rf"(?<![\w-]){name}\b|\A(?:\w+\()?{stem}\)?:{module}"
    for function in gold.functions:
        qualified = split_label(function)[1]
        last = qualified.rpartition(".")[2]
        name = last if len(last) >= _SHORTEST_NAME else qualified
        ending = r"(?!\w)" if len(name) >= _SHORTEST_NAME else r"[(`]"
        yield function, rf"(?<!\w){re.escape(name)}{ending}"
