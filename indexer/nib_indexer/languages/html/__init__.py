"""The scripts and event handlers of a page. One that has none stays plain text."""

from nib_indexer.languages.javascript import LANGUAGES as _SCRIPTS

_JAVASCRIPT = next(each for each in _SCRIPTS if each.name == "javascript")
_HAS_CODE = rb"""<(?i:script)\b[^>]{0,500}+>\s*+[^<\s]| on[a-z]{3,20}=["']"""

LANGUAGES = (
    _JAVASCRIPT.inside(
        "html", (), f"{__name__}.layout:html", claims=((".html", _HAS_CODE), (".htm", _HAS_CODE))
    ),
)
