"""Django with its REST framework, Flask and FastAPI, with those that copy their form."""

from nib_indexer.frameworks.row import Framework, query_beside

_VERBS = ("get", "post", "put", "patch", "delete", "head", "options")
_DECORATED = rb"@[\w.]+\.(route|api_route|websocket|%b)\(" % "|".join(_VERBS).encode()

FRAMEWORKS = (
    Framework(
        "Django",
        languages=("python",),
        packages=("urlpatterns",),
        words=("urlpatterns", "ROOT_URLCONF", "urls", "routers"),
        sign=rb"urlpatterns|ROOT_URLCONF|import .*\b(re_)?path\b|Router\(|router\.register",
        query=query_beside(__file__, "django"),
        reader=f"{__name__}.django:Django",
        handlers=r"view",
        keeps_trailing_slash=True,
    ),
    Framework(
        "FastAPI",
        languages=("python",),
        packages=("fastapi", "starlette"),
        words=(
            "FastAPI",
            "APIRouter",
            "include_router",
            "router",
            "app",
            "fastapi",
            "starlette",
            "api",
        ),
        sign=_DECORATED + rb"|(FastAPI|Router|Starlette|_router|_route|\.mount)[()]",
        query=query_beside(__file__, "fastapi"),
        keeps_trailing_slash=True,
    ),
    Framework(
        "Flask",
        languages=("python",),
        packages=("flask", "quart"),
        words=(
            "flask",
            "quart",
            "route",
            "register_blueprint",
            "add_url_rule",
            "add_resource",
            "bp",
            "app",
            "blueprint",
            "api",
        ),
        sign=_DECORATED + rb"|(Flask|Quart|[Bb]lueprint|Api|[Nn]amespace|_rule|_resource)[()]",
        query=query_beside(__file__, "flask"),
        reader=f"{__name__}.flask:Flask",
        keeps_trailing_slash=True,
    ),
)
