; Definitions. Where two patterns match one name, the earlier wins.
(class_declaration declaration_kind: ["class" "actor"] name: (_) @name) @definition.class
(class_declaration declaration_kind: "struct" name: (_) @name) @definition.struct
(class_declaration declaration_kind: "enum" name: (_) @name) @definition.enum
(class_declaration declaration_kind: "extension" name: (_) @owner @expression.extended) @extension
(protocol_declaration name: (_) @name) @definition.interface
(typealias_declaration "typealias" . (type_identifier) @name (_) @type .) @definition.type
(associatedtype_declaration "associatedtype" . (type_identifier) @name) @definition.type
(inheritance_specifier inherits_from: (_) @base)
(modifiers (attribute) @decorator)
((modifiers (visibility_modifier) @modifier.private) (#any-of? @modifier.private "private" "fileprivate"))
((modifiers (property_modifier) @modifier.static) (#any-of? @modifier.static "static" "class"))
(function_declaration "class" @modifier.static)

(function_declaration name: _ @name . [(type_parameters) "("] "->" . (_) @type) @definition.function
(function_declaration name: _ @name . [(type_parameters) "("]) @definition.function
(protocol_function_declaration name: _ @name . [(type_parameters) "("] "->" . (_) @type) @declaration.method
(protocol_function_declaration name: _ @name . [(type_parameters) "("]) @declaration.method
(init_declaration name: "init" @name @use) @definition.method
(deinit_declaration "deinit" @name) @definition.method
(subscript_declaration "subscript" @name "->" . (_) @type (computed_property)? @body)
  @definition.method

(property_declaration (pattern (simple_identifier) @name) . (type_annotation (_) @type) value: (_)? @value)
  @definition.variable
(property_declaration (pattern (simple_identifier) @name) . value: (_) @value) @definition.variable
(property_declaration (pattern (simple_identifier) @name)) @definition.variable
(protocol_property_declaration (pattern (simple_identifier) @name) (type_annotation (_) @type))
  @definition.field
(enum_entry name: (simple_identifier) @name) @definition.constant

; Scopes and locals. A parameter bears its label, and a second name is a local.
(lambda_literal) @closure
[(computed_property) (willset_didset_block) (if_statement) (for_statement) (while_statement)
 (switch_entry) (do_statement) (catch_block)] @scope
(guard_statement (statements) @scope)
((parameter . (simple_identifier) @parameter.optional (_) @type .) . "=")
(parameter . (simple_identifier) @parameter.rest (_) @type . "...")
(parameter . (simple_identifier) @parameter (_) @type .)
(parameter external_name: (_) . (simple_identifier) @local (_) @type .)
(lambda_parameter (simple_identifier) @parameter ":" (_) @type .)
(lambda_parameter (simple_identifier) @parameter .)
(type_parameter . (type_identifier) @type_parameter . (_)? @type)
((value_binding_pattern) . (simple_identifier) @local . (type_annotation (_) @type))
((value_binding_pattern) . (simple_identifier) @local . "=" . (_) @value)
(for_statement item: (pattern (simple_identifier) @local @target) collection: (_) @operand)
  @expression.iterate
(pattern (pattern (value_binding_pattern) (simple_identifier) @local) . "as" . (_) @type)
(pattern (value_binding_pattern) . (simple_identifier) @local .)
(pattern (pattern . (simple_identifier) @local .))
(capture_list_item name: (simple_identifier) @local value: (_) @value)

; Imports
(import_declaration (identifier . (simple_identifier) @module))

; Uses. `$name` is what a property's wrapper projects.
(simple_identifier) @use
((simple_identifier) @symbol (#match? @symbol "^[$][A-Za-z_]"))
(type_identifier) @use.type
(navigation_expression target: (_) @receiver suffix: (_ suffix: (simple_identifier) @member))
(user_type (type_identifier) @receiver . (type_identifier) @member)
(value_argument (value_argument_label (simple_identifier) @label) value: _ @labelled)
(attribute (simple_identifier) @label . ":")
(call_expression . (_) @callee (call_suffix (value_arguments "(") @operands (lambda_literal)* @operand))
  @call
(call_expression . (_) @callee (call_suffix . (lambda_literal) @operand)) @call
(constructor_expression
  constructed_type: (user_type) @callee (constructor_suffix (value_arguments) @operands)) @call
(call_suffix (simple_identifier) @label)
(call_suffix (lambda_literal) @expression.trailing)
(control_transfer_statement "return" result: (_) @returned)
[(function_body (statements . (_) @returned .)) (lambda_literal (statements . (_) @returned .))]

; Expressions and types
(call_expression . (_) @operand (call_suffix (value_arguments "[" (_) @operand .))) @expression.item
(prefix_expression operation: "." target: (simple_identifier) @operand) @expression.implicit
[(try_expression expr: (_) @operand) (await_expression expr: (_) @operand)
 (postfix_expression target: (_) @operand operation: (bang)) (tuple_expression . (_) @operand .)] @expression.same
; The grammar reads `a + b.c` as `(a + b).c`, and `!a.b` as `(!a).b`.
(navigation_expression
  target: [(additive_expression rhs: (_) @operand) (multiplicative_expression rhs: (_) @operand)
           (prefix_expression operation: [(bang) "-" "&"] target: (_) @operand)] @expression.same)
(as_expression (as_operator) . (_) @operand) @expression.cast
[(nil_coalescing_expression value: (_) @operand if_nil: (_) @operand)
 (ternary_expression if_true: (_) @operand if_false: (_) @operand)] @expression.either
(assignment target: (_) @target result: (_) @operand) @expression.assign
(equality_expression lhs: (_) @operand rhs: (_) @operand) @expression.comparison
(switch_statement
  expr: (_) @operand (switch_entry (switch_pattern (pattern "." . (simple_identifier) @expression.case))))
(array_literal) @operands @expression.list
(user_type . (type_identifier) @operand . (type_arguments) @operands .) @expression.apply
[(optional_type wrapped: (_) @operand) (existential_type (_) @operand) (opaque_type (_) @operand)]
  @expression.same
(array_type (_) @operand) @expression.array
(dictionary_type) @operands @expression.dictionary
(protocol_composition_type) @operands @expression.both
(function_type params: (_) @operands "->" . (_) @operand) @expression.function
(tuple_type_item (_) . (_) @operand .) @expression.same
((user_type . (type_identifier) @operand . (type_identifier) @_last .) @expression.metatype
 (#eq? @_last "Type"))
(tuple_type . (_) @operand .) @expression.same
