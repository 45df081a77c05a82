"""A small shop in three languages, with tests and docs that repeat its words."""

import pytest

from hits import asker
from nib_indexer.workspace.repository import Repository
from nib_providers import Provider
from nib_providers.core.call import Options
from support import split_files, write_files

SHOP = '''
    #- shop/cart.py
    from shop.money import quantize_cents

    class Cart:
        """A customer's basket."""

        def total(self):
            """Add up the prices of all lines."""
            return quantize_cents(sum(self.prices))

        def empty(self):
            self.prices = []
    #- shop/money.py
    def quantize_cents(amount):
        return int(amount * 100) / 100

    def symbol_of(currency):
        raise LookupError("that currency has no known sign")
    #- shop/coupons.py
    class Coupon:
        def _expiry_verified(self, today):
            return today < self.last_day

        def expiry_label(self):
            return str(self.last_day)

        def total(self):
            return self.amount
    #- web/session.ts
    /** Throw away sessions that have been idle for too long. */
    export function sweep(store: Map<string, number>) {
      store.clear();
    }

    export function renew(id: string) {
      return id;
    }
    #- ship/parcel.go
    package ship

    // Girth measures once around the widest part of a parcel.
    func Girth(w, h int) int {
        return 2 * (w + h)
    }
    #- tests/test_cart.py
    def total():
        pass

    def test_cart_total_adds_prices():
        """The total of a cart adds up its prices, to the very last cent."""
    #- docs/refunds.txt
    Refunds are paid to the original card within ten days.
'''


@pytest.fixture(scope="session")
def shop_files():
    return split_files(SHOP)


@pytest.fixture(scope="module")
def shop(tmp_path_factory, shop_files):
    with Repository.open(write_files(tmp_path_factory.mktemp("shop"), shop_files)) as repository:
        yield repository


@pytest.fixture(scope="module")
def explore(shop):
    """Return a function `(query, **arguments) -> Answer`."""

    def explore(query, max_chars=None, **arguments):
        provider = Provider(shop, "nib", Options(lsp="off", max_chars=max_chars))
        return asker(provider)("explore", query=query, **arguments)

    return explore
