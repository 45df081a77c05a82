"""Turning files into records. A parser runs in a worker process only, where it can do no harm."""
