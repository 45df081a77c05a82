"""Razor pages and components. Their generated class is not seen, so names are matched."""

from nib_indexer.languages.csharp import LANGUAGES as _CSHARP

LANGUAGES = (
    _CSHARP[0].inside(
        "razor",
        (".cshtml", ".razor"),
        f"{__name__}.layout:razor",
        is_component=True,
        modules="",
        types="",
    ),
)
