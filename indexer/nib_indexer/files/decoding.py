"""From a file's bytes to the one form that all else reads: UTF-8, LF line ends, no BOM."""

import codecs
import logging
import re

from nib_indexer.base.errors import NibError
from nib_indexer.base.limits import is_notebook

_SNIFFED_BYTES = 8000
_WIDE_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)
_DECLARATION = re.compile(rb"coding[:=]|charset[= ]")
# A wrong guess must leave the ASCII, and so the code, as it is. These are EBCDIC, or wide.
_NEVER_GUESSED = [
    *(f"cp{page}" for page in ("037", "273", "424", "500", "875", "1026", "1140")),
    *(f"utf-{bits}-{order}" for bits in (16, 32) for order in ("le", "be")),
]

# It would warn on standard error of what a file's remark says already.
logging.getLogger("bs4.dammit").setLevel(logging.ERROR)


class NotTextError(NibError):
    """The bytes are not text."""


def decode(raw: bytes, path: str) -> bytes:
    """Return a file's text as UTF-8, with lines where `grep -n` counts them."""
    return decode_with_doubt(raw, path)[0]


def decode_with_doubt(raw: bytes, path: str) -> tuple[bytes, str]:
    """Return what `decode` does, and a remark that names the encoding if that was assumed."""
    if is_binary(raw):
        raise NotTextError(f"{path} is a binary file.")
    data, doubt = (raw, "") if raw.isascii() else _as_utf8(raw)
    if b"\r" in data:
        data = data.replace(b"\r\n", b"\n") if b"\n" in data else data.replace(b"\r", b"\n")
    if is_notebook(path):
        from nib_indexer.files.notebooks import as_script

        if (script := as_script(data.decode(errors="replace"))) is None:
            return data, "is not a valid notebook, so its cells are not read"
        data = script.encode(errors="replace")
    return data, doubt


def is_binary(raw: bytes) -> bool:
    """Apply git's test, a NUL near the start, to all that is not marked as UTF-16 or UTF-32."""
    return b"\0" in raw[:_SNIFFED_BYTES] and not raw.startswith(_WIDE_MARKS)


def _as_utf8(raw: bytes) -> tuple[bytes, str]:
    from bs4 import UnicodeDammit  # It takes a tenth of a second, and most code is ASCII.

    # UTF-8 outranks a declaration, since coding lines often outlive a conversion.
    text = UnicodeDammit(raw, user_encodings=["utf-8"], exclude_encodings=_NEVER_GUESSED)
    data, encoding = (text.unicode_markup or "").encode(errors="replace"), text.original_encoding
    if data and text.contains_replacement_characters:
        return data, f"has bytes that are not valid {encoding}"
    if encoding in ("utf-8", text.detector.sniffed_encoding) or _DECLARATION.search(raw, 0, 1024):
        return data, ""
    return data, f"is not UTF-8, declares no encoding and was read as {encoding}"
