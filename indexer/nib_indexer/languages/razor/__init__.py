"""Razor pages and Blazor components: C# in a class that is generated, and so is written nowhere."""

from dataclasses import replace

from nib_indexer.languages.csharp import LANGUAGES as _CSHARP

_RAZOR = _CSHARP[0].inside(
    "razor",
    (".cshtml",),
    f"{__name__}.layout:razor",
    modules=f"{__name__}.modules:RazorModules",
    types=f"{__name__}.types:RazorTypes",
)

LANGUAGES = (_RAZOR, replace(_RAZOR, name="blazor", suffixes=(".razor",), is_component=True))
