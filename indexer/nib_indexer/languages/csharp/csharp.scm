([(namespace_declaration name: (_) @package) (file_scoped_namespace_declaration name: (_) @package)])

; Definitions. Where two patterns match one name, the earlier wins.
(record_declaration "struct" name: (_) @name) @definition.struct
(class_declaration name: (_) @name) @definition.class
(record_declaration name: (_) @name) @definition.class
(struct_declaration name: (_) @name) @definition.struct
(interface_declaration name: (_) @name) @definition.interface
(enum_declaration name: (_) @name) @definition.enum
(delegate_declaration name: (_) @name) @definition.type
(base_list [(identifier) (generic_name) (qualified_name)] @base)
(primary_constructor_base_type type: (_) @base)
(attribute_list) @decorator

(method_declaration name: (_) @name !body) @declaration.method
(method_declaration name: (_) @name) @definition.method
(constructor_declaration name: (_) @name) @definition.method
(destructor_declaration name: (_) @name) @definition.method
(operator_declaration operator: _ @name) @definition.method
(indexer_declaration "this" @name accessors: (_)? @body) @definition.method
(local_function_statement name: (_) @name) @definition.function

(field_declaration
  (modifier "const")
  (variable_declaration (variable_declarator name: (_) @name))) @definition.constant
(field_declaration (variable_declaration (variable_declarator name: (_) @name))) @definition.field
(event_field_declaration (variable_declaration (variable_declarator name: (_) @name)))
  @definition.field
(property_declaration name: (_) @name) @definition.field
(event_declaration name: (_) @name) @definition.field
(record_declaration (parameter_list (parameter name: (_) @name) @definition.field))
(enum_member_declaration name: (_) @name) @definition.constant

; Scopes and locals
[(lambda_expression) (anonymous_method_expression) (accessor_declaration)] @scope
(parameter name: (_) @parameter)
(implicit_parameter) @parameter
(variable_declarator name: (_) @local)
(foreach_statement left: (identifier) @local)

; Uses
(identifier) @use
(member_access_expression
  expression: _ @receiver
  name: [(identifier) @member (generic_name (identifier) @member)])
(member_binding_expression
  "." @receiver
  name: [(identifier) @member (generic_name (identifier) @member)])
(invocation_expression
  function: [
    (identifier) @callee
    (generic_name (identifier) @callee)
    (_ name: [(identifier) @callee (generic_name (identifier) @callee)])
  ]) @call
(object_creation_expression
  type: [
    (identifier) @callee
    (generic_name (identifier) @callee)
    (qualified_name name: [(identifier) @callee (generic_name (identifier) @callee)])
  ]) @call
(argument name: (_) @label)
