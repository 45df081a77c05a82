"""JUnit and TestNG, through Maven, Gradle or sbt."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from posixpath import basename, dirname, join

from nib_indexer.runners.runner import Case, Command, Runner, below, distinct, grouped, method_of

_GRADLE = ("build.gradle", "build.gradle.kts")
_GRADLE_ROOT = ("settings.gradle", "settings.gradle.kts", "gradlew")


class JvmBuilds(Runner):
    test_names = r"test[A-Z_0-9].*"
    test_marks = r"(Parameterized|Repeated)?Test|Test(Factory|Template)|Theory|Property"
    hook_names = r"setUp|tearDown"
    hook_marks = r"(Before|After)(Each|All|Class|Method|Test|Suite)?|DynamicPropertySource"

    def commands(self, cases: Sequence[Case]) -> Iterator[Command]:
        builds = "pom.xml", *_GRADLE, "build.sbt"
        for build, own in grouped(cases, lambda case: self._nearest(case.path, *builds)):
            if build is None or not (tests := self._selected(own)):
                continue
            if basename(build) == "pom.xml":
                yield self._maven(build, tests)
            elif basename(build) in _GRADLE:
                yield self._gradle(build, tests)
            # sbt reads its argument as commands.
            elif plain := [each for each in tests if re.fullmatch(r"[\w.$]+", each)]:
                yield Command(dirname(build), ("sbt", f"testOnly {' '.join(plain)}"))

    def _selected(self, cases: list[Case]) -> dict[str, list[str]]:
        """Map binary names of classes to their methods, of which an empty one stands for all."""
        tests: dict[str, list[str]] = {}
        for case in cases:
            package, method = self._snapshot.facts(case.path).package, method_of(case).strip("`")
            for suite in self._suites_in(case):
                name = f"{package}.{suite.qualified.replace('.', '$')}".lstrip(".")
                tests.setdefault(name, []).append(method * bool(re.fullmatch(r"[\w ]+", method)))
        return tests

    def _maven(self, build: str, tests: dict[str, list[str]]) -> Command:
        module = root = dirname(build)
        while root and (above := self._nearest(root, "pom.xml", holding=b"<module>")):
            root = dirname(above)
        patterns = (
            name.rpartition(".")[2] + f"#{'+'.join(distinct(methods))}" * all(methods)
            for name, methods in tests.items()
        )
        words = [self._wrapper(root, "mvnw", "mvn"), "test", f"-Dtest={','.join(patterns)}"]
        if module != root:
            words += "-pl", below(root, module), "-am", "-Dsurefire.failIfNoSpecifiedTests=false"
        return Command(root, tuple(words))

    def _gradle(self, build: str, tests: dict[str, list[str]]) -> Command:
        root = dirname(self._nearest(build, *_GRADLE_ROOT) or build)
        words = [self._wrapper(root, "gradlew", "gradle")]
        if module := below(root, dirname(build)):
            words += "-p", module  # A project's name need not be its folder's.
        is_multiplatform = b"multiplatform" in self._snapshot.data(build)
        words.append("jvmTest" if is_multiplatform else "test")
        for name, methods in tests.items():
            for each in distinct(f"{name}.{m}" for m in methods) if all(methods) else [name]:
                words += "--tests", each
        return Command(root, tuple(words))

    def _wrapper(self, root: str, script: str, otherwise: str) -> str:
        return f"./{script}" if join(root, script) in self._snapshot else otherwise
