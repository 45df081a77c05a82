"""Columns as other tools count them."""

# The name of an encoding -> its codec and the bytes in a unit. Ours is the first.
ENCODINGS = {"utf-8": ("utf-8", 1), "utf-32": ("utf-32-le", 4), "utf-16": ("utf-16-le", 2)}


def byte_column(line: str, column: int, encoding: str) -> int:
    """Return the offset in a line's UTF-8 form of a column that counts units of `encoding`."""
    codec, width = ENCODINGS[encoding]
    return len(line.encode(codec)[: column * width].decode(codec, "ignore").encode())


def column_after(text: str, encoding: str) -> int:
    """Return the column at which `text` ends, in units of `encoding`."""
    codec, width = ENCODINGS[encoding]
    return len(text.encode(codec)) // width
