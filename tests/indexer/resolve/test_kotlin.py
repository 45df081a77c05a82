from nib_indexer.resolve.syntax import SyntaxResolver


def test_packages_imports_objects_and_companions(check):
    check("""
        #- shop/Cart.kt
        package shop
        class {=Cart}Cart(val {=size}size: Int, owner: String) {
            val name = owner
            constructor() : this(1, "")
            fun {=own}build() = this
            companion object Factory {
                fun {=static}build(): Cart = {>Cart}Cart({>size}size = 1, owner = "")
                fun again() = {>static}build()
            }
        }
        object Till { fun {=open}open() = Cart.{>static}build() }
        fun {=tally}tally(count: Int) {}
        private fun hidden() {}
        #- app/Main.kt
        package app
        import shop.*
        import shop.tally as count
        import shop.Cart.Factory.build
        fun main() {
            Till.{>open}open().{>own}build().{>size}size
            {>static}build(); {>tally}count(1); {>tally}tally(1); {>!}println()
        }
    """)


def test_extensions_and_receivers(check):
    check("""
        #- a.kt
        class Line { fun {=price}price() = 1 }
        class Cart {
            val {=lines}lines = mutableListOf<Line>()
            fun {=add}add(line: Line) {}
            fun Line.{=inner}weigh() = {>price}price()
            fun run() = lines.first().{>inner}weigh()
        }
        fun Cart.{=many}add(count: Int, name: String) { {>add}add(Line()) }
        fun String.{=text}add(count: Int, name: String) {}
        val Cart.{=last}last: Line
            get() = {>lines}lines.last()
        fun cart(name: String = "", block: Cart.() -> Unit) = Cart().apply { this.block() }
        fun main(unknown: Missing) {
            cart { {>many}add(1, ""); {>last}last.{>price}price() }.{>add}add(Line())
            "a".{>text}add(1, "")
            with(Cart()) { {>lines}lines.forEach { run { it.{>price}price() } } }
            Cart().lines.map(Line::{>price}price)
            mystery(Cart()).apply { {?price}price() }
        }
    """)


def test_inference_and_smart_casts(check):
    check("""
        #- a.kt
        sealed class Shape
        data class Box(val {=inner}inner: Dot) : Shape()
        class Dot : Shape() { fun {=draw}draw() {} }
        val lazily by lazy { Dot() }
        fun run(shape: Shape, any: Any, boxes: Map<String, Box>) {
            when (shape) { is Box -> shape.{>inner}inner.{>draw}draw() }
            lazily.{>draw}draw()
            for ((name, box) in boxes) box.copy({>inner}inner = Dot()).{>inner}inner
            val (dot) = boxes["a"] ?: return
            dot.{>draw}draw()
            if (any !is Dot) return
            any.{>draw}draw()
        }
    """)


def test_java_and_kotlin_use_each_other(check):
    check("""
        #- kotlin/p/Radio.kt
        package p
        class Radio : {>Device}Device() {
            var {=band}band: Device? = null
            fun {=retune}retune() { {>get}volume + 1; band?.{>set}volume = 2; {>on}isOn }
            companion object { fun {=make}make() = Radio() }
        }
        object Mast { fun {=send}send() {} }
        fun {=play}play(r: Radio?) { r?.{>retune}retune() }
        #- java/p/Device.java
        package p;
        public class {=Device}Device {
            private int volume;
            public int {=get}getVolume() { return volume; }
            public void {=set}setVolume(int to) {}
            public boolean {=on}isOn() { return true; }
            void sail(Radio r) {
                r.{>retune}retune(); r.{>band}getBand().{>get}getVolume(); r.{>band}setBand(this);
                Radio.Companion.{>make}make(); Mast.INSTANCE.{>send}send(); RadioKt.{>play}play(r);
            }
        }
    """)


def test_a_kotlin_class_is_a_subtype_of_its_java_base(on_snapshot):
    def subtypes(snapshot):
        base = snapshot.file("Base.java").symbols[0]
        return [(e.symbol.name, e.is_proven) for e in SyntaxResolver(snapshot).subtypes(base)]

    files = {"Base.java": "package p; class Base {}", "Sub.kt": "package p\nclass Sub : Base()\n"}
    assert on_snapshot(files, subtypes) == [("Sub", True)]


def test_lombok_accessors_are_uses_of_their_fields(check):
    check("""
        #- p/Parcel.java
        package p;
        @lombok.Getter @lombok.Builder
        public class Parcel {
            private int {=weight}weight;
            @lombok.Setter private Parcel {=inner}inner;
            private boolean {=open}open;
        }
        #- p/Scale.java
        package p;
        class Scale {
            void read(Parcel p) {
                p.{>inner}getInner().{>weight}getWeight(); p.{>inner}setInner(p); p.{>open}isOpen();
                Parcel.builder().{>weight}weight(1).{>open}open(true).build().{>open}isOpen();
            }
        }
    """)


def test_code_that_the_grammar_misreads(check):
    check("""
        #- a.kt
        interface Priced { fun {=price}price(): Int }
        class Cart
        @Deprecated("no")
        private constructor(val {=inner}inner: Priced) : Priced by inner {
            fun total(cart: Cart) {
                for (i in 0..<cart.{>inner}inner.{>price}price()) {>price}price()
            }
        }
    """)


def test_sound_code_that_the_grammar_misreads(check):
    check("""
        #- a.kt
        @Retention(RUNTIME) annotation class {=marked}Marked

        @{>marked}Marked
        @Suppress("a")
        class {=cart}Cart { fun {=total}total(n: Int) = n }

        fun <T> make(block: () -> Unit): T = TODO()
        fun run(n: Int, annotation: Cart, any: Any) {
            make<{>cart}Cart> { }.{>total}total(0b01)
            annotation.{>total}total(1)
            val cast = any
                as Cart
            when (n) {
                in 0..1 -> annotation
                in 2..3 -> cast.{>total}total(2)
            }
        }
    """)


def test_a_local_hides_the_members_of_every_receiver(check):
    check("""
        #- a.kt
        class Cart { var {=field}size = 0 }
        fun make({=local}size: Int) = Cart().apply { this.{>field}size = {>local}size }
    """)


def test_a_call_passes_over_what_it_does_not_fit(check):
    check("""
        #- a.kt
        class Cart(val {=held}map: (List<Int>) -> Int) {
            fun arrayOf(n: Int) = {>!}arrayOf<Int>(n)
        }
        fun Cart.{=extension}map(block: () -> Int) = {>held}map(listOf(block()))
        fun run(cart: Cart) = cart.{>extension}map { 1 }
    """)


def test_library_constructors_stars_and_super_in_an_object(check):
    check("""
        #- a.kt
        open class Node<T : Node<T>>(val children: List<T>) { open fun {=walk}walk() {} }
        fun run(any: Node<*>) {
            any.children[0].{>walk}walk()
            ArrayList<Node<*>>().first().{>walk}walk()
            val own = object : Node<Nothing>(listOf()) { fun go() = super.{>walk}walk() }
        }
    """)


def test_a_constructor_in_a_comment_hides_nothing(check):
    check("""
        #- Pen.kt
        package shop
        // class Sample
        //     constructor(width: Int) is how it would read
        class Pen { fun {=draw}draw() {} }
        #- Use.kt
        package app
        fun run(pen: shop.Pen) = pen.{>draw}draw()
    """)
