((call_expression function: (_) @_maker) @group
 (#any-of? @_maker "http.NewServeMux" "gin.Default" "gin.New" "echo.New" "chi.NewRouter" "chi.NewMux"
  "mux.NewRouter" "fiber.New" "httprouter.New"))
; Where the value cannot be followed, the type says that it is no subgroup.
([(parameter_declaration name: (_) @group type: (_) @_type) (field_declaration name: (_) @group type: (_) @_type)]
 (#any-of? @_type "*http.ServeMux" "*gin.Engine" "*echo.Echo" "*fiber.App" "*chi.Mux" "*httprouter.Router"))
((field_declaration name: (_) @group type: (_) @_type) (#any-of? @_type "chi.Router" "*mux.Router"))
((call_expression
  function: (selector_expression operand: (_) @on field: (_) @_call)
  arguments: (argument_list . (_) @path)) @group
 (#any-of? @_call "Group" "PathPrefix") (#not-match? @path "^func"))

((call_expression function: (selector_expression operand: (_) @on field: (_) @_call) arguments: (_) @arguments)
  @mount
 (#any-of? @_call "Route" "Mount") (#set! path "0") (#set! mounted "1"))
((call_expression
  function: (selector_expression operand: (_) @on field: (_) @_call)
  arguments: (argument_list . (func_literal) @mounted .)) @mount
 (#eq? @_call "Group"))
((call_expression
  function: (selector_expression operand: (_) @on field: (_) @_call)
  arguments: (argument_list
    (call_expression function: (_) @_strip arguments: (argument_list . (_) @path . (_) @mounted)))) @mount
 (#eq? @_call "Handle") (#eq? @_strip "http.StripPrefix"))
; Without that, the inner router sees the whole path.
((call_expression
  function: (selector_expression operand: (_) @on field: (_) @_call)
  arguments: (argument_list . (_) . (_) @mounted .)) @mount
 (#eq? @_call "Handle") (#not-eq? @on "http") (#not-match? @mounted "StripPrefix"))

((call_expression
  function: (selector_expression operand: (_) @on field: (_) @method)
  arguments: (argument_list . (_) @path (_) @handler .) @arguments) @route
 (#any-of? @method "GET" "POST" "PUT" "PATCH" "DELETE" "HEAD" "OPTIONS" "Any"
  "Get" "Post" "Put" "Patch" "Delete" "Head" "Options" "All"))
((call_expression
  function: (selector_expression operand: (_) @on field: (_) @_call)
  arguments: (argument_list . (_) @path . (_) @handler .)) @route
 (#any-of? @_call "Handle" "HandleFunc") (#not-eq? @on "http"))
((call_expression function: (_) @_call arguments: (argument_list . (_) @path . (_) @handler .)) @route
 (#any-of? @_call "http.Handle" "http.HandleFunc"))
((call_expression
  function: (selector_expression operand: (_) @on field: (_) @_call)
  arguments: (argument_list . (_) @method . (_) @path (_) @handler .) @arguments) @route
 (#any-of? @_call "Handle" "HandlerFunc" "Handler" "Method" "MethodFunc" "Add" "Match")
 (#match? @method "^(http\\.Method|\"[A-Z]+\"$|\\[\\]string)"))
