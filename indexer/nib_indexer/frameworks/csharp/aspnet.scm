; Controllers
([(class_declaration (attribute_list (attribute name: (_) @_mark (attribute_argument_list) @arguments)))
  (method_declaration (attribute_list (attribute name: (_) @_mark (attribute_argument_list) @arguments)))] @group
 (#any-of? @_mark "Route" "RoutePrefix") (#set! path "0 template"))
((method_declaration
  (attribute_list (attribute name: (_) @method (attribute_argument_list)? @arguments) @route)
  name: (_) @handler)
 (#match? @method "^Http(Get|Post|Put|Patch|Delete|Head|Options)$") (#set! path "0 template"))
((class_declaration
  name: (_) @_class
  body: (_ (method_declaration (modifier) @_access name: (_) @handler @route)))
 (#match? @_class "Controller$") (#eq? @_access "public") (#set! unless_marked))
((invocation_expression function: (member_access_expression name: (_) @_call) arguments: (_) @arguments) @base
 (#any-of? @_call "MapControllerRoute" "MapRoute" "MapDefaultControllerRoute")
 (#set! path "pattern template 1"))

; Minimal APIs
((invocation_expression function: (_) @_call) @group
 (#match? @_call "([bB]uilder|WebApplication[^;]*)\\s*\\.(Build|Create)$|^WebApplication.Create$"))
((parameter type: (_) @_type name: (_) @group) (#eq? @_type "WebApplication"))
((invocation_expression
  function: (member_access_expression name: (_) @_call)
  arguments: (argument_list (argument (lambda_expression parameters: (implicit_parameter) @group))))
 (#eq? @_call "UseEndpoints"))
((invocation_expression
  function: (member_access_expression expression: (_) @on name: (_) @_call) arguments: (_) @arguments) @group
 (#eq? @_call "MapGroup") (#set! path "0 prefix"))
((invocation_expression
  function: (member_access_expression expression: (_) @on name: (_) @method) arguments: (_) @arguments) @route
 (#match? @method "^Map(Get|Post|Put|Patch|Delete)$")
 (#set! path "pattern <text>") (#set! handler "handler <code>") (#set! is_certain))
((invocation_expression
  function: (member_access_expression expression: (_) @on name: (_) @_call) arguments: (_) @arguments) @route
 (#eq? @_call "MapMethods") (#set! path "0") (#set! method "1") (#set! handler "2") (#set! is_certain))
((invocation_expression
  function: (member_access_expression expression: (_) @on name: (_) @_call)
  arguments: (argument_list . (argument (string_literal) @path) . (argument (_) @handler) .)) @route
 (#eq? @_call "Map"))
