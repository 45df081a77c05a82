"""Razor pages and Blazor components. Their generated class is not seen, so names are matched."""

from dataclasses import replace

from nib_indexer.languages.csharp import LANGUAGES as _CSHARP

_RAZOR = _CSHARP[0].inside("razor", (".cshtml",), f"{__name__}.layout:razor", modules="", types="")

LANGUAGES = (_RAZOR, replace(_RAZOR, name="blazor", suffixes=(".razor",), is_component=True))
