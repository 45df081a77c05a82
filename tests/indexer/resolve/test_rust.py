def test_modules_and_crates(check):
    check("""
        #- a/Cargo.toml
        [package]
        name = "crate-a"
        #- a/src/lib.rs
        mod util;
        pub use util::{deep::{self, {>dig}dig as burrow}, *};
        fn {=root}root() {}
        #- a/src/util.rs
        pub mod deep;
        pub fn {=helper}helper() { crate::{>root}root(); self::deep::{>dig}dig(); }
        #[cfg(test)]
        mod tests {
            use super::*;
            fn works() { assert_eq!({>helper}helper(), super::super::{>root}root()); }
        }
        #- a/src/util/deep.rs
        pub fn {=dig}dig() { super::{>helper}helper() }
        #- b/Cargo.toml
        [package]
        name = "b"
        #- b/src/main.rs
        use std::mem;
        fn main() { crate_a::{>helper}helper(); crate_a::{>dig}burrow(); mem::{>!}swap(); }
    """)


def test_impls_traits_and_patterns(check):
    check("""
        #- src/lib.rs
        mod more;
        pub struct Item { {=field}size: u8 }
        pub enum Kind { {=Big}Big }
        pub trait Show { fn {=default}show(&self) {} }
        impl Item {
            fn {=new}new() -> Self { Self { {>field}size: 1 } }
            fn {=size}size(&self) -> u8 { self.{>field}size }
            fn find() -> Option<Box<Item>> { Self::{>new}new().{>other}other(); None }
        }
        fn run(items: &[Item]) -> Option<()> {
            let x = Kind::{>Big}Big;
            let {=x}x = Item::find()?;
            {>x}x.{>size}size();
            if let Some(found) = Item::find() { found.{>default}show(); }
            for item in items.iter() { println!("{}", item.{>size}size()); }
        }
        #- src/more.rs
        use crate::{Item, Show};
        impl Show for Item {}
        impl Item { fn {=other}other(&self) {} }
    """)


def test_stars_from_other_crates_and_names_in_formats(check):
    check("""
        #- src/main.rs
        use std::io::*;
        use rayon::prelude::*;
        use other::{self, inner::*};
        use shapes::*;
        use Kind::*;
        mod shapes { pub enum Kind { {=Round}Round } pub fn {=area}area() {} }
        const {=LIMIT}LIMIT: u8 = 1;
        struct Pen;
        impl Pen { fn {=clone}clone(&self) {} fn {=draw}draw(&self) {} }
        fn main(pen: std::rc::Rc<Pen>) {
            {>area}area(); {>Round}Round; println!("{{>LIMIT}LIMIT:>4}");
            pen.{>!}clone(); pen.{>draw}draw();
        }
    """)


def test_a_renamed_dependency(check):
    check("""
        #- Cargo.toml
        [workspace.dependencies]
        kore = { path = "core", package = "my-core" }
        #- core/Cargo.toml
        [package]
        name = "my-core"
        #- core/src/lib.rs
        pub fn {=help}help() {}
        #- app/src/main.rs
        fn main() { kore::{>help}help(); }
    """)


def test_generics_iterators_variants_and_tuple_fields(check):
    check("""
        #- src/lib.rs
        struct Pen; impl Pen { fn {=draw}draw(&self) {} }
        struct Ink; impl Ink { fn {=ink}draw(&self) {} }
        trait Show { fn {=show}draw(&self); }
        struct Pair(Pen, Ink);
        struct Slot<T> { item: T }
        impl<U> Slot<U> { fn get(&self) -> &U { &self.item } }
        struct Pens;
        impl Iterator for Pens { type Item = Pen; }
        enum Tool { Dip(Ink), Hold { {=pen}pen: Pen } }
        fn run<S>(pair: Pair, slot: Slot<Ink>, tool: Tool, shown: S, pens: Pens) where S: Show {
            pair.1.{>ink}draw(); slot.get().{>ink}draw(); shown.{>show}draw();
            pens.filter(|pen| { pen.{>draw}draw(); true });
            match tool {
                Tool::Dip(ink) => ink.{>ink}draw(),
                Tool::Hold { {>pen}pen: held } => held.{>draw}draw(),
            }
            let mut later = Vec::new();
            later.push(Ink {});
            later[0].{>ink}draw();
            let pen = Pen {};
            assert_eq!(Tool::Hold { {>pen}pen }, vec![Pen {}][0].{>draw}draw());
        }
    """)


def test_a_trait_of_ours_gives_methods_only_to_the_types_that_implement_it(check):
    check("""
        #- src/lib.rs
        use std::ffi::OsStr;
        trait Ext { fn find(&self); }
        impl Ext for OsStr { fn {=find}find(&self) {} }
        fn run(os: &OsStr, text: &str) { os.{>find}find(); text.{>!}find(); }
    """)


def test_a_module_belongs_to_the_root_that_declares_it(check):
    check("""
        #- Cargo.toml
        [package]
        name = "tool"
        [dependencies]
        hex = "0.4"
        #- hex/Cargo.toml
        [package]
        name = "hex"
        #- hex/src/lib.rs
        pub fn {=ours}encode() {}
        #- src/lib.rs
        pub fn {=lib}setup() {}
        #- src/main.rs
        mod cli;
        fn {=main}setup() {}
        #- src/cli.rs
        fn run() { crate::{>main}setup(); super::{>main}setup(); hex::{>!}encode(); }
    """)


def test_collected_items_and_deferred_values(check):
    check("""
        #- src/lib.rs
        use std::collections::HashMap;
        struct Item;
        struct Other;
        impl Item { fn {=id}id(&self) {} fn parse() -> Result<Item, ()> { Ok(Item) } }
        impl Other { fn {=other}id(&self) {} }
        macro_rules! tri { ($e:expr) => { match $e { Ok(value) => value, Err(e) => return } }; }
        fn run(items: Vec<Item>, found: Option<Item>, nested: Vec<Vec<Item>>) {
            let kept: Vec<_> = items.iter().filter(|each| true).collect();
            kept[0].{>id}id();
            for each in items.iter().collect::<Vec<_>>() { each.{>id}id(); }
            let named: HashMap<_, _> = items.iter().map(|each| (1, each)).collect();
            named[1].{>id}id();
            let all = items.iter().map(|_| Item::parse()).collect::<Result<Vec<_>, _>>();
            all.unwrap()[0].{>id}id();
            for each in nested.iter().flatten() { each.{>id}id(); }
            for each in (0..3).map(|_| Item) { each.{>id}id(); }
            let sure = match found { Some(item) => item, None => { return; } };
            sure.{>id}id();
            let later;
            later = Other;
            later.{>other}id();
            tri!(Item::parse()).{>id}id();
        }
    """)


def test_traits_that_are_called_by_their_path(check):
    check("""
        #- src/lib.rs
        use std::fmt::{self, Display};
        struct Code;
        trait Sink { fn {=put}put(&self); }
        trait Float { fn from_bits(bits: u32) -> Self; }
        impl Float for f32 { fn from_bits(bits: u32) -> f32 { f32::from_bits(bits) } }
        impl Display for Code { fn {=fmt}fmt(&self, f: &mut fmt::Formatter) {} }
        fn run<S: ?Sized + Sink>(sink: &S, code: Code, text: String, f: &mut fmt::Formatter) {
            sink.{>put}put();
            Display::{>fmt}fmt(&code, f);
            Display::{>!}fmt(&text, f);
            f32::{>!}from_bits(1);
        }
    """)


def test_items_inside_a_macro(check):
    check("""
        #- Cargo.toml
        [package]
        name = "app"
        #- src/lib.rs
        cfg_net! {
            pub struct Socket;
            impl Socket { pub fn {=close}close(&self) {} }
        }
        ffi_fn! { fn shut(socket: Socket, close: bool) { socket.{>close}close(); } }
        #- tests/it.rs
        use app::Socket;
        macro_rules! app { () => {} }
        fn run(socket: Socket) { socket.{>close}close(); }
    """)
