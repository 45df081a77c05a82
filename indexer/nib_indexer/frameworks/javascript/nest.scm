([(export_statement
    (decorator (call_expression function: (_) @_mark arguments: (_) @arguments))
    (class_declaration body: (_) @group))
  (class_declaration
    (decorator (call_expression function: (_) @_mark arguments: (_) @arguments))
    body: (_) @group)]
 (#eq? @_mark "Controller") (#set! path "0 path"))

((class_body (decorator (call_expression function: (_) @method arguments: (_) @arguments)) @route)
 (#any-of? @method "Get" "Post" "Put" "Patch" "Delete" "Head" "Options" "All" "Sse")
 (#set! path "0"))
