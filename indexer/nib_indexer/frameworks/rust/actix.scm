((call_expression function: (scoped_identifier) @_maker) @group (#match? @_maker "\\bApp::new$"))
((call_expression function: [(identifier) (scoped_identifier)] @_maker arguments: (arguments . (_) @path)) @group
 (#match? @_maker "^((\\w+::)?web::)?(scope|resource)$|\\b(Scope|Resource)::new$") (#set! needs_mount))
((call_expression
  function: (field_expression value: (_) @on field: (_) @_call)
  arguments: (arguments . (_) @mounted .)) @mount
 (#any-of? @_call "service" "configure"))

(((attribute_item
    (attribute [(identifier) @method (scoped_identifier name: (_) @method)] (token_tree . (string_literal) @path)))
    @route
  . (attribute_item)* . (function_item name: (_) @on @handler))
 (#any-of? @method "get" "post" "put" "patch" "delete" "head" "options" "route"))
((call_expression
  function: (field_expression value: (_) @on field: (_) @_call)
  arguments: (arguments . [(string_literal) (identifier) (scoped_identifier) (reference_expression)]? @path .
    (call_expression
      function: (field_expression value: (call_expression function: (_) @method) field: (_) @_to)
      arguments: (arguments . (_) @handler))) @route)
 (#eq? @_call "route") (#eq? @_to "to"))
((call_expression
  function: (field_expression value: (_) @on field: (_) @method)
  arguments: (arguments . (_) @handler .) @route)
 (#any-of? @method "to" "get" "post" "put" "patch" "delete") (#match? @on "^(web::)?resource\\("))
