"""Running a repository's code: for a limited time, and leaving nothing behind."""
