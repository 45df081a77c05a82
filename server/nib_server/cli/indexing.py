"""The commands that manage indexes: index, status and clean."""

from __future__ import annotations

import json
import math
import shutil
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from nib_indexer import index_folder
from nib_server.cli.options import PATH, dry_run_option, manifest_option, repo_argument
from nib_server.cli.terminal import counted, progress_bar, size_text

if TYPE_CHECKING:
    from nib_indexer import ScipFile

NAMED_PER_REASON = 3
STATE_MEANINGS = {
    "absent": "none yet; the first call or `mcp-nib index` builds it",
    "stale": "behind the files; the next call catches up",
    "unusable": "damaged or of another version; the next call rebuilds it",
}


@click.command(
    epilog="""\b
Examples:
  mcp-nib index
  mcp-nib index ~/src/django --exclude docs/ --exclude '*.po'
  mcp-nib index --scip index.scip          made by scip-typescript or its like
  mcp-nib index --out build/index          for `serve REPO --manifest` elsewhere
"""
)
@repo_argument
@click.option("--out", type=PATH, metavar="DIR", help="Write the index here, not in the cache.")
@click.option("--exclude", multiple=True, metavar="GLOB", help="Leave these files out.")
@click.option("--include", multiple=True, metavar="GLOB", help="Take these in, though ignored.")
@click.option(
    "--scip",
    multiple=True,
    metavar="FILE",
    help="Settle guesses with this output of a SCIP indexer.",
)
@click.option("--semantic", is_flag=True, help="Also build vectors, for explore's dense policies.")
@click.option("--encoder", metavar="MODEL", help="Build vectors with this model name or folder.")
@click.option("--reranker", metavar="MODEL", help="Add this cross-encoder, for hybrid_rerank.")
def index(
    repo: Path | None,
    out: Path | None,
    include: tuple[str, ...],
    exclude: tuple[str, ...],
    scip: tuple[str, ...],
    semantic: bool,
    encoder: str | None,
    reranker: str | None,
) -> None:
    """Build or update a repository's index, and print the path of its manifest.

    Globs are written as in .gitignore. They are kept for later runs, and so are SCIP files;
    --exclude '' and --scip '' clear them.
    """
    from nib_indexer import build_index

    scip_files = _read_scip_files(scip)
    with progress_bar("Indexing") as progress:
        summary = build_index(repo, out, include or None, exclude or None, progress)
    click.echo(
        f"{click.style('Indexed', fg='green', bold=True)} {counted(summary.files, 'file')} of "
        f"{summary.root} in {summary.seconds:.1f} s ({summary.parsed:,} new or changed)",
        err=True,
    )
    if summary.skipped:
        skipped = counted(len(summary.skipped), "file")
        click.echo(f"Skipped {skipped}:", err=True)
        for line in _by_reason(summary.skipped):
            click.echo(f"  {line}", err=True)
    _update_scip(summary.root, summary.manifest_path, scip_files)
    if semantic or encoder or reranker:
        from nib_indexer import Repository, build_vectors

        repository = Repository.open(summary.root, summary.manifest_path)
        with repository, progress_bar("Embedding") as progress:
            build_vectors(repository, encoder, reranker, progress)
    click.echo(summary.manifest_path)


@click.command(
    epilog="""\b
Examples:
  mcp-nib status
  mcp-nib status --path dist/app.js        why is this file not indexed?
  mcp-nib status --json | jq .skipped
"""
)
@repo_argument
@manifest_option
@click.option(
    "--path",
    "paths",
    multiple=True,
    metavar="PATH",
    help="Say whether this path of the repository is indexed, and if not, why.",
)
@click.option("--json", "as_json", is_flag=True, help="Print JSON, with every skipped file.")
def status(repo: Path | None, manifest: Path | None, paths: tuple[str, ...], as_json: bool) -> None:
    """Show an index's languages, counts, skips and size. Builds nothing.

    A file in place of REPO stands for --path.
    """
    from nib_indexer import Repository, explain, scip_coverage
    from nib_indexer import status as report_on

    if repo and repo.is_file():
        paths = (str(repo.absolute()), *paths)
        repo = _root_around(repo)
    with Repository.open(repo, manifest) as repository:
        report: dict[str, Any]
        if paths:
            report = {path: explain(repository, path) for path in paths}
        else:
            scip = [each._asdict() for each in scip_coverage(repository.location)]
            report = report_on(repository) | {"scip": scip}
    if as_json:
        click.echo(json.dumps(report, indent=2))
    elif paths:
        click.echo("\n".join(report.values()))
    else:
        for label, text in _rows(report):
            click.echo(f"{click.style(f'{label:11}', bold=True)}{text}")


@click.command()
@click.option("--all", "everything", is_flag=True, help="Remove every index, with its selection.")
@dry_run_option
def clean(everything: bool, dry_run: bool) -> None:
    """Remove the cached indexes of work trees that are gone, and nothing else."""
    from nib_indexer import cached_indexes, dependency_cache
    from nib_server.cleaning import is_orphan, is_removable, remove

    indexes = cached_indexes()
    doomed = [each for each in indexes if is_removable(each) and (everything or is_orphan(each))]
    verb = "Would remove" if dry_run else "Removed"
    for each in doomed:
        if not dry_run:
            remove(each)
        click.echo(f"{verb} the index of {each.root or each.folder.name} ({size_text(each.size)})")
    if everything and dependency_cache().is_dir():
        if not dry_run:
            shutil.rmtree(dependency_cache())
        click.echo(f"{verb} what was kept of dependencies")
    kept = f"{counted(len(indexes) - len(doomed), 'index', 'indexes')} kept."
    click.echo(kept if doomed else f"Nothing to remove; {kept}")


def _read_scip_files(paths: tuple[str, ...]) -> list[ScipFile] | None:
    """Read them before anything is built, so that a bad one changes nothing."""
    if not paths:
        return None
    from nib_indexer import read_scip

    return [read_scip(Path(path).expanduser().resolve()) for path in paths if path]


def _update_scip(root: Path, manifest: Path, files: list[ScipFile] | None) -> None:
    from nib_indexer import Repository, scip_coverage

    with Repository.open(root, manifest) as repository:
        if files is None and not scip_coverage(repository.location):
            return
        from nib_indexer import import_scip, refresh_scip

        if files is None:
            refresh_scip(repository)
        else:
            import_scip(repository, files)
        for coverage in scip_coverage(repository.location):
            click.echo(f"SCIP {_describe_scip(coverage._asdict())}", err=True)


def _describe_scip(coverage: dict[str, Any]) -> str:
    source = f"{coverage['path']} ({coverage['tool']})"
    if not coverage["files"]:
        return f"{source}: its data is lost; `mcp-nib index` imports it again"
    share = math.floor(100 * coverage["applicable_uses"] / max(coverage["uses"], 1))
    return (
        f"{source}: applies to {coverage['unchanged_files']:,} of "
        f"{counted(coverage['files'], 'file')}, and {share}% of {counted(coverage['uses'], 'use')}"
    )


def _root_around(file: Path) -> Path | None:
    """Return the repository that holds a file, or None to leave that to the default."""
    from nib_indexer import work_tree_around

    folder = file.absolute().parent.resolve()
    indexed = (each for each in (folder, *folder.parents) if index_folder(each).is_dir())
    return work_tree_around(folder) or next(indexed, None)


def _rows(report: dict[str, Any]) -> Iterator[tuple[str, str]]:
    commit = report["repo"]["commit"]
    yield "Repository", report["repo"]["path"] + (f" at {commit[:12]}" if commit else "")
    yield "Index", report["problem"] or STATE_MEANINGS.get(report["state"], report["state"])
    if report["state"] in ("refused", "absent"):
        return
    pending = f", {report['pending']:,} pending" if report["pending"] else ""
    yield "Files", f"{report['files']:,}{pending}"
    yield "Languages", ", ".join(f"{name} {count:,}" for name, count in report["languages"].items())
    for name, globs in report["selection"].items():
        if globs:
            yield name.capitalize(), " ".join(globs)
    yield "Skipped", f"{len(report['skipped']):,}"
    yield from (("", line) for line in _by_reason(report["skipped"]))
    if report["remarks"]:
        yield "Remarks", f"{len(report['remarks']):,}"
        yield from (("", line) for line in _by_reason(report["remarks"]))
    yield "Views", ", ".join(report["views"])
    yield from (("SCIP", _describe_scip(each)) for each in report["scip"])
    yield "Size", size_text(report["bytes"])
    yield "Manifest", report["manifest"]


def _by_reason(reasons: dict[str, str]) -> Iterator[str]:
    groups = defaultdict(list)
    for path, reason in reasons.items():
        groups[reason].append(path)
    for reason, paths in sorted(groups.items(), key=lambda group: -len(group[1])):
        more = len(paths) - NAMED_PER_REASON
        named = ", ".join(paths[:NAMED_PER_REASON]) + (f" and {more:,} more" if more > 0 else "")
        yield f"{reason}: {named}"
