"""Laravel."""

from nib_indexer.frameworks.row import Framework, query_beside

FRAMEWORKS = (
    Framework(
        "Laravel",
        languages=("php",),
        packages=("Illuminate",),
        words=("Route", "withRouting"),
        sign=rb"Route::|withRouting",
        query=query_beside(__file__, "laravel"),
        reader=f"{__name__}.laravel:Laravel",
        handlers=r"Controller",
    ),
)
