([(class_declaration (modifiers (annotation name: (_) @_mark arguments: (_) @arguments)))
  (interface_declaration (modifiers (annotation name: (_) @_mark arguments: (_) @arguments)))] @group
 (#any-of? @_mark "RequestMapping" "Path") (#set! path "0 value path"))

; Spring
((method_declaration
  (modifiers [(annotation name: (_) @method arguments: (_) @arguments) (marker_annotation name: (_) @method)] @route)
  name: (_) @handler)
 (#match? @method "^(Get|Post|Put|Patch|Delete)Mapping$") (#set! path "0 value path"))
((method_declaration
  (modifiers [(annotation name: (_) @_mark arguments: (_) @arguments) (marker_annotation name: (_) @_mark)] @route)
  name: (_) @handler)
 (#eq? @_mark "RequestMapping") (#set! path "0 value path") (#set! method "method"))

; JAX-RS
((method_declaration (modifiers (annotation name: (_) @_mark arguments: (_) @arguments))) @group
 (#eq? @_mark "Path") (#set! path "0 value"))
((method_declaration (modifiers (marker_annotation name: (_) @method) @route) name: (_) @handler)
 (#any-of? @method "GET" "POST" "PUT" "PATCH" "DELETE" "HEAD" "OPTIONS"))
((annotation name: (_) @_mark arguments: (_) @arguments) @base
 (#eq? @_mark "ApplicationPath") (#set! path "0 value"))
((method_invocation name: (_) @_call arguments: (argument_list (string_literal) @path .)) @base
 (#any-of? @_call "addServlet" "setUrlPattern") (#match? @base "ServletContainer|jersey"))
