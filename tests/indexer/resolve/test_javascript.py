import pytest

from nib_indexer import Analysis


def test_es_modules(check):
    check("""
        #- lib/real.ts
        export function {=real}real() {}
        function {=inner}inner() {}
        export { inner as outer };
        export default class {=Main}Main {}
        #- lib/anonymous.js
        export {=anonymous}default () => 1;
        #- lib/index.ts
        export * from './real.js';
        export * as all from './real';
        export { default as Renamed } from './real';
        #- package.json
        { "dependencies": { "react": "19" } }
        #- use.ts
        import { real as r, outer, all, Renamed } from './lib';
        import Whatever from './lib/real';
        import thing from './lib/anonymous';
        import * as ns from './lib/real';
        import { useState } from 'react';
        {>real}r(); {>inner}outer(); all.{>real}real(); ns.{>real}real();
        new {>Main}Whatever(); new {>Main}Renamed(); {>anonymous}thing(); {>!}useState();
    """)


def test_commonjs(check):
    check("""
        #- a.js
        function {=one}one() {}
        function {=two}two() {}
        module.exports = { one, second: two, {=three}three() {} };
        #- b.js
        exports.{=four}four = function () {};
        #- c.js
        class {=C}C { {=m}m() {} }
        module.exports = C;
        #- use.js
        const a = require('./a');
        const { one, second: deux } = require('./a');
        const four = require('./b').four;
        const Klass = require('./c');
        a.{>one}one(); a.{>two}second(); a.{>three}three();
        {>one}one(); {>two}deux(); {>four}four();
        new {>C}Klass().{>m}m();
    """)


def test_tsconfig_paths_and_workspaces(check):
    check("""
        #- tsconfig.base.json
        { // A comment, and a "/*" in a string.
          "compilerOptions": { "paths": { "@lib/*": ["src/lib/*"], }, },
        }
        #- app/tsconfig.json
        { "extends": "../tsconfig.base" }
        #- src/lib/real.ts
        export const {=twice}twice = (n: number) => n * 2;
        #- packages/a/package.json
        { "name": "@org/a", "exports": { ".": { "import": "./dist/main.js" } } }
        #- packages/a/src/main.ts
        export function {=helper}helper() {}
        #- app/use.ts
        import { twice } from '@lib/real';
        import { helper } from '@org/a';
        {>twice}twice({>helper}helper());
    """)


def test_typed_receivers(check):
    check("""
        #- a.ts
        interface Store { {=get}get(): Item; {=size}size: number }
        type Options = { {=depth}depth: number };
        class Base { {=save}save(): void {} }
        class Item extends Base { {=own}save() { super.{>save}save(); } }
        enum Colour { {=Red}Red }
        class Shop<{=T}T> {
          items: Item[] = [];
          constructor(private {=store}store: Store, extra: {>T}T) {}
          async load(): Promise<Item> { return this.{>store}store.{>get}get(); }
          async run(options: Options | undefined, inline: { item: Item }, unknown: any) {
            (await this.load()).{>own}save();
            for (const item of this.items) item.{>own}save();
            this.items[0].{>own}save();
            inline.item.{>own}save();
            (unknown as Store).{>size}size;
            this.items.{>!}map(() => this.store.{>size}size);
            unknown.{?get}get(options?.{>depth}depth, Colour.{>Red}Red);
          }
        }
    """)


def test_blocks_objects_and_jsx(check):
    check("""
        #- a.jsx
        const {=Header}Header = () => <div />;
        const {=top}value = 1, api = { {=add}add: (i) => i };
        function App({ {=prop}prop }) {
          if (prop) { const {=inner}value = 2; return {>inner}value; }
          api.{>add}add({ {>top}value });
          return <{>Header}Header value={{>prop}prop} />;
        }
    """)


def test_types_that_come_from_the_context(check):
    check("""
        #- a.tsx
        interface Inner { {=depth}depth: number }
        interface Options { {=size}size: number; {=inner}inner: Inner }
        function make(name: string, options: Options = { size: 0 }): Options {
          return { {>size}size: 1, inner: { {>depth}depth: 2 } };
        }
        const typed: Options = { {>size}size: 1 };
        make('a, b', { {>inner}inner: { {>depth}depth: 1 } });
        const View = ({ {>size}size }: Options) => <View {>size}size={1} />;
        function sum(all: Options[]) {
          const { {>inner}inner } = all[0];
          return all.filter((x) => x.{>size}size).map((x) => x.inner.{>depth}depth);
        }
    """)


def test_an_assignment_to_a_pattern_declares_nothing(check):
    check("""
        #- a.js
        function f(load) {
          let {=a}a, {=b}b;
          if (load) { ({ key: {>a}a } = load()); [{>b}b] = load(); use({>a}a, {>b}b); }
        }
    """)


def test_import_aliases(check):
    check("""
        #- a.ts
        namespace Shapes { export class {=Circle}Circle { {=area}area() {} } }
        import Round = Shapes.{>Circle}Circle;
        new Round().{>area}area();
    """)


def test_what_is_passed_on_by_destructuring_or_a_wrapper(check):
    check("""
        #- lib.js
        function {=one}one() {}
        function {=two}two() {}
        module.exports = { one, two };
        #- Header.jsx
        function {=Header}Header() {}
        export default memo(Header);
        #- use.jsx
        import Top from './Header';
        const lib = require('./lib');
        const { one } = lib;
        function f() { const two = lib.two; {>one}one(); {>two}two(); return <{?Header}Top/>; }
    """)


def test_hoisting_statics_and_changes_of_type(check):
    check("""
        #- a.js
        function shadowed() {}
        class A {
          static {=static}m() {} {=m}m() {} {=n}n() {} k() { this.{>m}m(); A.{>static}m(); }
        }
        function f(x) {
          if (x) { var {=local}shadowed = 1; }
          {>local}shadowed();
          let z = new A(); z.{>n}n(); z = x; z.{?n}n();
        }
    """)


def test_a_bundlers_alias_or_a_package_without_an_entry_gives_guesses(check):
    check("""
        #- src/cart.js
        export function {=total}total() {}
        #- p/package.json
        {"name": "prices", "main": "build/cjs/main.js"}
        #- p/source/main.ts
        export function {=price}price() {}
        #- src/use.js
        import { total as a } from '@/cart';
        import { total as b } from 'src/cart';
        import { price } from 'prices';
        {?total}a(); {?total}b(); {?price}price();
    """)


def test_commonjs_barrels(check):
    check("""
        #- c.js
        exports.{=c}c = function () {};
        #- d.js
        module.exports = function {=d}named() {};
        #- all.js
        module.exports = { ...require('./c'), d: require('./d') };
        #- use.js
        const { c, d } = require('./all');
        {>c}c(); {>d}d();
    """)


def test_a_key_may_stand_for_a_field_that_is_declared_twice(check):
    check("""
        #- a.ts
        interface Options { {=size}size(a: string): void; size(a: number): void }
        const options: Options = { {>size}size: other };
    """)


def test_generics_overloads_and_callbacks(check):
    check("""
        #- a.ts
        class Pen { {=draw}draw() {} }
        class Ink { {=ink}draw() {} }
        class Box<T> { get(): T {} map<U>(f: (item: T) => U): Box<U> {} }
        class Pens extends Box<Pen> {}
        interface Maker { make(pen: Pen): { {=size}size: number } }
        function freeze<T>(value: T): Readonly<T> {}
        function pick(name: string): Pen;
        function pick(name: number): Ink;
        function pick(name: any) {}
        new Pens().map((pen) => new Ink()).get().{>ink}draw();
        pick('a').{>draw}draw(); pick(1).{>ink}draw();
        const maker: Maker = {
          make(pen) { pen.{>draw}draw(); return freeze({ {>size}size: 1 }); },
        };
        const tool = { pen: new Pen(), use() { this.pen.{>draw}draw(); } };
    """)


def test_narrowing(check):
    check("""
        #- a.ts
        class Round { kind = 'round' as const; {=round}area() {} isRound(): this is Round {} }
        class Square { readonly kind = 'square'; {=square}area() {} side = 1 }
        function isSquare(x: unknown): x is Square {}
        function f(shape: Round | Square, thing: unknown) {
          if (shape instanceof Round) shape.{>round}area(); else shape.{>square}area();
          if (shape.kind === 'round') shape.{>round}area();
          if ('side' in shape) shape.{>square}area();
          switch (shape.kind) { case 'square': shape.{>square}area(); }
          if (!isSquare(thing)) return;
          thing.{>square}area();
        }
    """)


def test_constructor_functions_jsdoc_and_dynamic_imports(check):
    check("""
        #- chart.jsx
        export default function {=Chart}Chart() {}
        #- a.jsx
        import { lazy } from 'react';
        const Graph = lazy(() => import('./chart'));
        function Kettle() { this.{=fill}fill = function () {}; }
        Kettle.prototype.{=boil}boil = function () { this.{>fill}fill(); };
        /** @param {Kettle[]} all */
        function f(all) { all[0].{>boil}boil(); return <{>Chart}Graph />; }
    """)


@pytest.mark.parametrize(
    ("specifier", "settings"),
    [
        ("$lib/cart", "#- svelte.config.js\n"),
        (
            "@/cart",
            '#- tsconfig.json\n{"references": [{"path": "./tsconfig.web.json"}]}\n'
            '#- tsconfig.web.json\n{"compilerOptions": {"paths": {"@/*": ["./src/lib/*"]}}}\n',
        ),
        (
            "@/cart",
            '#- tsconfig.json\n{"extends": "./shared/base"}\n#- shared/base.json\n'
            '{"compilerOptions": {"paths": {"@/*": ["${configDir}/src/lib/*"]}}}\n',
        ),
        (
            "p/cart",
            '#- package.json\n{"dependencies": {"p": "file:src/lib"}}\n'
            '#- src/lib/package.json\n{"name": "q"}\n',
        ),
        ("./lib/cart/", "#- src/lib/cart.ts\nexport function total() {}\n"),
        ("./lib/cart/index.js", "#- src/lib/cart/index.js\nexport function total() {}\n"),
        (
            "p",
            '#- src/lib/package.json\n{"name": "p", "exports":'
            ' {"react-native": "./native.ts", "types": "./cart/index.ts"}}\n'
            "#- src/lib/native.ts\nexport function total() {}\n",
        ),
    ],
)
def test_a_specifier_leads_where_it_does_for_tsc(check, specifier, settings):
    check(
        f"{settings}#- src/lib/cart/index.ts\nexport function {{=total}}total() {{}}\n"
        f"#- src/use.ts\nimport {{ total }} from '{specifier}';\n{{>total}}total();\n"
    )


def test_a_fixture_does_not_stand_in_for_a_dependency(check):
    check("""
        #- package.json
        { "dependencies": { "lodash": "4" } }
        #- test/fixtures/lodash/package.json
        { "name": "lodash" }
        #- test/fixtures/lodash/index.js
        export function {=own}chunk() {}
        #- src/a.js
        import { chunk } from 'lodash';
        {>!}chunk();
    """)


def test_unpacked_members_default_imports_and_signatures_without_semicolons(check):
    check("""
        #- runner.js
        class {=Runner}Runner extends require('events') { static {=make}make() {} }
        module.exports = Runner;
        #- a.ts
        import Runner from './runner';
        const { {>make}make } = {>Runner}Runner;
        interface {=Box}Box {}
        interface Factory {
          <T>(value: T): {>Box}Box

          // Or none.
          <T>(): {>Box}Box
        }
    """)


def test_a_namespace_adds_members_to_a_function_or_a_class_of_its_name(check):
    check("""
        #- day.d.ts
        export = day;
        declare function day(text?: string): day.Day
        declare function day(text: string, form: string): day.Day
        declare namespace day {
          class Day { {=format}format(): string }
          namespace Day { function {=today}today(): Day }
          function {=unix}unix(seconds: number): Day
        }
        #- a.ts
        import day from './day';
        day().{>format}format();
        day.{>unix}unix(1).{>format}format();
        day.Day.{>today}today().{>format}format();
        class Other { format() {} }
    """)


def test_defaults_computed_keys_and_call_signatures(check):
    check("""
        #- a.ts
        class Admin { {=has}has(key: string) {} }
        class Other { has(key: string) {} }
        const $admin = Symbol();
        interface Managed { [$admin]: Admin; plain: Admin }
        interface Maker<T> { (name: string): T; label: string }
        interface Table<T> { [key: string]: T }
        const pick = (table: Table<Admin>, key: string) => table[key].{>has}has(key);
        class Holder {
            cache?: Map<string, Admin>;
            constructor(public admin = new Admin()) {}
            run(managed: Managed, make: Maker<Admin>, spare = new Admin()) {
                this.admin.{>has}has("a");
                spare.{>has}has("a");
                managed[$admin].{>has}has("a");
                managed["plain"].{>has}has("a");
                make("a").{>has}has("a");
                (this.cache ??= new Map()).{>!}has("a");
            }
        }
        let shared;
        beforeEach(() => { shared = new Admin(); });
        it("works", () => shared.{>has}has("a"));
    """)


def test_the_result_of_an_overload_that_is_not_known_proves_no_member(check):
    check("""
        #- a.ts
        class Bag { {=bag}entries() {} }
        class Table { {=table}entries() {} {=lookup}lookup() {} }
        interface Wrap {
            <T>(value: Set<T>): Bag
            <K, V>(value: Map<K, V>): Table
        }
        function run(wrap: Wrap, anything) {
            wrap(new Map()).{>table}entries();
            wrap(new Set()).{>bag}entries();
            wrap(anything).{?bag}entries();
            wrap(anything).{>lookup}lookup();
        }
    """)


def test_bundles_and_other_suites_give_no_guesses(on_snapshot):
    call = "function go(thing) { thing.ring(); }\n"
    suite = "import { x } from './app';\ntest('it', () => {});\n"
    files = {
        "a.test.js": f"{suite}class Till {{ ring() {{}} }}",
        "b.test.js": suite + call,
        "static/lib.min.js": call,
        "app.js": f"export const x = 1;\n{call}",
    }

    def files_with_uses(snapshot):
        [ring] = snapshot.facts("a.test.js").symbols_named("ring")
        return [step.path for step in Analysis(snapshot).references.of(ring)]

    assert on_snapshot(files, files_with_uses) == ["app.js"]
