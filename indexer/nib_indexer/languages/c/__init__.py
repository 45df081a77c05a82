"""C and C++."""

from nib_indexer.model.language import Language, queries_beside

# Macros that expand to attributes or to nothing, in the places where they derail the parser.
_NOISE = rb"""(?mx)
    (?:(?<=\bclass[ ])|(?<=\bstruct[ ])) [A-Z][A-Z0-9_]+ (?=[ ]+\w+\s*(?:final\s*)?[:{])
  | ^[A-Z][A-Z0-9]*_[A-Z0-9_]+ (?=[ \t]*$)
  | ^[ \t]+[A-Z][A-Z0-9]*_[A-Z0-9_]+ (?=\n\s*(?:/\*.*\*/\s*)?[A-Za-z_])
  | (?<=;\n)[ \t]+[A-Z][A-Z0-9]*_[A-Z0-9_]+ (?=\n)
  | ^[ \t]*[A-Z][A-Z0-9]*_[A-Z0-9_]+
    (?=[ ]+(?!const\b[ *]*\w+[ ]*[;=,)])[\w:<>]+[ *&]+[\w:~*]+[ ]*[\w(;=*])
  | \b[A-Z_]*(?:GUARDED_BY|LOCKS?_[A-Z]+|_ATTRIBUTE)[A-Z_]*\([^()\n]*\) (?=[ ]*[;{=])
"""


def _row(name: str, suffixes: str, queries: str) -> Language:
    return Language(
        name,
        tuple(suffixes.split()),
        queries_beside(__file__, *queries.split()),
        family="c",
        wrappers=("template_declaration", "type_definition", "declaration", "field_declaration"),
        has_macros=True,
        noise=_NOISE,
        gatherer=f"{__name__}.gather:CGatherer",
        modules=f"{__name__}.modules:CModules",
        types=f"{__name__}.types:CTypes",
    )


LANGUAGES = (
    _row("c", ".c", "c"),
    # A .h file may be either, and C++'s grammar reads nearly all of C.
    _row("cpp", ".h .cc .cpp .cxx .hh .hpp .hxx .ipp .inl", "cpp c"),
)
