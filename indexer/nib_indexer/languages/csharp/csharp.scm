([(namespace_declaration name: (_) @package.nested body: (_) @body)
  (file_scoped_namespace_declaration name: (_) @package.nested)])
(using_directive) @using

; Definitions
(record_declaration "struct" name: (_) @name) @definition.struct
([(class_declaration name: (_) @name) (record_declaration name: (_) @name)] @definition.class)
(struct_declaration name: (_) @name) @definition.struct
(interface_declaration name: (_) @name) @definition.interface
(enum_declaration name: (_) @name) @definition.enum
(delegate_declaration name: (_) @name) @definition.type
[(class_declaration name: (_) @twin) (record_declaration name: (_) @twin)
 (struct_declaration name: (_) @twin) (interface_declaration name: (_) @twin)
 (delegate_declaration name: (_) @twin)]
(delegate_declaration type: (_) @operand name: (_) @expression.gives)
(base_list [(identifier) (generic_name) (qualified_name) (alias_qualified_name)] @base)
(primary_constructor_base_type type: (_) @base)
(attribute_list) @decorator

(method_declaration returns: (_) @type name: (_) @name !body) @declaration.method
(method_declaration returns: (_) @type name: (_) @name) @definition.method
([(constructor_declaration name: (_) @name) (destructor_declaration name: (_) @name)]
  @definition.method)
(operator_declaration type: (_) @type operator: _ @name) @definition.method
(conversion_operator_declaration ["implicit" "explicit"] @name type: (_) @type) @definition.method
(indexer_declaration type: (_) @type "this" @name [(accessor_list) (arrow_expression_clause)] @body)
  @definition.method
(local_function_statement type: (_) @type name: (_) @name) @definition.function

(field_declaration
  (modifier "const")
  (variable_declaration type: (_) @type (variable_declarator name: (_) @name))) @definition.constant
(field_declaration
  (variable_declaration type: (_) @type (variable_declarator name: (_) @name (_)? @value)))
  @definition.field
(event_field_declaration (variable_declaration type: (_) @type (variable_declarator name: (_) @name)))
  @definition.field
(property_declaration type: (_) @type name: (_) @name value: (arrow_expression_clause (_) @value))
  @definition.field
(property_declaration type: (_) @type name: (_) @name value: (_)? @value) @definition.field
(event_declaration type: (_) @type name: (_) @name) @definition.field
(record_declaration (parameter_list
  (parameter type: (_) @type name: (_) @name @promoted "="? @optional) @definition.field))
(enum_member_declaration name: (_) @name) @definition.constant

(modifier) @modifier
(explicit_interface_specifier) @modifier.explicit
((method_declaration parameters: (_ . (parameter (modifier) @_this))) @modifier.extension
 (#eq? @_this "this"))
(extension_declaration
  (receiver_parameter type: (_) @operand)
  (extension_body (_ name: (_) @expression.extends) @modifier.extension))
((attribute name: (identifier) @_name) @modifier.test
 (#any-of? @_name "Fact" "Theory" "Test" "TestCase" "TestCaseSource" "TestMethod" "DataTestMethod"))

; Scopes and locals. `this` is no named node, so `(_)` does not match it.
[(lambda_expression) (anonymous_method_expression)] @closure
(property_declaration type: (_) @type accessors: (_ (accessor_declaration body: (_)) @closure))
([(property_declaration type: (_) @operand
    accessors: (_ (_ name: ["set" "init" "add" "remove"] body: (_) @expression.setter)))
  (indexer_declaration type: (_) @operand
    accessors: (_ (_ name: ["set" "init" "add" "remove"] body: (_) @expression.setter)))
  (event_declaration type: (_) @operand
    accessors: (_ (_ name: ["set" "init" "add" "remove"] body: (_) @expression.setter)))])
[(block) (arrow_expression_clause) (for_statement) (foreach_statement) (using_statement)
 (catch_clause) (switch_expression_arm) (query_expression)] @scope
(extension_declaration) @generic
(receiver_parameter type: (_) @type name: (_) @local)
((parameter (modifier) @_this type: (_) @type name: (_) @parameter.receiver) (#eq? @_this "this"))
(parameter type: (_)? @type name: (_) @parameter.optional "=")
(parameter type: (_)? @type name: (_) @parameter)
(parameter_list type: (_) @type name: (_) @parameter.rest)
(implicit_parameter) @parameter @use
(type_parameter_constraints_clause) @constraints @operands @expression.constraints
(type_parameter name: (_) @type_parameter)
(variable_declaration type: (_) @type (variable_declarator name: (_) @local "this" @value))
(variable_declaration type: (_) @type (variable_declarator name: (_) @local (_)? @value))
(foreach_statement type: (_) @type left: (identifier) @local)
(foreach_statement left: (_) @target right: _ @operand) @expression.iterate
([(declaration_expression type: (_) @type name: (_) @local)
  (declaration_pattern type: (_) @type name: (_) @local)
  (recursive_pattern type: (_)? @type name: (_) @local)
  (catch_declaration type: (_) @type name: (_) @local)
  (parenthesized_variable_designation name: (_) @local)
  (query_expression name: (_) @local)
  (let_clause name: (_) @local (_) @value)])
([(from_clause type: (_)? @type name: (_) @local @target . (_) @operand)
  (join_clause type: (_)? @type name: (_) @local @target . (_) @operand)] @expression.iterate)

; Uses
(identifier) @use
(_ type: [(identifier) @use.type (generic_name (identifier) @use.type)])
(method_declaration returns: [(identifier) @use.type (generic_name (identifier) @use.type)])
(type_argument_list [(identifier) @use.type (generic_name (identifier) @use.type)])
(as_expression right: [(identifier) @use.type (generic_name (identifier) @use.type)])
(is_expression right: [(identifier) @use.type (generic_name (identifier) @use.type)])
(base_list [(identifier) @use.type (generic_name (identifier) @use.type)])
(explicit_interface_specifier [(identifier) @use.type (generic_name (identifier) @use.type)])
(attribute name: [(identifier) @use.type (generic_name (identifier) @use.type)])
(qualified_name qualifier: (identifier) @use.type)
(qualified_name
  qualifier: (_) @receiver
  name: [(identifier) @member @use.type (generic_name (identifier) @member @use.type)])
(alias_qualified_name
  alias: (_) @receiver
  name: [(identifier) @member (generic_name (identifier) @member)])
(member_access_expression
  expression: _ @receiver
  name: [(identifier) @member (generic_name (identifier) @member)])
(member_binding_expression) @binding
(generic_name) @generic_name
(tuple_element name: (_) @label)
(argument name: (_) @label [(_) "this"] @labelled .)
(attribute_argument name: (_) @label (_) @labelled .)
(anonymous_object_creation_expression (identifier) @label . "=")
(with_initializer . (identifier) @label (_) @labelled)
(subpattern . (identifier) @label (_) @labelled)
(subpattern . (member_access_expression expression: (identifier) @label))
(initializer_expression (assignment_expression left: (identifier) @label right: _ @labelled))

; Calls
(invocation_expression function: (_) @callee arguments: (_) @operands) @call
(object_creation_expression type: (_) @callee arguments: (_)? @operands) @call
(implicit_object_creation_expression "new" @callee @use (argument_list) @operands) @call
(constructor_initializer ["this" "base"] @callee @use (argument_list) @operands) @call
(primary_constructor_base_type type: (_) @callee (argument_list) @operands) @call
(base_list (_) @callee . (argument_list) @operands @call)
(attribute name: (_) @callee @expression.attribute (attribute_argument_list)? @operands) @call
(argument . ["ref" "in" "out"] (_) @operand) @expression.same
(declaration_expression (_) @operand .) @expression.declaration
(return_statement (_) @returned)
(arrow_expression_clause (_) @returned)
(lambda_expression body: [(expression) "this"] @returned)

; Expressions
([(object_creation_expression (initializer_expression) @operand)
  (implicit_object_creation_expression (initializer_expression) @operand)
  (array_creation_expression (initializer_expression) @operand)] @expression.initialized)
(initializer_expression) @operands @expression.fields
(collection_expression) @operands @expression.collection
(with_expression . _ @operand) @expression.record
(is_pattern_expression expression: _ @operand pattern: (_) @operand) @expression.match
(switch_expression . _ @operand (switch_expression_arm . (_) @operand) @expression.match)
(switch_statement value: _ @operand body: (_ (switch_section . (pattern) @operand) @expression.match))
[(negated_pattern) (and_pattern) (or_pattern) (parenthesized_pattern)] @operands @expression.pattern
(declaration_pattern name: (_) @operand) @expression.pattern
(recursive_pattern type: (_) @operand (property_pattern_clause) @operand) @expression.cast
(recursive_pattern !type) @operands @expression.pattern
(property_pattern_clause) @expression.fields
(cast_expression type: (_) @operand value: _ @operand) @expression.cast
(as_expression right: (_) @operand) @expression.cast
(default_expression type: (_) @operand) @expression.cast
(array_creation_expression type: (_) @operand) @expression.cast
(implicit_array_creation_expression (initializer_expression) @operands) @expression.list
(anonymous_object_creation_expression) @expression.anonymous
([(parenthesized_expression (_) @operand) (postfix_unary_expression (_) @operand)
  (prefix_unary_expression (_) @operand) (ref_expression (_) @operand)
  (checked_expression (_) @operand) (conditional_access_expression (_) @operand .)]
  @expression.same)
(await_expression (_) @operand) @expression.await
(assignment_expression left: _ @target right: _ @operand) @expression.assign
[(tuple_expression) (parenthesized_variable_designation)] @operands @expression.tuple
(conditional_expression consequence: _ @operand alternative: _ @operand) @expression.either
(binary_expression left: _ @operand operator: "??" right: _ @operand) @expression.coalesce
(binary_expression operator: ["+" "-" "*" "/" "%" "<<" ">>" "&" "|" "^"]) @operands
  @expression.arithmetic
([(binary_expression operator: ["==" "!=" "<" ">" "<=" ">=" "&&" "||"]) (is_expression)]
  @expression.comparison)
(switch_expression) @arms
(throw_expression) @expression.never
(typeof_expression) @expression.typeof
(element_access_expression expression: _ @operand subscript: (_) @operands) @expression.item
(query_expression (select_clause (_) @operand) .) @expression.query

; Types
([(nullable_type type: (_) @operand) (ref_type type: (_) @operand) (scoped_type type: (_) @operand)
  (pointer_type type: (_) @operand) (tuple_element type: (_) @operand name: (_))] @expression.same)
(array_type type: (_) @operand) @expression.array
(tuple_type) @operands @expression.tuple
