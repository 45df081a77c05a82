"""The language servers that work with no settings, best first for each language.

Left to itself, almost every server runs something that a repository supplies. Each row turns that
off, and says what it is.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from nib_indexer import NibError
from nib_providers.lsp import eclipse

if TYPE_CHECKING:
    from nib_indexer import Snapshot


class ServerError(NibError):
    """A language server could not answer. The message follows its name in a sentence."""


@dataclass(frozen=True)
class Server:
    name: str
    languages: tuple[str, ...]
    command: tuple[str, ...]
    install: str = ""
    options: Mapping[str, Any] = field(default_factory=dict)
    """Sent as `initializationOptions`."""
    settings: Mapping[str, Any] = field(default_factory=dict)
    """What `workspace/configuration` is answered from."""
    env: Mapping[str, str] = field(default_factory=dict)
    project_files: tuple[str, ...] = ()
    """Patterns of file names. A change to such a file restarts the server."""
    hazards: tuple[str, ...] = ()
    """Files through which a repository can name a command that no option turns off."""
    needs_trust: bool = False
    """Whether it has too many such ways to list."""
    when_trusted: Mapping[str, Any] = field(default_factory=dict)
    """Fields of this row that are replaced in a repository which the user trusts."""
    follows_events: bool = True
    """Whether it acts at once on our word that a file came or went. If not, it is restarted."""
    takes_root: bool = True
    """Whether it may be told the repository's root."""
    stand_in: Callable[[Snapshot, Path], None] | None = None
    """Writes a project into an empty folder, which the server is given in place of the root."""
    is_ready: Literal["at once", "after its first work", "by its status"] = "at once"
    """When its answers count. The first two also pause for any work whose progress it reports."""
    guesses: bool = False
    """Whether it matches by name, among the files opened before, where it cannot resolve."""

    def trusted(self) -> Server:
        return replace(self, hazards=(), needs_trust=False, **self.when_trusted)


_PYTHON_PROJECT = (
    *("pyproject.toml", "setup.cfg", "requirements*.txt"),
    *("ty.toml", "pyrefly.toml", "pyrightconfig.json"),
)
_SCRIPTS = ("typescript", "tsx", "javascript")
_SCRIPT_PROJECT = ("tsconfig*.json", "jsconfig*.json", "package.json")
_NO_TYPE_DOWNLOADS = {
    "disableAutomaticTypeAcquisition": True,
    "tsserver": {"automaticTypeAcquisition": {"enabled": False}},
}
_JVM_PROJECT = ("pom.xml", "*.gradle", "*.gradle.kts")


def _java_options(*, imports_builds: bool) -> dict[str, Any]:
    importer = {"enabled": imports_builds, "offline": {"enabled": True}}
    java = {"import": {"maven": importer, "gradle": importer}, "autobuild": {"enabled": False}}
    # Without this, a definition in the class library is no answer at all.
    library = {"classFileContentsSupport": True}
    return {"settings": {"java": java}, "extendedClientCapabilities": library}


SERVERS = (
    Server(
        "ty",
        ("python",),
        ("ty", "server"),
        install="it comes with mcp-nib",
        # In a trusted workspace it may run uv, which builds the project.
        options={"untrustedWorkspace": True, "diagnosticMode": "off"},
        settings={"ty": {"diagnosticMode": "off"}},
        project_files=_PYTHON_PROJECT,
    ),
    Server(
        "pyright",
        ("python",),
        ("pyright-langserver", "--stdio"),
        install="npm install -g pyright",
        settings={"python": {"analysis": {"typeCheckingMode": "off", "autoSearchPaths": True}}},
        # It asks the Python on PATH for its search path, from inside the repository.
        env={"PYTHONSAFEPATH": "1"},
        project_files=_PYTHON_PROJECT,
        follows_events=False,
    ),
    Server(
        "pyrefly",
        ("python",),
        ("pyrefly", "lsp", "--indexing-mode", "none"),
        install="pip install pyrefly",
        project_files=_PYTHON_PROJECT,
        # It runs the interpreter of any environment that it finds, or that any config names.
        needs_trust=True,
    ),
    Server(
        "typescript-language-server",
        _SCRIPTS,
        ("typescript-language-server", "--stdio"),
        install="npm install -g typescript-language-server typescript@5",
        options={
            "disableAutomaticTypingAcquisition": True,
            # The syntax server answers from one file alone while the project loads.
            "tsserver": {"useSyntaxServer": "never", "fallbackPath": "tsserver"},
        },
        project_files=_SCRIPT_PROJECT,
        follows_events=False,
        # Given a root, it runs the TypeScript in that root's node_modules.
        takes_root=False,
        when_trusted={"takes_root": True},
    ),
    Server(
        "tsc",
        _SCRIPTS,
        ("tsc", "--lsp", "--stdio"),
        install="npm install -g typescript@7",
        settings=dict.fromkeys(("js/ts", "typescript", "javascript"), _NO_TYPE_DOWNLOADS),
        project_files=_SCRIPT_PROJECT,
    ),
    Server(
        "gopls",
        ("go",),
        ("gopls",),
        install="go install golang.org/x/tools/gopls@latest",
        # No toolchain that go.mod names, no C compiler, no git, no download, no edit to go.mod.
        env={
            "GOTOOLCHAIN": "local",
            "CGO_ENABLED": "0",
            "GOFLAGS": "-buildvcs=false",
            "GOPROXY": "off",
            "GONOPROXY": "none",
            "GOSUMDB": "off",
        },
        project_files=("go.mod", "go.work"),
        when_trusted={"env": {"GOPROXY": "off"}},
    ),
    Server(
        "rust-analyzer",
        ("rust",),
        ("rust-analyzer",),
        install="rustup component add rust-analyzer rust-src",
        options={
            # Without --locked, `cargo metadata` writes a Cargo.lock.
            "cargo": {"buildScripts": {"enable": False}, "metadataExtraArgs": ["--locked"]},
            "procMacro": {"enable": False},
            "checkOnSave": False,
            "cachePriming": {"enable": False},
        },
        env={"CARGO_NET_OFFLINE": "true", "RUSTUP_AUTO_INSTALL": "0"},
        project_files=("Cargo.toml", "Cargo.lock"),
        hazards=(
            ".cargo/config",
            ".cargo/config.toml",
            "rust-toolchain",
            "rust-toolchain.toml",
            "rust-analyzer.toml",
            "rust-project.json",
            ".rust-project.json",
        ),
        when_trusted={"options": {"checkOnSave": False, "cachePriming": {"enable": False}}},
        is_ready="by its status",
    ),
    Server(
        "clangd",
        ("c", "cpp"),
        # The background index is written into the repository. With no --query-driver, the
        # compiler that compile_commands.json names is never run.
        ("clangd", "--background-index=false", "--pch-storage=memory", "--clang-tidy=false"),
        install="apt install clangd, or brew install llvm",
        env={"CLANGD_FLAGS": ""},
        project_files=("compile_commands.json", "compile_flags.txt", ".clangd"),
        guesses=True,
    ),
    Server(
        "jdtls",
        ("java",),
        # Both folders are relative to its temporary one.
        (
            *("jdtls", "-data", "data", "-configuration", "configuration"),
            "--jvm-arg=-Djava.import.generatesMetadataFilesAtProjectRoot=false",
        ),
        install="brew install jdtls, or conda install jdtls; it needs Java 21",
        options=_java_options(imports_builds=False),
        project_files=_JVM_PROJECT,
        when_trusted={"options": _java_options(imports_builds=True), "stand_in": None},
        follows_events=False,
        stand_in=eclipse.write_project,
        is_ready="by its status",
    ),
    Server(
        "intelephense",
        ("php",),
        ("intelephense", "--stdio"),
        install="npm install -g intelephense",
        options={"storagePath": ".", "globalStoragePath": "."},
        settings={
            "intelephense": {"diagnostics": {"enable": False}, "telemetry": {"enabled": False}}
        },
        project_files=("composer.json", "composer.lock"),
        follows_events=False,
        is_ready="after its first work",
    ),
    # Each of the rest learns about a project by running its build, or loading its plugins.
    Server(
        "kotlin-language-server",
        ("kotlin",),
        ("kotlin-language-server",),
        install="brew install kotlin-language-server, or conda install kotlin-language-server",
        options={"storagePath": "."},
        # After an edit it answers from a mix of the old text and the new.
        project_files=("*.kt", *_JVM_PROJECT),
        needs_trust=True,
        follows_events=False,
    ),
    Server(
        "csharp-ls",
        ("csharp",),
        ("csharp-ls",),
        install="dotnet tool install --global csharp-ls",
        env={"DOTNET_CLI_TELEMETRY_OPTOUT": "1"},
        project_files=("*.csproj", "*.sln", "*.slnx", "Directory.*.props"),
        needs_trust=True,
        follows_events=False,
    ),
    Server(
        # Not ruby-lsp: where it does not know a receiver, it gives every method of the name.
        "solargraph",
        ("ruby",),
        ("solargraph", "stdio"),
        install="gem install solargraph",
        project_files=("Gemfile", "Gemfile.lock", ".solargraph.yml"),
        needs_trust=True,
        follows_events=False,
    ),
    Server(
        "sourcekit-lsp",
        ("swift",),
        ("sourcekit-lsp",),
        install="it comes with Swift and with Xcode",
        project_files=("Package.swift", "Package.resolved"),
        needs_trust=True,
        follows_events=False,
    ),
    Server(
        "metals",
        ("scala",),
        ("metals",),
        install="cs install metals",
        settings={"metals": {"autoImportBuild": "all"}},
        project_files=("*.sbt", "build.mill", *_JVM_PROJECT),
        needs_trust=True,
        follows_events=False,
    ),
)
