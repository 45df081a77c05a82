; Svelte reads the store `count` as `$count`.
((identifier) @symbol (#match? @symbol "^[$][A-Za-z_]"))
