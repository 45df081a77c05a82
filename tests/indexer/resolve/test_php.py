def test_namespaces_and_imports(check):
    check(r"""
        #- src/Cart.php
        <?php namespace Shop;
        class {=Cart}Cart { const {=max}MAX = 1; static function {=make}make(): static {} }
        function {=tally}tally() {}
        #- src/Cart/Line.php
        <?php namespace Shop\Cart;
        class {=Line}Line {}
        #- src/helpers.php
        <?php function {=helper}helper() {} class {=Global}Line {}
        #- app/main.php
        <?php namespace App;
        use Shop\{Cart as Basket, Cart\Line};
        use Shop\Cart;
        use function Shop\tally;
        use Psr\Log\Logger;
        function main(Logger $log, \{>Global}Line $other) {
            {>Cart}Basket::{>make}make(); \Shop\Cart::{>max}MAX;
            new {>Line}Line; new Cart\{>Line}Line();
            {>tally}tally(); {>helper}helper(); {>!}strlen(""); $log->{>!}make();
            $tally = 1;
        }
    """)


def test_traits_and_relative_scopes(check):
    check("""
        #- a.php
        <?php
        trait Loud { function {=loud}say() {} function {=count}count() {} }
        trait Quiet { function {=quiet}say() {} }
        class Base {
            function {=ctor}__construct() {}
            function {=base}count() {}
            static function make(): static { return new static(); }
        }
        class Cart extends Base {
            use Loud, Quiet { Quiet::{>quiet}say insteadof Loud; Loud::{>loud}say as shout; }
            private static ?Cart ${=last}last;
            private ${=field}total;
            function {=total}total() {
                $this->{>count}count(); parent::{>base}count();
                $this->{>quiet}say(); $this->{>loud}shout();
                static::make()->{>total}total(); self::${>last}last?->{>field}total;
                parent::{>ctor}__construct();
            }
        }
    """)


def test_declared_and_documented_types(check):
    check("""
        #- a.php
        <?php
        class {=Line}Line { function {=price}price() {} }
        /** @template T of object */
        class Store { /** @return T|null */ function find() {} }
        /**
         * @extends Store<Line>
         * @property-read Line $first
         */
        class Lines extends Store {
            /** @var array<string, Line> */
            private array $all;
            private $set;
            function __construct(private Line|false ${=main}main, Line $set) { $this->set = $set; }
            /**
             * @template M
             * @param class-string<M> $class
             * @param Line[] $more Some more.
             * @return M
             */
            function make($class, array $more, $unknown) {
                foreach ($this->all as $key => $line) $line->{>price}price();
                $more[0]->{>price}price(); $this->main->{>price}price();
                $this->set->{>price}price();
                $this->find()->{>price}price(); $this->first->{>price}price();
                $this->make(Line::class)->{>price}price(); new Lines({>main}main: false);
                $unknown->{?price}price();
                /** @var Line $cast */
                $cast = $unknown->get();
                $cast->{>price}price();
            }
        }
    """)


def test_tests_and_assignments_change_a_type(check):
    check("""
        #- a.php
        <?php
        class Node { function {=node}name() {} function leaf(): Leaf {} }
        class Leaf { function {=leaf}name() {} }
        function run(Node $node, $any) {
            $node->{>node}name();
            $node = $node->leaf();
            $node->{>leaf}name();
            if ($any instanceof Node && $any->{>node}name()) return;
            if (!$any instanceof Leaf) { throw new Exception(); }
            $later = fn() => $any->{>leaf}name();
            $made = new class extends Node { function run() { $this->{>node}name(); } };
            $made->{>node}name();
        }
    """)


def test_an_array_names_a_method(check):
    check("""
        #- a.php
        <?php
        class Cart {
            function {=total}total($any) {
                return [[$this, '{>total}total'], [Cart::class, "{>total}total"]];
            }
            function other($any) { return [$any, '{?total}total']; }
        }
    """)


def test_new_makes_an_external_class(check):
    check("""
        #- a.php
        <?php
        class Price { function {=format}format() {} }
        function show(Price $price) {
            $now = new \\DateTime('now'); $now->{>!}format('Y'); $price->{>format}format();
        }
    """)
