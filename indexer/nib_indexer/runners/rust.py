"""`cargo test`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from nib_indexer.runners.runner import Case, Command, Runner, distinct, grouped


class Cargo(Runner):
    test_names = hook_names = ""
    test_marks = r"test|rstest|test_case|quickcheck|proptest|wasm_bindgen_test"

    def commands(self, cases: Sequence[Case]) -> Iterator[Command]:
        for folder, own in grouped(cases, lambda case: self._project(case.path, "Cargo.toml")):
            # A filter is any part of a test's path, so the modules above its file need no naming.
            names = distinct(each.name.replace(".", "::") for each in own)
            yield Command(folder, ("cargo", "test", *(("--", *names) if all(names) else ())))
