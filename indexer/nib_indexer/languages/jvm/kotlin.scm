(package_header (identifier) @package)

; Definitions. Where two patterns match one name, the earlier wins.
(class_declaration "interface" (type_identifier) @name (class_body)? @body) @definition.interface
(class_declaration (type_identifier) @name (enum_class_body) @body) @definition.enum
(class_declaration (type_identifier) @name (class_body)? @body) @definition.class
(object_declaration (type_identifier) @name (class_body)? @body) @definition.class
(type_alias (type_identifier) @name) @definition.type
(class_declaration
  (delegation_specifier [(user_type) @base (_ . (user_type) @base)]))
(object_declaration
  (delegation_specifier [(user_type) @base (_ . (user_type) @base)]))
(annotation) @decorator

(function_declaration (simple_identifier) @name (function_body) @body) @definition.function
(function_declaration (simple_identifier) @name) @declaration.function
(secondary_constructor "constructor" @name "{"? @body) @definition.method

(property_declaration (variable_declaration (simple_identifier) @name)) @definition.variable
(class_parameter (binding_pattern_kind) (simple_identifier) @name) @definition.field
(enum_entry (simple_identifier) @name) @definition.constant

; Scopes and locals
[(lambda_literal) (anonymous_function) (anonymous_initializer) (getter) (setter)] @scope
(object_literal) @object
(parameter (simple_identifier) @parameter)
(class_parameter . (simple_identifier) @parameter)
(variable_declaration (simple_identifier) @local)

; Uses
[(simple_identifier) (type_identifier) (interpolated_identifier)] @use
(navigation_expression . (_) @receiver (navigation_suffix (simple_identifier) @member))
(call_expression . [(simple_identifier) (navigation_expression)] @callee) @call
(constructor_invocation (user_type (type_identifier) @callee)) @call
(value_argument . (simple_identifier) @label . "=")
