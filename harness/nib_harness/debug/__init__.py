"""The debugging assistant, run over tasks whose fixes are known."""
