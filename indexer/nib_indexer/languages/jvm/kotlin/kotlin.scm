; This grammar names few of its fields, so `gather.py` takes many nodes apart.
(package_header (identifier) @package)
(import_header) @import
((file_annotation (constructor_invocation (user_type) @_name (_ (_ (_ (string_content) @facade)))))
 (#eq? @_name "JvmName"))

; Definitions
(class_declaration "interface" (type_identifier) @name (class_body)? @body) @definition.interface
(class_declaration (type_identifier) @name (enum_class_body) @body) @definition.enum
(class_declaration (type_identifier) @name (class_body)? @body) @definition.class
(object_declaration (type_identifier) @name (class_body)? @body) @definition.class @modifier.object
(type_alias (type_identifier) @name "=" (_) @type) @definition.type
([(class_declaration (delegation_specifier [(user_type) @base (_ . (user_type) @base)]))
  (object_declaration (delegation_specifier [(user_type) @base (_ . (user_type) @base)]))])
(class_declaration (primary_constructor)) @modifier.primary
(companion_object) @companion
(function_declaration) @function
(secondary_constructor "constructor" @name "{"? @body) @definition.method
(property_declaration) @property
(class_parameter) @class_parameter
(enum_entry (simple_identifier) @name) @definition.constant
(annotation) @decorator
[(class_modifier) (member_modifier) (visibility_modifier) (inheritance_modifier) (platform_modifier)]
  @modifier
((annotation (user_type) @_name) @modifier.test (#match? @_name "Test$"))

; Scopes and locals
(lambda_literal (statements)? @body) @closure
(anonymous_function (function_body) @body) @closure
[(getter) (setter)] @closure @expression.accessor
[(anonymous_initializer) (control_structure_body) (for_statement) (when_expression) (catch_block)
 (try_expression)] @scope
(object_literal) @object_literal
(class_declaration (type_identifier) @owner (enum_class_body (enum_entry (class_body) @object)))
(function_value_parameters) @signature
(setter (parameter_with_optional_type (simple_identifier) @parameter))
(lambda_parameters (variable_declaration (simple_identifier) @parameter (_)? @type))
(lambda_parameters (multi_variable_declaration) @parameter @unnamed)
(type_parameter (type_identifier) @type_parameter (_)? @type)
(catch_block (simple_identifier) @local . (_) @type)
(when_subject (variable_declaration (simple_identifier) @local) (_) @value)
(variable_declaration (simple_identifier) @local (_)? @type)
(for_statement [(variable_declaration) (multi_variable_declaration)] @target . (_) @operand)
  @expression.iterate
(multi_variable_declaration) @operands @expression.tuple

; Uses
[(simple_identifier) (type_identifier) (interpolated_identifier)] @use
(user_type) @user_type
[(navigation_suffix) (indexing_suffix)] @suffix
(callable_reference . (type_identifier) @receiver (simple_identifier) @member)
(callable_reference (simple_identifier) @expression.referenced)
(callable_reference (type_identifier) @operand "class") @expression.class
(value_argument . (simple_identifier) @label . "=" (_) @labelled)

; Calls
(call_expression) @invocation
(constructor_invocation (user_type) @callee (value_arguments) @operands) @call
(constructor_delegation_call ["this" "super"] @callee @use (value_arguments) @operands) @call
(infix_expression . (_) @receiver . (simple_identifier) @callee . (_) @operand) @call
(spread_expression) @operands @expression.spread
(function_body "=" (_) @returned)
(lambda_literal (statements) @last_returned)
(jump_expression (label) (_) @returned)

; Expressions
(this_expression (type_identifier) @operand) @expression.this
(super_expression (user_type) @operand) @expression.cast
(as_expression (_) @operand .) @expression.cast
([(parenthesized_expression (_) @operand) (postfix_expression . (_) @operand)] @expression.same)
(prefix_expression "!" (_) @operand) @expression.not
(prefix_expression . [(annotation) (label) "-"] (_) @operand .) @expression.same
(property_delegate (_) @operand) @expression.delegated
(elvis_expression) @operands @expression.either
[(if_expression) (when_expression) (try_expression)] @branches
(jump_expression) @expression.never
(check_expression) @check
(conjunction_expression) @operands @expression.and
(disjunction_expression) @operands @expression.or
[(comparison_expression) (equality_expression)] @expression.comparison
[(additive_expression) (multiplicative_expression)] @operands @expression.arithmetic
(range_expression . (_) @operand) @expression.range
(assignment (directly_assignable_expression) @target "=" (_) @operand) @expression.assign

; Types
([(nullable_type (_) @operand) (parenthesized_type (_) @operand) (not_nullable_type . (_) @operand)
  (type_projection (type_projection_modifiers) (_) @operand)] @expression.same)
(function_type) @function_type

; Smart casts
(if_expression condition: (_) @condition consequence: (_) @branch.then)
(if_expression condition: (_) @condition alternative: (_) @branch.else)
(conjunction_expression . (_) @condition (_) @branch.then .)
(disjunction_expression . (_) @condition (_) @branch.else .)
(if_expression
  condition: (_) @condition
  consequence: (_ [(jump_expression) (statements (jump_expression) .)])) @after.else
((call_expression . (simple_identifier) @_name (_ (value_arguments . (_) @condition))) @after.then
 (#any-of? @_name "require" "check" "assertTrue"))
(statements (as_expression . (_) @condition (_) @type .) @after.then)
