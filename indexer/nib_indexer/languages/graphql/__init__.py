"""GraphQL."""

from nib_indexer.model.language import Language, queries_beside

LANGUAGES = (
    Language(
        "graphql",
        (".graphql", ".graphqls", ".gql"),
        queries_beside(__file__, "graphql"),
        comment="#",
    ),
)
