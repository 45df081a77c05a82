; Definitions. Where two patterns match one name, the earlier wins.
(class_declaration declaration_kind: ["class" "actor"] name: (_) @name) @definition.class
(class_declaration declaration_kind: "struct" name: (_) @name) @definition.struct
(class_declaration declaration_kind: "enum" name: (_) @name) @definition.enum
(class_declaration declaration_kind: "extension" name: (_) @owner) @extension
(protocol_declaration name: (_) @name) @definition.interface
(typealias_declaration "typealias" . (type_identifier) @name) @definition.type
(associatedtype_declaration "associatedtype" . (type_identifier) @name) @definition.type
(inheritance_specifier inherits_from: (_) @base)
(modifiers (attribute) @decorator)

((function_declaration name: _ @name . [(type_parameters) "("]) @definition.function)
((protocol_function_declaration name: _ @name . [(type_parameters) "("]) @declaration.method)
(init_declaration name: "init" @name) @definition.method
(deinit_declaration "deinit" @name) @definition.method
(subscript_declaration "subscript" @name (computed_property)? @body) @definition.method

(property_declaration name: (pattern (simple_identifier) @name)) @definition.variable
(protocol_property_declaration name: (pattern (simple_identifier) @name)) @definition.field
(enum_entry name: (simple_identifier) @name) @definition.constant

; Scopes and locals
[(lambda_literal) (computed_property) (willset_didset_block)] @scope
(parameter (simple_identifier) @parameter . ":")
(lambda_parameter name: (simple_identifier) @parameter)
(for_statement item: (pattern (simple_identifier) @local))

; Uses
[(simple_identifier) (type_identifier)] @use
(navigation_expression target: (_) @receiver suffix: (_ suffix: (simple_identifier) @member))
(call_expression . [(simple_identifier) (navigation_expression) (prefix_expression)] @callee) @call
(constructor_expression constructed_type: (user_type (type_identifier) @callee)) @call
(value_argument_label (simple_identifier) @label)
