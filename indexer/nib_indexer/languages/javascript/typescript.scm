; Types
(abstract_class_declaration name: (_) @name) @definition.class
(interface_declaration name: (_) @name) @definition.interface
(enum_declaration name: (_) @name) @definition.enum
(enum_body name: (_) @name @definition.constant)
(enum_assignment name: (_) @name) @definition.constant
(type_alias_declaration name: (_) @name value: (object_type . (index_signature) .) @type)
  @definition.type
(type_alias_declaration name: (_) @name value: [(object_type) (intersection_type)] @body)
  @definition.type
(type_alias_declaration name: (_) @name value: (_) @type) @definition.type
(type_alias_declaration
  value: (intersection_type [(type_identifier) (generic_type) (nested_type_identifier)] @base))
(internal_module name: (_) @name) @definition.module
(module name: (identifier) @name) @definition.module
(extends_clause value: (_) @base !type_arguments)
(extends_clause
  value: (_) @base @operand @expression.apply
  type_arguments: (_) @base @operands @expression.apply)
(implements_clause (_) @base)
(extends_type_clause type: (_) @base)

; Functions with a declared result, and signatures
(function_declaration name: (_) @name return_type: (_ (_) @type)) @definition.function
(method_definition name: [(property_identifier) (private_property_identifier)] @name
  return_type: (_ (_) @type)) @definition.function
(variable_declarator
  name: (identifier) @name
  value: (arrow_function return_type: (_ (_) @type) body: (_) @body) @value) @definition.function
(public_field_definition
  name: (_) @name
  value: (arrow_function return_type: (_ (_) @type)? body: (_) @body) @value) @definition.function
(function_signature name: (_) @name return_type: (_ (_) @type)?) @declaration.function
(method_signature name: (property_identifier) @name return_type: (_ (_) @type)?) @declaration.function
(abstract_method_signature name: (_) @name return_type: (_ (_) @type)?) @declaration.function

; Fields, variables and parameters
(public_field_definition name: (_) @name type: (_ (_) @type)? value: (_)? @value) @definition.field
(interface_body (property_signature name: (property_identifier) @name type: (_ (_) @type)?)
  @definition.field)
(type_alias_declaration
  value: [
    (object_type (property_signature name: (property_identifier) @name type: (_ (_) @type)?)
      @definition.field)
    (intersection_type (object_type
      (property_signature name: (property_identifier) @name type: (_ (_) @type)?) @definition.field))
  ])
(property_signature name: [(property_identifier) (computed_property_name)] @local type: (_ (_) @type)?)
([(type_annotation (object_type) @object) (union_type (object_type) @object)
  (type_arguments (object_type) @object) (array_type (object_type) @object)
  (constraint (object_type) @object) (as_expression (object_type) @object)
  (parenthesized_type (object_type) @object) (function_type return_type: (object_type) @object)
  (conditional_type (object_type) @object) (tuple_type (object_type) @object)])
[(accessibility_modifier) "abstract" "readonly"] @modifier
(variable_declarator
  name: (identifier) @name
  type: (_)
  value: [(arrow_function body: (_) @body) (function_expression body: (_) @body)] @value)
  @definition.function
(variable_declarator name: (identifier) @name type: (_ (_) @type) value: (_)? @value)
  @definition.variable
(required_parameter [(accessibility_modifier) "readonly"] pattern: (identifier) @name
  type: (_ (_) @type)? value: (_)? @optional @value) @definition.field @promoted
(optional_parameter [(accessibility_modifier) "readonly"] pattern: (identifier) @name @optional
  type: (_ (_) @type)?) @definition.field @promoted
(required_parameter pattern: (this) @parameter.receiver type: (_ (_) @type))
(required_parameter pattern: (rest_pattern (identifier) @parameter.rest) type: (_ (_) @type)?)
([
  (required_parameter pattern: (identifier) @parameter !value type: (_ (_) @type)?)
  (required_parameter pattern: (identifier) @parameter.optional type: (_ (_) @type)? value: (_) @value)
  (optional_parameter pattern: (identifier) @parameter.optional type: (_ (_) @type)?)
])
(required_parameter pattern: [(object_pattern) (array_pattern)] @parameter @unnamed !value type: (_ (_) @type)?)
(required_parameter
  pattern: [(object_pattern) (array_pattern)] @parameter.optional @unnamed
  type: (_ (_) @type)?
  value: (_))
(index_signature name: (_) @parameter)
(type_parameter name: (_) @type_parameter constraint: (constraint (_) @type)?)
(mapped_type_clause name: (_) @type_parameter)
(infer_type . (type_identifier) @type_parameter)
([(arrow_function return_type: (_ (_) @type)) (function_expression return_type: (_ (_) @type))
  (function_type return_type: (_) @type) (constructor_type type: (_) @type)
  (call_signature return_type: (_ (_) @type)?) (construct_signature)] @closure)
(call_signature) @expression.signature
(index_signature type: (_ (_) @operand)) @scope @expression.index

; Imports and uses
(import_require_clause (identifier) @alias source: (_) @module)
(import_alias . (identifier) @name (_) @value) @definition.variable
(nested_identifier object: (_) @receiver property: (_) @member)
(export_statement "=" @export (identifier) @value)
(type_identifier) @use.type
(nested_type_identifier module: (_) @receiver name: (_) @member)
([(call_expression type_arguments: (_) @operands) (new_expression type_arguments: (_) @operands)]
  @expression.type_arguments)

; Expressions
(variable_declarator
  name: (_) type: (_ (_) @operand) value: [(arrow_function) (function_expression)] @operand) @expression.cast
(variable_declarator name: [(object_pattern) (array_pattern)] @operand type: (_ (_) @target)) @expression.cast
([(non_null_expression (_) @operand) (as_expression . (_) @operand "const")] @expression.same)
(satisfies_expression . (_) @operand (_) @target .) @expression.satisfies
(as_expression . (_) @operand (_) @target .) @expression.cast

; Types
(generic_type name: (_) @operand type_arguments: (_) @operands) @expression.apply
([(parenthesized_type (_) @operand) (readonly_type (_) @operand) (optional_type (_) @operand)]
  @expression.same)
(union_type) @operands @expression.either
(intersection_type) @operands @expression.both
(conditional_type consequence: (_) @operand alternative: (_) @operand) @expression.either
(array_type) @operands @expression.array
(tuple_type) @operands @expression.tuple
(type_query) @operands @expression.typeof
(object_type . (index_signature
  (mapped_type_clause type: (index_type_query (_) @operand)) type: (_ (_) @operand)) .)
  @expression.mapped
(object_type . (index_signature type: (_ (_) @operand)) .) @expression.dictionary
(lookup_type) @operands @expression.lookup
[(literal_type) (template_literal_type) (index_type_query)] @expression.literal
(type_predicate name: (_) @operand type: (_) @operand) @expression.predicate
