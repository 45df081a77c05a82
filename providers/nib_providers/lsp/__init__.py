"""The bridge to language servers. pygls is imported only when one is started."""

from nib_providers.lsp.batch import Answer
from nib_providers.lsp.bridge import Bridge
from nib_providers.lsp.checks import ServerCheck, check_servers
from nib_providers.lsp.positions import Place
from nib_providers.lsp.resolver import ServerResolver

__all__ = ["Answer", "Bridge", "Place", "ServerCheck", "ServerResolver", "check_servers"]
