; A block is named by its last label, which is how other blocks refer to it.
((block . (identifier) @_type (string_lit (template_literal) @name) . (block_start) @body)
  @definition.module
 (#eq? @_type "module"))
((block . (identifier) @_type (string_lit (template_literal) @name) . (block_start) @body)
  @definition.variable
 (#any-of? @_type "variable" "output"))
((block . (identifier) @_type (string_lit (template_literal) @name) . (block_start) @body)
  @definition.struct
 (#any-of? @_type "resource" "data" "ephemeral" "provider"))
((block . (identifier) @_type (body (attribute . (identifier) @name) @definition.variable))
 (#eq? @_type "locals"))

(identifier) @use
(function_call . (identifier) @callee) @call
