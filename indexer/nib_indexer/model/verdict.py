"""What a use of a name means, how sure that is, and who says so."""

from __future__ import annotations

from enum import Enum, auto
from typing import NamedTuple

from nib_indexer.model.facts import Symbol

SYNTAX = "index"
"""The source of verdicts that rest on the index alone."""


class Grade(Enum):
    PROVEN = auto()
    """The targets are the declarations of the one thing that is meant."""
    ONE_OF = auto()
    """One of the targets is meant, and nothing else can be."""
    GUESS = auto()
    """The targets, if there are any, are only likely."""
    EXTERNAL = auto()
    """It belongs to the language, its standard library or a declared dependency."""


class Doubt(Enum):
    """Why something is not proven. A value is the words for it, with `{}` for the subject."""

    UNKNOWN_RECEIVER = "receiver `{}` has no known type"
    UNPLACED_IMPORT = "import `{}` could not be placed"
    UNBOUND_NAME = "no definition of `{}` is in scope"
    NO_SUCH_MEMBER = "`{}` has no known member of this name"
    UNKNOWN_BASE = "`{}` has a base that is not known"
    UNKNOWN_EXTENDED = "the receiver may not be of the type that `{}` extends"
    UNREFERENCED = "`{}` is in a project or namespace that this file is not known to use"
    OVERLOADED = "which overload of `{}` is not known"
    SEVERAL_TYPES = "receiver `{}` may have several types"
    SEVERAL_DEFINITIONS = "`{}` has several definitions"
    DISPATCH = "on `{}`, which may dispatch here"
    STRUCTURAL = "`{}` fits by shape alone"
    UNKNOWN_CONTEXT = "what `{}` is a key of is not known"
    WRAPPED = "passed through `{}`"
    NOT_IMPORTED = "`{}` is not imported, but a framework may provide it"
    NAMED_AS_DATA = "`:{}` may only be data"
    REBOUND_SELF = "a block may call `{}` on another `self`"
    SYNTAX_ERRORS = "the file has syntax errors"
    OUT_OF_TIME = "there was no time left to check it"
    BY_NAME = "{} is matched by name"
    TEXT = "in a comment, string or other text"
    PROPERTY = "a template may read it as `{}`"
    BEHIND = "the step to `{}` is a guess"
    URL = "its URL fits {}"
    UNCALLED = "it uses `{}`, whose members a framework may call"
    REGISTERED = "it uses `{}`, for which a framework may call the code"
    SENT = "it uses `{}`, which the handler only sends"
    SHARED = "`{}` holds a use for some of its tests"
    LOADED = "it imports {}"
    SPELLED = "a string spells `{}`"
    MOVED = "{} was moved"
    REMOVED = "{} was removed"


class Reason(NamedTuple):
    doubt: Doubt
    subject: str = ""

    def __str__(self) -> str:
        return self.doubt.value.format(self.subject)


class Target(NamedTuple):
    """A definition. `symbol` is None if `kind` is `local`, `parameter` or `file`."""

    path: str
    line: int
    name: str
    kind: str
    symbol: Symbol | None = None


class Verdict(NamedTuple):
    grade: Grade
    targets: tuple[Target, ...] = ()
    """Best first."""
    reason: Reason | None = None
    """Set for `ONE_OF` and `GUESS`."""
    source: str = SYNTAX
    package: str = ""
    """For `EXTERNAL`, the dotted name as far as it is known: `requests.get`."""
    receiver: Symbol | None = None
    """The type in which a member was sought."""
    constructors: tuple[Symbol, ...] = ()
    """Those that may run where a type is instantiated."""
    is_pending: bool = False
    """Whether a resolver is still at work on this guess."""

    @property
    def is_proven(self) -> bool:
        return self.grade is Grade.PROVEN

    @property
    def is_settled(self) -> bool:
        """Whether no other resolver could add to it."""
        return self.grade in (Grade.PROVEN, Grade.EXTERNAL)

    @property
    def symbols(self) -> list[Symbol]:
        return [target.symbol for target in self.targets if target.symbol]


class Link(NamedTuple):
    """A symbol at the far end of a relation. Without a reason to doubt it, it is proven."""

    symbol: Symbol
    reason: Reason | None = None

    @property
    def is_proven(self) -> bool:
        return self.reason is None
