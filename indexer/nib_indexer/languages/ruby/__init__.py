"""Ruby, and the ERB templates that hold it."""

from nib_indexer.model.language import Language, queries_beside, shebang

REBINDERS = ("instance_eval", "instance_exec", "class_eval", "class_exec", "module_eval")
"""The methods that run a block on another `self`."""

_RUBY = Language(
    "ruby",
    (".rb", ".rake", ".gemspec", ".ru", ".jbuilder", ".builder", "Rakefile", "Gemfile"),
    queries_beside(__file__, "ruby"),
    comment="#",
    claims=(shebang("ruby"),),
    gatherer=f"{__name__}.gather:RubyGatherer",
    modules=f"{__name__}.modules:RubyModules",
    types=f"{__name__}.types:RubyTypes",
    test_queries=queries_beside(__file__, "tests"),
)
LANGUAGES = (_RUBY, _RUBY.inside("erb", (".erb",), f"{__name__}.layout:erb"))
