"""Code inside components, pages and templates, and in files that no suffix gives away."""


def test_vue_with_script_setup(check):
    check("""
        #- money.ts
        export function {=euro}toEuro(n: number) {}
        export function {=auto}useAuto() {}
        export class Line { {=price}price() {} }
        #- Cart.vue
        <template>
          <li v-for="({=line}line, i) in lines"
              :class="{ on: {>open}isOpen }" @click="{>euro}toEuro(i)">
            {{ {>line}line.{>price}price() }}
          </li>
          <Row #cell="{ {=slot}isOpen }">{{ {>slot}isOpen }}</Row>
        </template>
        <script setup lang="ts">
        import { toEuro, Line } from "./money";
        const lines: Line[] = [];
        const {=open}isOpen = {>euro}toEuro(1);
        {?auto}useAuto();
        </script>
    """)


def test_vue_with_options(check):
    check("""
        #- money.ts
        export function {=euro}toEuro() {}
        #- Cart.vue
        <template><a @click="{>save}save">{{ {>total}total }} {{ {>euro}toEuro() }}</a></template>
        <script>
        import { toEuro } from "./money";
        export default defineComponent({
          setup() { return { toEuro }; },
          computed: { {=total}total() {} },
          methods: { {=save}save() {} },
        });
        </script>
    """)


def test_svelte_and_astro(check):
    check("""
        #- lib.js
        export function {=fade}fade() {}
        export const {=count}count = writable(0);
        #- Lamp.svelte
        <script>
          import { fade, count } from "./lib";
          function {=flip}flip() {}
        </script>
        <button on:click={{>flip}flip} use:{>fade}fade class="a { {>flip}flip() }">
          {${>count}count}{{>fade}fade()}
        </button>
        {#each {>fade}fade() as {=item}flip, i ({>item}flip.id)}{ {>item}flip }{/each}
        #- page.astro
        ---
        import { fade } from "./lib";
        const {=all}all = {>fade}fade();
        ---
        <ul class={{>all}all}>{all.map((each) => <li>{ {>fade}fade(each) }</li>)}</ul>
    """)


def test_scripts_and_handlers_of_a_page(check):
    check("""
        #- index.html
        <button onclick="{>go}go()">go()</button>
        <script type="application/json">{"go": 1}</script>
        <script>
          var user = {{ user.id }};
          function {=go}go() {}
          {% if ready %}{>go}go();{% endif %}
        </script>
    """)


def test_erb_is_one_program(check):
    check("""
        #- story.rb
        class Story; def {=hot}hot? = 1; end
        module Helper; def {=badge}badge(text) = 1; end
        #- show.html.erb
        <% story = Story.new # a comment %>
        <% if story.{>hot}hot? -%>
          <%= {?badge}badge @story.{?hot}hot? %>
        <% end %>
    """)


def test_a_page_knows_its_model_and_its_imports(check):
    check("""
        #- Shop.csproj
        <Project />
        #- Cart.cs
        namespace Shop.Data;
        public class Line { public int {=price}Price { get; set; } }
        public class Cart { public List<Line> Lines; public string {=owner}Owner { get; set; } }
        public class Other { public int Price { get; set; } public string Owner { get; set; } }
        #- Pages/_ViewImports.cshtml
        @using Shop.Data
        #- Pages/Show.cshtml
        @model Cart
        <input asp-for="{>owner}Owner" /> @Model.{>owner}Owner
        @foreach (var line in Model.Lines) {
            <li>@line.{>price}Price</li>
        }
    """)


def test_a_razor_component_has_parameters_and_a_class_behind_it(check):
    check("""
        #- Shop.csproj
        <Project />
        #- Cart.cs
        namespace Shop;
        public class Cart { public int {=total}Total() => 1; }
        #- Badge.razor
        @inject Cart Basket
        <b>@Basket.{>total}Total() @{>label}Label()</b>
        @code {
            [Parameter] public int {=count}Count { get; set; }
        }
        #- Badge.razor.cs
        namespace Shop;
        public partial class Badge { string {=label}Label() => ""; }
        #- Home.razor
        <Badge {>count}Count="3" />
    """)


def test_nuxt_provides_functions_without_an_import(check):
    check("""
        #- nuxt.config.ts
        export default defineNuxtConfig({});
        #- composables/cart.ts
        export function {=cart}useCart() {}
        #- lib/cart.ts
        export function useCart() {}
        #- pages/index.vue
        <script setup lang="tsx">
        const row = () => <b>{ {>cart}useCart() }</b>;
        </script>
    """)


def test_razor_guesses_where_a_type_is_unknown(check):
    check("""
        #- Cart.cs
        class Cart { public int {=total}Total() => 1; public void {=empty}Empty() {} }
        #- Page.razor
        <p>Total: @Model.{?total}Total() for a@b.Total</p>
        @if (cart.{?total}Total() > 1) {
            cart.{?empty}Empty();
            <button @onclick="{>add}Add">@(cart.{?total}Total() * 2)</button>
        }

        @code {
            private void {=add}Add() { cart.{?empty}Empty(); }
        }
    """)


def test_files_are_known_by_shebang_content_and_any_letter_case(check):
    check("""
        #- backup.py
        def {=snap}snapshot(): ...
        #- bin/rotate
        #!/usr/bin/env python3
        from backup import snapshot
        {>snap}snapshot()
        #- s.PY
        import backup
        backup.{>snap}snapshot()
        #- grid.h
        inline int {=size}size(int n) { return n; }
        #- launch.cu
        #include "grid.h"
        __global__ void fill(int n) {}
        void run() { fill<<<1, 2>>>({>size}size(1)); }
        #- blink.ino
        #include "grid.h"
        void loop() { {>size}size(2); }
    """)
