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
