"""Spring and JAX-RS. Java and Kotlin have different trees, so each has a query."""

from nib_indexer.frameworks.row import Framework, query_beside

FRAMEWORKS = tuple(
    Framework(
        "Spring, JAX-RS",
        languages=(language,),
        packages=("springframework", "ApplicationPath", "rs"),
        words=(
            *("RequestMapping", "GetMapping", "PostMapping", "PutMapping", "PatchMapping"),
            *(
                "DeleteMapping",
                "Path",
                "ApplicationPath",
                "GET",
                "POST",
                "ServletContainer",
                "jersey",
            ),
        ),
        sign=rb"@(Request|Get|Post|Put|Patch|Delete)Mapping|\.ws\.rs\b|ServletContainer|jersey\(",
        query=query_beside(__file__, language),
        reader=f"{__name__}.annotations:Annotations",
        handlers=r"Controller|Resource",
    )
    for language in ("java", "kotlin")
)
