"""ASP.NET Core: controllers and minimal APIs."""

from nib_indexer.frameworks.row import Framework, query_beside

FRAMEWORKS = (
    Framework(
        "ASP.NET",
        languages=("csharp",),
        packages=("AspNetCore", "WebApplication", "ApiController", "Mvc"),
        words=(
            *(
                "Route",
                "RoutePrefix",
                "Controller",
                "ControllerBase",
                "IActionResult",
                "ActionResult",
            ),
            *("HttpGet", "HttpPost", "HttpPut", "HttpPatch", "HttpDelete", "WebApplication"),
            *("MapGet", "MapPost", "MapPut", "MapPatch", "MapDelete", "MapMethods", "MapGroup"),
            *("MapControllerRoute", "MapDefaultControllerRoute"),
        ),
        sign=rb"Controller|\[Http|\bMap[A-Z]|WebApplication",
        query=query_beside(__file__, "aspnet"),
        reader=f"{__name__}.aspnet:AspNet",
    ),
)
