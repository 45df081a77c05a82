"""Java, Kotlin and Scala, which use each other's types."""

from pathlib import Path

from nib_indexer.model.language import Language, queries_beside

_HERE = Path(__file__).parent

LANGUAGES = (
    Language(
        "java",
        (".java",),
        queries_beside(__file__, "java"),
        family="jvm",
        modules=f"{__name__}.modules:JvmModules",
        types=f"{__name__}.java:JavaTypes",
    ),
    Language(
        "kotlin",
        (".kt", ".kts"),
        (_HERE / "kotlin" / "kotlin.scm",),
        family="jvm",
        has_macros=True,  # Its grammar rejects some sound code.
        gatherer=f"{__name__}.kotlin.gather:KotlinGatherer",
        modules=f"{__name__}.modules:JvmModules",
        types=f"{__name__}.kotlin.types:KotlinTypes",
    ),
    Language(
        "scala",
        (".scala", ".sc"),
        (_HERE / "scala" / "scala.scm",),
        family="jvm",
        gatherer=f"{__name__}.scala.gather:ScalaGatherer",
        modules=f"{__name__}.scala.modules:ScalaModules",
        types=f"{__name__}.scala.types:ScalaTypes",
    ),
)
