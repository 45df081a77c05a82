"""JavaScript and TypeScript."""

from nib_indexer.model.language import Language, queries_beside, shebang

_STATEMENTS = (
    "export_statement",
    "lexical_declaration",
    "variable_declaration",
    "ambient_declaration",
    "expression_statement",
)


def _row(name: str, suffixes: str, queries: str, types: str, programs: str = "") -> Language:
    return Language(
        name,
        tuple(suffixes.split()),
        queries_beside(__file__, *queries.split()),
        family="javascript",
        wrappers=_STATEMENTS,
        # In the others, a line that starts with `<T` is an element.
        gatherer=f"{__name__}.gather:TypeScriptGatherer" if name == "typescript" else "",
        claims=(shebang(programs),) if programs else (),
        modules=f"{__name__}.modules:JavaScriptModules",
        types=f"{__name__}.types:{types}",
        test_queries=queries_beside(__file__, "tests"),
        test_signs=(b"\ndescribe(", b"\ntest(", b"\ntest.describe(", b"\nit("),
    )


LANGUAGES = (
    _row(
        "typescript",
        ".ts .mts .cts",
        "typescript ecmascript",
        "TypeScriptTypes",
        "deno|bun|tsx|ts-node",
    ),
    _row("tsx", ".tsx", "typescript jsx ecmascript", "TypeScriptTypes"),
    _row(
        "javascript",
        ".js .jsx .mjs .cjs",
        "javascript jsx ecmascript",
        "JavaScriptTypes",
        "node|nodejs|zx",
    ),
)
