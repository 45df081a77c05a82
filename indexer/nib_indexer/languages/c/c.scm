; C and C++. A @declarator is searched for its name, and decides between function and variable.

; Definitions
(struct_specifier name: (type_identifier) @name body: (_)) @definition.struct
(union_specifier name: (type_identifier) @name body: (_)) @definition.union
(enum_specifier name: (type_identifier) @name body: (_)) @definition.enum
(_ (struct_specifier name: (type_identifier) @name !body) @declaration.struct . ";")
(enumerator name: (_) @name) @definition.constant
(type_definition type: (struct_specifier !name body: (_) @body) . declarator: (_) @declarator)
  @definition.struct
(type_definition type: (union_specifier !name body: (_) @body) . declarator: (_) @declarator)
  @definition.union
(type_definition type: (enum_specifier !name body: (_) @body) . declarator: (_) @declarator)
  @definition.enum
(type_definition type: (_) @type declarator: (_) @declarator @definition.type)
(function_definition type: (_)? @type declarator: (_) @declarator) @definition.function
((declaration (storage_class_specifier) @_storage type: (_) @type declarator: (_) @declarator)
  @declaration.variable
 (#eq? @_storage "extern"))
([
  (declaration type: [(struct_specifier body: (_)) (union_specifier body: (_)) (enum_specifier body: (_))] @type
    declarator: (_) @declarator @definition.variable)
  (field_declaration type: [(struct_specifier body: (_)) (union_specifier body: (_)) (enum_specifier body: (_))] @type
    declarator: (_) @declarator @definition.variable)
])
(declaration type: (_)? @type declarator: (_) @declarator) @definition.variable
(field_declaration type: (_)? @type declarator: (_) @declarator) @definition.variable
([
  (declaration type: [(struct_specifier !name) (union_specifier !name)] @object)
  (field_declaration type: [(struct_specifier !name) (union_specifier !name)] @object declarator: (_))
])
([(preproc_def name: (_) @name) (preproc_function_def name: (_) @name)] @definition.macro)

(storage_class_specifier) @modifier

; Scopes and locals
[(compound_statement) (for_statement)] @scope
(parameter_declaration type: (_) @type declarator: (_) @declarator @parameter)
((parameter_declaration type: (_) @type !declarator) @parameter @unnamed (#not-eq? @type "void"))
(preproc_params (identifier) @parameter)
(function_declarator declarator: (parenthesized_declarator) parameters: (_) @scope)

; Includes
(preproc_include path: [(string_literal) (system_lib_string)] @module)

; Uses
[(identifier) (field_identifier)] @use
(type_identifier) @use.type
(preproc_arg) @tokens
(field_expression argument: (_) @receiver operator: "." field: (field_identifier) @member)
(field_expression
  argument: (_) @operand @receiver @expression.arrow
  operator: "->" @receiver @expression.arrow
  field: (field_identifier) @member)
(initializer_pair designator: (field_designator (_) @label) . "=" value: (_) @labelled)
(call_expression function: (_) @callee arguments: (_) @operands) @call
(return_statement (_) @returned)

; Expressions and types
([(cast_expression type: (_) @operand) (compound_literal_expression type: (_) @operand value: (_) @operand)]
  @expression.cast)
(initializer_list) @operands @expression.fields
(parenthesized_expression . (_) @operand .) @expression.same
(assignment_expression left: (_) @target right: (_) @operand) @expression.assign
(conditional_expression consequence: (_) @operand alternative: (_) @operand) @expression.either
(pointer_expression operator: "*" argument: (_) @operand) @expression.dereference
(pointer_expression operator: "&" argument: (_) @operand) @expression.address
([(update_expression argument: (_) @operand) (binary_expression left: (_) @operand operator: ["+" "-"])]
  @expression.offset)
(subscript_expression argument: (_) @operand) @expression.item
(type_descriptor type: (_) @operand declarator: (abstract_pointer_declarator)) @expression.pointer
([(type_descriptor (type_qualifier) type: (_) @operand) (type_descriptor type: (_) @operand declarator: (_))
  (struct_specifier name: (_) @operand !body) (union_specifier name: (_) @operand !body)
  (enum_specifier name: (_) @operand !body)] @expression.same)
