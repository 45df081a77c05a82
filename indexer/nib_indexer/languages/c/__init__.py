"""C and C++."""

from nib_indexer.model.language import Language, queries_beside


def _row(name: str, suffixes: str, queries: str, types: str) -> Language:
    return Language(
        name,
        tuple(suffixes.split()),
        queries_beside(__file__, *queries.split()),
        family="c",
        wrappers=("template_declaration", "type_definition", "declaration", "field_declaration"),
        has_macros=True,
        gatherer=f"{__name__}.gather:CGatherer",
        modules=f"{__name__}.modules:CModules",
        types=f"{__name__}.types:{types}",
    )


LANGUAGES = (
    _row("c", ".c", "c", "CTypes"),
    # A .h file may be either, and C++'s grammar reads nearly all of C.
    _row(
        "cpp",
        ".h .cc .cpp .cxx .hh .hpp .hxx .ipp .inl .tcc .tpp .inc .cu .cuh .ino",
        "cpp c",
        "CppTypes",
    ),
)
