((call function: (_) @_class) @group (#match? @_class "^[\\w.]*(FastAPI|Starlette)$"))
((class_definition name: (_) @group superclasses: (argument_list (_) @_class)) (#eq? @_class "FastAPI"))
((call function: (_) @_class arguments: (_) @arguments) @group
 (#match? @_class "^[\\w.]*Router$") (#set! path "prefix") (#set! needs_mount))

((call function: (attribute object: (_) @on attribute: (_) @_call) arguments: (_) @arguments) @mount
 (#eq? @_call "include_router") (#set! mounted "0 router") (#set! path "prefix"))
((call function: (attribute object: (_) @on attribute: (_) @_call) arguments: (_) @arguments) @mount
 (#eq? @_call "mount") (#set! path "0 path") (#set! mounted "1 app"))

((decorated_definition
  (decorator
    (call function: (attribute object: (_) @on attribute: (_) @method) arguments: (_) @arguments) @route)
  definition: (_ name: (_) @handler))
 (#any-of? @method "get" "post" "put" "patch" "delete" "head" "options" "trace" "websocket")
 (#set! path "0 path"))
((decorated_definition
  (decorator
    (call function: (attribute object: (_) @on attribute: (_) @_call) arguments: (_) @arguments) @route)
  definition: (_ name: (_) @handler))
 (#any-of? @_call "api_route" "route")
 (#set! path "0 path") (#set! method "methods") (#set! default_method "GET"))
((call function: (attribute object: (_) @on attribute: (_) @_call) arguments: (_) @arguments) @route
 (#any-of? @_call "add_api_route" "add_route")
 (#set! path "0 path") (#set! handler "1 endpoint route") (#set! method "methods")
 (#set! default_method "GET"))
