"""Helpers for the tests of `mcp-nib eval`."""

import json

from click.testing import CliRunner

from nib_harness.results import load_run
from nib_server.cli.evaluation import eval_group
from support import commit_all, git, write_files

CART = """\
class Cart:
    def total(self, prices):
        return sum(prices) + 1

    def is_empty(self, prices):
        return not prices
"""
FIXED_CART = CART.replace(" + 1", "")
TAX = "def vat_rate(region):\n    return 20\n"
CART_TEST = "from shop.cart import Cart\n\nassert Cart().total([1, 2]) == 3\n"
SHOP = {"shop/cart.py": CART, "shop/tax.py": TAX, "README.md": "A shop.\n"}


def evaluate(*arguments):
    """Run `mcp-nib eval ...` in this process. A `NibError` is raised, not printed."""
    return CliRunner().invoke(eval_group, list(map(str, arguments)), catch_exceptions=False)


def write_rows(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def read_rows(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def rows_of(folder):
    """A run's rows, by case and arm."""
    return {(row.case, row.arm): row for row in load_run(folder).all_rows()}


def means_of(folder, arm):
    """An arm's mean and count of cases, by metric, from the run's stored summary."""
    (table,) = json.loads((folder / "summary.json").read_text())["tables"]
    return {name: (of["mean"], of["cases"]) for name, of in table["arms"][arm]["metrics"].items()}


def commit(root, message, files):
    return commit_all(write_files(root, files), message)


def shop_with_a_fix(root):
    """Make a clone whose second commit mends `Cart.total` and adds a test."""
    commit(root, "Start the shop", SHOP)
    fix = {"shop/cart.py": FIXED_CART, "tests/test_cart.py": CART_TEST}
    commit(root, "The sum of a basket is one too high", fix)
    return root


def swe_bench_row(clone, **fields):
    """Describe the last commit of `shop_with_a_fix` as SWE-bench would."""
    return {
        "instance_id": "acme__shop-1",
        "repo": "acme/shop",
        "base_commit": git(clone, "rev-parse", "HEAD~").strip(),
        "problem_statement": "The total of a cart is one too high",
        "patch": git(clone, "diff", "HEAD~", "HEAD", "--", "shop"),
        "FAIL_TO_PASS": '["tests/test_cart.py"]',
    } | fields


def everything_in(folder):
    """The content of every file, those of .git included."""
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}
