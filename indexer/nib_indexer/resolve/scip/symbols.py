"""The parts of a SCIP symbol: `scheme manager package version src/cart/Cart#total().`"""

import re

_LOCAL = "local "
# A space within a part is doubled.
_PACKAGE = re.compile(r"(?:(?:[^ ]|  )+ ){3}")
_LAST_NAMES = re.compile(r"(?:([\w$]+)#)?([\w$]+)(?:[#.!]|\([\w+$-]*\)\.)\Z")
_TAIL_CHARS = 300


def is_local(symbol: str) -> bool:
    return symbol.startswith(_LOCAL)


def made_unique(symbol: str, path: str) -> str:
    """Each document numbers its locals anew."""
    return f"{symbol} {path}" if is_local(symbol) else symbol


def package_of(symbol: str) -> str:
    """Return all that comes before the version."""
    found = _PACKAGE.match(symbol)
    return found[0] if found else ""


def last_names(symbol: str) -> tuple[str, str]:
    """Return the owner and name of a type, term, method or macro. Either may be empty."""
    found = _LAST_NAMES.search(symbol[-_TAIL_CHARS:])
    return (found[1] or "", found[2]) if found else ("", "")
