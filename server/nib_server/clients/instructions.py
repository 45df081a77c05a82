"""A marked block in a client's instruction file. Subagents read it, but not a server's own."""

from __future__ import annotations

import re
from pathlib import Path

from nib_server.clients import receipts, text_file
from nib_server.clients.receipts import Receipt
from nib_server.clients.text_file import TextFile

ADVICE = """\
To find your way in code, try the `nib` MCP tools before grep or reading whole files: `explore`
when you don't know where to look; `find_symbol`, `read_code` and `definition` for a name;
`references` and `related` for its uses; `impact` after editing. Check hits marked [guess], and
heed `Note:` lines. In another git work tree, pass its folder as `repo`.
"""
_BEGIN, _END = "<!-- mcp-nib: begin", "<!-- mcp-nib: end -->"
_BLOCK = re.compile(
    rf"\n?^{_BEGIN}, for (?P<clients>[a-z ]+) -->\n.*?^{_END}$\n?", re.MULTILINE | re.DOTALL
)


class Instructions:
    """Clients may share a file. So the block names those that it is for, and goes with the last."""

    def __init__(self, client: str, path: Path) -> None:
        self._client = client
        self._file = TextFile(path.resolve() if path.is_symlink() else path)
        self._block = _BLOCK.search(self._file.text)
        self._clients = set(self._block["clients"].split()) if self._block else set()
        if self._file.text.count(_BEGIN) != bool(self._block):
            raise self._file.refusal(f"should have one `{_BEGIN}` line, followed by `{_END}`")

    def add(self) -> list[TextFile]:
        """Add the block in memory, or bring it up to date. Return the file if that changes it."""
        return self._write(self._clients | {self._client}, "+")

    def remove(self) -> list[TextFile]:
        is_there = self._client in self._clients
        return self._write(self._clients - {self._client}, "-") if is_there else []

    def save(self) -> None:
        file = self._file
        if not file.changes:
            return
        if _BEGIN in file.text:
            if not self._block:
                receipts.save(file.path, Receipt(text_file.yet_to_create([file.path])))
            file.save()
        else:
            text_file.save_or_delete([file], (receipts.load(file.path) or Receipt()).created)
            receipts.discard(file.path)

    def _write(self, clients: set[str], sign: str) -> list[TextFile]:
        old = self._file.text
        start, end = self._block.span() if self._block else (len(old), len(old))
        before, after = old[:start], old[end:]
        if clients:
            block = f"{_BEGIN}, for {' '.join(sorted(clients))} -->\n{ADVICE}{_END}\n"
            self._file.text = f"{before}\n{block}{after}" if before else block + after
        else:
            would_join = before and after and not before.endswith("\n")
            self._file.text = f"{before}\n{after}" if would_join else before + after
        if self._file.text == old:
            return []
        self._file.changes.append(f"{sign} the block of instructions")
        return [self._file]


def are_in(path: Path) -> bool:
    """Tell whether a file has a block, in whatever encoding the rest of it is."""
    return path.is_file() and _BEGIN.encode() in path.read_bytes()
