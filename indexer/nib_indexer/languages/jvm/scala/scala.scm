(package_clause name: (_) @package.nested body: (_)? @body)
(import_declaration) @import

; Definitions
(class_definition name: (_) @name) @definition.class
(object_definition name: (_) @name) @definition.class @modifier.object
(package_object name: (_) @name @package_object) @definition.module
(trait_definition name: (_) @name) @definition.trait
(enum_definition name: (_) @name) @definition.enum
(type_definition name: (_) @name type: (_)? @type) @definition.type
(full_enum_case name: (_) @name) @definition.class @modifier.case
(simple_enum_case name: (_) @name) @definition.constant
([(class_definition extend: (_ [(type_identifier) (generic_type) (stable_type_identifier)] @base))
  (object_definition extend: (_ [(type_identifier) (generic_type) (stable_type_identifier)] @base))
  (trait_definition extend: (_ [(type_identifier) (generic_type) (stable_type_identifier)] @base))
  (enum_definition extend: (_ [(type_identifier) (generic_type) (stable_type_identifier)] @base))])
([(class_definition name: (_) @expression.self_type body: (_ (self_type (_) (_) @operand)))
  (trait_definition name: (_) @expression.self_type body: (_ (self_type (_) (_) @operand)))])
(function_definition name: (_) @name return_type: (_)? @type) @definition.function
(function_declaration name: (_) @name return_type: (_)? @type) @declaration.function
([(val_definition pattern: (identifier) @name type: (_)? @type value: (_) @value)
  (var_definition pattern: (identifier) @name type: (_)? @type value: (_) @value)
  (given_definition name: (_) @name return_type: (_)? @type)] @definition.variable)
([(val_declaration name: (_) @name type: (_) @type) (var_declaration name: (_) @name type: (_) @type)]
  @declaration.variable)
[(parameters) (class_parameters)] @signature
(annotation) @decorator
(modifiers ["implicit" "override" "abstract" "final" "sealed"] @modifier)
((access_modifier) @modifier.private (#any-of? @modifier.private "private" "private[this]"))
(class_definition "case" @modifier)
(class_definition (class_parameters)) @modifier.primary
(class_definition
  (modifiers "implicit")
  (class_parameters . (class_parameter type: (_) @operand))
  body: (_ (function_definition name: (_) @expression.extends) @modifier.extension))
(extension_definition) @extension_block @generic

; Scopes and locals
(lambda_expression (_) @returned .) @closure
[(block) (indented_block) (case_clause) (for_expression)] @scope
(lambda_expression parameters: (identifier) @parameter)
(lambda_expression parameters: (wildcard) @parameter)
(binding name: (_) @parameter type: (_)? @type)
(type_parameters name: (identifier) @type_parameter . bound: (upper_bound type: (_) @type))
(type_parameters [(identifier) @type_parameter
  (covariant_type_parameter name: (_) @type_parameter)
  (contravariant_type_parameter name: (_) @type_parameter)])
(typed_pattern pattern: (identifier) @local type: (_) @type)
(capture_pattern name: (identifier) @local pattern: (case_class_pattern type: (_) @type)?)
(enumerator . (identifier) @local "=" (_) @value)
(([(case_clause pattern: (identifier) @local) (case_class_pattern pattern: (identifier) @local)
   (tuple_pattern (identifier) @local) (infix_pattern [left: (identifier) @local right: (identifier) @local])
   (enumerator . (identifier) @local)])
 (#match? @local "^[a-z]"))
(enumerator . (_) @target "<-" . (_) @operand) @expression.iterate
(val_definition pattern: [(tuple_pattern) (case_class_pattern)] @target value: (_) @operand)
  @expression.assign
(match_expression value: (_) @operand body: (_ (case_clause pattern: (_) @target) @expression.assign))
(case_class_pattern) @operands @expression.unapply
[(tuple_pattern) (tuple_expression) (tuple_type)] @operands @expression.tuple

; Uses
[(identifier) (operator_identifier)] @use
(type_identifier) @use @use.type
(field_expression value: (_) @receiver field: (_) @member)
(stable_identifier . (_) @receiver (identifier) @member .)
(stable_type_identifier . (_) @receiver (type_identifier) @member .)
(postfix_expression . (_) @receiver (_) @member .)
(arguments (assignment_expression left: (identifier) @label right: (_) @labelled))
[(call_expression) (infix_expression)] @invocation
(instance_expression) @instance
(extends_clause . type: (_) @callee . arguments: (_) @operands @call)
(function_definition body: (_) @returned)

; Expressions and types
[(block (_) @operand .) (indented_block (_) @operand .) (case_clause body: (_) @operand .)
 (parenthesized_expression (_) @operand) (lazy_parameter_type type: (_) @operand)
 (annotated_type . (_) @operand)] @expression.same
(ascription_expression (_) @operand .) @expression.cast
(generic_function function: (_) @operand type_arguments: (_) @operands) @expression.apply
(generic_type type: (_) @operand type_arguments: (_) @operands) @expression.apply
(compound_type) @operands @expression.both
(function_type parameter_types: (_) @operands return_type: (_) @operand) @expression.function
(if_expression consequence: (_) @operand alternative: (_) @operand) @expression.either
(match_expression body: (_) @operands) @expression.either
(interpolated_string_expression) @expression.string
(throw_expression) @expression.never
