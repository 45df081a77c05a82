; The options of a group or a route are calls in the same chain, which laravel.py reads.
([(scoped_call_expression name: (_) @_call arguments: (_) @group)
  (member_call_expression name: (_) @_call arguments: (_) @group)] @_chain
 (#eq? @_call "group") (#match? @_chain "^\\\\?Route::"))

([(scoped_call_expression name: (_) @method arguments: (_) @arguments)
  (member_call_expression name: (_) @method arguments: (_) @arguments)] @route
 (#any-of? @method "get" "post" "put" "patch" "delete" "options" "any" "resource" "apiResource"
  "resources" "apiResources" "redirect" "permanentRedirect")
 (#match? @route "^\\\\?Route::") (#set! path "0 uri") (#set! handler "1 uses action"))
([(scoped_call_expression name: (_) @_call arguments: (_) @arguments)
  (member_call_expression name: (_) @_call arguments: (_) @arguments)] @route
 (#eq? @_call "match") (#match? @route "^\\\\?Route::")
 (#set! method "0") (#set! path "1") (#set! handler "2 uses"))
((scoped_call_expression scope: (_) @_class name: (_) @_call arguments: (_) @arguments) @route
 (#eq? @_class "Route") (#any-of? @_call "view" "inertia") (#set! path "0") (#set! default_method "GET"))
