"""The limits that docs/guarantees.md states. Past one comes a refusal or a named skip."""

MAX_FILE_BYTES = 4 * 2**20
MAX_NOTEBOOK_BYTES = 2**30
"""Nearly all of a large notebook is output, which is dropped as it is read."""
MAX_FILES = 500_000
MAX_FOLDER_DEPTH = 100
MAX_PATH_CHARS = 4096
MAX_POLLED_HARD_LINKS = 256

# Code is minified if it has more bytes than this, in lines this long on average, and one of them
# holds this many statements.
MINIFIED_BYTES = 20_000
MINIFIED_LINE_BYTES = 1000
MINIFIED_STATEMENTS = 100

# For one file: of CPU time, so that a busy machine loses none; and of waiting for anything at all.
PARSE_SECONDS = 10.0
STALL_SECONDS = 180.0
START_SECONDS = 180.0
GIT_SECONDS = 15.0

# Counted from the start of a call: stop waiting for the index, answer in part, give up.
WAIT_SECONDS = 20.0
PARTIAL_ANSWER_SECONDS = 23.0
CALL_SECONDS = 24.0
# A server's call that needs the whole index waits for it only if about this much work is left.
SERVER_PATIENCE_SECONDS = 2.0


def is_notebook(path: str) -> bool:
    return path[-6:].lower() == ".ipynb"


def most_bytes(path: str) -> int:
    return MAX_NOTEBOOK_BYTES if is_notebook(path) else MAX_FILE_BYTES
