"""Bringing the store in line with the work tree. Files are parsed in worker processes only."""
