"""Verdicts outlive a call and an edit, but never what they rest on."""

import pytest

from nib_indexer.resolve.syntax import SyntaxResolver
from support import write_files

FILES = """
    #- shop/__init__.py
    #- shop/base.py
    class Base:
        def total(self): ...
    #- shop/cart.py
    from shop.base import Base
    from shop.extra import Mixin

    class Cart(Mixin, Base): ...
    #- app.py
    from shop.cart import Cart

    Cart().total()
    #- notes.py
    unrelated = 1
"""
QUESTION = {"symbol": "shop/base.py::Base.total"}


@pytest.fixture
def resolved(monkeypatch):
    """The paths whose uses the syntax resolver has been asked about."""
    paths, resolve = [], SyntaxResolver.resolve

    def noting(self, file, uses, deadline):
        paths.extend([file.path] if uses else [])
        return resolve(self, file, uses, deadline)

    monkeypatch.setattr(SyntaxResolver, "resolve", noting)
    return paths


def test_a_repeat_resolves_nothing_even_after_an_unrelated_edit(make_repo, open_provider, resolved):
    root = make_repo(FILES)
    provider = open_provider(root)
    first = provider.dispatch("references", QUESTION)
    assert resolved == ["app.py"]
    provider.repository.finish_indexing()
    write_files(root, {"notes.py": "unrelated = 2\n"})
    assert provider.dispatch("references", QUESTION) == first
    assert resolved == ["app.py"]


@pytest.mark.parametrize(
    "edit",
    [
        {"shop/cart.py": "class Cart:\n    def total(self): ...\n"},
        {"shop/extra.py": "class Mixin:\n    def total(self): ...\n"},
        {"app.py": "from shop.base import Base\n\nBase().total()\n"},
    ],
    ids=["a file that was read", "a file that was missed", "the file itself"],
)
def test_an_edit_to_what_a_verdict_rests_on_is_seen(make_repo, open_provider, edit):
    root = make_repo(FILES)
    provider = open_provider(root)
    before = provider.dispatch("references", QUESTION)
    write_files(root, edit)
    after = provider.dispatch("references", QUESTION)
    assert before != after == open_provider(root).dispatch("references", QUESTION)
