"""Several roots at once: which of them a call is about, and one view of their files."""
