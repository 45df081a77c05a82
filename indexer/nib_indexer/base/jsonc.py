"""JSON with comments and trailing commas, as in a `tsconfig.json` or an editor's settings."""

from typing import Any

import jsonc


def parse_jsonc(text: str, *, unique_keys: bool = False) -> Any:
    """Return the value, or raise `ValueError`."""
    try:
        return jsonc.loads(text, object_pairs_hook=_unique if unique_keys else None)
    except RecursionError:
        raise ValueError("it is nested too deeply") from None


def jsonc_object(text: str) -> dict[str, Any]:
    """Read a repository's settings. A file that is broken, or holds no object, sets nothing."""
    try:
        value = parse_jsonc(text)
    except ValueError:
        return {}
    return value if isinstance(value, dict) else {}


def _unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members: dict[str, Any] = {}
    for key, value in pairs:
        if key in members:
            raise ValueError(f"the key {key!r} appears twice in one object")
        members[key] = value
    return members
