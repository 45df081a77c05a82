"""Go's routers differ in little but the case of their method names, so one query reads all."""

from nib_indexer.frameworks.row import Framework, query_beside

FRAMEWORKS = (
    Framework(
        "net/http, gin, chi, echo",
        languages=("go",),
        packages=("HandleFunc", "NewServeMux", "gin", "chi", "echo", "fiber", "gorilla"),
        words=("http", "gin", "chi", "echo", "fiber", "mux", "httprouter", "GET", "POST"),
        sign=rb"\.(Handle|HandleFunc|GET|POST|PUT|PATCH|DELETE|Any|Group|Route|Mount)\(|"
        rb'\.(Get|Post|Put|Patch|Delete)\("/|\b(gin|chi|echo|fiber|mux)\.(New|Default|Router|Mux|Engine|Echo)|ServeMux',
        query=query_beside(__file__, "routers"),
        reader=f"{__name__}.routers:Routers",
        keeps_trailing_slash=True,
    ),
)
