"""Terraform."""

from nib_indexer.model.language import Language, queries_beside

LANGUAGES = (
    Language("terraform", (".tf", ".tofu"), queries_beside(__file__, "terraform"), comment="#"),
)
