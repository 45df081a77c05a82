"""Arguments that several tools of the nib set share."""

from typing import Annotated

from pydantic import Field

DEFAULT_LIMIT = 50

Limit = Annotated[int, Field(ge=1, le=1000)]
Offset = Annotated[int, Field(ge=0)]
PathArgument = Annotated[
    str | None, Field(description="Only in this file, folder or glob; {a,b}; !not")
]
Address = Annotated[str, Field(description="path::Class.name, Class.name, name or path:line")]
