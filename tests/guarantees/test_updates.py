"""After any edits, the updated index answers exactly as a fresh build does."""

import shutil
import tempfile
from pathlib import Path

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, rule, run_state_machine_as_test

from nib_indexer.files.watcher import SWITCH
from nib_indexer.workspace.build import build_index
from nib_indexer.workspace.repository import Repository
from nib_providers import Provider
from nib_providers.core.call import Options
from nib_providers.core.tool import ToolError
from support import git, write_files

FOLDERS = ["pkg", "pkg/sub", "lib"]
folders = st.sampled_from(FOLDERS)
paths = st.builds(
    "{}/{}".format, st.sampled_from([".", *FOLDERS]), st.sampled_from(["a.py", "b.py", "c.txt"])
)
blocks = [
    b"def tax(rate):\n    return rate\n",
    b"class Base:\n    def total(self):\n        return tax(1)\n",
    b"class Cart(Base):\n    def total(self): ...\n",
    b"from pkg.a import tax, Base\n",
    b"from .b import *\n",
    b"def pay(cart):\n    return cart.total() + tax(2)\n",
    b"def broken(:\n",
    b"# caf\xe9\r\n",
    b"\0",
]
contents = st.lists(st.sampled_from(blocks), max_size=4).map(b"\n".join)
QUESTIONS = [
    ("outline", {"path": ".", "depth": 3}),
    ("find_symbol", {"name": "total"}),
    ("find_symbol", {"name": "taxx"}),
    ("search_text", {"pattern": "ta"}),
    ("references", {"symbol": "tax"}),
    ("related", {"symbol": "Base", "relation": "subclasses"}),
    ("related", {"symbol": "pkg/a.py", "relation": "importers"}),
    ("read_code", {"goals": ["pay", "pkg/b.py"]}),
    ("explore", {"query": "cart total tax rate"}),
    ("search_code_snippets", {"search_terms": ["total"]}),
    ("explore_tree_structure", {"start_entities": ["pkg"]}),
    ("search_class", {"class_name": "Cart"}),
    ("show_project_structure", {}),
]


def answers(repository):
    provider, replies = Provider(repository, None, Options(lsp="off")), []
    for tool, arguments in QUESTIONS:
        assert tool in provider.tools
        try:
            replies.append(provider.dispatch(tool, arguments))
        except ToolError as error:
            replies.append(str(error))
    return replies, repository.read(lambda each: (each.paths, each.folders, each.skipped))


class Edits(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.scratch = Path(tempfile.mkdtemp()).resolve()
        self.root = write_files(
            self.scratch / "repo",
            {"pkg/a.py": blocks[0] + blocks[1], "b.py": b"".join(blocks[2:6])},
        )
        git(self.root, "init", "-q")
        self.served = Repository.open(self.root)

    @rule(path=paths, content=contents, ask=st.booleans())
    def write(self, path, content, ask):
        write_files(self.root, {path: content})
        self._maybe_ask(ask)

    @rule(source=paths | folders, goal=paths | folders, ask=st.booleans())
    def rename(self, source, goal, ask):
        old, new = self.root / source, self.root / goal
        fits = (source in FOLDERS) == (goal in FOLDERS) and not new.is_relative_to(old)
        if fits and old.exists() and new.parent.exists() and not new.is_dir():
            old.replace(new)
        self._maybe_ask(ask)

    @rule(path=paths | folders, ask=st.booleans())
    def remove(self, path, ask):
        shutil.rmtree(self.root / path, ignore_errors=True)
        (self.root / path).unlink(missing_ok=True)
        self._maybe_ask(ask)

    @rule(
        folder=st.sampled_from([".", "pkg"]), rules=st.sampled_from(["", "b.py", "sub/", "*\n!a*"])
    )
    def ignore(self, folder, rules):
        write_files(self.root, {f"{folder}/.gitignore": rules})
        self._maybe_ask(True)

    @rule()
    def track_everything(self):
        git(self.root, "add", "-Af")

    @rule()
    def index_from_outside(self):
        build_index(self.root)

    def _maybe_ask(self, ask):
        if ask:
            answers(self.served)

    def teardown(self):
        try:
            fresh = build_index(self.root, out=self.scratch / "fresh").manifest_path
            with Repository.open(manifest=fresh) as rebuilt:
                assert answers(self.served) == answers(rebuilt)
        finally:
            self.served.close()
            shutil.rmtree(self.scratch)


@pytest.mark.parametrize("watching", ["on", "off"])
def test_an_updated_index_answers_as_a_fresh_one(watching, monkeypatch):
    monkeypatch.setenv(SWITCH, watching)
    run_state_machine_as_test(Edits, settings=settings(max_examples=5, stateful_step_count=25))
