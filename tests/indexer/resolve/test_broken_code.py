"""Code that is half written gets verdicts like any other."""

import random
from pathlib import Path

from nib_harness.stress.mutations import mangled
from nib_indexer import Analysis

SAMPLES = Path(__file__).parents[3] / "fixtures" / "languages"


def test_every_use_in_a_mangled_file_gets_a_verdict(on_snapshot):
    rng = random.Random(0)
    files = {
        f"{number}/{sample.name}": mangled(sample.read_bytes(), rng)
        for sample in sorted(SAMPLES.iterdir())
        for number in range(4)
    }
    files["stray.js"] = "}, {}], 27: [function (cart, rate) { cart.total(rate);"
    files["no_colon.py"] = "def total(cart, rate)\n    cart.add(rate)"

    def counts(snapshot):
        analysis = Analysis(snapshot)
        for file in map(snapshot.file, snapshot.paths):
            uses = file.uses_in(0, len(file.data))
            yield len(uses), len(analysis.verdicts(file, uses))

    uses, verdicts = zip(*on_snapshot(files, lambda each: list(counts(each))), strict=True)
    assert uses == verdicts
    assert sum(uses) > 300
