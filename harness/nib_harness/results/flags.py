"""What a flag on a row means, for the notes of a report. The names are stable."""

CUT_FOR_LENGTH = "cut_for_length"

MEANINGS = {
    CUT_FOR_LENGTH: "a reply of the model was cut short; raise --option max_tokens=N",
    "gives_away": "the question names the answer",
    "gold_not_found": "a gold file is not in the code",
    "no_regression_check": "no other tests were run; pass --regression-command",
    "reflection_unread": "CoSIL's second ranking could not be read, so its first was kept",
    "server_not_called": "the agent had the MCP server and did not use it",
    "server_not_loaded": "the MCP server did not start",
    "test_settings_edited": "the agent changed the test runner's settings",
    "tests_broken": "tests that passed before no longer do",
    "tests_dropped": "tests that the task lists fail here even with its own fix, and do not count",
    "tests_edited": "the agent changed tests",
    "tests_not_run": "tests that must pass were skipped, or never reached",
    "tests_unnamed": "the runner's output names no test, so only its exit code was judged",
    "wrote_files": "the agent changed files in a read-only task",
}
