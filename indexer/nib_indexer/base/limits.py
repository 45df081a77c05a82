"""The limits that docs/guarantees.md states. Past one comes a refusal or a named skip."""

MAX_FILE_BYTES = 4 * 2**20
MAX_FILES = 500_000
MAX_FOLDER_DEPTH = 100
MAX_PATH_CHARS = 4096
MAX_POLLED_HARD_LINKS = 256

# Code with more bytes than this, in lines this long on average, is taken to be minified.
MINIFIED_BYTES = 20_000
MINIFIED_LINE_BYTES = 1000

PARSE_SECONDS = 10.0
GIT_SECONDS = 15.0

# Counted from the start of a call: stop waiting for the index, answer in part, give up.
WAIT_SECONDS = 20.0
PARTIAL_ANSWER_SECONDS = 23.0
CALL_SECONDS = 24.0
