"""Where the HTTP server listens and whom it lets in. Checked before anything slow is started."""

from __future__ import annotations

import ipaddress
import os
import socket
from dataclasses import dataclass
from pathlib import Path

from nib_indexer import NibError

TOKEN_VARIABLE = "MCP_NIB_TOKEN"


@dataclass(frozen=True)
class Endpoint:
    listener: socket.socket
    token: str | None
    allowed_hosts: tuple[str, ...]
    allowed_origins: tuple[str, ...]
    max_request_bytes: int

    @property
    def is_loopback(self) -> bool:
        return _is_loopback(self.listener.getsockname()[0])

    @property
    def host(self) -> str:
        address: str = self.listener.getsockname()[0]
        return f"[{address}]" if ":" in address else address

    @property
    def url(self) -> str:
        return f"http://{self.host}:{self.listener.getsockname()[1]}/mcp"


def read_token(file: Path | None) -> str | None:
    """Return the token from a file or the environment. An argument would show in `ps`."""
    if file is None:
        token = os.environ.get(TOKEN_VARIABLE, "").strip()
    elif not (token := file.read_text("utf-8-sig", errors="replace").strip()):
        raise NibError(f"{file} is empty. Put a token in it: `openssl rand -hex 32` makes one.")
    if not all("!" <= character <= "~" for character in token):
        raise NibError("The token must be one word of ASCII. `openssl rand -hex 32` makes one.")
    return token or None


def listen(host: str, port: int, *, has_token: bool) -> socket.socket:
    """Open the port, unless that would serve the repository to a network without a token."""
    try:
        choices = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
        family, kind, protocol, _, address = min(choices, key=lambda choice: choice[0])
        if not has_token and not _is_loopback(str(address[0])):
            raise NibError(
                f"Serving on {host} needs a bearer token, since other machines can reach it. "
                f"Set {TOKEN_VARIABLE} or pass --token-file."
            )
        # asyncio turns off Nagle's 40 ms delay only on sockets that name their protocol.
        bound = socket.create_server(address, family=family)
        return socket.socket(family, kind, protocol, bound.detach())
    except (OSError, UnicodeError) as error:
        raise NibError(
            f"Cannot listen on {host}:{port}: {error}. Choose another --host or --port."
        ) from None


def _is_loopback(address: str) -> bool:
    return ipaddress.ip_address(address).is_loopback
