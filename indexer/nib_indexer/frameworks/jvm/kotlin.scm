([(class_declaration (modifiers (annotation (constructor_invocation (user_type) @_mark (_) @arguments))))
  (function_declaration (modifiers (annotation (constructor_invocation (user_type) @_mark (_) @arguments))))] @group
 (#eq? @_mark "Path") (#set! path "0 value"))
((class_declaration (modifiers (annotation (constructor_invocation (user_type) @_mark (_) @arguments)))) @group
 (#eq? @_mark "RequestMapping") (#set! path "0 value path"))

((function_declaration
  (modifiers (annotation [(user_type) @method (constructor_invocation (user_type) @method (_) @arguments)]) @route)
  (simple_identifier) @handler)
 (#match? @method "^((Get|Post|Put|Patch|Delete)Mapping|GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS)$")
 (#set! path "0 value path"))
((function_declaration
  (modifiers (annotation [(user_type) @_mark (constructor_invocation (user_type) @_mark (_) @arguments)]) @route)
  (simple_identifier) @handler)
 (#eq? @_mark "RequestMapping") (#set! path "0 value path") (#set! method "method"))
((annotation (constructor_invocation (user_type) @_mark (_) @arguments)) @base
 (#eq? @_mark "ApplicationPath") (#set! path "0 value"))
