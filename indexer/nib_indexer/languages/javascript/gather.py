"""What TypeScript's grammar cannot read unaided."""

from __future__ import annotations

import re

from nib_indexer.extract.gather import Gatherer

_GENERIC_SIGNATURE = re.compile(
    rb"(?<=[\w>\])}])(\n(?:[ \t]*(?:/[/*]|\*|(?=\n)).*\n)*+[ \t]*)[ \t](?=<[A-Z\n])"
)


class TypeScriptGatherer(Gatherer):
    @staticmethod
    def prepared(data: bytes) -> bytes:
        """With no `;` before it, a call signature's `<T>` is taken for the last type's argument."""
        return _GENERIC_SIGNATURE.sub(rb"\1;", data)
