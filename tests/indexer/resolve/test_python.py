from nib_indexer import Analysis


def test_scopes_and_shadowing(check):
    check("""
        #- a.py
        def {=top}rate(): ...
        def shadowed({=param}rate):
            return {>param}rate()
        def local():
            {=local}rate = 1
            return [{>local}rate + {>item}x for {=item}x in {>!}range(3)]
        def default(rate={>top}rate): ...
        def rebinding():
            global rate
            return {>top}rate()
        class Cart:
            def {=method}rate(self): ...
            alias = {>method}rate
            def total(self):
                return {>top}rate() + self.{>method}rate()
    """)


def test_imports_aliases_and_reexports(check):
    check("""
        #- src/pkg/__init__.py
        from .kit import *
        from . import kit
        from .kit import sync as synchronise
        #- src/pkg/kit.py
        def {=sync}sync(): ...
        #- src/other.py
        def {=other}sync(): ...
        #- tests/use.py
        import json, other, pkg.kit
        import pkg.kit as m
        from pkg import kit, kit as k, {>sync}sync, synchronise as again
        kit.{>sync}sync(), k.{>sync}sync(), m.{>sync}sync(), pkg.kit.{>sync}sync()
        {>sync}sync(), {>sync}again(), other.{>other}sync(), json.{>!}sync()
    """)


def test_a_star_import_respects_all(check):
    check("""
        #- first.py
        def {=first}hidden(): ...
        #- second.py
        __all__ = ["shown"]
        def {=shown}shown(): ...
        def hidden(): ...
        #- use.py
        from first import *
        from second import *
        {>shown}shown(), {>first}hidden()
    """)


def test_packages_of_a_monorepo(check):
    check("""
        #- libs/core/src/core/__init__.py
        def {=boot}boot(): ...
        #- apps/web/web/main.py
        from core import boot
        {>boot}boot()
    """)


def test_self_and_super_follow_the_method_order(check):
    check("""
        #- a.py
        class Root:
            def {=root}run(self): ...
            @classmethod
            def {=make}make(cls): return cls()
        class Left(Root): ...
        class Right(Root):
            def {=right}run(self):
                super().{>root}run()
        class Both(Left, Right):
            def go(self):
                self.{>right}run()
                def inner():
                    self.{>right}run()
        Both.{>make}make().{>right}run()
    """)


def test_receivers_whose_type_is_evident(check):
    check("""
        #- a.py
        from typing import Optional
        class Rates:
            def {=lookup}lookup(self, {=region}region): ...
            def __enter__(self): return self
        class Other:
            def {=other}lookup(self): ...
        def load() -> "Rates": ...
        class Cart:
            many: list[Rates]
            def __init__(self, given: Optional[Rates]):
                self.late = None
                self.{=given}given = given
            def fill(self):
                self.late = Other()
            @property
            def rates(self) -> Rates | None: ...
            def total(self, rates):
                self.{>given}given.{>lookup}lookup({>region}region=1)
                self.late.{>other}lookup()
                self.rates.{>lookup}lookup()
                load().{>lookup}lookup()
                for each in self.many:
                    each.{>lookup}lookup()
                with Rates() as entered:
                    entered.{>lookup}lookup()
                rates.{?lookup}lookup(1)
                {}.{>!}lookup()
    """)


def test_a_variable_of_two_types_uses_the_members_of_both(check):
    check("""
        #- a.py
        class A:
            def {=a}run(self): ...
        class B:
            def {=b}run(self): ...
        def f(flag):
            x = A()
            if flag:
                x = B()
            x.{>b}run(), x.{+a}run()
            x = A()
            x.{>a}run()
    """)


def test_an_implementation_comes_before_its_overloads(check):
    check("""
        #- a.py
        from typing import overload
        @overload
        def f(x: int): ...
        def {=f}f(x): ...
        {>f}f(1)
    """)


def test_cycles_and_long_chains_end(on_snapshot):
    chain = "".join(f"v{n + 1} = v{n}\n" for n in range(2000))
    files = {
        "a.py": f"from b import *\nclass A(B): ...\nv0 = A()\n{chain}v2000.go()\nA().go()\n",
        "b.py": "from a import *\nclass B(A): ...\nclass C:\n    def go(self): ...\n",
    }

    def answers(snapshot):
        file = snapshot.file("a.py")
        return [Analysis(snapshot).definitions.of(file, use) for use in file.uses_of("go")]

    found = on_snapshot(files, answers)
    assert [(each.targets[0].line, each.is_proven) for each in found] == [(4, False)] * 2


def test_a_call_on_a_base_may_reach_an_override(on_snapshot):
    source = """
        #- a.py
        class Base:
            def run(self): ...
            def go(self): self.run()
        class Sub(Base):
            def __init__(self): ...
            def run(self): ...
        class Stranger:
            def run(self): ...
        Sub()
    """

    def references(snapshot):
        uses, symbols = Analysis(snapshot).references.of, snapshot.file("a.py").symbols
        return {s.qualified: [(at.line, at.is_proven) for at in uses(s)] for s in symbols}

    found = on_snapshot(source, references)
    assert found["Base.run"] == [(3, True)]
    assert found["Sub.run"] == [(3, False)]
    assert found["Stranger.run"] == []
    assert found["Sub.__init__"] == [(9, True)]


def test_captures_narrowing_and_super_with_arguments(check):
    check("""
        #- a.py
        def sync(): ...
        class Base:
            def {=base}save(self): ...
            def {=only}only(self): ...
        class Middle(Base):
            def {=middle}save(self): ...
        class Leaf(Middle):
            def skip(self):
                super(Middle, self).{>base}save(), super(Leaf, self).{>middle}save()
        def f(x: Base):
            x.{>only}only()
            if isinstance(x, Middle):
                x.{>only}only()
            match x:
                case Base(name={=captured}sync, size=1):
                    {>captured}sync()
    """)


def test_enums_mappings_generators_and_types_in_quotes(check):
    check("""
        #- kinds.py
        import enum
        class {=Key}Key:
            def {=key}go(self): ...
        class Value:
            def {=value}go(self): ...
        class Colour(enum.Enum):
            RED = 1
            def {=label}label(self): ...
        #- use.py
        import kinds
        from collections.abc import Iterator
        from kinds import Colour, Key, Value
        @contextmanager
        def opened() -> Iterator[Key]: ...
        def f(table: dict[Key, Value], a: "{>Key}Key", b: list["kinds.{>Key}Key"]) -> "{>Key}Key":
            for key in table: key.{>key}go(), table[key].{>value}go()
            for value in table.values(): value.{>value}go()
            with opened() as inner: inner.{>key}go()
            Colour.RED.{>label}label()
    """)


def test_an_import_from_an_unknown_search_path_is_a_guess(check):
    check("""
        #- pkg/__init__.py
        #- pkg/tools.py
        def {=run}run(): ...
        #- pkg/json.py
        def dumps(): ...
        #- scripts/main.py
        from tools import run as go
        from json import dumps
        {?run}go(), {>!}dumps()
    """)


def test_generics_flow_through_results_bases_and_iteration(check):
    check("""
        #- a.py
        from collections.abc import Callable, Iterator
        from typing import Generic, NamedTuple, TypeVar
        import typing_extensions as te
        T = TypeVar("T")
        P = TypeVar("P", bound="Pen")
        class Pen:
            def {=draw}draw(self): ...
            def copy(self) -> te.Self: ...
        class Other:
            def {=other}draw(self): ...
        class Box(Generic[T]):
            def get(self) -> T: ...
            def __iter__(self) -> Iterator[T]: ...
            def each(self, visit: Callable[[T], None]): ...
        class Pens(Box[Pen]): ...
        class Pair(NamedTuple):
            pen: Pen
            other: Other
        def first[U](items: list[U]) -> U: ...
        def f(pens: Pens, bounded: P, pair: Pair, table: dict[str, Other]):
            pens.get().copy().{>draw}draw(), bounded.{>draw}draw(), first([Other()]).{>other}draw()
            for n, pen in enumerate(pens): pen.{>draw}draw()
            for key, value in table.items(): value.{>other}draw()
            left, right = pair
            right.{>other}draw()
            pens.each(lambda each: each.{>draw}draw())
    """)


def test_tests_and_assignments_narrow_a_variable(check):
    check("""
        #- a.py
        class Mine(BaseException):
            def {=msg}msg(self): ...
        class Text:
            def {=text}msg(self): ...
        def f(v: BaseException, either: Mine | Text, given: str | Text):
            if isinstance(v, Mine):
                v.{>msg}msg()
            if not isinstance(given, Text):
                given = Text()
            given.{>text}msg()
            if isinstance(either, Mine):
                return
            either.{>text}msg()
    """)


def test_bases_are_followed_through_variables_and_not_told_by_their_names(check):
    check("""
        #- a.py
        class Store:
            def {=store}load(self): ...
        class FeatureFlag: ...
        Base = Store
        class Beta(FeatureFlag):
            store = Store()
            def {=beta}load(self): ...
        class Shop(Base): ...
        Beta.store.{>store}load(), Shop().{>store}load()
    """)


def test_only_the_standard_library_and_declared_dependencies_are_external(check):
    check("""
        #- requirements.txt
        Flask>=3
        #- tools/json.py
        def {=dumps}dumps(): ...
        #- tools/a.py
        import flask, json, mystery
        class User:
            def {=run}run(self): ...
        flask.{>!}run(), mystery.{?run}run(), flask.g.user.{?run}run(), json.{?dumps}dumps()
    """)


def test_a_django_models_objects_is_a_query_set_of_it(check):
    check("""
        #- requirements.txt
        django
        #- models.py
        from django.db import models
        class Drafts(models.QuerySet):
            def {=old}old(self): ...
        class Post(models.Model):
            drafts = Drafts.as_manager()
            def {=publish}publish(self): ...
        Post.objects.filter(a=1).{>!}get(pk=1).{>publish}publish()
        Post.drafts.{>old}old()
    """)


def test_within_django_a_manager_has_the_methods_of_its_query_set(check):
    check("""
        #- django/__init__.py
        #- django/db/__init__.py
        #- django/db/models/__init__.py
        #- django/db/models/base.py
        class Model: ...
        #- django/db/models/query.py
        class QuerySet:
            def {=get}get(self): ...
        #- django/db/models/manager.py
        class Manager(BaseManager.from_queryset(QuerySet)): ...
        #- use.py
        from django.db.models.base import Model
        class Post(Model): ...
        Post.objects.{>get}get()
    """)


def test_operators_sort_keys_and_members_named_like_their_types(check):
    check("""
        #- a.py
        from pathlib import Path

        class Money:
            def __add__(self, other) -> "Money": ...
            def {=exists}exists(self): ...

        class Other:
            def exists(self): ...

        class Wallet:
            def list(self) -> list[Money]: ...

        def run(root: Path, wallet: Wallet, one: Money):
            (root / "a" / unknown()).{>!}exists()
            (one + one).{>exists}exists()
            (wallet.list() + [one])[0].{>exists}exists()
            sorted(wallet.list(), key=lambda each: each.{>exists}exists())
    """)


def test_super_in_a_class_that_can_be_called(check):
    check("""
        #- a.py
        class Reply:
            def close(self): ...
        class Layer:
            def __call__(self) -> Reply: ...
            def {=close}close(self): ...
        class Session(Layer):
            def close(self):
                super().{>close}close()
    """)
