"""Verdicts from SCIP indexes that the user made. Only importing one loads protobuf."""
