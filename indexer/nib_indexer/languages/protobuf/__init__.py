"""Protocol Buffers."""

from nib_indexer.model.language import Language, queries_beside

LANGUAGES = (
    Language("protobuf", (".proto",), queries_beside(__file__, "protobuf"), grammar="proto"),
)
