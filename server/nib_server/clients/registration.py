"""Adds the server to one client's settings, and takes it out again."""

from __future__ import annotations

import contextlib
import os
from pathlib import Path
from typing import Any

from nib_indexer import NibError
from nib_server.clients import receipts
from nib_server.clients.catalog import SERVER_NAME, Client, Rule, is_ours
from nib_server.clients.receipts import Receipt
from nib_server.clients.settings_file import SettingsFile


class Registration:
    """Every file is read and edited in memory before any is written, so a refusal costs nothing."""

    def __init__(self, client: Client, project: Path | None = None) -> None:
        self.client = client
        self.scope = client.project if project else client.user
        self._is_users = project is None
        paths = dict.fromkeys([self.scope.file, *(rule.file for rule in self.scope.rules)])
        for path in paths:
            if project and not path.resolve().is_relative_to(project.resolve()):
                raise NibError(f"{path} is a link out of the project. Remove it and try again.")
        self._files = {path: SettingsFile(path, strict_json=client.strict_json) for path in paths}
        self._servers = self._files[self.scope.file]

    @property
    def entry(self) -> Any:
        """What the settings now hold under our server's name, if anything."""
        return self._servers.get(self.client.entry_keys)

    def missing(self) -> list[str]:
        """Return the changes that `install` would make."""
        return [change for file in self.install(dry_run=True) for change in file.changes]

    def install(self, *, dry_run: bool = False) -> list[SettingsFile]:
        """Register the server, and return the files that change."""
        if self.entry is not None and not is_ours(self.entry):
            raise NibError(
                f"{self.scope.file} has another server named {SERVER_NAME!r}. "
                "Rename or remove it and try again."
            )
        earlier = receipts.load(self.scope.file)
        receipt = earlier if earlier and self.entry else self._survey()
        self._servers.merge(self.client.entry_keys, self._wanted())
        for rule in self.scope.rules:
            self._files[rule.file].add_item(rule.keys, rule.item)
        changed = self._changed()
        if changed and not dry_run:
            _check_writable(changed)
            receipts.save(self.scope.file, receipt)
            for file in changed:
                file.save()
        return changed

    def uninstall(self, *, dry_run: bool = False) -> list[SettingsFile]:
        """Take back what `install` added, and return the files that change."""
        receipt = receipts.load(self.scope.file)
        if not is_ours(self.entry) and (self.entry is not None or receipt is None):
            return []
        receipt = receipt or Receipt()
        if self.entry is not None:
            self._servers.remove(self.client.entry_keys)
        for rule in self.scope.rules:
            if _label(rule) not in receipt.had:
                self._files[rule.file].remove_item(rule.keys, rule.item)
        for file, keys in self._containers():
            file.prune(keys, receipt.found.get(".".join(keys), 1))
        changed = self._changed()
        if not dry_run:
            _check_writable(changed)
            _save_or_delete(changed, [Path(each) for each in receipt.created])
            receipts.discard(self.scope.file)
        return changed

    def _wanted(self) -> dict[str, Any]:
        """Keep what the user chose. A project's file is anyone's, so its choices are not kept."""
        if self.entry is None or not self._is_users:
            return self.client.entry
        return self.client.entry_replacing(self.entry)

    def _survey(self) -> Receipt:
        missing = {
            each
            for path in self._files
            for each in (path, *path.parents)
            if not each.exists() and not each.is_symlink()
        }
        found = {
            ".".join(keys): file.depth_of(keys) + (not file.is_blank)
            for file, keys in self._containers()
        }
        had = [
            _label(rule)
            for rule in self.scope.rules
            if self.entry is None and rule.item in self._files[rule.file].items(rule.keys)
        ]
        return Receipt(sorted(map(str, missing)), found, had)

    def _containers(self) -> list[tuple[SettingsFile, tuple[str, ...]]]:
        lists = [(self._files[rule.file], rule.keys) for rule in self.scope.rules]
        return [(self._servers, (self.client.servers_key,)), *lists]

    def _changed(self) -> list[SettingsFile]:
        return [file for file in self._files.values() if file.changes]


def _check_writable(files: list[SettingsFile]) -> None:
    """Replacing a file needs no right to write it, but its mode says what its owner wants."""
    for file in files:
        if file.existed and not os.access(file.path, os.W_OK):
            raise NibError(f"{file.path} is read-only. Make it writable and try again.")


def _save_or_delete(files: list[SettingsFile], created: list[Path]) -> None:
    for file in files:
        if file.path in created and not file.text.strip():
            file.path.unlink()
        else:
            file.save()
    for path in sorted(created, reverse=True):
        with contextlib.suppress(OSError):  # It is a file, or has been put to other use.
            path.rmdir()


def _label(rule: Rule) -> str:
    return ".".join((*rule.keys, rule.item))
