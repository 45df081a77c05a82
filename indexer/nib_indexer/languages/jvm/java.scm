(package_declaration [(identifier) (scoped_identifier)] @package)

; Definitions
([(class_declaration name: (_) @name) (record_declaration name: (_) @name)] @definition.class)
([(interface_declaration name: (_) @name) (annotation_type_declaration name: (_) @name)]
  @definition.interface)
(enum_declaration name: (_) @name) @definition.enum
(enum_constant name: (_) @name) @definition.constant
(superclass (_) @base)
([(super_interfaces (type_list (_) @base)) (extends_interfaces (type_list (_) @base))])
(method_declaration type: (_) @type name: (_) @name body: (_)) @definition.function
(method_declaration type: (_) @type name: (_) @name) @declaration.function
(annotation_type_element_declaration type: (_) @type name: (_) @name) @declaration.function
(constructor_declaration name: (_) @name) @definition.function
(field_declaration type: (_) @type declarator: (_ name: (_) @name value: (_)? @value))
  @definition.field
(constant_declaration type: (_) @type declarator: (_ name: (_) @name)) @definition.constant
(record_declaration parameters: (_ (formal_parameter type: (_) @type name: (_) @name)
  @definition.field))
[(annotation) (marker_annotation)] @decorator
(modifiers ["public" "protected" "private" "static" "abstract" "final" "default"] @modifier)
(([(annotation name: (_) @_name) (marker_annotation name: (_) @_name)] @modifier.test)
 (#match? @_name "Test$"))

; Scopes and locals
(lambda_expression) @closure
[(block) (for_statement) (enhanced_for_statement) (try_with_resources_statement) (catch_clause)
 (switch_block) (switch_rule)] @scope
(object_creation_expression type: (_) @owner (class_body) @scope)
(enum_declaration name: (_) @owner body: (_ (enum_constant body: (_) @scope)))
(formal_parameter type: (_) @type name: (_) @parameter)
(spread_parameter (_) @type . (variable_declarator name: (_) @parameter.rest))
(lambda_expression parameters: (identifier) @parameter)
(inferred_parameters (identifier) @parameter)
(type_parameter (type_identifier) @type_parameter (type_bound)? @type)
(local_variable_declaration type: (_) @type declarator: (_ name: (_) @local value: (_)? @value))
(enhanced_for_statement type: (_) @type name: (_) @local @target value: (_) @operand) @expression.iterate
(resource type: (_) @type name: (_) @local value: (_) @value)
(catch_formal_parameter (catch_type) @type name: (_) @local)
(instanceof_expression right: (_) @type name: (_) @local)
(type_pattern . (_) @type (identifier) @local .)
(record_pattern_component . (_) @type (identifier) @local .)

; Imports
(import_declaration (scoped_identifier scope: (_) @module name: (_) @imported) . ";")
(import_declaration [(identifier) (scoped_identifier)] @module (asterisk) @imported)

; Uses
(identifier) @use
(type_identifier) @use.type
(field_access object: (_) @receiver field: (identifier) @member)
(scoped_identifier scope: (_) @receiver name: (_) @member)
(scoped_type_identifier . (_) @receiver (type_identifier) @member .)
(method_reference . (_) @receiver (identifier) @member .) @expression.reference
(element_value_pair key: (_) @label value: (_) @labelled)
(annotation name: (_) @operand) @expression.record
(switch_expression
  condition: (_) @operand
  body: (_ (_ (switch_label (identifier) @label @expression.case))))
(method_invocation
  object: (_) @receiver type_arguments: (_)? @type_arguments name: (_) @callee
  arguments: (_) @operands) @call
(method_invocation !object name: (_) @callee arguments: (_) @operands) @call
(object_creation_expression type: (_) @callee arguments: (_) @operands) @call
(explicit_constructor_invocation constructor: (_) @callee @use arguments: (_) @operands) @call
(return_statement (_) @returned)
(lambda_expression body: (expression) @returned)

; Expressions and types
(cast_expression type: (_) @operand value: (_) @operand) @expression.cast
(parenthesized_expression (_) @operand) @expression.same
(assignment_expression left: (_) @target right: (_) @operand) @expression.assign
(ternary_expression consequence: (_) @operand alternative: (_) @operand) @expression.either
(array_access array: (_) @operand index: (_) @operand) @expression.item
(array_creation_expression type: (_) @operand) @expression.new_array
(field_access object: (_) @operand field: (this)) @expression.cast
(class_literal (_) @operand) @expression.class
(binary_expression operator: ["+" "-" "*" "/" "%" "<<" ">>" "&" "|"]) @operands @expression.arithmetic
([(binary_expression operator: ["==" "!=" "<" ">" "<=" ">=" "&&" "||"]) (instanceof_expression)]
  @expression.comparison)
[(unary_expression) (update_expression)] @operands @expression.same
(generic_type . (_) @operand (type_arguments) @operands) @expression.apply
(array_type element: (_) @operand) @expression.array
(wildcard (_) @operand .) @expression.same
(annotated_type (_) @operand .) @expression.same
(type_bound) @operands @expression.both
(catch_type . (_) . (_)) @operands @expression.either
