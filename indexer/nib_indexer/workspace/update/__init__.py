"""Bringing the store in line with the work tree."""
