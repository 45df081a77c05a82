"""The words that all layers share: facts, source files, identities and verdicts."""
