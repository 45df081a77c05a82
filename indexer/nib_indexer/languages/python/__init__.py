"""Python."""

import keyword

from nib_indexer.model.language import Language, queries_beside, shebang

LANGUAGES = (
    Language(
        "python",
        (".py", ".pyi", ".pyw"),
        queries_beside(__file__, "python"),
        comment="#",
        claims=(shebang("python|pypy|uv run"),),
        has_docstrings=True,
        keywords=tuple(map(str.encode, keyword.kwlist)),
        modules=f"{__name__}.modules:PythonModules",
        types=f"{__name__}.types:PythonTypes",
    ),
)
