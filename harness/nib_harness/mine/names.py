"""Names that a change brings and its tests use. No agent can pass those tests by guessing."""

from __future__ import annotations

import re
from collections.abc import Sequence

from nib_harness.mine.files import is_source_path
from nib_harness.mine.history import Commit, Edit, History
from nib_harness.mine.syntax import declared_names, used_names
from nib_indexer import is_test_path


def new_names(
    history: History, commit: Commit, edits: Sequence[Edit], statement: str
) -> dict[str, bool]:
    """Return each such name that the statement does not give, and whether it is private."""
    sources = [history.change(commit, edit) for edit in edits if is_source_path(edit.path)]
    tests = [history.change(commit, edit) for edit in edits if is_test_path(edit.path)]
    used = {name for test in tests for name in used_names(test.path, test.after)}
    own = {name for test in tests for name in declared_names(test.path, test.after)}
    unsaid = used - own - set(re.findall(r"\w+", statement))
    return {
        name: _is_private(name, source.path)
        for source in sources
        for name in sorted(unsaid & declared_names(source.path, source.after))
        if not history.had_word(commit, name)
    }


def _is_private(name: str, path: str) -> bool:
    if path.endswith(".go"):
        return not name[0].isupper()
    return name.startswith(("_", "#")) and not name.endswith("__")
