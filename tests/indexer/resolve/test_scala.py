def test_packages_imports_and_companions(check):
    check("""
        #- shop/Cart.scala
        package shop
        package carts
        class Cart(val {=size}size: Int) { def {=total}total: Int = {>size}size }
        object Cart { def {=empty}empty: Cart = new Cart(0); def apply() = empty }
        #- shop/package.scala
        package object shop { def {=tally}tally(count: Int) = count }
        #- shop/Till.java
        package shop;
        public class Till {
            public void {=open}open() { shop.carts.Cart.{>empty}empty().{>total}total(); }
        }
        #- app/Main.scala
        package app
        import shop._
        import shop.carts.{Cart => Basket}
        object Main {
          import Basket._
          {>tally}tally(Basket.{>empty}empty.{>total}total); Basket().{>size}size
          {>empty}empty.{>total}total
          new Till().{>open}open()
        }
    """)


def test_lambdas_patterns_and_extensions(check):
    check("""
        #- a.scala
        case class Line({=name}name: String, {=next}next: Option[Line]) {
          def {=plus}plus(o: Line) = this
        }
        trait Quiet { def say = 1 }
        trait Loud { def {=say}say = 2 }
        object Use extends Quiet with Loud {
          implicit class Rich(line: Line) { def {=rich}weigh = 1 }
          extension (line: Line) def {=more}more: Int = 1
          def twice[T](value: T)(use: T => Int) = value
          def run(lines: List[Line], any: Any) = {
            lines.map(_.{>next}next).foreach { o => o.get.{>name}name }
            for (line <- lines) (line {>plus}plus line).{>rich}weigh
            lines.collect { case Line(_, Some(other)) => other.{>more}more }
            any match { case line: Line => line.copy({>name}name = "").{>name}name }
            twice(lines(0))(_.{>name}name.size).{>next}next
            {>say}say
          }
        }
    """)
