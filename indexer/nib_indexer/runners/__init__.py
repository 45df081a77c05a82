"""Test runners: what each takes for a test or a hook, and the command that selects tests."""

from nib_indexer.runners.csharp import Dotnet
from nib_indexer.runners.go import GoTest
from nib_indexer.runners.javascript import JavaScriptRunners
from nib_indexer.runners.jvm import JvmBuilds
from nib_indexer.runners.php import PhpUnit
from nib_indexer.runners.python import PythonRunners
from nib_indexer.runners.ruby import RubyRunners
from nib_indexer.runners.runner import Runner
from nib_indexer.runners.rust import Cargo

RUNNERS: dict[str, type[Runner]] = {
    "csharp": Dotnet,
    "go": GoTest,
    "javascript": JavaScriptRunners,
    "jvm": JvmBuilds,
    "php": PhpUnit,
    "python": PythonRunners,
    "ruby": RubyRunners,
    "rust": Cargo,
}
"""By family of languages. The others get a plain `Runner`."""
