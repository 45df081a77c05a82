(package_clause (_) @package)

; Definitions
(type_spec name: (_) @name type: (struct_type (field_declaration_list) @body)) @definition.struct
(type_spec name: (_) @name type: (interface_type "{" @body)) @definition.interface
(type_spec name: (_) @name type: (_) @value) @definition.type
(type_alias name: (_) @name type: (_) @type) @definition.type
(function_declaration name: (_) @name result: (_)? @type) @definition.function
(method_declaration
  receiver: (parameter_list (parameter_declaration type: (_) @owner))
  name: (_) @name
  result: (_)? @type) @definition.method
(method_elem name: (_) @name result: (_)? @type) @declaration.method
(field_declaration name: (_) @name type: (_) @type) @definition.field
(field_declaration !name type: [
  (type_identifier) @name
  (qualified_type name: (_) @name)
  (generic_type type: (type_identifier) @name)
] @type) @definition.field
(field_declaration !name type: (_) @base)
(interface_type (type_elem . [(type_identifier) (qualified_type) (generic_type)] @base .))
([(field_declaration type: (struct_type) @object) (slice_type element: (struct_type) @object)
  (composite_literal type: (struct_type) @object) (var_spec type: (struct_type) @object)
  (map_type value: (struct_type) @object) (array_type element: (struct_type) @object)
  (implicit_length_array_type (struct_type) @object) (pointer_type (struct_type) @object)
  (parameter_declaration type: [(struct_type) (interface_type)] @object)
  (channel_type (struct_type) @object) (type_assertion_expression type: (interface_type) @object)])
(const_spec . name: (identifier) @name . value: (expression_list . (_) @value)) @definition.constant
(const_spec name: (identifier) @name type: (_)? @type) @definition.constant
(var_spec . name: (identifier) @name . value: (expression_list . (_) @value)) @definition.variable
(var_spec name: (identifier) @name type: (_)? @type) @definition.variable

; Scopes and locals. A function's body is no scope of its own: it shares that of the parameters.
([(func_literal result: (_)? @type) (function_type result: (_)? @type)] @closure)
[(if_statement) (for_statement) (expression_switch_statement) (type_switch_statement)
 (expression_case) (type_case) (default_case) (communication_case)] @scope
([(if_statement (block) @scope) (for_statement (block) @scope) (statement_list (block) @scope)])
(_ result: (parameter_list
  [(parameter_declaration name: (_) @local type: (_) @type @operand) @expression.same
   (parameter_declaration !name) @local @unnamed]))
(method_declaration receiver: (_ [
  (parameter_declaration name: (_) @parameter.receiver type: (_) @type)
  (parameter_declaration !name type: (_) @type) @parameter.receiver @unnamed
]))
(parameter_declaration name: (_) @parameter type: (_) @type)
(parameter_declaration !name type: (_) @type) @parameter @unnamed
(variadic_parameter_declaration name: (_) @parameter.rest type: (_) @type)
(variadic_parameter_declaration !name type: (_) @type) @parameter.rest @unnamed
(type_parameter_declaration name: (_) @type_parameter type: (_) @type)
(method_declaration receiver: (parameter_list (parameter_declaration type: [
  (generic_type (type_arguments (type_elem (_) @type_parameter)))
  (pointer_type (generic_type (type_arguments (type_elem (_) @type_parameter))))
])))
(short_var_declaration left: (expression_list . (_) @local .) right: (_) @value)
(short_var_declaration left: (expression_list (identifier) @local))
(range_clause left: (expression_list (identifier) @local) ":=")
(receive_statement left: (expression_list (identifier) @local) ":=")
(type_switch_statement alias: (expression_list (identifier) @local) value: (_) @value)

; Imports
(import_spec !name path: (_) @module)
(import_spec name: [(package_identifier) (blank_identifier)] @alias path: (_) @module)
(import_spec name: (dot) path: (_) @module (#set! imported "*"))

; Uses
[(identifier) (field_identifier)] @use
[(type_identifier) (package_identifier)] @use.type
(selector_expression operand: (_) @receiver field: (_) @member)
(qualified_type package: (_) @receiver name: (_) @member)
(keyed_element key: (literal_element (identifier) @label) value: (_) @labelled)
(type_conversion_expression type: (generic_type type: (_) @callee) operand: (_) @operand) @call
((call_expression function: (identifier) @_maker arguments: (argument_list . (_) @operand))
  @expression.cast
 (#any-of? @_maker "new" "make"))
(call_expression
  function: (index_expression operand: [(identifier) (selector_expression)] @callee)
  arguments: (_) @operands) @call
(call_expression
  function: (_) @callee type_arguments: (_)? @type_arguments arguments: (_) @operands) @call
(return_statement (_) @returned)

; Expressions and types
(composite_literal type: (_) @operand body: (_) @operand) @expression.cast
([(type_assertion_expression type: (_) @operand) (type_conversion_expression type: (_) @operand)]
  @expression.cast)
(literal_value) @operands @expression.fields
(keyed_element) @operands @expression.entry
(unary_expression operator: ["&" "*"] operand: (_) @operand) @expression.same
(unary_expression operator: "<-" operand: (_) @operand) @expression.item
([(parenthesized_expression (_) @operand) (slice_expression operand: (_) @operand)
  (pointer_type (_) @operand) (parenthesized_type (_) @operand)] @expression.same)
(index_expression operand: (_) @operand index: (_) @operand) @expression.item
(variadic_argument) @operands @expression.spread
(expression_list . (_) . (_)) @operands @expression.tuple
([(short_var_declaration left: (expression_list . (_) . (_)) @target right: (_) @operand)
  (receive_statement left: (_) @target right: (_) @operand)] @expression.assign)
(var_spec . name: (_) . name: (_) !type) @operands @expression.tuple
(var_spec . name: (_) . name: (_) !type value: (_) @operand) @target @expression.assign
(range_clause left: (_) @target right: (_) @operand) @expression.iterate
(_ result: (parameter_list) @operands @expression.results)
(generic_type type: (_) @operand type_arguments: (_) @operands) @expression.apply
([(slice_type element: (_) @operand) (array_type element: (_) @operand)
  (implicit_length_array_type element: (_) @operand)] @expression.array)
(map_type) @operands @expression.map
(channel_type value: (_) @operand) @expression.channel
(type_switch_statement alias: (_) @condition (type_case . type: (_) @type . ":") @branch.then)
