"""Prints the capability table that `make docs` saves as docs/language-table.md."""

from nib_indexer.languages import LANGUAGES

HEADER = """\
# What each language gets

Generated from the language table by `make docs`. [Languages](languages.md) explains the columns.
Every other text file can be searched and read.

| Language | Files | Symbols and outlines | Uses | Imports |
|---|---|---|---|---|"""


def capability_table() -> str:
    rows = [HEADER]
    for language in LANGUAGES:
        claimed = [f"some `{each}`" if each else "scripts" for each, _ in language.claims]
        files = ", ".join(filter(None, [" ".join(f"`{e}`" for e in language.suffixes), *claimed]))
        links = "resolved | followed" if language.resolves else "by name | no"
        abilities = "headings | no | no" if language.name == "markdown" else f"yes | {links}"
        rows.append(f"| {language.name} | {files} | {abilities} |")
    return "\n".join(rows)


if __name__ == "__main__":
    print(capability_table())
