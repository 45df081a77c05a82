"""The work tree: which files count, what they hold, and which have changed."""
