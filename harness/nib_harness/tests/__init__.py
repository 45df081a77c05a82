"""Scores `related` with `tests` against the tests that really execute a function."""
