([(call_expression function: (_) @_maker) (new_expression constructor: (_) @_maker)] @group
 (#match? @_maker "^(express|[Ff]astify|polka|Koa|\\w*Hono|restify.createServer|Hapi.[Ss]erver|require\\(.(express|fastify).\\))$"))
((new_expression constructor: (_) @_maker arguments: (_) @arguments) @group
 (#eq? @_maker "Elysia") (#set! path "prefix"))
([(call_expression function: (_) @_maker arguments: (_) @arguments)
  (new_expression constructor: (_) @_maker arguments: (_) @arguments)] @group
 (#match? @_maker "^((\\w+|require\\(.express.\\))\\.|Koa|Promise|Express)?Router$")
 (#set! path "prefix") (#set! needs_mount))
((call_expression
  function: (member_expression object: (_) @on property: (_) @_call)
  arguments: (arguments . [(string) (template_string) (identifier) (binary_expression) (member_expression)] @path .))
  @group
 (#any-of? @_call "route" "basePath"))

((call_expression function: (member_expression object: (_) @on property: (_) @_call) arguments: (_) @arguments)
  @mount
 (#any-of? @_call "use" "route" "group") (#set! path "<text>") (#set! mounted "<code>"))
((call_expression function: (member_expression object: (_) @on property: (_) @_call) arguments: (_) @arguments)
  @mount
 (#eq? @_call "register") (#set! path "prefix") (#set! mounted "0"))
((call_expression
  function: (member_expression object: (_) @on)
  arguments: (arguments
    (call_expression function: (identifier) @_call arguments: (arguments . (_) @path . (_) @mounted .)) @mount))
 (#eq? @_call "mount"))
; `require("./routes")(app)`
((call_expression
  function: (call_expression function: (identifier) @_call) @mounted
  arguments: (arguments . (identifier) @on)) @mount
 (#eq? @_call "require"))

((call_expression
  function: (member_expression object: (_) @on property: (_) @method)
  arguments: (arguments . (_) (_) .) @arguments) @route
 (#any-of? @method "get" "post" "put" "patch" "delete" "head" "options" "all")
 (#not-match? @on "\\.\\s*route\\([^,()]*\\)")
 (#set! path "0") (#set! handler "handler <code>"))
; `router.route("/a").get(show).put(update)`
((call_expression function: (member_expression object: (_) @on property: (_) @method) arguments: (_) @arguments)
  @route
 (#any-of? @method "get" "post" "put" "patch" "delete" "head" "options" "all")
 (#match? @on "\\.\\s*route\\([^,()]*\\)")
 (#set! handler "-1"))
((call_expression
  function: (member_expression object: (_) @on property: (_) @_call)
  arguments: (arguments . (object) .) @arguments) @route
 (#eq? @_call "route") (#set! path "url path") (#set! method "method") (#set! handler "handler"))
