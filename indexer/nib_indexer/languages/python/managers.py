"""What Django makes at run time: a model's `objects`, and a manager's methods of `QuerySet`."""

from __future__ import annotations

from nib_indexer.model.source import SourceFile
from nib_indexer.resolve.syntax.meaning import ForeignMember, Meaning, Role
from nib_indexer.resolve.syntax.queries import Queries
from nib_indexer.resolve.syntax.values import Class, Foreign, Instance, Signature, Value

_MANAGERS = ("objects", "_default_manager", "_base_manager")
_PACKAGE = "django.db.models"


def generated_member(
    engine: Queries, receiver: Value, name: str, asker: SourceFile, role: Role
) -> Meaning | None:
    """Return a member that none of the receiver's classes defines, if Django supplies it."""
    match receiver:
        case Class(Instance() as model) if name in _MANAGERS:
            if manager := _manager_of(engine, model, asker):
                return Meaning(
                    (ForeignMember(f"{_PACKAGE}.Model.{name}", manager),), receiver=receiver
                )
        case Class(Instance() as query_set) if name == "as_manager":
            made = Signature((), query_set)
            return Meaning((ForeignMember(f"{_PACKAGE}.QuerySet.{name}", made),), receiver=receiver)
        case Instance() if not name.startswith("_"):
            lineage = engine.lineage(receiver, asker)
            if any(_is_djangos(each, "Manager", "manager") for each in lineage):
                found = engine.member(
                    _in_repository(engine, "QuerySet", "query"), name, asker, role
                )
                return found if found.symbols else None
    return None


def _manager_of(engine: Queries, model: Instance, asker: SourceFile) -> Value:
    for ancestor in engine.lineage(model, asker):
        if _is_djangos(ancestor, "Model", "base"):
            return _in_repository(engine, "Manager", "manager")
        if isinstance(ancestor, Foreign) and ancestor.origin.startswith("django."):
            return Foreign("QuerySet", (model,), f"{_PACKAGE}.QuerySet")
    return None


def _in_repository(engine: Queries, name: str, module: str) -> Value:
    named = map(Instance, engine.index.definitions(name))
    return next((each for each in named if _is_djangos(each, name, module)), None)


def _is_djangos(value: Value, name: str, module: str) -> bool:
    if not isinstance(value, Instance):
        return False
    return value.type.name == name and value.type.path.endswith(f"django/db/models/{module}.py")
