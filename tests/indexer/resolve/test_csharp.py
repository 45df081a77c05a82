def test_namespaces_and_usings(check):
    check("""
        #- Shop/Cart.cs
        namespace Shop { public class {=Cart}Cart { public static void {=make}Make() {} } }
        namespace Shop.Tools { public static class Tax { public static int {=rate}Rate() => 1; } }
        namespace Other { public class {=Other}Cart {} }
        #- Shop/Usings.cs
        global using Shop.Tools;
        global using Trolley = Other.{>Other}Cart;
        #- Shop/Till.cs
        using Other;
        using Basket = Shop.{>Cart}Cart;
        using static Shop.Tools.Tax;
        namespace Shop.Tills;
        class Till {
            {>Cart}Cart own; {>Other}Trolley other;
            void Run() {
                {>Cart}Basket.{>make}Make(); global::Shop.Cart.{>make}Make();
                {>rate}Rate(); Tax.{>rate}Rate(); Tools.Tax.{>rate}Rate();
                Console.{>!}Make();
            }
        }
    """)


def test_partial_classes_and_types_that_differ_in_arity(check):
    check("""
        #- A.cs
        partial class Cart { int {=size}size; void Fill() { {>empty}Empty(); } }
        class {=plain}Box { public void {=open}Open() {} }
        #- B.cs
        partial class Cart : Box { void {=empty}Empty() { {>size}size = 0; {>open}Open(); } }
        class {=generic}Box<T> : {>plain}Box { public T {=item}Item; }
        class Use {
            void Run({>generic}Box<Cart> box) { box.{>item}Item.{>open}Open(); }
            object kind = typeof({>generic}Box<>);
        }
    """)


def test_extension_methods(check):
    check("""
        #- Extensions.cs
        namespace Tools;
        public static class Extensions {
            public static Cart {=fill}Fill(this Cart cart, int count) => cart;
            public static T {=also}Also<T>(this T value, Action<T> action) => value;
            public static void {=shout}Shout(this string text) {}
            public static void {=wire}Wire(this IWiring wiring) {}
            public static void Empty(this Cart cart) {}
        }
        #- Unused.cs
        namespace Unused;
        public static class More { public static void {=unused}Shout(this string text) {} }
        #- Cart.cs
        using Tools;
        public class Cart {
            public void {=own}Fill() {}
            public void {=empty}Empty() {}
            void Run(Host host) {
                this.{>fill}Fill(1).{>own}Fill();
                this.{>also}Also(c => c.{>empty}Empty()).{>empty}Empty();
                "a".{>shout}Shout();
                host.Wiring.{?wire}Wire();
                Extensions.{>fill}Fill(this, 2);
                this.{>!}Should();
            }
        }
    """)


def test_properties_records_and_initializers(check):
    check("""
        #- Line.cs
        enum {=Unit}Unit { {=kilo}Kilo }
        record Price(int {=cents}Cents);
        class Line(Price price) {
            public {>Unit}Unit {=unit}Unit { get; set; } = {>Unit}Unit.{>kilo}Kilo;
            public Price {=price}Price => price with { {>cents}Cents = price.{>cents}Cents };
            public Line {=next}Next { get; init; } = new() { {>unit}Unit = default };
            void Run(object any, List<Line> lines) {
                var line = new Line(null) { {>next}Next = { {>unit}Unit = {>unit}Unit } };
                var cents = line?.{>next}Next?.{>price}Price.{>cents}Cents;
                if (any is Line { {>price}Price: { {>cents}Cents: 1 } } found)
                    found.{>next}Next = null;
                lines = [new(null) { {>next}Next = null }];
                var unnamed = new { {>!}Cents = 1 };
            }
        }
    """)


def test_generics_lambdas_and_the_library(check):
    check("""
        #- Line.cs
        class Line { public Line {=next}Next; }
        delegate R Reader<R>(Line line);
        class Store<T> where T : class, IStored {
            void Run(T item) => item.{>save}Save();
        }
        interface IStored { void {=save}Save(); }
        class Use {
            R Read<R>(Reader<R> reader) => reader(null);
            async Task Run(List<Line> lines, Dictionary<string, Line> named, Task<Line> later) {
                lines.Where(l => l.{>next}Next != null).Select(l => l.Next)
                    .First().{>next}Next = null;
                foreach (var (name, line) in named) line.{>next}Next = named[name].{>next}Next;
                if (named.TryGetValue("a", out var found)) found.{>next}Next = null;
                (await later).{>next}Next = Read(l => l.{>next}Next).{>next}Next;
                var query = from l in lines where l.{>next}Next != null select l;
                services.GetRequiredService<Line>().{?next}Next = Make<Line>().{?next}Next;
            }
        }
    """)


def test_constructors_attributes_and_overloads(check):
    check("""
        #- Ledger.cs
        class {=audited}AuditedAttribute : System.Attribute { public int {=level}Level; }
        class Book { public {=book}Book(int pages) {} }
        class Ledger : Book, IBook {
            {=ctor}Ledger(string name) : {>book}base(1) {}
            Ledger() : {>ctor}this("a") {}
            void {=text}Post(string entry) {}
            void {=many}Post(params int[] entries) {}
            void IBook.Close() {}
            void {=close}Close() {}
            [{>audited}Audited({>level}Level = 1)]
            void Run() {
                {>text}Post("a"); {>many}Post(1, 2); {>close}Close();
                Ledger made = {>ctor}new("a"), other = new {>ctor}Ledger("b");
            }
        }
        interface IBook { void Close(); }
    """)


def test_a_project_sees_what_it_references(check):
    check("""
        #- Core/Core.csproj
        <Project />
        #- Core/Cart.cs
        namespace Shop; public class {=core}Cart {}
        #- Old/Old.csproj
        not XML
        #- Old/Cart.cs
        namespace Shop; public class {=old}Cart {} public class {=only}Legacy {}
        #- Old/Hiding.cs
        namespace Cart; class Other {}
        #- Middle/Middle.csproj
        <Project><ItemGroup>
          <ProjectReference Include="..\\Core\\Core.csproj" />
        </ItemGroup></Project>
        #- Old/App/App.csproj
        <Project><ItemGroup>
          <ProjectReference Include="$(Root)Middle\\Middle.csproj" /><Using Include="Shop" />
        </ItemGroup></Project>
        #- Old/App/Program.cs
        var cart = new {>core}Cart();
        var legacy = new {?only}Legacy();
    """)


def test_every_branch_of_a_conditional_is_read(check):
    check("""
        #- a.cs
        class Cart {
            int {=total}Total(int n) => n;
        #if FAST
            void Run() {}
        #else
            void {=slow}Slow() { {>total}Total(1); }
        #endif
        #if FAST
            void Ship(int a) {
        #else
            void Ship(Cart other) { {>slow}Slow();
        #endif
                {>total}Total(2);
            }
        }
    """)


def test_this_ref_locals_and_the_value_of_a_setter(check):
    check("""
        #- a.cs
        class Line { public int {=price}Price; }
        class Cart {
            int {=field}value, {=count}Count;
            Line[] lines;
            Line this[int at] { get => lines[{>field}value]; set { value.{>price}Price = 1; } }
            System.Text.Encoding {=coding}Encoding => {>!}Encoding.UTF8;
            bool Equals(Cart other) => {>!}Equals(lines, other.lines);
            void Run() {
                var own = this; own.{>count}Count = this[0].{>price}Price;
                ref var first = ref lines[0]; first.{>price}Price = 1;
                {?coding}Encoding.GetBytes("");
            }
        }
    """)


def test_type_arguments_choose_between_a_member_and_an_extension(check):
    check("""
        #- a.cs
        class Cart { public object {=plain}Get(string key) => 1; }
        static class Typed { public static T {=typed}Get<T>(this Cart cart, string k) => default; }
        class Main { void Run(Cart cart) { cart.{>plain}Get("a"); cart.{>typed}Get<int>("a"); } }
    """)


def test_members_that_a_call_cannot_mean(check):
    check("""
        #- a.cs
        interface ICache { void Clear(); }
        class Cache : Dictionary<int, int>, ICache { public void {=plain}Put(object value) {} }
        static class Lazily { public static void {=lazy}Put(this Cache c, Func<int, int> make) {} }
        class Main {
            void Run(Cache cache) {
                cache.{>!}Clear(); cache.{>lazy}Put(n => n); cache.{>plain}Put(1);
            }
        }
    """)


def test_the_sdk_opens_namespaces_and_a_package_may_be_a_project_of_ours(check):
    check("""
        #- Shop.Core/Shop.Core.csproj
        <Project />
        #- Shop.Core/Settings.cs
        namespace Microsoft.Extensions.Configuration;
        public static class Settings {
            public static string {=required}Required(this IConfiguration all) => "";
        }
        #- Sample/Sample.csproj
        <Project><ItemGroup><PackageReference Include="Shop.Core" /></ItemGroup></Project>
        #- Sample/Program.cs
        class Program { string Read(IConfiguration all) => all.{>required}Required(); }
    """)


def test_an_attribute_sees_the_members_of_the_type_that_it_marks(check):
    check("""
        #- a.cs
        [Proxy(typeof({>view}View), {>name}Name, typeof({>cart}Cart))]
        class {=cart}Cart {
            const string {=name}Name = "";
            class {=view}View {}
            Cart() {}
        }
    """)


def test_an_override_does_not_hide_a_generic_overload(check):
    check("""
        #- a.cs
        class Node {
            public virtual void Children() {}
            public void {=typed}Children<T>() {}
        }
        class Tree : Node { public override void {=plain}Children() {} }
        class Main { void Run(Tree t) { t.{>plain}Children(); t.{>typed}Children<Tree>(); } }
    """)


def test_an_extension_that_does_not_take_the_arguments_leaves_the_call_to_the_library(check):
    check("""
        #- a.cs
        class Line {}
        static class Search {
            public static int {=search}IndexOf<T>(this IEnumerable<T> all, Func<T, bool> f) => 0;
            public static void {=remove}RemoveAt<T>(this IList<T> all, Func<T, bool> f) {}
        }
        class Main {
            void Run(IList<Line> all, Line one) {
                all.{>!}IndexOf(one); all.{>search}IndexOf(each => true);
                all.{>!}RemoveAt(1); all.{>remove}RemoveAt(each => true);
            }
        }
    """)
