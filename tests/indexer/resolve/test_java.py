def test_packages_inheritance_and_overloads(check):
    check("""
        #- src/shop/Base.java
        package shop;
        public class Base {
            protected int {=field}size;
            int {=size}size() { return {>field}size; }
            void {=one}add(int a) {}
            public static Base {=of}of() {}
        }
        #- src/shop/Cart.java
        package shop;
        import java.util.List;
        public class {=Cart}Cart extends Base {
            {=ctor}Cart(int a) {}
            void {=two}add(int a, int b) {}
            void {=text}put(String a) {}
            void put(int a) {}
            void run(List<Cart> carts) {
                int size = {>size}size();
                {>one}add(1); this.{>two}add(1, 2); {>text}put("a");
                for (var cart : carts) cart.{>size}size();
                carts.{>!}size();
            }
        }
        #- app/Main.java
        package app;
        import static shop.Base.of;
        import shop.*;
        class Main {
            void main({>Cart}Cart cart) {
                {>of}of().{>size}size();
                new {>ctor}Cart(1).{>one}add(1);
                shop.Base.{>of}of();
            }
        }
    """)


def test_generics_and_lambdas(check):
    check("""
        #- A.java
        import java.util.*;
        class Pen { void {=draw}draw() {} Ink ink() {} }
        class Ink { void {=ink}draw() {} }
        interface Visitor<T> { void visit(T item); }
        class Box<T> { T get() {} void each(Visitor<T> visitor) {} }
        class Pens extends Box<Pen> {
            <U extends Ink> U same(U given) { given.{>ink}draw(); return given; }
            void run(Map<String, List<Pen>> table, Object thing) {
                get().{>draw}draw();
                same(new Ink()).{>ink}draw();
                each(pen -> pen.{>draw}draw());
                each(Pen::{>draw}draw);
                table.get("a").stream().map(pen -> pen.ink()).forEach(ink -> ink.{>ink}draw());
                if (thing instanceof Ink ink) ink.{>ink}draw();
                ((Pen) thing).{>draw}draw();
            }
        }
    """)


def test_overloads_are_told_apart_by_the_types_of_their_arguments(check):
    check("""
        #- A.java
        class Base {}
        class Sub extends Base {}
        class A extends java.io.InputStream {
            A {=base}put(Base b) {}
            A {=sub}put(Sub s) {}
            A {=wide}put(long n) {}
            A {=many}put(String... all) {}
            int {=read}read(byte[] into, int from, int count) {}
            void {=done}done() {}
            void run(byte[] bytes) {
                {>base}put(new Base()); {>sub}put(new Sub()); {>wide}put(1); {>many}put("a", "b");
                put(unknown()).{>done}done();
                {>!}read(bytes);
            }
        }
    """)


def test_outer_this_enums_annotations_and_constructors(check):
    check("""
        #- A.java
        @interface Named { String {=value}value(); }
        enum Size { {=SMALL}SMALL }
        class Base { {=base}Base(int size) {} }
        @Named({>value}value = "a")
        class A extends Base {
            static final Size {=field}Size = null;
            A() { {>base}super(1); }
            void {=outer}close() {}
            class Inner {
                void close(Size size) {
                    A.this.{>outer}close();
                    switch (size) { case {>SMALL}SMALL: {>field}Size.name(); }
                }
            }
        }
    """)


def test_a_makers_other_packages_and_comments_in_a_chain(check):
    check("""
        #- build.gradle
        dependencies { testImplementation "com.maker.truth:truth:1.4" }
        #- Kind.java
        package com.maker.json;
        import static com.maker.common.Truth.assertThat;
        enum Kind {
            ONE;
            Kind {=next}next() { return this; }
            static Kind {=of}toHexString(int number) { return ONE; }
            void run() {
                ONE.{>next}next() // Twice.
                    .{>next}next();
                {>!}assertThat(this);
                Integer.{>!}toHexString(1).{>!}next();
            }
        }
    """)
