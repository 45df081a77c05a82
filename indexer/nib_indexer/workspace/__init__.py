"""Repositories as sources of fresh snapshots."""
