; Definitions. Where two patterns match one name, the earlier wins.
(class_definition name: (_) @name) @definition.class
(mixin_declaration (identifier) @name) @definition.trait
(extension_declaration name: (_) @name) @definition.class
(enum_declaration name: (_) @name) @definition.enum
(enum_constant name: (_) @name) @definition.constant
(type_alias . (type_identifier) @name) @definition.type
[(superclass (type_identifier) @base) (mixins (type_identifier) @base)
 (interfaces (type_identifier) @base)]
(class_body (annotation) @decorator)

; A body is the sibling of its signature, so a definition runs on to its `@last` part.
((method_signature (_ (identifier) @name . (formal_parameter_list)?  .)) @definition.function
 . (function_body) @body @last)
([(function_signature name: (_) @name) (getter_signature name: (_) @name)
  (setter_signature name: (_) @name)] @definition.function
 . (function_body) @body @last)
(declaration
  [(constructor_signature (identifier) @name . (formal_parameter_list))
   (constant_constructor_signature (identifier) @name . (formal_parameter_list))
   (redirecting_factory_constructor_signature (identifier) @name . (formal_parameter_list))])
  @definition.function
(method_signature (function_signature name: (_) @name)) @definition.function
(declaration [(function_signature name: (_) @name) (getter_signature name: (_) @name)])
  @declaration.function
(declaration (_ [(initialized_identifier . (identifier) @name) (static_final_declaration . (identifier) @name)]))
  @definition.variable
[(initialized_identifier . (identifier) @name) (static_final_declaration . (identifier) @name)]
  @definition.variable

; Locals and uses
[(formal_parameter name: (_) @parameter) (initialized_variable_definition name: (_) @local)]
[(identifier) (type_identifier)] @use
((identifier) @callee . (selector (argument_part)) @call)
((selector (_ (identifier) @callee)) . (selector (argument_part)) @call)
