import pytest

from hits import asker
from nib_indexer.workspace.repository import Repository
from nib_providers.core.call import Options
from nib_providers.nib import NibProvider
from support import write_files

SHOP = """
#- README.md
# Shop

## Getting started
Call lookup for a rate.
#- notes.xyz
lookup is slow
mystery here
#- shop/__init__.py
from shop.tax import Rates
#- shop/tax.py
from functools import cache

STANDARD = 20


class Rates:
    def __init__(self, table):
        self.table = table

    @cache
    def lookup(self, region: str) -> int:
        return self.table.get(region, STANDARD)

    @property
    def count(self):
        return len(self.table)

    @count.setter
    def count(self, value):
        self.table.clear()


class ExportRates(Rates):
    def lookup(self, region):
        return 0


class ReducedRates(Rates):
    pass


class FoodRates(ReducedRates):
    def lookup(self, region):
        return 5
#- shop/cart.py
import json

from shop import Rates


class Cart:
    def total(self, region):
        rates = Rates({})
        vat = rates.lookup(region)  # lookup is cached
        return vat + rates.count


def checkout(cart: Cart):
    return json.dumps(cart.total("eu"))
#- shop/admin.py
class Directory:
    def lookup(self, key):
        return key


def report(row):
    return row.lookup("key")


def staff():
    return Directory().lookup("boss")
#- shop/api/views.py
from shop.cart import Cart, checkout


def pay():
    return checkout(Cart())
#- shop/api/empty.py
#- docs/my notes/a b.txt
spaced lookup
#- tests/test_cart.py
from shop.cart import Cart, checkout


def paid():
    return checkout(Cart())


def test_checkout():
    assert paid()


def test_nothing():
    assert Cart
"""


@pytest.fixture(scope="session")
def shop_provider(tmp_path_factory):
    root = write_files(tmp_path_factory.mktemp("shop"), SHOP)
    with NibProvider(Repository.open(root), options=Options(lsp="off")) as provider:
        yield provider


@pytest.fixture(scope="session")
def shop(shop_provider):
    """Asks about the small repository above, which no test changes."""
    return asker(shop_provider)


@pytest.fixture
def ask_about(make_repo, open_provider):
    """Return a function that writes files and returns an asker for them."""
    return lambda files, **options: asker(open_provider(make_repo(files), **options))
