"""Rails."""

from nib_indexer.frameworks.row import Framework

FRAMEWORKS = (
    Framework(
        "Rails",
        languages=("ruby",),
        packages=("Rails",),
        words=("draw",),
        sign=rb"routes\.(draw|append|prepend)\b",
        reader=f"{__name__}.rails:Rails",
        handlers=r"controllers/|config/routes",
    ),
)
