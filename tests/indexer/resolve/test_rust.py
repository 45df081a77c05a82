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
