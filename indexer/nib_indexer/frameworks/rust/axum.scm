((call_expression function: (scoped_identifier) @_maker) @group (#match? @_maker "Router(::<.*>)?::(new|default)$"))
((call_expression function: (field_expression value: (_) @on field: (_) @_call) arguments: (_) @arguments) @mount
 (#any-of? @_call "nest" "nest_service") (#set! path "0") (#set! mounted "1"))
((call_expression function: (field_expression value: (_) @on field: (_) @_call) arguments: (_) @arguments) @mount
 (#eq? @_call "merge") (#set! mounted "0"))

; In `.route("/a", get(show).put(update))`, the arguments are a group of two routes.
((call_expression
  function: (field_expression value: (_) @on field: (_) @_call)
  arguments: (arguments . (_) @path . (call_expression)) @group)
 (#eq? @_call "route"))
((call_expression
  function: [(identifier) @method (scoped_identifier name: (_) @method) (field_expression field: (_) @method)]
  arguments: (arguments . (_) @handler .) @route)
 (#any-of? @method "get" "post" "put" "patch" "delete" "head" "options" "trace" "any")
 (#set! needs_group))
