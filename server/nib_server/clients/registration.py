"""Adds the server to one client's settings, and takes it out again."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from nib_indexer import NibError
from nib_server.clients import receipts, text_file
from nib_server.clients.catalog import SERVER_NAME, Client, Rule, is_ours, own_command
from nib_server.clients.instructions import Instructions, are_in
from nib_server.clients.receipts import Receipt
from nib_server.clients.settings_file import SettingsFile
from nib_server.clients.text_file import TextFile

# A team commits a project's settings, so they hold no path of one machine.
PROJECT_COMMAND = "mcp-nib"


class Registration:
    """Every file is read and edited in memory before any is written, so a refusal costs nothing."""

    def __init__(self, client: Client, project: Path | None = None) -> None:
        self.client = client
        self.project = project
        self.scope = client.project if project else client.user
        paths = dict.fromkeys([self.scope.file, *(rule.file for rule in self.scope.rules)])
        for path in paths:
            text_file.check_inside(project, path)
        self._files = {path: SettingsFile(path, strict_json=client.strict_json) for path in paths}
        self._servers = self._files[self.scope.file]

    @property
    def entry(self) -> Any:
        """What the settings now hold under our server's name, if anything."""
        return self._servers.get(self.client.entry_keys)

    @property
    def standard_entry(self) -> dict[str, Any]:
        return self.client.entry([PROJECT_COMMAND] if self.project else own_command())

    def missing(self) -> list[str]:
        """Return the changes that `install` would make."""
        return [change for file in self.install(dry_run=True) for change in file.changes]

    def install(self, *, instructions: bool = False, dry_run: bool = False) -> list[TextFile]:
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
        block = self._instructions() if instructions else None
        settings = self._changed()
        changed = [*settings, *(block.add() if block else ())]
        if not dry_run:
            text_file.check_writable(changed)
            if settings:
                receipts.save(self.scope.file, receipt)
            for file in settings:
                file.save()
            if block:
                block.save()
        return changed

    def uninstall(self, *, dry_run: bool = False) -> list[TextFile]:
        """Take back what `install` added, and return the files that change."""
        receipt = self._receipt_to_undo()
        if receipt is not None:
            self._undo(receipt)
        path = self.scope.instructions
        block = self._instructions() if path and are_in(path) else None
        settings = self._changed()
        changed = [*settings, *(block.remove() if block else ())]
        if not dry_run:
            text_file.check_writable(changed)
            if block:
                block.save()
            if receipt is not None:
                text_file.save_or_delete(settings, receipt.created)
                receipts.discard(self.scope.file)
        return changed

    def _instructions(self) -> Instructions | None:
        if (path := self.scope.instructions) is None:
            return None
        text_file.check_inside(self.project, path)
        return Instructions(self.client.name, path)

    def _wanted(self) -> dict[str, Any]:
        """Keep what the user chose. A project's file is anyone's, so its choices are not kept."""
        if self.entry is None or self.project:
            return self.standard_entry
        return self.client.entry_replacing(self.entry)

    def _survey(self) -> Receipt:
        receipt = Receipt(text_file.yet_to_create(self._files))
        for file, keys in self._containers():
            receipt.found[".".join(keys)] = file.depth_of(keys) + (not file.is_blank)
        for rule in self.scope.rules:
            if rule.item in self._files[rule.file].items(rule.keys):
                receipt.had.append(_label(rule))
        if self.entry is not None:
            receipt.replaced = list(_differences(self.entry, self._wanted()))
        return receipt

    def _receipt_to_undo(self) -> Receipt | None:
        """Without a receipt, an entry is taken for ours only if it is just as we write it."""
        if self.entry is not None and not is_ours(self.entry):
            return None
        as_installed = self.standard_entry, self.client.entry(own_command())
        return receipts.load(self.scope.file) or (Receipt() if self.entry in as_installed else None)

    def _undo(self, receipt: Receipt) -> None:
        entry_keys = self.client.entry_keys
        if self.entry is not None and receipt.replaced is None:
            self._servers.remove(entry_keys)
        elif self.entry is not None:
            for keys, value in reversed(receipt.replaced or ()):
                if value is not None:
                    self._servers.merge((*entry_keys, *keys), value)
                elif self._servers.get((*entry_keys, *keys)) is not None:
                    self._servers.remove((*entry_keys, *keys))
        for rule in self.scope.rules:
            if _label(rule) not in receipt.had:
                self._files[rule.file].remove_item(rule.keys, rule.item)
        for file, container in self._containers():
            file.prune(container, receipt.found.get(".".join(container), 1))

    def _containers(self) -> list[tuple[SettingsFile, tuple[str, ...]]]:
        lists = [(self._files[rule.file], rule.keys) for rule in self.scope.rules]
        return [(self._servers, (self.client.servers_key,)), *lists]

    def _changed(self) -> list[SettingsFile]:
        return [file for file in self._files.values() if file.changes]


def _differences(old: dict[str, Any], new: dict[str, Any]) -> Iterator[tuple[list[str], Any]]:
    """Yield the keys that lead to each value which a merge would set, and the value before."""
    for key, value in new.items():
        if isinstance(value, dict) and isinstance(old.get(key), dict):
            yield from (([key, *keys], was) for keys, was in _differences(old[key], value))
        elif old.get(key) != value:
            yield [key], old.get(key)


def _label(rule: Rule) -> str:
    return ".".join((*rule.keys, rule.item))
