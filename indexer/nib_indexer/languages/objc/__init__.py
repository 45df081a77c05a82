"""Objective-C, which shares its suffixes with C and with MATLAB."""

from nib_indexer.model.language import Language, queries_beside

LANGUAGES = (
    Language(
        "objc",
        (".mm",),
        queries_beside(__file__, "objc"),
        family="c",
        has_macros=True,
        claims=(
            (".m", rb"#import|#include|@import|@implementation"),
            (".h", rb"@(?<![^\n]@)(?:interface|protocol)\b"),
        ),
    ),
)
