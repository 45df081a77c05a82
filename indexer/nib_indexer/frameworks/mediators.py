"""Libraries that take a message to the handler which is declared for its type."""

from typing import NamedTuple


class Mediator(NamedTuple):
    name: str
    language: str
    senders: tuple[str, ...]
    """The methods that take a message as their first argument."""
    interfaces: tuple[str, ...]
    """A handler has one of these as a base, with the message as its first type argument."""
    method: str


MEDIATORS = (
    Mediator(
        "MediatR",
        "csharp",
        ("Send",),
        ("IRequestHandler", "ICommandHandler", "IQueryHandler"),
        "Handle",
    ),
    Mediator("MediatR", "csharp", ("Publish",), ("INotificationHandler",), "Handle"),
    Mediator("MediatR", "csharp", ("CreateStream",), ("IStreamRequestHandler",), "Handle"),
    Mediator("NestJS", "typescript", ("execute",), ("ICommandHandler", "IQueryHandler"), "execute"),
    Mediator("NestJS", "typescript", ("publish",), ("IEventHandler",), "handle"),
)
