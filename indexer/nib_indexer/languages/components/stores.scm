; Svelte reads the store `count` as `$count`.
((identifier) @symbol
 (#match? @symbol "^[$][A-Za-z_]")
 (#not-any-of? @symbol "$state" "$derived" "$effect" "$props" "$bindable" "$inspect" "$host"))
