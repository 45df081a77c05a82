(namespace_definition name: (_) @package)

; Definitions. Where two patterns match one name, the earlier wins.
(class_declaration name: (_) @name) @definition.class
(interface_declaration name: (_) @name) @definition.interface
(trait_declaration name: (_) @name) @definition.trait
(enum_declaration name: (_) @name) @definition.enum
(class_declaration (base_clause (_) @base))
(interface_declaration (base_clause (_) @base))
(class_declaration (class_interface_clause (_) @base))
(enum_declaration (class_interface_clause (_) @base))
(use_declaration [(name) (qualified_name)] @base)
(attribute_list) @decorator

(method_declaration name: (_) @name !body) @declaration.method
(method_declaration name: (_) @name) @definition.method
(function_definition name: (_) @name) @definition.function

(const_declaration (const_element . (name) @name)) @definition.constant
(enum_case name: (_) @name) @definition.constant
(property_declaration (property_element name: (variable_name (name) @name))) @definition.field
(property_promotion_parameter name: (variable_name (name) @name) @receiver) @definition.field

; Scopes and locals, whose names keep their `$`
[(anonymous_function) (arrow_function)] @scope
(anonymous_class) @object
(simple_parameter name: (variable_name) @parameter)
(variadic_parameter name: (variable_name) @parameter)
(assignment_expression left: (variable_name) @local)

; Uses. `$total` is no use of `total`, unless it is a static property.
(variable_name) @use
((_ (name) @use) @_parent (#not-match? @_parent "^[$]\\w+$"))
(scoped_property_access_expression name: (variable_name (name) @use))
(scoped_property_access_expression scope: (_) @receiver name: (variable_name (name) @member))
(member_access_expression object: (_) @receiver name: (name) @member)
(nullsafe_member_access_expression object: (_) @receiver name: (name) @member)
(class_constant_access_expression . (_) @receiver (name) @member .)
(member_call_expression object: (_) @receiver name: (name) @callee) @call
(nullsafe_member_call_expression object: (_) @receiver name: (name) @callee) @call
(scoped_call_expression scope: (_) @receiver name: (name) @callee) @call
(function_call_expression function: [(name) @callee (qualified_name (name) @callee)]) @call
(object_creation_expression [(name) @callee (qualified_name (name) @callee)]) @call
(argument name: (_) @label)
