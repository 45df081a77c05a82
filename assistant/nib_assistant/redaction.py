"""Keeping this process's keys out of what is printed and stored."""

import json
import os
import re

_SECRET_NAME = re.compile(r"(KEY|TOKEN|SECRET|PASSWORD)$", re.IGNORECASE)
# Hiding a short value, a number or a placeholder such as "anything" would garble ordinary text.
_SECRET_VALUE = re.compile(r"(?![\d.]+$|[a-z]{,12}$)\S{8,}")


def without_secrets(text: str) -> str:
    """Hide the keys in this process's environment, which an endpoint or an agent may echo."""
    for name, value in os.environ.items():
        if _SECRET_NAME.search(name) and _SECRET_VALUE.fullmatch(value):
            text = text.replace(json.dumps(value)[1:-1], f"[{name}]").replace(value, f"[{name}]")
    return text
