"""Reads a SCIP file: the few fields of its protocol buffers that say what a name means."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from hashlib import blake2b
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from google.protobuf import descriptor_pb2, message_factory
from google.protobuf.message import DecodeError

from nib_indexer.base.errors import NibError
from nib_indexer.resolve.scip.symbols import last_names

_DEFINITION_ROLE = 0x1
ENCODINGS = {1: "utf-8", 2: "utf-16", 3: "utf-32"}
"""By the value of `Document.position_encoding`, which older indexers leave out."""

# A field is its number and its type, which is in a list if it is repeated.
_MESSAGES: dict[str, dict[str, tuple[int, str | list[str]]]] = {
    "Index": {"metadata": (1, "Metadata"), "documents": (2, ["Document"])},
    "Metadata": {"tool_info": (2, "ToolInfo"), "project_root": (3, "string")},
    "ToolInfo": {"name": (1, "string"), "version": (2, "string")},
    "Document": {
        "relative_path": (1, "string"),
        "occurrences": (2, ["Occurrence"]),
        "text": (5, "string"),
        "position_encoding": (6, "int32"),
    },
    "Occurrence": {
        "range": (1, ["int32"]),
        "symbol": (2, "string"),
        "symbol_roles": (3, "int32"),
        "single_line_range": (8, "SingleLineRange"),
    },
    "SingleLineRange": {"line": (1, "int32"), "start": (2, "int32"), "end": (3, "int32")},
}


class Occurrence(NamedTuple):
    """A name on one line. Lines and columns count from 0. An empty one stands for the file."""

    line: int
    start: int
    end: int
    symbol: str
    is_definition: bool


class Document(Protocol):
    relative_path: str
    occurrences: Sequence[Any]
    text: str
    position_encoding: int


@dataclass(frozen=True)
class ScipFile:
    path: Path
    digest: str
    tool: str
    project_root: str
    """A URI on the machine where it was made."""
    documents: Sequence[Document]

    @cached_property
    def names(self) -> frozenset[str]:
        """The last name of each symbol."""
        symbols = {each.symbol for document in self.documents for each in document.occurrences}
        return frozenset(last_names(symbol)[1] for symbol in symbols)


def read_scip(path: Path) -> ScipFile:
    if not path.is_file():
        problem = "is not a file" if path.exists() else "does not exist"
        raise NibError(f"{path} {problem}. --scip takes an indexer's output, such as index.scip.")
    try:
        raw = path.read_bytes()
        index = _index_class().FromString(raw)
    except OSError as error:
        raise NibError(f"Cannot read {path}: {error.strerror}.") from None
    except DecodeError:
        raise NibError(
            f"{path} is cut short, or is not a SCIP index. "
            "Run the indexer again, and pass its output as it is, not compressed or as JSON."
        ) from None
    if not any(document.occurrences for document in index.documents):
        raise NibError(
            f"{path} holds no occurrences: it is cut short, or is not a SCIP index, or the "
            "indexer found no code. Run the indexer again, and read what it prints."
        )
    digest, metadata = blake2b(raw, digest_size=8).hexdigest(), index.metadata
    tool = metadata.tool_info.name if metadata.tool_info.name.isprintable() else ""
    return ScipFile(path, digest, tool or "SCIP", metadata.project_root, index.documents)


def occurrences_in(document: Document) -> Iterator[Occurrence]:
    """Read each of the three ways to write a range. One of several lines is no name."""
    for each in document.occurrences:
        if each.HasField("single_line_range"):
            typed = each.single_line_range
            line, start, end = typed.line, typed.start, typed.end
        elif len(span := each.range) == 3 or (len(span) == 4 and span[0] == span[2]):
            line, start, end = span[0], span[1], span[-1]
        else:
            continue
        if each.symbol:
            is_definition = bool(each.symbol_roles & _DEFINITION_ROLE)
            yield Occurrence(line, start, end, each.symbol, is_definition)


def _index_class() -> Any:
    """Describe the messages here, since generated code would tie us to one protobuf release."""
    schema = descriptor_pb2.FileDescriptorProto(name="scip.proto", syntax="proto3")
    for name, fields in _MESSAGES.items():
        message = schema.message_type.add(name=name)
        for field_name, (number, written) in fields.items():
            field = message.field.add(name=field_name, number=number)
            is_list = isinstance(written, list)
            kind = written[0] if isinstance(written, list) else written
            field.label = field.LABEL_REPEATED if is_list else field.LABEL_OPTIONAL
            if kind in _MESSAGES:
                field.type, field.type_name = field.TYPE_MESSAGE, kind
            else:
                field.type = getattr(field, f"TYPE_{kind.upper()}")
    return message_factory.GetMessages([schema])["Index"]
