(package_clause name: (_) @package)

; Definitions. Where two patterns match one name, the earlier wins.
(class_definition name: (_) @name) @definition.class
(object_definition name: (_) @name) @definition.class
(package_object name: (_) @name) @definition.module
(trait_definition name: (_) @name) @definition.trait
(enum_definition name: (_) @name) @definition.enum
(type_definition name: (_) @name) @definition.type
(extends_clause [(type_identifier) (generic_type) (stable_type_identifier)] @base)
(annotation) @decorator

(function_definition name: (_) @name) @definition.function
(function_declaration name: (_) @name) @declaration.function

(val_definition pattern: (identifier) @name) @definition.variable
(var_definition pattern: (identifier) @name) @definition.variable
(val_declaration name: (_) @name) @declaration.variable
(var_declaration name: (_) @name) @declaration.variable
(given_definition name: (_) @name) @definition.variable
(class_definition "case" (class_parameters (class_parameter name: (_) @name) @definition.field))
(class_parameter ["val" "var"] name: (_) @name) @definition.field
(simple_enum_case name: (_) @name) @definition.constant
(full_enum_case name: (_) @name) @definition.class

; Scopes and locals
[(block) (indented_block) (lambda_expression) (case_clause)] @scope
(instance_expression (template_body) @object)
(parameter name: (_) @parameter)
(class_parameter name: (_) @parameter)
(lambda_expression parameters: (identifier) @parameter)
(binding name: (_) @parameter)

; Uses
[(identifier) (type_identifier) (operator_identifier)] @use
(field_expression value: (_) @receiver field: (_) @member)
(call_expression
  function: [(identifier) @callee (field_expression) @callee (generic_function . (_) @callee)])
  @call
(infix_expression left: (_) @receiver operator: (_) @callee) @call
(instance_expression [(type_identifier) @callee (generic_type . (_) @callee)]) @call
