"""Which changed files can be an answer. Code is what is left over, so any language will do."""

from __future__ import annotations

import re
from collections.abc import Sequence

from nib_harness.cases.gold import FileChange
from nib_harness.mine.history import Edit
from nib_indexer import is_test_path, language_of
from nib_indexer.files.decoding import is_binary

_NOT_CODE = re.compile(
    r"""(^|/)(\.[^/]+|vendor|node_modules|third_party)(/|$)      # settings, and others' code
      | ^docs?/(source/)?conf\.py$
      | \.(md|mdx|markdown|rst|txt|adoc|rdoc|pot?|\d)$           # prose
      | \.(jsonc?|toml|ya?ml|ini|cfg|csv|svg|lock|lockb|map)$    # settings and data
      | (^|/)(go\.(mod|sum)|MANIFEST\.in|pom\.xml|[\w-]*requirements[\w/-]*\.in)$
      | (^|/)(babel|commitlint|eslint|jest|prettier|stylelint|vitest)\.config\.\w+$
      | (^|/)(?-i:AUTHORS|CHANGE[A-Z]*|CODEOWNERS|CONTRIBUT[A-Z]*|COPYING|HISTORY|LICEN[CS]E
                 |MAINTAINERS|NEWS|NOTICE|README)[^/.]*$
      | (\.min\.(js|css)|\.pb\.(go|cc|h)|_pb2\.pyi?)$            # generated""",
    re.VERBOSE | re.IGNORECASE,
)
_PROJECT_SETTINGS = re.compile(
    r"^\.(?!changeset/)|requirements|^[^/]+\.(cfg|in|ini|json|lock|mod|sum|toml|xml|ya?ml)$"
)
_MANY_SETTINGS = 3
_VERSION_LINE = re.compile(rb"""(?i)^[\w\s.:"]*version\w*"?[\s:\w]*[=:]\s*["'(]v?\d""")
_DOCUMENTATION = ("doc/", "docs/", "documentation/", "changelog.d/", "changes/", "news/")
_EXAMPLES = ("example/", "examples/", "samples/")


def is_source_path(path: str) -> bool:
    # A folder's name alone does not decide: `doc/` may be a package that writes documentation.
    if path.lower().startswith(_DOCUMENTATION) and not language_of(path):
        return False
    return not is_test_path(path) and not _NOT_CODE.search(path)


def is_example(change: FileChange) -> bool:
    return change.path.lower().startswith(_EXAMPLES)


def is_text(change: FileChange) -> bool:
    return not is_binary(change.before) and not is_binary(change.after)


def is_version_bump(changes: Sequence[FileChange]) -> bool:
    lines = [line for change in changes for side in change.changed_lines() for line in side]
    return bool(lines) and all(map(_VERSION_LINE.search, lines))


def is_mostly_settings(edits: Sequence[Edit]) -> bool:
    """Whether the code only follows a change to packaging or tooling."""
    code = sum(is_source_path(edit.path) or is_test_path(edit.path) for edit in edits)
    settings = sum(bool(_PROJECT_SETTINGS.search(edit.path)) for edit in edits)
    return settings >= _MANY_SETTINGS and settings > code
