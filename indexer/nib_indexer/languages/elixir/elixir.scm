; Definitions are calls of macros.
((call target: (identifier) @_define (arguments . (alias) @name) (do_block)? @body) @definition.module
 (#eq? @_define "defmodule"))
((call target: (identifier) @_define (arguments . (alias) @name) (do_block)? @body)
  @definition.interface
 (#eq? @_define "defprotocol"))
((call
  target: (identifier) @_define
  (arguments
    . [(identifier) @name (call target: (identifier) @name)
       (binary_operator left: [(identifier) @name (call target: (identifier) @name)] operator: "when")])
  (do_block)? @body) @definition.function
 (#any-of? @_define "def" "defp" "defdelegate" "defguard" "defguardp"))
((call
  target: (identifier) @_define
  (arguments
    . [(identifier) @name (call target: (identifier) @name)
       (binary_operator left: (call target: (identifier) @name) operator: "when")])
  (do_block)? @body) @definition.macro
 (#any-of? @_define "defmacro" "defmacrop"))
((unary_operator operator: "@" operand: (call target: (identifier) @name)) @definition.constant
 (#not-match? @name "^(\\w*doc|spec|typep?|opaque|\\w*callback|impl|behaviour|derive|\\w*tag|enforce_keys)$"))

; Uses
[(identifier) (alias)] @use
(dot left: (_) @receiver right: (identifier) @member)
(call target: [(identifier) (dot right: (identifier))] @callee) @call
