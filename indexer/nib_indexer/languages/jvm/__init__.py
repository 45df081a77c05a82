"""Java, Kotlin and Scala, which use each other's types."""

from nib_indexer.model.language import Language, queries_beside

LANGUAGES = (
    Language(
        "java",
        (".java",),
        queries_beside(__file__, "java"),
        family="jvm",
        modules=f"{__name__}.modules:JvmModules",
        types=f"{__name__}.java:JavaTypes",
    ),
    # Its grammar rejects some sound code.
    Language(
        "kotlin", (".kt", ".kts"), queries_beside(__file__, "kotlin"), family="jvm", has_macros=True
    ),
    Language("scala", (".scala", ".sc"), queries_beside(__file__, "scala"), family="jvm"),
)
