"""Kinds of field that the rows of several files share."""

from typing import Annotated

from pydantic import AfterValidator, BaseModel, ConfigDict, StringConstraints

from nib_harness.scoring import label, normal_path, split_label


def _relative(path: str) -> str:
    if (normal := normal_path(path)) is None or "\0" in path:
        raise ValueError(f"{path!r} is not a relative path that stays inside its folder")
    return normal


def _function(text: str) -> str:
    path, name = split_label(text)
    if not name:
        raise ValueError(f"{text!r} is not of the form path::name")
    return label(_relative(path), name)


def _not_blank(text: str) -> str:
    if not text.strip():
        raise ValueError("it is empty")
    return text


RelativePath = Annotated[str, AfterValidator(_relative)]
FunctionLabel = Annotated[str, AfterValidator(_function)]
Text = Annotated[str, AfterValidator(_not_blank)]
Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
Commit = Annotated[
    str,
    StringConstraints(strip_whitespace=True, to_lower=True, pattern=r"^\s*[0-9a-fA-F]{7,64}\s*$"),
]


class Identified(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    instance_id: Name
