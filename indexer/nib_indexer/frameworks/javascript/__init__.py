"""Express and its likes, NestJS, and the frameworks whose routes are files."""

from nib_indexer.frameworks.row import Framework, query_beside

_LANGUAGES = ("javascript", "typescript", "tsx")

FRAMEWORKS = (
    Framework(
        "Express, Fastify, Koa, Hono",
        languages=_LANGUAGES,
        packages=("express", "fastify", "koa", "hono", "restify", "polka", "elysia", "hapi"),
        words=(
            "express",
            "fastify",
            "Fastify",
            "Router",
            "Hono",
            "Elysia",
            "router",
            "app",
            "server",
            "routes",
            "api",
        ),
        sign=rb"\.(get|post|put|patch|delete|all|route|use|register)\s*(<.*>)?\(|"
        rb"\b(express|[Ff]astify|Router|Hono|Koa|Elysia|polka)\s*[(<]|require\([^()]*\)\(\w*\)",
        query=query_beside(__file__, "express"),
        reader=f"{__name__}.express:Express",
    ),
    Framework(
        "NestJS",
        languages=("typescript",),
        packages=("nestjs",),
        words=("nestjs", "Controller", "setGlobalPrefix", "enableVersioning"),
        sign=rb"@(Controller|Get|Post|Put|Patch|Delete)\(|setGlobalPrefix|enableVersioning|"
        rb"RouterModule\.(register|forRoutes)",
        query=query_beside(__file__, "nest"),
        reader=f"{__name__}.nest:Nest",
    ),
    Framework(
        "Next.js, SvelteKit, Nuxt",
        languages=_LANGUAGES,
        packages=("next", "sveltejs", "nuxt"),
        reader=f"{__name__}.files:FileRoutes",
        handlers=r"(^|/)(app|pages|routes|server)/",
    ),
)
