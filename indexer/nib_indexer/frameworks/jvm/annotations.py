"""The context path, JAX-RS's sub-resources, and interfaces that only describe a client."""

from __future__ import annotations

import re
from collections import defaultdict
from functools import cached_property
from xml.etree import ElementTree

from nib_indexer.frameworks.code import Code
from nib_indexer.frameworks.controllers import Controllers
from nib_indexer.frameworks.matches import Match
from nib_indexer.frameworks.urls import joined, unknown
from nib_indexer.model.facts import Symbol

_CLIENTS = {"FeignClient", "RegisterRestClient"}
_SETTINGS = ("application.properties", "application.yml", "application.yaml")
_CONTEXT_PATH = re.compile(
    rb"^[ \t]*(?:(?:server\.)?(?:servlet\.)?context-path|spring\.webflux\.base-path"
    rb"|spring\.mvc\.servlet\.path|(?:spring\.jersey\.)?application-path"
    rb"|quarkus\.(?:http\.root-path|rest[\w-]*\.path))"
    rb"""[ \t]*[=:][ \t]*["']?([^\s"']+)""",
    re.MULTILINE,
)
_DISPATCHERS = ("ServletContainer", "DispatcherServlet", "HttpServletDispatcher")
_PROPERTY = re.compile(r"\\?\$\{([^{}:]*)(?::([^{}]*))?\}")


class Annotations(Controllers):
    def serving(self, owner: Symbol) -> list[Symbol]:
        marks = self.flow.snapshot.file(owner.path).decorators(owner)
        return super().serving(owner) if _CLIENTS.isdisjoint(marks) else []

    def own_paths(self, match: Match) -> list[str]:
        paths = map(_with_defaults, super().own_paths(match))
        return [each.removesuffix("/*") if match.kind == "base" else each for each in paths]

    def outermost(self, code: Code) -> list[str]:
        is_jax_rs = any(".ws.rs" in each.module for each in code.file.imports)
        if is_jax_rs and self.controller and not self.class_groups(self.controller):
            return self._located(self.controller) or [unknown()]
        context = self._context_paths.get(self.nearest(code, self._context_paths) or "", "")
        return [joined(context, each) for each in super().outermost(code)]

    def _located(self, resource: Symbol) -> list[str]:
        """A class with no path of its own is under the methods that return it."""
        found = []
        for locator in (e for each in self.flow.lineage(resource) for e in self._locators[each]):
            owner = self.owner(locator.file.enclosing(locator.span[0]))
            for parent in self.serving(owner) if owner else ():
                with self.reading(parent):
                    found += self.prefixes(locator)
        return found

    @cached_property
    def _locators(self) -> dict[Symbol, list[Code]]:
        found = defaultdict(list)
        for method in self.groups:
            result = method.field("type")
            if result and not any(method.holds(each.code) for each in self.registrations):
                for resource in self.flow.meaning(result).symbols:
                    found[resource].append(method)
        return found

    @cached_property
    def _context_paths(self) -> dict[str, str]:
        snapshot = self.flow.snapshot
        found = {
            path: _servlet_path(snapshot.data(path)) for path in snapshot.files_named("web.xml")
        }
        for path in (path for name in _SETTINGS for path in snapshot.files_named(name)):
            if setting := _CONTEXT_PATH.search(snapshot.data(path)):
                found[path] = _with_defaults(setting[1].decode())
        return {path: each for path, each in found.items() if each}


def _servlet_path(web_xml: bytes) -> str:
    """Return the prefix under which a deployment descriptor puts the framework's servlet."""
    try:
        root = ElementTree.fromstring(web_xml)
    except (ElementTree.ParseError, LookupError, ValueError):
        return ""
    names = {
        each.findtext("{*}servlet-name")
        for each in root.iterfind("{*}servlet")
        if each.findtext("{*}servlet-class", "").strip().endswith(_DISPATCHERS)
    }
    patterns = (
        each.findtext("{*}url-pattern", "").strip()
        for each in root.iterfind("{*}servlet-mapping")
        if each.findtext("{*}servlet-name") in names
    )
    return next((each.removesuffix("/*") for each in patterns if each.endswith("/*")), "")


def _with_defaults(path: str) -> str:
    return _PROPERTY.sub(lambda found: unknown(found[1]) if found[2] is None else found[2], path)
