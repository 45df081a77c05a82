"""Which changed files can be an answer. Code is what is left over, so any language will do."""

from __future__ import annotations

import re

from nib_harness.cases.gold import FileChange
from nib_indexer.files.decoding import is_binary
from nib_indexer.languages import is_test_path, language_of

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


def is_mechanical(change: FileChange) -> bool:
    """Whether only the name, the mode, the line ends or the spacing within lines has changed."""
    return _essence(change.before) == _essence(change.after)


def _essence(data: bytes) -> list[tuple[int, list[bytes]]]:
    """Indentation counts, since some languages mean something by it."""
    lines = filter(bytes.strip, data.splitlines())
    return [(len(line) - len(line.lstrip()), line.split()) for line in lines]
