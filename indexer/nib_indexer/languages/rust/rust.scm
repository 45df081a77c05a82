; Definitions
(struct_item name: (_) @name body: (ordered_field_declaration_list)? @value) @definition.struct
(union_item name: (_) @name) @definition.union
(enum_item name: (_) @name) @definition.enum
(enum_variant name: (_) @name body: (_)? @value) @definition.constant
(enum_variant body: (field_declaration_list) @object)
(trait_item name: (_) @name) @definition.trait
(trait_item bounds: (trait_bounds [(type_identifier) (scoped_type_identifier) (generic_type)] @base))
(impl_item type: (_) @owner) @extension
(impl_item trait: (_) @base)
(type_item name: (_) @name type: (_) @type) @definition.type
(associated_type name: (_) @name bounds: (_)? @type) @declaration.type
(mod_item name: (_) @name body: (_)) @definition.module
(mod_item name: (_) @name) @declaration.module
(function_item name: (_) @name return_type: (_)? @type) @definition.function
(function_signature_item name: (_) @name return_type: (_)? @type) @declaration.function
(field_declaration name: (_) @name type: (_) @type) @definition.field
(const_item name: (_) @name type: (_) @type) @definition.constant
(static_item name: (_) @name type: (_) @type) @definition.variable
(macro_definition name: (_) @name) @definition.macro
(attribute_item) @decorator
((attribute_item (attribute) @_attribute) @modifier.test
 (#match? @_attribute "^([a-z_]+::)*test\\b|^cfg\\(test\\)"))
(visibility_modifier) @modifier.exported

; Scopes and locals. In a pattern, a capitalised name is a constant or a variant.
([(closure_expression return_type: (_)? @type) (function_type return_type: (_)? @type)] @closure)
[(block) (match_arm) (if_expression) (while_expression) (for_expression)] @scope
(self_parameter) @parameter.receiver @unnamed
(parameter pattern: (self) @parameter.receiver @unnamed)
(parameter pattern: (identifier) @parameter type: (_) @type)
(parameter pattern: _ @parameter @unnamed type: (_) @type)
(closure_parameters (identifier) @parameter)
(closure_parameters [(tuple_pattern) (reference_pattern) (struct_pattern) (tuple_struct_pattern)
  (mut_pattern) (ref_pattern) "_"] @parameter @unnamed)
(function_type parameters: (parameters (_type) @parameter @unnamed @type))
(type_parameter name: (_) @type_parameter bounds: (_)? @type)
(let_declaration pattern: (identifier) @local type: (_)? @type value: (_)? @value)
(assignment_expression left: (identifier) @assigned right: (_) @value)
(for_expression pattern: (identifier) @local)
([(tuple_struct_pattern (identifier) @local) (tuple_pattern (identifier) @local)
  (slice_pattern (identifier) @local) (match_pattern . (identifier) @local)
  (ref_pattern (identifier) @local) (mut_pattern (identifier) @local)
  (reference_pattern (identifier) @local) (captured_pattern . (identifier) @local)
  (field_pattern pattern: (identifier) @local) (field_pattern (shorthand_field_identifier) @local)]
 (#match? @local "^[a-z_]"))

; Imports
(use_declaration argument: (_) @use_tree)
(extern_crate_declaration name: (_) @module alias: (_) @alias)

; Uses
[(identifier) (field_identifier) (shorthand_field_identifier)] @use
(scoped_identifier name: (super) @use)
(type_identifier) @use.type
([(scoped_identifier path: (identifier) @use.type) (scoped_type_identifier path: (identifier) @use.type)])
(field_expression value: (_) @receiver field: (field_identifier) @member)
(scoped_identifier path: (_) @receiver name: (_) @member)
(scoped_type_identifier path: (_) @receiver name: (_) @member)
(field_initializer field: (field_identifier) @label value: (_) @labelled)
(shorthand_field_initializer (identifier) @label @labelled)
(field_pattern name: (field_identifier) @label pattern: (_) @labelled)
(field_pattern name: (shorthand_field_identifier) @label @labelled)
(call_expression function: (_) @callee arguments: (_) @operands) @call
([(lifetime (identifier) @label) (type_binding name: (_) @label)])
(macro_invocation macro: (_) @callee (token_tree) @operand @expression.tokens) @call
((macro_invocation (token_tree) @embedded) (#not-match? @embedded "^[{]"))
((macro_invocation macro: (_) @_macro (token_tree) @items)
 (#match? @items "^[{]") (#not-match? @_macro "quote|stringify"))
((macro_invocation macro: (_) @_macro (token_tree) @tokens)
 (#match? @tokens "^[{]") (#match? @_macro "quote|stringify"))
(macro_invocation (token_tree (string_literal) @format))
(macro_rule right: (_) @tokens)
(return_expression (_) @returned)
([(closure_expression body: (_) @returned) (function_item body: (_) @returned)])

; Expressions and patterns
([(struct_expression name: (_) @operand) (struct_pattern type: (_) @operand)] @expression.record)
(type_cast_expression type: (_) @operand) @expression.cast
([(reference_expression value: (_) @operand) (unary_expression "*" (_) @operand)
  (parenthesized_expression (_) @operand) (await_expression . (_) @operand)
  (block (_expression) @operand) (unsafe_block (_) @operand) (else_clause (_) @operand)
  (ref_pattern (_) @operand) (mut_pattern (_) @operand .) (reference_pattern (_) @operand .)
  (index_expression . (_) @operand . (range_expression))] @expression.same)
(if_expression consequence: (_) @operand alternative: (_) @operand) @expression.either
(match_expression body: (_) @operands) @expression.either
(match_arm value: (_) @operand) @expression.same
[(return_expression) (break_expression) (continue_expression)] @expression.never
(block (expression_statement [
  (return_expression) (break_expression) (continue_expression) (macro_invocation)
  (if_expression) (match_expression) (unsafe_block) (block)
] @operand) .) @expression.same
(range_expression) @expression.range
[(char_literal) (binary_expression operator: ["==" "!=" "<" ">" "<=" ">=" "&&" "||"])] @expression.plain
(try_expression . (_) @operand) @expression.try
(index_expression) @operands @expression.item
(field_expression value: (_) @operand field: (integer_literal) @operand) @expression.position
[(tuple_expression) (tuple_pattern) (tuple_type)] @operands @expression.tuple
[(array_expression) (slice_pattern)] @operands @expression.list
(or_pattern) @operands @expression.either
(tuple_struct_pattern) @operands @expression.variant
(generic_function function: (_) @operand type_arguments: (_) @operands) @expression.apply
(let_declaration pattern: (_) @operand type: (_) @target) @expression.cast
([(let_declaration pattern: (_) @target value: (_) @operand)
  (let_condition pattern: (_) @target value: (_) @operand)] @expression.assign)
(match_expression
  value: (_) @operand
  body: (_ (match_arm pattern: (match_pattern . (_) @target)) @expression.assign))
(for_expression pattern: (_) @target value: (_) @operand) @expression.iterate

; Types
([(generic_type type: (_) @operand type_arguments: (_) @operands)
  (generic_type_with_turbofish type: (_) @operand type_arguments: (_) @operands)] @expression.apply)
([(reference_type type: (_) @operand) (pointer_type type: (_) @operand) (bracketed_type (_) @operand)
  (abstract_type trait: (_) @operand) (dynamic_type trait: (_) @operand)
  (type_binding type: (_) @operand) (qualified_type type: (_) @operand)] @expression.same)
(array_type element: (_) @operand) @expression.array
[(trait_bounds) (bounded_type)] @operands @expression.both
((ordered_field_declaration_list) @operands @expression.tuple (#set! field "type"))
(where_predicate left: (_) @operand bounds: (_) @operand) @expression.where
