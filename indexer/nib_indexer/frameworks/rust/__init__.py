"""axum and actix-web."""

from nib_indexer.frameworks.row import Framework, query_beside

FRAMEWORKS = (
    Framework(
        "axum",
        languages=("rust",),
        packages=("axum",),
        words=("Router", "route", "nest", "merge"),
        sign=rb"Router(::<.*>)?::|\.(route|nest)\(",
        query=query_beside(__file__, "axum"),
    ),
    Framework(
        "actix-web",
        languages=("rust",),
        packages=("actix_web",),
        words=("actix_web", "web", "HttpResponse", "Responder"),
        sign=rb"App::new|\.(service|route|configure)\(|#\[(\w+::)?(get|post|put|patch|delete|route)\(",
        query=query_beside(__file__, "actix"),
    ),
)
