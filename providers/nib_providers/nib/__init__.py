"""The nib set: the tools that a developer's agent uses all day."""

from dataclasses import replace

from nib_providers.core.provider import Provider
from nib_providers.core.tool import Tool, ToolSet
from nib_providers.nib.definition import definition
from nib_providers.nib.explore import EXPLORE
from nib_providers.nib.impact import impact
from nib_providers.nib.lookup import find_symbol, read_code
from nib_providers.nib.outline import outline
from nib_providers.nib.references import references
from nib_providers.nib.related import related
from nib_providers.nib.search import search_text

# Some clients show the model only the first 512 characters, so those stand alone.
_INSTRUCTIONS = """\
Code navigation for this repository, always current with your edits. Prefer it to grep and to \
reading whole files. Don't know where to look: explore. Know a name: find_symbol, or read_code for \
its source. Which of many namesakes is meant here: definition. Who uses it: references. Callers, \
callees, subclasses, imports, tests: related. What is in a file or folder: outline. Exact text: \
search_text. After editing: impact lists the affected callers and tests.

Each hit is `path:lines kind name | text`. Pass its location, or path::Class.name, to any tool as \
an address. Plain hits are proven; a [guess] says why it is one, so check those that matter. \
`Note:` lines say what was cut or could not be searched. An installed dependency is read by its \
path, or by a name that starts with the package; searches leave it out unless `path` is there. In \
another git work tree, pass its folder as `repo`. Use grep for other ignored files, binary files \
and files outside the repository."""

_TOOLS = (
    EXPLORE,
    Tool(find_symbol),
    Tool(search_text),
    Tool(outline),
    Tool(read_code),
    Tool(definition, asks_servers="lookup"),
    Tool(references, asks_servers="list"),
    Tool(related, asks_servers="list"),
    Tool(impact, asks_servers="list"),
)

TOOL_SET = ToolSet(
    name="nib",
    summary="Search, outlines, definitions, references and impact, for everyday coding agents.",
    tools=tuple(replace(tool, takes_repo=True) for tool in _TOOLS),
    instructions=_INSTRUCTIONS,
)


class NibProvider(Provider):
    """The nib set, in process."""

    default_tools = "nib"
