def test_modules_and_what_their_files_see(check):
    check("""
        #- Package.swift
        let package = Package(targets: [.target(name: "Shop"), .target(name: "App")])
        #- Sources/Shop/Cart.swift
        public struct {=Cart}Cart { public func {=total}total() -> Int { 0 } }
        public struct {=ShopLine}Line {}
        private func helper() {}
        #- Sources/App/Line.swift
        struct {=Line}Line {}
        func {=helper}helper() {}
        #- Sources/App/main.swift
        import Shop
        func run(cart: {>Cart}Cart, line: {>Line}Line, other: Shop.{>ShopLine}Line) {
            cart.{>total}total()
            {>helper}helper()
            {>!}print(1)
        }
    """)


def test_extensions_and_conformances_in_any_file(check):
    check("""
        #- Priced.swift
        protocol Priced { func {=price}price() -> Int }
        struct Pear<T: Priced> { let {=inner}inner: T }
        #- More.swift
        extension Priced { func {=twice}twice() -> Int { {>price}price() * 2 } }
        extension Pear: Priced {
            func {=pear}price() -> Int { {>inner}inner.{>price}price() }
            func other(item: T) { item.{>twice}twice() }
        }
        extension String { var {=slug}slug: String { self } }
        extension UIResponder { func {=shake}shake() {} }
        #- Use.swift
        func run(pear: Pear<Int>, button: UIButton) {
            pear.{>pear}price()
            pear.{>twice}twice()
            "a".{>slug}slug.{>!}count
            button.{?shake}shake()
        }
    """)


def test_labels_choose_the_function(check):
    check("""
        #- a.swift
        class Till: UIViewController {
            {=init}init(id: Int) {}
            init(name: String) {}
            func {=plain}add(_ n: Int) {}
            func {=to}add(to n: Int, twice: Bool = false) {}
            func {=each}add(first: Int = 0, each: (Till) -> Void) {}
            static func {=make}make() -> Till { Till.{>init}init(id: 1) }
            func run() {
                {>plain}add(1)
                self.{>to}add(to: 1)
                Till.{>make}make().{>each}add { till in till.{>plain}add(1) }
            }
        }
    """)


def test_declared_types_flow_through_optionals_collections_and_closures(check):
    check("""
        #- a.swift
        struct Line { var {=count}count: Int; func {=go}go() -> Bool { true } }
        struct Other { func go() {} }
        func run(of lines: [Line], by: [String: Line], one: Line?, any: Any) async throws {
            for line in lines { line.{>go}go() }
            lines.filter { $0.{>go}go() }.first?.{>go}go()
            if let line = by["a"] { _ = !line.{>go}go() }
            guard let one = one else { return }
            one.{>go}go()
            let cast = any as? Line
            cast!.{>go}go()
            let made = try await Line({>count}count: 1)
            _ = 1 + made.{>count}count
        }
    """)


def test_an_implicit_member_belongs_to_the_expected_type(check):
    check("""
        #- a.swift
        enum Light { case {=red}red, {=timed}timed(Int) }
        enum Wine { case {=wine}red }
        func show(_ light: Light) -> Wine {
            let other: Light = .{>timed}timed(1)
            show(.{>red}red)
            if light == .{>red}red {}
            switch light {
            case .{>timed}timed(let seconds): break
            default: break
            }
            return .{>wine}red
        }
    """)
