"""Languages with symbols and outlines, whose uses are matched by name."""

from nib_indexer.model.language import Language

BY_NAME = (
    Language("csharp", (".cs", ".csx")),
    Language("ruby", (".rb", ".rake", ".gemspec"), comment="#"),
    Language("php", (".php",)),
    # These two grammars reject some sound code.
    Language("kotlin", (".kt", ".kts"), has_macros=True),
    Language("swift", (".swift",), has_macros=True),
    Language("scala", (".scala", ".sc")),
    Language("bash", (".sh", ".bash"), comment="#", wrappers=("declaration_command",)),
    Language("lua", (".lua",), comment="--", wrappers=("variable_declaration",)),
    Language("markdown", (".md", ".markdown"), comment=""),
)
