"""Test runners: how to start each on chosen tests, and how to read what it reports."""
