((call function: (_) @_class) @group (#match? @_class "^[\\w.]*(Flask|Quart)$"))
((class_definition name: (_) @group superclasses: (argument_list (_) @_class))
 (#match? @_class "^[\\w.]*(Flask|Quart|\\bApi)$"))
((call function: (_) @_class arguments: (_) @arguments) @group
 (#match? @_class "^[\\w.]*Blueprint$") (#set! path "url_prefix") (#set! needs_mount))
((call function: (attribute object: (_) @on attribute: (_) @_call) arguments: (_) @arguments) @mount
 (#eq? @_call "register_blueprint") (#set! mounted "0 blueprint") (#set! path "url_prefix")
 (#set! replaces))

((decorated_definition
  (decorator
    (call function: (attribute object: (_) @on attribute: (_) @method) arguments: (_) @arguments) @route)
  definition: (_ name: (_) @handler))
 (#any-of? @method "get" "post" "put" "patch" "delete") (#set! path "0 rule"))
((decorated_definition
  (decorator
    (call function: (attribute object: (_) @on attribute: (_) @_call) arguments: (_) @arguments) @route)
  definition: (_ name: (_) @handler))
 (#eq? @_call "route") (#set! path "0 rule") (#set! method "methods") (#set! default_method "GET"))
((call function: (attribute object: (_) @on attribute: (_) @_call) arguments: (_) @arguments) @route
 (#eq? @_call "add_url_rule")
 (#set! path "0 rule") (#set! handler "2 view_func") (#set! method "methods")
 (#set! default_method "GET"))

; Flask-RESTful and Flask-RESTX
((call function: (_) @_class arguments: (_) @arguments) @group
 (#match? @_class "^[\\w.]*Api$") (#set! on "0 app") (#set! path "prefix"))
((call function: (identifier) @_class arguments: (_) @arguments) @group
 (#eq? @_class "Namespace") (#set! path "path 0") (#set! needs_mount))
((call function: (attribute object: (_) @on attribute: (_) @_call) arguments: (_) @arguments) @group
 (#eq? @_call "namespace") (#set! path "path 0"))
((call function: (attribute object: (_) @on attribute: (_) @_call) arguments: (_) @arguments) @mount
 (#eq? @_call "add_namespace") (#set! mounted "0") (#set! path "1 path") (#set! replaces))
((call
  function: (attribute object: (_) @on attribute: (_) @_call)
  arguments: (argument_list . (_) @handler [(string) (identifier) (binary_operator)] @path)) @route
 (#match? @_call "^add_\\w*resource$"))
