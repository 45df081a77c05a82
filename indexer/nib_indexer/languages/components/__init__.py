"""Vue, Svelte and Astro: scripts, and markup that uses their names."""

from dataclasses import replace

from nib_indexer.languages.javascript import LANGUAGES as _SCRIPTS
from nib_indexer.model.language import Language, queries_beside

_BY_NAME = {each.name: each for each in _SCRIPTS}
_HAS_JSX = rb"""<script\b[^>]*\blang=["']?[jt]sx\b"""


def _row(name: str, script: str, *queries: str) -> Language:
    return _BY_NAME[script].inside(
        name,
        (f".{name}",),
        f"{__name__}.layout:{name}",
        queries=_BY_NAME[script].queries + queries_beside(__file__, *queries),
        is_component=True,
        types=f"{__name__}.types:ComponentTypes",
    )


LANGUAGES = (
    _row("vue", "typescript"),
    replace(_row("vue", "tsx"), name="vue-tsx", suffixes=(), claims=((".vue", _HAS_JSX),)),
    _row("svelte", "typescript", "stores"),
    _row("astro", "tsx"),
)
