(namespace_definition name: (_) @package body: (_)? @body)
(namespace_use_clause) @use_clause
; First, since it gives types to the definitions and locals that follow.
((comment) @doc (#match? @doc "^/[*][*]"))

; Definitions
(class_declaration name: (_) @name) @definition.class
(interface_declaration name: (_) @name) @definition.interface
(trait_declaration name: (_) @name) @definition.trait
(enum_declaration name: (_) @name) @definition.enum
([(class_declaration [(base_clause (_) @base) (class_interface_clause (_) @base)])
  (interface_declaration (base_clause (_) @base))
  (enum_declaration (class_interface_clause (_) @base))])
(use_declaration [(name) (qualified_name)] @base)
(attribute_list) @decorator

(method_declaration name: (_) @name return_type: (_)? @type !body) @declaration.method
(method_declaration name: (_) @name return_type: (_)? @type) @definition.method
(function_definition name: (_) @name return_type: (_)? @type) @definition.function
(const_declaration (const_element . (name) @name (_) @value)) @definition.constant
(enum_case name: (_) @name) @definition.constant
(property_declaration type: (_)? @type (property_element name: (variable_name (name) @name)))
  @definition.field
(property_promotion_parameter type: (_)? @type name: (variable_name (name) @name) @receiver)
  @definition.field
[(visibility_modifier) (static_modifier) (abstract_modifier) (final_modifier)] @modifier
((attribute (name) @_name) @modifier.test (#eq? @_name "Test"))

; Scopes and locals, whose names keep their `$`
([(anonymous_function return_type: (_)? @type) (arrow_function return_type: (_)? @type)] @closure)
(property_hook) @closure
(anonymous_class [(base_clause . (_) @owner) (class_interface_clause . (_) @owner)] body: (_) @object)
(anonymous_class body: (_) @object)
([(simple_parameter type: (_)? @type name: (_) @parameter.optional default_value: (_))
  (property_promotion_parameter type: (_)? @type name: (_) @parameter.optional default_value: (_))])
([(simple_parameter type: (_)? @type name: (_) @parameter)
  (property_promotion_parameter type: (_)? @type name: (_) @parameter)])
(variadic_parameter type: (_)? @type name: (_) @parameter.rest)
(assignment_expression left: (variable_name) @local right: (_) @value)
(reference_assignment_expression left: (variable_name) @local right: (_) @value)
(augmented_assignment_expression left: (variable_name) @local operator: "??=") @value
(static_variable_declaration name: (_) @local value: (_)? @value)
(catch_clause type: (_) @type name: (_) @local)
(global_declaration (variable_name) @outer)
(list_literal (variable_name) @local)
(foreach_statement "as" . [(variable_name) @local (by_ref (_) @local) (pair (variable_name) @local)])
(foreach_statement (_) @operand . "as" . [(pair (_) @target .) (variable_name) @target
  (list_literal) @target]) @expression.iterate

; Uses. `$total` is no use of `total`, unless it is a static property.
(variable_name) @use
(name) @word
[(qualified_name) (relative_name)] @qualified
([(named_type (_) @class) (base_clause (_) @class) (class_interface_clause (_) @class)
  (use_declaration [(name) (qualified_name)] @class) (attribute . (_) @class)
  (object_creation_expression . [(name) (qualified_name) (relative_name)] @class)
  (scoped_call_expression scope: (_) @class) (scoped_property_access_expression scope: (_) @class)
  (class_constant_access_expression . (_) @class) (use_instead_of_clause (name) @class)
  (binary_expression operator: "instanceof" right: (_) @class)])
(scoped_property_access_expression scope: (_) @receiver name: (variable_name (name) @member @use))
(member_access_expression object: (_) @receiver name: (name) @member)
(nullsafe_member_access_expression object: (_) @receiver name: (name) @member)
(class_constant_access_expression . (_) @receiver (name) @member .)
(argument name: (_) @label (_) @labelled .)
[(use_instead_of_clause) (use_as_clause)] @adaptation
((array_creation_expression
  . (_ . (_) @receiver .) . (_ . [(string . (string_content) @named .)
    (encapsed_string . (string_content) @named .)] .) .)
 (#match? @named "^[A-Za-z_][A-Za-z0-9_]*$")
 (#match? @receiver "^([$]|new |__CLASS__$)|::class$"))

; Calls
(member_call_expression object: (_) @receiver name: (name) @callee arguments: (_) @operands) @call
(nullsafe_member_call_expression object: (_) @receiver name: (name) @callee arguments: (_) @operands)
  @call
(scoped_call_expression scope: (_) @receiver name: (name) @callee arguments: (_) @operands) @call
(function_call_expression function: (_) @callee arguments: (_) @operands) @call
(object_creation_expression
  . [(name) (qualified_name) (relative_name) (variable_name)] @callee (arguments)? @operands) @call
(attribute . (_) @callee parameters: (_)? @operands) @call
(variadic_unpacking) @operands @expression.spread
(return_statement (_) @returned)
(arrow_function body: (_) @returned)
(yield_expression (array_element_initializer (_) @yielded .))

; Expressions and types
(object_creation_expression (anonymous_class) @operands) @expression.anonymous
((class_constant_access_expression . (_) @operand (name) @_class .) @expression.class
 (#eq? @_class "class"))
[(parenthesized_expression) (clone_expression) (error_suppression_expression) (optional_type)]
  @operands @expression.same
(assignment_expression left: (_) @target right: (_) @operand) @expression.assign
(augmented_assignment_expression left: (_) @operand operator: "??=" right: (_) @operand)
  @expression.either
(binary_expression operator: "??") @operands @expression.either
(conditional_expression body: (_) @operand alternative: (_) @operand) @expression.either
(conditional_expression condition: (_) @operand !body alternative: (_) @operand) @expression.either
(match_expression) @arms
(throw_expression) @expression.never
(subscript_expression) @operands @expression.item
(array_creation_expression) @operands @expression.list
(array_element_initializer "=>" (_) @operand) @expression.same
(list_literal) @operands @expression.tuple
(binary_expression operator: "instanceof") @operands @expression.is
(binary_expression operator: ["&&" "and"]) @operands @expression.and
(binary_expression operator: ["||" "or"]) @operands @expression.or
(unary_op_expression operator: "!") @operands @expression.not
[(union_type . (_) . (_)) (type_list . (_) . (_)) (disjunctive_normal_form_type)] @operands
  @expression.either
(intersection_type) @operands @expression.both

; Control flow
([(if_statement condition: (_) @condition body: (_) @branch.then)
  (else_if_clause condition: (_) @condition body: (_) @branch.then)
  (conditional_expression condition: (_) @condition body: (_) @branch.then)
  (binary_expression left: (_) @condition operator: ["&&" "and"] right: (_) @branch.then)
  (match_conditional_expression
    conditional_expressions: (_ . (_) @condition .) return_expression: (_) @branch.then)])
([(if_statement condition: (_) @condition alternative: (_) @branch.else)
  (conditional_expression condition: (_) @condition alternative: (_) @branch.else)
  (binary_expression left: (_) @condition operator: ["||" "or"] right: (_) @branch.else)])
(if_statement
  condition: (_) @condition
  body: [(return_statement) (continue_statement) (compound_statement [(return_statement)
    (continue_statement) (break_statement) (expression_statement (throw_expression))] .)])
  @after.else
((expression_statement
  (function_call_expression function: (_) @_assert arguments: (_ . (_) @condition))) @after.then
 (#any-of? @_assert "assert" "\\assert"))
((expression_statement (_ name: (name) @_assert arguments: (_
  . (argument (class_constant_access_expression . (_) @operand)) . (_) @target) @condition @expression.is))
  @after.then
 (#eq? @_assert "assertInstanceOf"))
(case_statement value: (binary_expression operator: "instanceof") @condition) @branch.then
([(foreach_statement body: (_) @branch.loop) (for_statement body: (_) @branch.loop)
  (do_statement body: (_) @branch.loop) (while_statement condition: (_) @condition body: (_) @branch.loop)])
[(case_statement) (default_statement) (catch_clause)] @branch
