"""From a file's bytes to the one form that all else reads: UTF-8, LF line ends, no BOM."""

import codecs
import re

from nib_indexer.base.errors import NibError

# UTF-32's little-endian mark starts with UTF-16's, so it is tried first.
_MARKS = (
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
# The coding line of Python, Ruby, Emacs and Vim, and the declarations of XML, HTML and CSS.
_DECLARATION = re.compile(
    rb"""^[ \t\f]*(?:\#|//|/\*|--|;|%|<[?!a-z]|@)[^\n]*?(?:coding[:=]|charset[= ])[ \t]*["']?"""
    rb"([-\w.]+)",
    re.MULTILINE,
)
# Latin-1 can read as two kanji by chance, but hardly as kana, three kanji, or two set apart.
_JAPANESE = (
    "[\u3041-\u30fc][\u3041-\u9fff]|[\u3041-\u9fff]{3}|(?<![A-Za-z])[\u3041-\u9fff]{2}(?![A-Za-z])"
)
_SNIFFED_BYTES = 8000


class NotTextError(NibError):
    """The bytes are not text."""


def decode(raw: bytes, path: str) -> bytes:
    """Return a file's text as UTF-8, with lines where `grep -n` counts them."""
    return decode_with_doubt(raw, path)[0]


def decode_with_doubt(raw: bytes, path: str) -> tuple[bytes, str]:
    """Return what `decode` does, and what is doubtful about it if the encoding was guessed."""
    if is_binary(raw):
        raise NotTextError(f"{path} is a binary file.")
    data, doubt = _as_utf8(raw)
    if b"\r" in data:
        data = data.replace(b"\r\n", b"\n") if b"\n" in data else data.replace(b"\r", b"\n")
    return data, doubt


def is_binary(raw: bytes) -> bool:
    """Apply git's test, a NUL near the start, to all that is not UTF-16 or UTF-32."""
    return b"\0" in raw[:_SNIFFED_BYTES] and not _evident_encoding(raw)


def _as_utf8(raw: bytes) -> tuple[bytes, str]:
    if encoding := _evident_encoding(raw):
        if (data := _recode(raw, encoding)) is not None:
            return data, ""
        return raw.decode(encoding, "replace").encode(), f"has bytes that are not valid {encoding}"
    # UTF-8 outranks a declaration: other encodings are hardly ever valid UTF-8 by chance, whereas
    # coding lines often outlive a conversion.
    if raw.isascii() or _is_utf8(raw):
        return raw, ""
    if (declared := _declared_encoding(raw)) and (data := _recode(raw, declared)) is not None:
        return data, ""
    return _guess(raw)


def _is_utf8(raw: bytes) -> bool:
    try:
        raw.decode()
    except UnicodeDecodeError:
        return False
    return True


def _evident_encoding(raw: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if raw.startswith(mark):
            return encoding
    # Without a mark, UTF-16 source shows as ASCII with a NUL in every other place.
    head = raw[:32]
    if b"\0" in head and len(raw) % 2 == 0 and len(raw) >= 8:
        if re.fullmatch(rb"(?:[\t-\r -~]\0)+", head):
            return "utf-16-le"
        if re.fullmatch(rb"(?:\0[\t-\r -~])+", head):
            return "utf-16-be"
    return None


def _declared_encoding(raw: bytes) -> str | None:
    found = _DECLARATION.search(raw[:1024])
    return re.sub(r"-(unix|dos|mac)$", "", found[1].decode()) if found else None


def _recode(raw: bytes, encoding: str) -> bytes | None:
    try:
        return raw.decode(encoding).encode()
    except (LookupError, ValueError):
        return None


def _guess(raw: bytes) -> tuple[bytes, str]:
    """Read undeclared text that is not UTF-8. Its ASCII, and so its code, comes out right."""
    lenient = raw.decode("utf-8", "replace")
    damaged = lenient.count("\ufffd")
    if len(lenient) - len(lenient.encode("ascii", "ignore")) > 3 * damaged:
        return lenient.encode(), "has bytes that are not valid UTF-8"
    for encoding in ("euc-jp", "cp932"):
        data = _recode(raw, encoding)
        if data is not None and re.search(_JAPANESE, data.decode()):
            return data, f"declares no encoding and was read as {encoding}"
    data = _recode(raw, "cp1252") or raw.decode("latin-1").encode()
    return data, "is not UTF-8, declares no encoding and was read as latin-1"
